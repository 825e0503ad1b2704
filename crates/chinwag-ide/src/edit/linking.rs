//! Making and breaking links.

use chinwag_syntax::RowKind;

use super::draft::Line;
use super::editor::{Editor, Picked, own};
use super::names::Piece;
use super::parts::Parts;
use super::placing::{Side, end_of, reachable_children};
use super::{Done, LinkKind, Refusal, refuse};
use crate::graph::places::Place;
use crate::graph::prose;
use crate::row::RowRef;

impl LinkKind {
    fn code(self, target: &str) -> String {
        match self {
            Self::Jump => format!("-> {target}"),
            Self::Call => format!("call {target}"),
            Self::Offer => format!("offer {target}"),
        }
    }

    fn of(row: RowRef) -> Option<Self> {
        match row.kind() {
            RowKind::Jump(_) => Some(Self::Jump),
            _ if row.is_call() => Some(Self::Call),
            RowKind::Offer(_) => Some(Self::Offer),
            _ => None,
        }
    }
}

/// Where a link is to lead.
#[derive(Clone, Copy)]
pub(super) struct Aim<'t> {
    pub target: &'t str,
    /// How many values that takes.
    pub takes: usize,
}

impl<'a> Editor<'a> {
    pub fn link(&mut self, from: &str, to: &str, how: Option<LinkKind>) -> Done {
        let place = self.place(to)?;
        let target = self.target_for(&place)?;
        let takes = match place.site().map(|site| site.kind()) {
            Some(RowKind::Section { params, .. }) => params.len(),
            _ => 0,
        };
        self.link_to(from, Aim { target: &target, takes }, how)
    }

    /// How the opened dialogue names a place that it goes to.
    fn target_for(&mut self, place: &Place<'a>) -> Result<String, Refusal> {
        let instance = place.instance();
        let root = (instance.view.module != self.home.view.module).then_some(&instance.view.module);
        let mut path: Vec<_> = root.into_iter().chain(&instance.view.path).cloned().collect();
        let row = place.site().map(|site| site.row);
        if !row.is_some_and(|row| matches!(row.kind(), RowKind::Use(_))) {
            let picked = self.pick_any(place)?;
            if picked.played.is_removed(picked.index) {
                refuse!("That statement has been removed, so nothing can lead to it.")
            } else if instance.is_patch {
                refuse!("A patch adds that statement, so only the patch can lead to it.")
            }
        }
        if let Some((row, id)) = row.and_then(|row| Some((row, row.id()?))) {
            if let Some(line) = self.draft.line_mut(row.line()).filter(|_| path.is_empty()) {
                line.is_named = true;
            }
            return Ok(format!("{}@{id}", path.join(".")));
        }
        let Some(name) = place.name() else {
            refuse!("An `on end` block plays by itself, so nothing can lead to it.")
        };
        if path.is_empty() || name != "start" {
            path.push(name);
        }
        Ok(path.join("."))
    }

    /// A link from a use leaves from the end of the section at which it starts.
    pub fn link_to(&mut self, from: &str, aim: Aim, how: Option<LinkKind>) -> Done {
        let place = self.within_reach(from)?;
        let from = match place.site().filter(|site| matches!(site.kind(), RowKind::Use(_))) {
            None => self.pick(from)?,
            Some(used) => match self.places.subject(used).and_then(|used| used.start()) {
                Some(start) => self.pick(&start.key())?,
                None => refuse!("That module has nothing to play, so no link can leave it."),
            },
        };
        self.link_from(&from, aim, how)
    }

    /// The new target for a link that a statement has, with the values that it passes if they fit.
    fn retargeted(&mut self, from: &Picked<'a>, Aim { target, takes }: Aim) -> String {
        let passing = from.link().and_then(|link| Some((link, link.target()?)));
        let Some((link, old)) = passing.filter(|(_, old)| !old.args.is_empty()) else {
            return target.into();
        };
        let written = self.respelled(from, &link.instance, Piece::Target, link.source(old.span));
        let values = &written[written.find('(').unwrap_or(written.len())..];
        if takes == 0 {
            self.notices.push(format!("`{target}` takes no values, so `{values}` is gone."));
            return target.into();
        }
        [target, values].concat()
    }

