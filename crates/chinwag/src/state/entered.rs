//! The instances with an `on end` that a talk has entered.

use std::collections::BTreeSet;

use crate::view::{Linked, Pos};

#[derive(Clone, Debug, Default)]
pub(crate) struct Entered {
    /// In the order of entry, each with how many of its blocks have run.
    pub list: Vec<(u32, u32)>,
    // A long talk may enter thousands, and these spare it from searching the list.
    instances: BTreeSet<u32>,
    unfinished: Vec<usize>,
}

impl PartialEq for Entered {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list
    }
}

impl Entered {
    pub fn add(&mut self, instance: u32, done: u32) {
        if self.instances.insert(instance) {
            self.unfinished.push(self.list.len());
            self.list.push((instance, done));
        }
    }

    /// The next `on end` to run, from the instance that was entered last.
    pub fn take_block(&mut self, story: &Linked) -> Option<Pos> {
        loop {
            let (instance, done) = &mut self.list[*self.unfinished.last()?];
            if let Some(block) = story.instance(*instance).on_ends().nth(*done as usize) {
                *done += 1;
                return Some(block.pos);
            }
            self.unfinished.pop();
        }
    }
}
