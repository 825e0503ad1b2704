//! Makes some rows a section of their own, which plays where they did.

use chinwag_compiler::Symbol;
use chinwag_syntax::{Override, RowKind, composed};

use super::draft::{Line, below, indent};
use super::editor::{Editor, Picked, overridden_code};
use super::notices::quoted;
use super::{Done, refuse};
use crate::locals::described;
use crate::row::RowRef;

impl<'a> Editor<'a> {
    pub fn extract(&mut self, from: &str, to: &str, name: &str) -> Done {
        let (name, mut ends) = (self.free_name(name)?, [self.pick(from)?, self.pick(to)?]);
        let block = |it: &Picked| it.parent.map(|parent| it.at(parent).key.clone());
        if ends.iter().any(|it| !it.is_own() || it.origin.is_some() || it.parent.is_none()) {
            refuse!("Only rows that stand in this dialogue's own sections can be extracted.")
        } else if block(&ends[0]) != block(&ends[1]) {
            refuse!("The first and last rows must be in the same block.")
        }
        ends.sort_by_key(|it| it.index);
        let [first, last] = ends;
        let played = first.played.clone();
        let branches = played.with_branches(played.first_branch(last.index));
        let last = first.at(branches.last().copied().unwrap_or(last.index));
        let (Some(top), Some(bottom)) = (first.row(), last.own_row()) else {
            refuse!("A patch adds to these rows, so they cannot be extracted.")
        };
        let rows = Vec::from_iter((top.index..bottom.row().end as usize).map(|it| top.at(it)));
        self.check_edges(&first, &last)?;
        self.check_locals(&rows)?;
        if let Some(&row) = rows.iter().find(|row| row.kind().is_declaration()) {
            refuse!("{} is a declaration. Move it out from among these rows first.", quoted(row))
        }

        let is_outermost = first.parent.is_some_and(|parent| first.at(parent).is_section());
        let ends_section = is_outermost && played.onwards(last.index).len() == 1;
        let mut comes_back = !ends_section && !last.always_leaves();
        if comes_back {
            self.check_call(&rows)?;
        } else if let Some(row) = self.call_that_would_linger(&first, &rows) {
            comes_back = true;
            if self.check_call(&rows).is_err() {
                refuse!(
                    "A jump back to this section ends {}, and would no longer. \
                     Extract only rows that hold no jump.",
                    quoted(row)
                )
            }
        }
        let span = self.draft.top_of(top)..below(bottom);
        let body = self.draft.cut(span.clone(), indent(top));
        let link = format!("{} {name}", if comes_back { "call" } else { "->" });
        self.draft.insert(span.start, indent(top), vec![Line::new(link)]);
        self.draft.filled.extend(self.home.module.parent(top).map(|parent| parent.index));
        let gives = top.body().and_then(RowRef::gives).filter(|_| !comes_back);
        self.append_section(&gives.map_or(name.clone(), |ty| format!("{name} -> {ty}")), body);
        Ok(())
    }

    /// Parameters, temps and items do not outlive their section. To pass them on would leave old
    /// saves without their values.
    fn check_locals(&self, rows: &[RowRef<'a>]) -> Done {
        let (top, taken) = (rows[0], rows[0].index..rows[0].index + rows.len());
        if let Some((row, Symbol::Local { name, role, .. })) = self.crossing(top.script, &taken) {
            if taken.contains(&row.index) {
                refuse!(
                    "These rows use `{name}`, which is {} and would stay behind.",
                    described(role)
                )
            }
            refuse!(
                "{} needs the `temp` `{name}`, which these rows would take with them.",
                quoted(row)
            )
        }
        let section = self.home.module.section_around(top);
        let declares = |row: RowRef| row.temp().or(row.item()).is_some();
        let has_locals = !top.locals().is_empty() || section.clone().any(|it| declares(top.at(it)));
        let crosses = |row: &RowRef<'a>| {
            self.destination_of(*row).is_some_and(|(name, to)| {
                name.is_none()
                    && section.contains(&to)
                    && taken.contains(&to) != taken.contains(&row.index)
            })
        };
        match section.clone().map(|it| top.at(it)).filter(|_| has_locals).find(crosses) {
            Some(row) => refuse!(
                "{} would then lead to another section, and lose this one's parameters, temps and items.",
                quoted(row)
            ),
            None => Ok(()),
        }
    }