    fn link_from(&mut self, from: &Picked<'a>, aim: Aim, how: Option<LinkKind>) -> Done {
        let old = from.row().and_then(LinkKind::of);
        let how = how.or(old).unwrap_or(LinkKind::Jump);
        let keeping = from.row().filter(|row| row.keeping().is_some());
        let is_relinked = match from.kind() {
            Some(RowKind::Line { .. } | RowKind::Choice { .. }) => how == LinkKind::Jump,
            _ => keeping.is_none() || how == LinkKind::Call,
        };
        let target = &if is_relinked { self.retargeted(from, aim) } else { aim.target.into() };
        let (code, is_jump) = (how.code(target), how == LinkKind::Jump);
        let lines = vec![Line::focused(&code)];
        let is_pick = |it: &Picked| matches!(it.kind(), Some(RowKind::Pick(_)));
        let leaves = |it: &Picked| is_jump && it.always_leaves();
        let way_out = reachable_children(from).pop().filter(|last| leaves(last) && !is_pick(from));
        let is_in_pick = from.parent.is_some_and(|parent| is_pick(&from.at(parent)));
        match from.kind() {
            _ if old == Some(how) && how != LinkKind::Offer && !from.is_own() => {
                self.redirect(from, target)
            }
            _ if let Some(row) = keeping.filter(|_| is_relinked) => {
                self.reshape(from, |parts| parts.body = row.calling(target))
            }
            Some(RowKind::Return(Some(_))) => refuse!(
                "`{}` gives this section's value, so a link cannot take its place. Delete or retype it.",
                from.row().map_or("return", RowRef::code)
            ),
            Some(
                RowKind::Jump(_)
                | RowKind::Call(_)
                | RowKind::Offer(_)
                | RowKind::Return(None)
                | RowKind::End { .. },
            ) => self.reshape(from, |parts| parts.body = code),
            Some(RowKind::Line { .. } | RowKind::Choice { .. }) if is_jump && !from.is_own() => {
                match way_out.filter(Picked::is_own) {
                    Some(way_out) => self.link_from(&way_out, aim, Some(how)),
                    None => self.redirect(from, target),
                }
            }
            _ if let Some(way_out) = way_out => self.link_from(&way_out, aim, Some(how)),
            Some(RowKind::Choice { .. }) if is_jump => {
                self.reshape(from, |parts| parts.link = format!(" {code}"))
            }
            Some(RowKind::Choice { .. }) if how == LinkKind::Offer => {
                self.fill(&(Side::After, from.clone()), lines)
            }
            // A link below a line would be followed even when the line is not said.
            Some(RowKind::Line { .. })
                if from.children.is_empty() && !from.is_conditional() && !is_in_pick =>
            {
                self.link_below(from, aim, how)
            }
            _ if from.takes_block() => {
                self.fill(&end_of(from.clone(), how == LinkKind::Offer), lines)
            }
            _ => self.link_below(from, aim, how),
        }
    }

    fn link_below(&mut self, from: &Picked<'a>, aim: Aim, how: LinkKind) -> Done {
        let played = &from.played;
        // A line is said to its end first.
        let from = &from.at(played.pieces_below(from.index).last().unwrap_or(from.index));
        let next =
            played.onwards(from.index).iter().skip(1).find(|&&next| !played.is_removed(next));
        match next.map(|&next| from.at(next)) {
            Some(next) if next.always_leaves() && how == LinkKind::Jump => {
                self.link_from(&next, aim, Some(how))
            }
            _ => self.fill(&(Side::After, from.clone()), vec![Line::focused(how.code(aim.target))]),
        }
    }

    pub fn redirect(&mut self, from: &Picked<'a>, target: &str) -> Done {
        let way_out = from.at(from.played.way_out(from.index));
        let old = way_out.redirect.as_ref().and_then(own);
        self.put_override(from, old, "redirect", &format!(" -> {target}"))
    }

    pub fn unlink(&mut self, key: &str) -> Done {
        let picked = self.pick(key)?;
        let Some(link) = picked.link() else {
            refuse!("This leads nowhere, so there is no link to take away.")
        };
        if link.keeping().is_some() {
            refuse!(
                "This row keeps the value of its call, so it cannot do without one. Delete or retype it."
            )
        } else if let Some(row) = own(link) {
            self.cut_link(row);
            return Ok(());
        }
        match picked.kind() {
            _ if picked.is_own() => refuse!("A patch in {} makes this link.", link.script.file()),
            Some(RowKind::Line { .. } | RowKind::Choice { .. }) => self.replace(&picked, |shape| {
                shape.parts.link.clear();
                shape.ending.clear();
            }),
            _ => self.put_override(&picked, None, "remove", ""),
        }
    }

    /// Takes the link out of one of the dialogue's own rows.
    pub fn cut_link(&mut self, row: RowRef) {
        if !matches!(row.kind(), RowKind::Choice { .. }) {
            return self.draft.delete(row);
        }
        let mut parts = Parts::of(row);
        parts.link.clear();
        // With no arrow after them, words that end in brackets would be read as an attribute.
        if let Some(typed) = prose::typed(row).filter(|typed| typed.ends_with(']')) {
            parts.body = prose::written(&typed);
        }
        self.draft.rewrite(row, &parts.to_string());
    }
}
