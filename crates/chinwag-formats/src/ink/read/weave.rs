//! Makes a weave plain: puts under each choice what belongs to it, and spells out the ways to
//! gathers.
//!
//! In ink, a gather that follows a choice of its own weave is set apart: the flow passes over it to
//! whatever follows the weave, and stops if it runs off that gather's end.

use std::iter::Peekable;
use std::mem::take;
use std::vec::IntoIter;

use super::faults::{Faults, Outcome, fail};
use super::tidy::tidy;
use super::tree::{Call, DEEPEST_BLOCK, Flow, Form, Heading, Item, Way, too_deep, walk};
use crate::ink::model::{At, FlowId, Kind, Place, PlaceId};

/// Also makes the places. A flow's place has the flow's own number.
pub fn flatten(flows: &mut [Flow], places: &mut Vec<Place>, faults: &mut Faults) {
    places.extend(flows.iter().enumerate().map(|(flow, it)| Place {
        name: (it.heading != Heading::Root).then(|| it.name.clone()),
        flow,
        at: it.at,
    }));
    for id in 0..flows.len() {
        let stitch = flows.get(id + 1).filter(|it| it.heading == Heading::Stitch);
        let entry = stitch.filter(|it| it.parameters.is_empty()).map(|it| (it.at, it.name.clone()));
        let flow = &mut flows[id];
        if let Some((at, name)) = entry
            && flow.heading == Heading::Knot
            && flow.body.iter().all(Item::is_comment)
        {
            let call = Call { path: format!("{}.{name}", flow.name), arguments: Vec::new() };
            flow.body.push(Item { at, form: Form::Go(Way::Divert, call) });
        }
        let (exits, comments) = Default::default();
        let mut weaver = Weaver { flow: id, places, exits, comments, depth: 0, must_divert: false };
        faults.note(weaver.flow(flow));
    }
}

type Items = Peekable<IntoIter<Item>>;

struct LooseEnd {
    exit: usize,
    /// If it is a gather's.
    depth: Option<usize>,
    /// Without its exit, the flow would carry on with what follows the weave.
    can_pass: bool,
}

struct Weaver<'a> {
    flow: FlowId,
    places: &'a mut Vec<Place>,
    /// Where each exit leads. One that leads nowhere lets the flow pass.
    exits: Vec<Option<Kind>>,
    /// Comments that wait to go with whatever follows them.
    comments: Vec<Item>,
    depth: usize,
    /// Choices in braces reach no gather, so ink wants a divert in each.
    must_divert: bool,
}

/// One level of a weave.
#[derive(Default)]
struct Level {
    /// The last choice, while lines go under it.
    choice: Option<Item>,
    /// The depth of the last gather, while only plain lines have followed it.
    gather: Option<usize>,
    /// A weave stands under the last gather, and no choice has followed.
    follows_weave: bool,
    follows_choice: bool,
    /// The exit over the gathers that are set apart.
    bypass: Option<usize>,
    loose_ends: Vec<LooseEnd>,
    ends_in_todo: bool,
}

impl Level {
    /// Where the next line goes.
    fn target<'a>(&'a mut self, out: &'a mut Vec<Item>) -> &'a mut Vec<Item> {
        match &mut self.choice {
            Some(Item { form: Form::Choice(choice), .. }) => &mut choice.body,
            _ => out,
        }
    }
}

fn depth_of(item: &Item) -> Option<usize> {
    match &item.form {
        Form::Choice(choice) => Some(choice.depth),
        Form::Gather { depth, .. } => Some(*depth),
        _ => None,
    }
}

