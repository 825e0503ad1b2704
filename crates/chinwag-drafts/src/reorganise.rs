//! Edits that do not change what a story does.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::draft::{
    Block, Draft, Key, MAIN, MENU_DATA, RUNS_ON, Row, Section, TOPIC, all, code, is_statement,
    replace, require,
};
use crate::reorganise_logic::free_locals;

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
    RenameLocal,
    NumberToTemp,
    KeepResult,
    MovePhrase,
    MoveMember,
    RenamePool,
}

use Reorganisation::*;

impl Reorganisation {
    /// Those that any draft can have.
    #[rustfmt::skip]
    pub const ALL: [Self; 18] = [
        MoveLine, MoveSection, RenameSection, SplitFile, JoinFiles, RenameFile, Extract,
        ExtractWithParameter, ExtractToUse, Inline, ChoicesToOffer, OfferToChoices, WrapInIf,
        ReorderEnum, ReorderPick, ChangeOnceScope, VarToGlobal, SharedToUse,
    ];
    /// Those that only a draft [with logic](Draft::with_logic) is for.
    pub const OF_LOGIC: [Self; 3] = [RenameLocal, NumberToTemp, KeepResult];
    /// Those that only a draft [with prose](Draft::with_prose) is for.
    pub const OF_PROSE: [Self; 3] = [MovePhrase, MoveMember, RenamePool];
}

/// What a menu gives to each of its own choices.
fn rules(menu: &Row) -> (String, Option<&'static str>) {
    (MENU_DATA.iter().fold(menu.attributes.clone(), |rest, it| rest.replace(it, "")), menu.once)
}

/// A section's rows, with the arguments of a call or offer for its parameters.
fn inlined(section: &Section, site: &Row) -> Vec<Row> {
    let (mut rows, arguments) =
        (section.rows.clone(), site.text.split(['‹', '›']).skip(1).step_by(2));
    for (name, argument) in section.parameters.iter().zip(arguments) {
        replace(&mut rows, &format!("‹{name}›"), &format!("‹{argument}›"));
    }
    rows
}

/// Arguments as they follow a section's name.
fn bracketed(arguments: &[String]) -> String {
    if arguments.is_empty() { "".into() } else { format!("({})", arguments.join(", ")) }
}

impl Draft {
    /// Makes an edit at a random place. Returns false if it found none.
    pub fn reorganise(&mut self, edit: Reorganisation, rng: &mut Rng) -> bool {
        let before = self.pins();
        self.claim_names();
        self.attempt(|draft| {
            draft.try_to(edit, rng)?;
            require(draft.claim_names())?;
            require(
                draft.pins().iter().all(|(key, now)| before.get(key).is_none_or(|was| was == now)),
            )
        })
    }

    /// Returns false if a name has come to where another had it, for it is then taken to be that one.
    fn claim_names(&mut self) -> bool {
        let mut names =
            Vec::from_iter(self.variables.iter().map(|it| (it.module, it.name.clone(), it.key)));
        for section in &self.sections {
            names.push((section.module, section.name.clone(), section.key));
            let ids =
                all(&section.rows).into_iter().filter_map(|row| Some((row.id.clone()?, row.key)));
            let common = ids.filter(|(id, _)| Self::COMMON_NAMES.contains(&id.as_str()));
            names.extend(common.map(|(id, key)| (section.module, id, key)));
        }
        names
            .into_iter()
            .all(|(module, name, key)| *self.owners.entry((module, name)).or_insert(key) == key)
    }