    /// Refuses to part rows that play as one.
    fn check_edges(&self, first: &Picked<'a>, last: &Picked<'a>) -> Done {
        let (played, parent) = (&first.played, first.at(first.parent.unwrap_or_default()));
        let is_in_menu = |item: usize| {
            played.is_menu_item(item) || matches!(played.items[item].kind(), Some(RowKind::Menu))
        };
        let cuts_menu = parent.children.windows(2).any(|pair| {
            (pair[1] == first.index || pair[0] == last.index)
                && is_in_menu(pair[0])
                && played.is_menu_item(pair[1])
        });
        let taken = first.index..=last.index;
        let first_menu = parent.children.iter().find(|&&it| is_in_menu(it));
        let section = parent.place.name().filter(|_| parent.is_section());
        if first.is_else() {
            refuse!("An `else` goes with its `if`.")
        } else if matches!(parent.kind(), Some(RowKind::Pick(_))) {
            refuse!(
                "These rows belong to their `pick`. Extract that, or what is under one of them."
            )
        } else if cuts_menu {
            refuse!("That would cut a menu in two. Take all of its choices, or what is under one.")
        } else if let Some(section) =
            section.filter(|_| first_menu.is_some_and(|it| taken.contains(it)))
            && let Some(row) = self.all_rows().find(|&row| self.may_want_menu(row, &section))
        {
            refuse!("{} in {} needs this menu where it is.", quoted(row), row.script.file())
        }
        Ok(())
    }

    fn all_rows(&self) -> impl Iterator<Item = RowRef<'a>> {
        self.places.workspace.scripts().flat_map(RowRef::all)
    }

    /// Whether a row offers or extends the first menu of one of the opened module's sections.
    fn may_want_menu(&self, row: RowRef<'a>, section: &str) -> bool {
        let place = match (row.kind(), row.action()) {
            (RowKind::Offer(_), _) => self.destination_of(row),
            (RowKind::OfferFrom(pool), _) => {
                let mut pools =
                    self.home.module.header(section).into_iter().flat_map(RowRef::pools);
                return pools.any(|it| it == composed(row.source(pool)));
            }
            (_, Some(Override::Extend)) => {
                return overridden_code(row).and_then(|it| it.rsplit('.').next()) == Some(section);
            }
            _ => None,
        };
        place.is_some_and(|(name, _)| name.as_deref() == Some(section))
    }

    /// The name and row of what a row leads to, if that is written in the opened module.
    fn destination_of(&self, row: RowRef<'a>) -> Option<(Option<String>, usize)> {
        row.target()?;
        let place =
            self.places.destination(&self.places.shared(&row.script.source.module)?.site(row))?;
        (place.instance().module.name == self.home.name)
            .then(|| (place.name(), place.first_row().index))
    }

    /// A jump to a section abandons the call that it waits on. So a call must stay on the same side
    /// as whatever other sections jump to.
    fn call_that_would_linger(
        &self,
        first: &Picked<'a>,
        rows: &[RowRef<'a>],
    ) -> Option<RowRef<'a>> {
        let section = &first.played.root(first.index).place;
        let last = section.statements().pop()?;
        let whole = section.first_row().index..last.row().end as usize;
        let is_taken = |index| (rows[0].index..rows[0].index + rows.len()).contains(&index);
        let is_jump_from_afar = |row: &RowRef| {
            matches!(
                row.kind(),
                RowKind::Jump(_) | RowKind::Choice { .. } | RowKind::Override { .. }
            ) && !(row.script.file() == last.script.file() && whole.contains(&row.index))
        };
        let jumps = self.all_rows().filter(is_jump_from_afar);
        let entries = jumps.filter_map(|row| Some(self.destination_of(row)?.1));
        let sides = Vec::from_iter(entries.filter(|to| whole.contains(to)).map(|to| {
            // With no header, the first row stands for the section, which stays.
            to != whole.start && is_taken(to)
        }));
        whole.map(|index| last.at(index)).find(|row| {
            (row.is_call() || row.kind().is_offer() || row.pool_span().is_some())
                && sides.contains(&!is_taken(row.index))
        })
    }

    /// Refuses rows that would play otherwise if they were called.
    fn check_call(&self, rows: &[RowRef<'a>]) -> Done {
        let leaves = |row: &&RowRef| match row.kind() {
            RowKind::Choice { target, .. } => target.is_some(),
            kind => matches!(kind, RowKind::Jump(_) | RowKind::Return(_)),
        };
        let taken = rows[0].index..rows[0].index + rows.len();
        let enters = |row: &RowRef<'a>| {
            self.destination_of(*row)
                .is_some_and(|(name, to)| name.is_none() && taken.contains(&to))
        };
        let advice = "Take the rest of the section too, or leave that row out.";
        if let Some(&row) = rows.iter().find(leaves) {
            refuse!("{} would then come back to the rows below. {advice}", quoted(row))
        } else if let Some(row) = self.all_rows().find(enters) {
            let file = row.script.file();
            refuse!(
                "{} in {file} leads into these rows, and would then miss those below.",
                quoted(row)
            )
        }
        Ok(())
    }
}