impl Weaver<'_> {
    fn flow(&mut self, flow: &mut Flow) -> Outcome<()> {
        let at = flow.body.last().map_or(flow.at, |it| it.at);
        let end = match flow.heading {
            Heading::Root => {
                flow.body.push(Item { at, form: Form::Gather { depth: 1, label: None } });
                flow.body.push(Item::plain(at, Kind::Done));
                Kind::Done
            }
            Heading::Function => Kind::Return(None),
            Heading::Knot | Heading::Stitch | Heading::LoneStitch => Kind::Stop,
        };
        self.weave(&mut take(&mut flow.body).into_iter().peekable(), 1, 0, &mut flow.body)?;
        flow.body.push(Item::plain(at, end));
        self.settle(&mut flow.body);
        Ok(())
    }

    /// Takes items until a choice or gather is no deeper than `floor`. Those deeper than `base` make
    /// a weave within this one. Gives the loose ends that found no gather.
    fn weave(
        &mut self,
        items: &mut Items,
        base: usize,
        floor: usize,
        out: &mut Vec<Item>,
    ) -> Outcome<Vec<LooseEnd>> {
        let Some(mut at) = items.peek().map(|it| it.at) else { return Ok(Vec::new()) };
        if self.depth > DEEPEST_BLOCK {
            return fail(at, too_deep());
        }
        self.depth += 1;
        let mut level = Level::default();
        while let Some(next) = items.peek().filter(|it| depth_of(it).is_none_or(|it| it > floor)) {
            at = next.at;
            if let Some(depth) = depth_of(next).filter(|&depth| depth > base) {
                self.nest(items, depth, base, &mut level, out)?;
            } else if let Some(item) = items.next() {
                self.add(item, &mut level, out)?;
            }
        }
        if items.peek().is_none() {
            level.target(out).append(&mut self.comments);
        }
        self.close_choice(&mut level, true, out)?;
        level.loose_ends.iter_mut().for_each(|it| it.can_pass &= level.bypass.is_none());
        if let Some(depth) = level.gather {
            let exit = self.exit(at, out);
            level.loose_ends.push(LooseEnd {
                exit,
                depth: Some(depth),
                can_pass: level.bypass.is_none(),
            });
        }
        if let Some(bypass) = level.bypass {
            out.extend([Item::plain(at, Kind::Stop), Item { at, form: Form::Join(bypass) }]);
        }
        self.depth -= 1;
        Ok(level.loose_ends)
    }

    fn nest(
        &mut self,
        items: &mut Items,
        base: usize,
        floor: usize,
        level: &mut Level,
        out: &mut Vec<Item>,
    ) -> Outcome<()> {
        let loose_ends = self.weave(items, base, floor, level.target(out))?;
        let is_open = level.choice.is_none();
        let passed_up = |end: LooseEnd| LooseEnd { can_pass: end.can_pass && is_open, ..end };
        level.loose_ends.extend(loose_ends.into_iter().map(passed_up));
        level.follows_weave |= level.gather.take().is_some();
        self.close_choice(level, false, out)
    }

    fn add(&mut self, mut item: Item, level: &mut Level, out: &mut Vec<Item>) -> Outcome<()> {
        let at = item.at;
        match &mut item.form {
            Form::Plain(Kind::Comment(_)) => self.comments.push(item),
            Form::Todo(_) => {
                level.ends_in_todo = true;
                self.comments.push(item);
            }
            Form::Included(items) => {
                level.target(out).append(&mut self.comments);
                self.nest(&mut take(items).into_iter().peekable(), 1, 0, level, out)?;
            }
            Form::Choice(choice) => {
                self.close_choice(level, true, out)?;
                out.append(&mut self.comments);
                // inkjs lets the inner gather lead to this choice, and not past it to the next gather.
                if take(&mut level.follows_weave) {
                    level.loose_ends.pop_if(|it| it.can_pass);
                }
                choice.place = self.place(choice.label.take(), at);
                self.within(&mut item)?;
                (level.choice, level.gather, level.follows_choice) = (Some(item), None, true);
            }
            Form::Gather { depth, label } => {
                self.close_choice(level, true, out)?;
                if take(&mut level.follows_choice) {
                    match level.bypass {
                        None => level.bypass = Some(self.exit(at, out)),
                        Some(_) => out.push(Item::plain(at, Kind::Stop)),
                    }
                }
                let place = self.place(label.take(), at);
                for end in level.loose_ends.drain(..).filter(|it| it.depth != Some(*depth)) {
                    self.exits[end.exit] = Some(Kind::Onward(place));
                }
                (level.gather, level.follows_weave) = (Some(*depth), false);
                out.append(&mut self.comments);
                out.push(Item::plain(at, Kind::Gather(place)));
            }
            _ => {
                level.ends_in_todo = false;
                level.target(out).append(&mut self.comments);
                self.within(&mut item)?;
                level.target(out).push(item);
            }
        }
        Ok(())
    }

    /// Weaves each branch of the braces in an item.
    fn within(&mut self, item: &mut Item) -> Outcome<()> {
        let has_branches = matches!(item.form, Form::If { .. } | Form::Sequence { .. });
        for block in item.blocks() {
            if !has_branches {
                block.iter_mut().try_for_each(|it| self.within(it))?;
                continue;
            }
            let base = block.iter().find_map(depth_of).unwrap_or(1);
            let last = block.iter().rfind(|it| !it.is_comment());
            let is_unfinished = matches!(last, Some(Item { form: Form::Todo(_), .. }));
            let outer = std::mem::replace(&mut self.must_divert, !is_unfinished);
            self.weave(&mut take(block).into_iter().peekable(), base, 0, block)?;
            self.must_divert = outer;
        }
        Ok(())
    }

    fn close_choice(
        &mut self,
        level: &mut Level,
        is_loose: bool,
        out: &mut Vec<Item>,
    ) -> Outcome<()> {
        let ends_in_todo = take(&mut level.ends_in_todo);
        let Some(mut item) = level.choice.take() else { return Ok(()) };
        if is_loose && self.must_divert && !ends_in_todo && !has_divert(&mut item) {
            return fail(item.at, "a choice in braces reaches no gather, so it needs a divert");
        }
        if let Form::Choice(choice) = &mut item.form {
            let at = choice.body.last().map_or(item.at, |it| it.at);
            if is_loose {
                level.loose_ends.push(LooseEnd {
                    exit: self.exit(at, &mut choice.body),
                    depth: None,
                    can_pass: false,
                });
            }
            choice.body.push(Item::plain(at, Kind::Stop));
        }
        out.push(item);
        Ok(())
    }

    fn exit(&mut self, at: At, out: &mut Vec<Item>) -> usize {
        out.push(Item { at, form: Form::Exit(self.exits.len()) });
        self.exits.push(None);
        self.exits.len() - 1
    }

    fn place(&mut self, name: Option<String>, at: At) -> PlaceId {
        self.places.push(Place { name, flow: self.flow, at });
        self.places.len() - 1
    }

    /// Replaces the exits and joins, now that all the gathers are known.
    fn settle(&mut self, block: &mut Vec<Item>) {
        // What the flow does next, if one node can say it. A join then needs no gather.
        let mut onward = None;
        for mut item in take(block).into_iter().rev() {
            item.blocks().into_iter().for_each(|it| self.settle(it));
            match item.form {
                Form::Exit(exit) => match self.exits[exit].take() {
                    Some(kind) => item.form = Form::Plain(kind),
                    None => continue,
                },
                Form::Join(exit) if onward.is_some() => {
                    self.exits[exit].clone_from(&onward);
                    continue;
                }
                Form::Join(exit) => {
                    let place = self.place(None, item.at);
                    self.exits[exit] = Some(Kind::Onward(place));
                    item.form = Form::Plain(Kind::Gather(place));
                }
                _ => {}
            }
            onward = match &item.form {
                Form::Plain(Kind::Gather(place)) => Some(Kind::Onward(*place)),
                Form::Plain(kind @ (Kind::Onward(_) | Kind::Stop | Kind::Done)) => {
                    Some(kind.clone())
                }
                Form::Plain(Kind::Comment(_)) | Form::Todo(_) => onward,
                _ => None,
            };
            block.push(item);
        }
        block.reverse();
        tidy(block);
    }
}

fn has_divert(item: &mut Item) -> bool {
    let mut found = false;
    walk(std::slice::from_mut(item), &mut |it| {
        found |= matches!(it.form, Form::Go(Way::Divert, _) | Form::TunnelReturn(_));
    });
    found
}