    /// What must stay as it is, since a jump, an offer, a pool or an override elsewhere depends on it.
    fn pins(&self) -> BTreeMap<Key, String> {
        let targets = |start| {
            Vec::from_iter(
                self.rows().filter(|row| row.text.contains(start)).filter_map(Row::target),
            )
        };
        let (jumped_to, offered) = (targets("-> «"), targets("offer «"));
        let is_overridden = |key| self.overrides.iter().any(|it| it.subject == key);
        let mut pins = BTreeMap::new();
        let mut members = Vec::from_iter(self.sections.iter().filter(|it| it.is_member()));
        members.sort_by_key(|it| &self.module(it.module).name);
        let places = members.iter().map(|it| (it.key, self.module(it.module).user));
        pins.insert(MAIN, format!("{:?}", Vec::from_iter(places)));
        for section in &self.sections {
            let menu = section.rows.iter().find(|row| row.is("menu")).map(|row| row.key);
            if offered.contains(&section.key) || section.is_offered() || is_overridden(section.key)
            {
                pins.insert(section.key, format!("{menu:?}"));
            }
            for row in all(&section.rows) {
                let gates = format!("{:?} {:?} {:?}", row.condition, row.once, row.each);
                if jumped_to.contains(&row.key) {
                    pins.insert(row.key, format!("{gates} {}", section.key));
                } else if is_overridden(row.key) {
                    pins.insert(row.key, gates);
                }
            }
            // `after` and `remove` go by the pieces that stand straight below their line.
            let inner = all(&section.rows).into_iter().map(|row| &row.block);
            for block in inner.chain([&section.rows]) {
                for (index, row) in block.iter().enumerate().filter(|it| is_overridden(it.1.key)) {
                    let pieces = block[index + 1..].iter().take_while(|it| it.is("+"));
                    let pieces = Vec::from_iter(pieces.map(|it| it.key));
                    *pins.entry(row.key).or_default() += &format!(" {pieces:?}");
                }
            }
        }
        pins
    }

