//! Edits that do not change what a story does.

use fastrand::Rng;

use crate::draft::{Block, Draft, Key, MAIN, Row, code, replace};

/// An edit after which an old save must play on exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reorganisation {
    MoveLine,
    MoveSection,
    RenameSection,
    SplitFile,
    JoinFiles,
    RenameFile,
    Extract,
    ExtractWithParameter,
    ExtractToUse,
    Inline,
    ChoicesToOffer,
    OfferToChoices,
    WrapInIf,
    ReorderEnum,
    ReorderPick,
    ChangeOnceScope,
    VarToGlobal,
    SharedToUse,
}

use Reorganisation::*;

impl Reorganisation {
    #[rustfmt::skip]
    pub const ALL: [Self; 18] = [
        MoveLine, MoveSection, RenameSection, SplitFile, JoinFiles, RenameFile, Extract,
        ExtractWithParameter, ExtractToUse, Inline, ChoicesToOffer, OfferToChoices, WrapInIf,
        ReorderEnum, ReorderPick, ChangeOnceScope, VarToGlobal, SharedToUse,
    ];
}

/// Whether a row is a statement that can stand by itself.
pub(crate) fn is_statement(row: &Row, holder: Option<&Row>) -> bool {
    !row.is("else") && !row.is("* ") && holder.is_none_or(|it| !it.is("menu"))
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

impl Draft {
    /// Makes an edit at a random place. Returns false if it found none.
    pub fn reorganise(&mut self, edit: Reorganisation, rng: &mut Rng) -> bool {
        self.attempt(|draft| match edit {
            MoveLine => draft.move_line(rng),
            MoveSection => {
                let (section, to) = (rng.usize(2..draft.sections.len()), draft.any_single(rng)?);
                draft.move_section(section, to, rng)
            }
            RenameSection => {
                let (index, key) = (rng.usize(..draft.sections.len()), draft.key());
                let section = &mut draft.sections[index];
                section.was += &format!(" [was {}]", section.name);
                section.name = format!("s{key}");
                Some(())
            }
            SplitFile => {
                let (from, to) = (draft.any_single(rng)?, draft.add_module(None));
                draft.move_contents(from, to, false, rng)
            }
            JoinFiles => {
                let (from, to) = (draft.any_single(rng)?, draft.any_single(rng)?);
                require(from != MAIN && draft.modules.iter().all(|it| it.user != Some(from)))?;
                draft.move_contents(from, to, true, rng)?;
                draft.modules.retain(|it| it.key != from);
                Some(())
            }
            RenameFile => {
                let key = draft.key();
                let module = rng.choice(&mut draft.modules)?;
                module.was.extend(rng.bool().then(|| format!(" [was {}]", module.name)));
                module.name = format!("m{key}");
                Some(())
            }
            Extract | ExtractWithParameter | ExtractToUse => draft.extract(edit, rng),
            Inline => draft.inline(rng),
            ChoicesToOffer => draft.choices_to_offer(rng),
            OfferToChoices => {
                let (block, index) = draft.any_row(rng, |row, _| row.is("offer"))?;
                let section = draft.lone_target(&block, index)?;
                let [menu] = &draft.sections[section].rows.clone()[..] else { return None };
                require(menu.is("menu") && menu.is_bare() && !menu.leaves())?;
                draft.block(&block).splice(index..=index, menu.block.clone());
                draft.remove_section(section)
            }
            WrapInIf => draft.wrap(rng),
            ReorderEnum => {
                draft.variants.rotate_left(1);
                Some(())
            }
            ReorderPick => {
                // Order decides nothing where all priorities differ and nothing is asked.
                let is_ranked = |it: &Row| {
                    it.attributes.contains("priority")
                        && !it.is("if")
                        && it.condition.as_ref().is_none_or(|it| !it.contains(['(', '.']))
                };
                let fits = |it: &Row| it.is("pick best") && it.block.iter().all(is_ranked);
                let (block, index) = draft.any_row(rng, |row, _| fits(row))?;
                draft.block(&block)[index].block.rotate_left(1);
                Some(())
            }
            ChangeOnceScope => {
                // These are all one to a game with one player, where a module has one instance.
                let scopes = ["once", "once per player", "once per game"];
                let fits = |row: &Row| row.once.is_some_and(|it| scopes.contains(&it));
                let (block, index) = draft.any_row(rng, |row, _| fits(row))?;
                require(draft.is_single(draft.sections[block[0]].module))?;
                let once = rng.choice(scopes);
                require(std::mem::replace(&mut draft.block(&block)[index].once, once) != once)
            }
            VarToGlobal => {
                let index = rng.usize(..draft.variables.len());
                require(draft.is_single(draft.variables[index].module))?;
                require(!std::mem::replace(&mut draft.variables[index].is_global, true))
            }
            SharedToUse => {
                let module = draft.any_single(rng).filter(|&it| it != MAIN)?;
                let (name, files) = (draft.module(module).name.clone(), draft.files());
                let names_it =
                    |text: &str| ['.', '@'].iter().any(|it| text.contains(&format!("{name}{it}")));
                let mut users = draft.modules.iter().zip(files).filter(|it| names_it(&it.1.1));
                let user = users.next().filter(|_| users.next().is_none())?.0;
                let user = Some(user.key).filter(|&it| it != module && user.user.is_none())?;
                let module = draft.modules.iter_mut().find(|it| it.key == module)?;
                require(module.user.replace(user).is_none())
            }
        })
    }

    fn any_single(&self, rng: &mut Rng) -> Option<Key> {
        rng.choice(&self.modules).map(|it| it.key).filter(|&it| self.is_single(it))
    }

    /// Moves a section by cut and paste. Its former names, if it has any, are put right.
    fn move_section(&mut self, section: usize, to: Key, rng: &mut Rng) -> Option<()> {
        let from = self.module(self.sections[section].module).clone();
        require(from.key != to && self.is_single(from.key))?;
        let section = &mut self.sections[section];
        require(section.was.is_empty())?;
        if rng.u8(..4) == 0 {
            section.was = format!(" [was {}.{}]", from.name, section.name);
        }
        section.module = to;
        Some(())
    }

    fn move_contents(&mut self, from: Key, to: Key, is_all: bool, rng: &mut Rng) -> Option<()> {
        let own = (2..self.sections.len()).filter(|&it| self.sections[it].module == from);
        let moving = Vec::from_iter(own.filter(|_| is_all || rng.bool()));
        require(!moving.is_empty())?;
        moving.into_iter().try_for_each(|section| self.move_section(section, to, rng))?;
        let own = self.variables.iter_mut().filter(|it| it.module == from);
        own.filter(|_| is_all || rng.bool()).for_each(|it| it.module = to);
        Some(())
    }

    /// The section that a call or offer names, if nothing else does and it has no conditions.
    fn lone_target(&mut self, block: &Block, index: usize) -> Option<usize> {
        let key = self.block(block)[index].text.split(['«', '»']).nth(1)?.parse().ok()?;
        let section = self.sections.iter().position(|it| it.key == key).filter(|&it| it > 2)?;
        (self.mentions(key) == 1 && self.sections[section].gate.is_empty()).then_some(section)
    }

    fn remove_section(&mut self, section: usize) -> Option<()> {
        let module = self.sections.remove(section).module;
        let is_needed = self.sections.iter().any(|it| it.module == module)
            || self.variables.iter().any(|it| it.module == module)
            || self.modules.iter().any(|it| it.user == Some(module));
        self.modules.retain(|it| it.key != module || is_needed);
        Some(())
    }

    /// Moves a row across the top or bottom of a called section.
    fn move_line(&mut self, rng: &mut Rng) -> Option<()> {
        let is_call = |row: &Row| row.is("call «") && row.is_bare();
        let (block, index) =
            self.any_row(rng, |row, holder| is_call(row) && holder.is_none_or(Row::holds_a_run))?;
        let section = self.lone_target(&block, index)?;
        let (mut outer, mut inner) =
            (self.block(&block).clone(), self.sections[section].rows.clone());
        require(!inner.iter().any(Row::leaves))?;
        let take = |rows: &mut Vec<Row>, index: usize| {
            let row = rows.get(index).filter(|_| rows.len() > 1)?;
            let is_tied = ["if", "else", "menu"].iter().any(|it| row.is(it));
            let is_free = !is_tied && !row.leaves() && !code(&rows[index..=index]).contains("‹p");
            is_free.then(|| rows.remove(index))
        };
        let last = inner.len() - 1;
        match rng.u8(..4) {
            0 => inner.insert(0, take(&mut outer, index.checked_sub(1)?)?),
            1 => inner.push(take(&mut outer, index + 1)?),
            2 => outer.insert(index, take(&mut inner, 0)?),
            _ => outer.insert(index + 1, take(&mut inner, last)?),
        }
        (*self.block(&block), self.sections[section].rows) = (outer, inner);
        Some(())
    }

    /// Puts a new row in the place of some statements, and returns them.
    fn displace(&mut self, rng: &mut Rng, text: &str) -> Option<(Block, usize, Vec<Row>)> {
        let (block, first) = self.any_row(rng, is_statement)?;
        let holder = block.split_last().filter(|it| !it.1.is_empty());
        let is_picked = holder.is_some_and(|(&last, rest)| self.block(rest)[last].is("pick"));
        let (mut new, overridden) = (self.row(text), self.overridden);
        let rows = self.block(&block);
        let mut end = if is_picked { first + 1 } else { rng.usize(first..rows.len()) + 1 };
        end += usize::from(rows.get(end).is_some_and(|it| it.is("else")));
        let mut old = Vec::from_iter(rows.drain(first..end));
        require(old[0].key != overridden)?;
        // A `pick` tests its child, and an `offer` takes the first menu of its section.
        require(!is_picked || !["call", "if", "pick"].iter().any(|it| old[0].is(it)))?;
        let is_offered = |draft: &Self| {
            let offer = format!("offer «{}»", draft.sections[block[0]].key);
            draft.sections.iter().any(|it| code(&it.rows).contains(&offer))
        };
        if is_picked || old.len() == 1 && !old[0].is("if") && !old[0].is("menu") && rng.bool() {
            (new.condition, new.once) = (old[0].condition.take(), old[0].once.take());
            new.attributes = std::mem::take(&mut old[0].attributes);
        }
        let needs_stamp = is_picked || new.once.is_some() || new.is("call");
        rows.insert(first, if needs_stamp { new.stamped() } else { new });
        require(block.len() > 1 || !old.iter().any(|it| it.is("menu")) || !is_offered(self))?;
        Some((block, first, old))
    }

    fn wrap(&mut self, rng: &mut Rng) -> Option<()> {
        let (block, index, rows) = self.displace(rng, "if")?;
        let row = &mut self.block(&block)[index];
        let condition = row.condition.take().unwrap_or(format!("{} > 0", row.key));
        (row.text, row.block) = (format!("if {condition}"), rows);
        Some(())
    }

    fn extract(&mut self, edit: Reorganisation, rng: &mut Rng) -> Option<()> {
        let (block, index, mut rows) = self.displace(rng, "call")?;
        require(!rows.iter().any(Row::leaves))?;
        let (from, text) = (self.sections[block[0]].clone(), code(&rows));
        let mut parameters = from.parameters;
        parameters.retain(|name| text.contains(&format!("‹{name}›")));
        let mut arguments = Vec::from_iter(parameters.iter().map(|name| format!("‹{name}›")));
        if edit == ExtractWithParameter {
            let (number, name) = (text.split(['‹', '›']).nth(1)?, format!("p{}", self.key()));
            arguments.push(format!("‹{number}›"));
            replace(&mut rows, arguments.last()?, &format!("‹{name}›"));
            parameters.push(name);
        }
        let module = match edit {
            ExtractToUse => self.add_module(Some(from.module)),
            _ => self.nearby(from.module, rng),
        };
        // A use cannot name the variables and marks of one use among several.
        require(module == from.module || self.is_single(from.module) || !text.contains('«'))?;
        let section = self.add_section(module, rows);
        section.parameters = parameters;
        let list =
            if arguments.is_empty() { "".into() } else { format!("({})", arguments.join(", ")) };
        self.block(&block)[index].text = format!("call «{}»{list}", section.key);
        Some(())
    }

    /// The same module, or now and then another if that makes no difference.
    fn nearby(&self, module: Key, rng: &mut Rng) -> Key {
        self.any_single(rng).filter(|_| self.is_single(module) && rng.bool()).unwrap_or(module)
    }

    fn inline(&mut self, rng: &mut Rng) -> Option<()> {
        let (block, index) = self.any_row(rng, |row, _| row.is("call «"))?;
        let section = self.lone_target(&block, index)?;
        let (call, mut callee) =
            (self.block(&block)[index].clone(), self.sections[section].clone());
        require(!callee.rows.iter().any(Row::leaves))?;
        let arguments = call.text.split(['‹', '›']).skip(1).step_by(2);
        for (name, argument) in callee.parameters.iter().zip(arguments) {
            replace(&mut callee.rows, &format!("‹{name}›"), &format!("‹{argument}›"));
        }
        let holder = block.split_last().filter(|it| !it.1.is_empty());
        let is_picked = holder.is_some_and(|(&last, rest)| self.block(rest)[last].is("pick"));
        let is_plain = |it: &Row| it.is_bare() && (it.is("Ann") || it.is("do") || it.is("set"));
        let rows = match &callee.rows[..] {
            _ if call.is_bare() && !is_picked => callee.rows,
            [row] if is_plain(row) => {
                let Row { key, text, id, block, .. } = row.clone();
                vec![Row { key, text, id, block, ..call }.stamped()]
            }
            _ => {
                let text = format!("if {}", call.condition.as_deref().unwrap_or("true"));
                let row = Row { text, condition: None, block: callee.rows, ..call };
                vec![if rng.bool() {
                    row
                } else {
                    Row { key: self.key(), id: None, ..row }.stamped()
                }]
            }
        };
        self.block(&block).splice(index..=index, rows);
        self.remove_section(section)
    }

    fn choices_to_offer(&mut self, rng: &mut Rng) -> Option<()> {
        let (block, first) = self.any_row(rng, |_, it| it.is_some_and(|it| it.is("menu")))?;
        let end = rng.usize(first..self.block(&block).len()) + 1;
        let menu =
            Row { block: self.block(&block).drain(first..end).collect(), ..self.row("menu") };
        require(!menu.leaves() && !code(&menu.block).contains("‹p"))?;
        let module = self.nearby(self.sections[block[0]].module, rng);
        let key = self.add_section(module, vec![menu]).key;
        let offer = self.row(format!("offer «{key}»")).stamped();
        self.block(&block).insert(first, offer);
        Some(())
    }
}
