//! Which instance of a module has what has moved there from another instance.

use rustc_hash::FxHashMap;

use super::{Finder, only};
use crate::view::{At, Instance, LONGEST_PATH, Pos, Role};

/// How the other modules refer to one.
#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    pub is_named: bool,
    is_used: bool,
}

fn is_under(instance: Instance, starts: &[Instance]) -> bool {
    instance.lineage().any(|above| starts.iter().any(|start| start.index == above.index))
}

impl<'r> Finder<'r> {
    /// The instance of that path, or else the one that has most of what it had.
    pub fn heir(&self, path: &str) -> Option<Instance<'r>> {
        self.present(path).or_else(|| self.heir_that(path, |_| true))
    }

    /// As [`Self::heir`], of the modules that fit.
    pub fn heir_that(&self, path: &str, fits: impl Fn(Instance) -> bool) -> Option<Instance<'r>> {
        if let Some(present) = self.present(path).filter(|&it| fits(it)) {
            return Some(present);
        }
        let (story, company) = (self.story, self.company(path));
        let is_new = |module| !self.former().had_module(story.module_name(module));
        let others = company.modules.iter().filter(|it| fits(story.instance(*it.0)));
        let most = others.max_by_key(|&(&module, &count)| (is_new(module), count, module));
        let own = self.own_module(path).filter(|&own| fits(story.instance(own)));
        // A module may have had nothing but the names that many have.
        let by_any_key = || {
            let homes = self.former().keys_of(path).filter_map(|key| self.home(path, key));
            homes.map(|it| it.instance()).filter(|&it| fits(it)).map(|it| it.index).max()
        };
        self.choose_instance(path, own.or(most.map(|it| *it.0)).or_else(by_any_key)?, None)
    }

    /// A module's heir; or a use of that, if it played only in uses.
    fn playing_heir(&self, module: &str) -> Option<Instance<'r>> {
        let heir = self.heir(module)?;
        let mut copies = self.copies_of(heir.module()).iter().copied();
        let used = copies.find(|&it| it.role() == Role::Used && !self.is_idle(it));
        used.filter(|_| self.former().was_idle(module)).or(Some(heir))
    }

    /// The instances of a module that can play.
    pub fn copies_of(&self, module: u32) -> &[Instance<'r>] {
        let all = self.known.copies.get_or_init(|| {
            let mut copies = FxHashMap::<_, Vec<_>>::default();
            let playing = self.story.instances().filter(|it| it.role() != Role::Dormant);
            playing.for_each(|it| copies.entry(it.module()).or_default().push(it));
            copies
        });
        all.get(&module).map_or(&[], Vec::as_slice)
    }

    pub(super) fn standing(&self, module: u32) -> Standing {
        let all = self.known.standings.get_or_init(|| {
            let mut all = vec![Standing::default(); self.story.module_count() as usize];
            for (alias, other) in self.story.instances().take(all.len()).flat_map(Instance::links) {
                if let Some(Standing { is_named, is_used }) = all.get_mut(other.index as usize) {
                    *(if alias.is_empty() { is_named } else { is_used }) = true;
                }
            }
            all
        });
        all.get(module as usize).copied().unwrap_or_default()
    }

    /// Whether it is, or is under, the shared copy of a module that the story only uses.
    pub fn is_idle(&self, instance: Instance) -> bool {
        let top = self.standing(instance.lineage().last().unwrap_or(instance).module());
        top.is_used && !top.is_named
    }

    /// The instance of a module that has what moved there from `path`, into the section `root`.
    pub(super) fn choose_instance(
        &self,
        path: &str,
        module: u32,
        root: Option<Pos>,
    ) -> Option<Instance<'r>> {
        let key = (path.to_owned(), module, root.map_or(u32::MAX, |root| root.node));
        if let Some(&known) = self.known.chosen.borrow().get(&key) {
            return known;
        }
        // Noted first, since modules that name each other lead back here.
        self.known.chosen.borrow_mut().insert(key.clone(), None);
        let chosen = (path.len() < LONGEST_PATH).then(|| match path.rsplit_once('|') {
            Some((patched, _)) => self.choose_layer(patched, module),
            None => self.choose_copy(path, module, root),
        });
        self.known.chosen.borrow_mut().insert(key, chosen.flatten());
        chosen.flatten()
    }

    fn choose_layer(&self, patched: &str, module: u32) -> Option<Instance<'r>> {
        let patched = self.heir(patched)?.index;
        let layers = self.copies_of(module).iter().copied().filter(|it| it.role() == Role::Layer);
        only(layers.filter(|it| it.parent().is_some_and(|it| it.index == patched)))
    }

    fn choose_copy(&self, path: &str, module: u32, root: Option<Pos>) -> Option<Instance<'r>> {
        let (former, present) = (self.former(), self.present(path));
        let user = former.parent_of(path);
        // From where play used to come to it.
        let starts = match present.or_else(|| self.heir(user?)) {
            Some(start) => vec![start],
            None => former.namers_of(path).iter().filter_map(|it| self.playing_heir(it)).collect(),
        };
        let copies = self.copies_of(module).iter().copied();
        let mut copies = Vec::from_iter(copies.filter(|it| it.plays_sections()));
        let has_alias = |it: &Instance| {
            it.made_by().is_some_and(|used| path.rsplit('.').next() == Some(used.name()))
        };
        // Its module is as it was, so it was a use that is gone. Another that was there all along
        // must not take its state.
        let is_whole = present.is_none() && self.own_module(path) == Some(module);
        if is_whole || present.is_none() && user.is_some() && !former.is_outlined {
            let has_lost_user = user.is_some_and(|user| self.present(user).is_none());
            let has_gone_with_rows = |copy: &Instance| {
                let users = user.zip(copy.parent());
                users
                    .is_some_and(|(old, new)| self.company(old).modules.contains_key(&new.module()))
            };
            copies.retain(|copy| {
                let is_near = is_under(*copy, &starts)
                    || has_alias(copy) && (has_lost_user || has_gone_with_rows(copy))
                    || user.is_none() && starts.is_empty();
                starts.iter().any(|start| start.index == copy.index)
                    || is_near && self.is_new_use(*copy)
                    || self.is_newly_named(*copy, user, &starts)
            });
        }
        let those = |fits: &dyn Fn(&Instance) -> bool| only(copies.iter().copied().filter(fits));
        let is_renamed = |it: &Instance| present.is_none() && has_alias(it);
        let is_copy = |index| copies.iter().any(|copy| copy.index == index);
        let reached = || {
            let is_it = |it: At| {
                is_copy(it.pos.instance) && root.is_none_or(|root| root.node == it.pos.node)
            };
            self.routes().nearest(&starts, is_it).map(At::instance)
        };
        those(&|it| is_renamed(it) && is_under(*it, &starts))
            .or_else(|| those(&|_| !is_whole || former.is_outlined))
            .or_else(|| starts.iter().flat_map(|it| it.lineage()).find(|it| is_copy(it.index)))
            .or_else(|| those(&|it| is_renamed(it) && self.is_new_use(*it)))
            .or_else(reached)
            .or_else(|| those(&|it| is_under(*it, &starts)))
            .or_else(|| those(&|it| self.is_idle(*it) == former.was_idle(path)))
            .or_else(|| those(&|it| it.role() == Role::Shared))
    }

    /// Whether a use has come since the save, or one of those above it.
    fn is_new_use(&self, copy: Instance) -> bool {
        let former = self.former();
        let was_there = |it: Instance| match it.made_by() {
            Some(used) => former.had_use(used.instance.module_name(), used.name()),
            None => former.had_module(it.module_name()),
        };
        copy.role() == Role::Used && !former.knows(&copy.path()) && !copy.lineage().all(was_there)
    }

    /// Whether a module that used another now names its shared copy.
    fn is_newly_named(&self, copy: Instance, user: Option<&str>, starts: &[Instance]) -> bool {
        let former = self.former();
        let namers = former.namers_of(copy.module_name());
        let is_it = |link: &(&str, Instance)| link.0.is_empty() && link.1.index == copy.index;
        user.is_none_or(|user| !namers.contains(&former.module_name(user)))
            && starts.iter().any(|start| start.links().iter().any(is_it))
    }
}