    fn try_to(&mut self, edit: Reorganisation, rng: &mut Rng) -> Option<()> {
        let draft = self;
        match edit {
            MoveLine => draft.move_line(rng),
            MoveSection => {
                let (section, to) = (rng.usize(2..draft.sections.len()), draft.any_single(rng)?);
                draft.move_section(section, to, rng)
            }
            RenameSection => {
                let (index, key) = (rng.usize(..draft.sections.len()), draft.key());
                let section = &mut draft.sections[index];
                require(!section.is_on_end)?;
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
                if draft.patcher == Some(from) {
                    draft.patcher = Some(to);
                }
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
                let fits = |row: &Row| {
                    row.is("offer") && row.target().is_some_and(|it| draft.mentions(it) == 1)
                };
                let (block, index) = draft.any_row(rng, |row, _| fits(row))?;
                let section = draft.lone_target(&block, index)?;
                let [menu] = &draft.sections[section].rows.clone()[..] else { return None };
                let outer = draft.holder(&block)?.clone();
                require(menu.is("menu") && menu.condition.is_none() && !menu.leaves())?;
                require(draft.block(&block)[index].is_bare() && rules(menu) == rules(&outer))?;
                let offer = draft.block(&block)[index].clone();
                let [menu] = &inlined(&draft.sections[section], &offer)[..] else { return None };
                draft.block(&block).splice(index..=index, menu.block.clone());
                draft.remove_section(section)
            }
            RenameLocal => draft.rename_local(rng),
            NumberToTemp => draft.number_to_temp(rng),
            KeepResult => draft.keep_result(rng),
            MovePhrase => {
                let (index, to) = (rng.usize(..draft.variables.len()), draft.any_single(rng)?);
                let from = draft.variables[index].module;
                require(draft.variables[index].words.is_some() && draft.is_single(from))?;
                draft.variables[index].module = to;
                require(from != to)
            }
            MoveMember => {
                let members =
                    (0..draft.sections.len()).filter(|&it| draft.sections[it].is_member());
                let (section, to) = (rng.choice(Vec::from_iter(members))?, draft.any_single(rng)?);
                draft.move_section(section, to, rng)
            }
            RenamePool => {
                require(draft.sections.iter().any(|it| it.gate.contains("[in barks]")))?;
                for section in &mut draft.sections {
                    section.gate = section.gate.replace("[in barks]", "[in cries]");
                    replace(&mut section.rows, "from barks", "from cries");
                }
                Some(())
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
                        && !it.is("pick")
                        && it.condition.as_ref().is_none_or(|it| !it.contains(['(', '.']))
                };
                let fits = |it: &Row| {
                    ["pick best", "pick rarest", "pick specific"].contains(&&*it.text)
                        && it.block.iter().all(is_ranked)
                };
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
                let (once, gate) = (rng.choice(scopes), &mut draft.sections[block[0]].gate);
                if scopes.iter().any(|it| *gate == format!(" [{it}]")) {
                    *gate = format!(" [{}]", rng.choice(scopes)?);
                }
                require(std::mem::replace(&mut draft.block(&block)[index].once, once) != once)
            }
            VarToGlobal => {
                let index = rng.usize(..draft.variables.len());
                require(draft.is_single(draft.variables[index].module))?;
                let module = draft.module(draft.variables[index].module).name.clone();
                let variable = &mut draft.variables[index];
                if Self::COMMON_NAMES.contains(&&*variable.name) {
                    variable.was = format!(" [was {module}.{}]", variable.name);
                    variable.name = format!("v{}", variable.key);
                }
                require(!std::mem::replace(&mut variable.is_global, true))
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
                require(module.user.replace(user).is_none() && user != TOPIC)
            }
        }
    }

    fn any_single(&self, rng: &mut Rng) -> Option<Key> {
        rng.choice(&self.modules).map(|it| it.key).filter(|&it| self.is_single(it))
    }

    /// Moves a section by cut and paste. Its former names, if it has any, are put right.
    fn move_section(&mut self, section: usize, to: Key, rng: &mut Rng) -> Option<()> {
        let from = self.module(self.sections[section].module).clone();
        require(from.key != to && self.is_single(from.key))?;
        let section = &mut self.sections[section];
        require(section.was.is_empty() && !section.is_on_end)?;
        if rng.u8(..4) == 0 {
            section.was = format!(" [was {}.{}]", from.name, section.name);
        }
        section.module = to;
        Some(())
    }

    fn move_contents(&mut self, from: Key, to: Key, is_all: bool, rng: &mut Rng) -> Option<()> {
        let own = (2..self.sections.len())
            .filter(|&it| self.sections[it].module == from && !self.sections[it].is_on_end);
        let moving = Vec::from_iter(own.filter(|_| is_all || rng.bool()));
        require(!moving.is_empty())?;
        moving.into_iter().try_for_each(|section| self.move_section(section, to, rng))?;
        let own = self.variables.iter_mut().filter(|it| it.module == from);
        own.filter(|_| is_all || rng.bool()).for_each(|it| it.module = to);
        Some(())
    }

    /// The section that a call or offer names, if nothing else does and it has no conditions.
    fn lone_target(&mut self, block: &Block, index: usize) -> Option<usize> {
        let key = self.block(block)[index].target()?;
        let section = self.sections.iter().position(|it| it.key == key).filter(|&it| it > 2)?;
        let rows = all(&self.sections[section].rows);
        require(self.rows().all(|jump| rows.iter().all(|row| jump.target() != Some(row.key))))?;
        (self.mentions(key) == 1 && self.sections[section].gate.is_empty()).then_some(section)
    }

    fn holder(&mut self, block: &[usize]) -> Option<&Row> {
        let (&last, rest) = block.split_last().filter(|it| !it.1.is_empty())?;
        Some(&self.block(rest)[last])
    }

    fn remove_section(&mut self, section: usize) -> Option<()> {
        let module = self.sections.remove(section).module;
        let is_needed = self.sections.iter().any(|it| it.module == module)
            || self.variables.iter().any(|it| it.module == module)
            || self.modules.iter().any(|it| it.user == Some(module))
            || self.patcher == Some(module);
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
        // An argument is worked out at the call, and a row that crosses it may change what it reads.
        require(!inner.iter().any(Row::leaves) && !outer[index].text.contains('+'))?;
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
        let is_picked = self.holder(&block).is_some_and(|it| it.is("pick"));
        let mut new = self.row(text);
        let rows = self.block(&block);
        let mut end = if is_picked { first + 1 } else { rng.usize(first..rows.len()) + 1 };
        end += rows[end..].iter().take_while(|it| it.is("else")).count();
        let mut old = Vec::from_iter(rows.drain(first..end));
        // A `pick` tests its child.
        require(!is_picked || !["call", "if", "pick"].iter().any(|it| old[0].is(it)))?;
        if is_picked || old.len() == 1 && !old[0].is("if") && !old[0].is("menu") && rng.bool() {
            (new.condition, new.once) = (old[0].condition.take(), old[0].once.take());
            new.each = old[0].each.take();
            // Data stays with the line, and so does `[runs on]`.
            let runs_on = RUNS_ON.iter().find(|it| old[0].attributes.starts_with(*it));
            let data = old[0].attributes.find("}]");
            let data = data.map_or(runs_on.map_or(0, |it| it.len()), |end| end + 2);
            new.attributes = old[0].attributes.split_off(data);
        }
        let needs_stamp = is_picked || new.once.is_some() || new.is("call");
        rows.insert(first, if needs_stamp { new.stamped() } else { new });
        Some((block, first, old))
    }

    fn wrap(&mut self, rng: &mut Rng) -> Option<()> {
        let (block, index, rows) = self.displace(rng, "if")?;
        // A load cannot tell that a new temp in an `if` above it would have been set.
        require(!rows.iter().any(|it| it.is("temp ‹pn") || it.is("temp ‹pr")))?;
        let row = &mut self.block(&block)[index];
        let condition = row.condition.take().unwrap_or(format!("{} > 0", row.key));
        (row.text, row.block) = (format!("if {condition}"), rows);
        Some(())
    }

    fn extract(&mut self, edit: Reorganisation, rng: &mut Rng) -> Option<()> {
        let (block, index, mut rows) = self.displace(rng, "call")?;
        require(!rows.iter().any(Row::leaves))?;
        let (from, text) = (self.sections[block[0]].clone(), code(&rows));
        let mut parameters = free_locals(&rows)?;
        parameters.sort_by_key(|name| from.parameters.iter().position(|it| it == name));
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
        let list = bracketed(&arguments);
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
        require(!callee.rows.iter().any(Row::leaves) && !call.text.contains('+'))?;
        require(self.rows().all(|row| row.target() != Some(call.key)))?;
        callee.rows = inlined(&callee, &call);
        let is_picked = self.holder(&block).is_some_and(|it| it.is("pick"));
        let is_plain = |it: &Row| it.is_bare() && (it.is_line() || it.is("do") || it.is("set"));
        let rows = match &callee.rows[..] {
            _ if call.is_bare() && !is_picked => callee.rows,
            [row] if is_plain(row) => {
                let Row { key, text, id, block, attributes, .. } = row.clone();
                let attributes = attributes + &call.attributes;
                vec![Row { key, text, id, block, attributes, ..call }.stamped()]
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
        let (attributes, once) = rules(self.holder(&block)?);
        let choices = self.block(&block).drain(first..end).collect();
        let menu = Row { block: choices, attributes, once, ..self.row("menu") };
        let menu = if once.is_some() { menu.stamped() } else { menu };
        let parameters = free_locals(&menu.block)?;
        require(!menu.leaves() && (self.has_logic || parameters.is_empty()))?;
        let list = bracketed(&Vec::from_iter(parameters.iter().map(|name| format!("‹{name}›"))));
        let module = self.nearby(self.sections[block[0]].module, rng);
        let section = self.add_section(module, vec![menu]);
        section.parameters = parameters;
        let text = format!("offer «{}»{list}", section.key);
        let offer = self.row(text).stamped();
        self.block(&block).insert(first, offer);
        Some(())
    }
}
