//! Makes up a story. A section leads only to later ones, or a few times to itself, so talks end.

use fastrand::Rng;

use crate::draft::{Draft, Key, MAIN, Module, Row, TOPIC, Variable, all};

const ONCES: [&str; 7] =
    ["once", "once", "once", "once per player", "once per game", "once per npc", "once per talk"];

struct Writer {
    draft: Draft,
    rng: Rng,
    /// The index of the section that is being written. Those after it are done.
    section: usize,
}

impl Draft {
    /// A story of three to five files.
    pub fn random(seed: u64) -> Self {
        let (mut rng, variants) = (Rng::with_seed(seed), vec!["calm", "cross", "glad"]);
        let mut draft = Self { variants, keys: TOPIC, ..Self::default() };
        for (key, name) in [(MAIN, "main"), (TOPIC, "topic")] {
            draft.modules.push(Module { key, name: name.into(), ..Module::default() });
            draft.add_section(key, Vec::new());
        }
        let mut homes = vec![MAIN];
        homes.extend((0..rng.usize(1..4)).map(|_| draft.add_module(None)));
        for &module in homes.iter().chain(&[TOPIC, TOPIC]).chain(&homes) {
            let (key, per) = (draft.key(), ["", "", "", " per npc", " per talk"][rng.usize(..5)]);
            let (name, is_global) = (format!("v{key}"), module != TOPIC && rng.u8(..3) == 0);
            draft.variables.push(Variable { key, module, name, is_global, per, was: "".into() });
        }
        for index in 0..rng.usize(4..7) {
            let section = draft.add_section(homes[index % homes.len()], Vec::new());
            match rng.u8(..6) {
                0 if index > 0 => section.parameters.push(format!("p{}", section.key)),
                1 => section.gate = " [once]".into(),
                _ => {}
            }
        }
        let mut writer = Writer { draft, rng, section: 0 };
        (0..writer.draft.sections.len()).rev().for_each(|section| writer.write(section));
        writer.draft
    }
}

impl Writer {
    fn write(&mut self, section: usize) {
        self.section = section;
        let (key, mut rows) = (self.draft.sections[section].key, vec![self.line()]);
        // Writers give the same id in several modules.
        if section == 1 {
            self.draft.overridden = rows[0].key;
        } else if (2..4).contains(&section) {
            (rows[0].id, rows[0].once) = (Some("hello".into()), Some("once"));
        }
        rows.extend(self.run(0));
        if section == 0 {
            for text in ["call near", "call far", "call {page}"] {
                rows.insert(self.rng.usize(..2), self.draft.row(text).stamped());
            }
            rows.extend([self.call(), self.call()].into_iter().flatten());
        }
        if self.draft.sections[section].parameters.is_empty() && self.rng.u8(..4) == 0 {
            let condition = Some(format!("visits(«{key}») % 2 == 1"));
            rows.push(Row { condition, ..self.draft.row(format!("-> «{key}»")) });
        }
        self.draft.sections[section].rows = rows;
    }

    /// The later sections that this one may name.
    fn later(&self) -> Vec<usize> {
        let first = if self.section == 1 { usize::MAX } else { (self.section + 1).max(2) };
        (first..self.draft.sections.len()).collect()
    }

    fn variable(&mut self) -> Key {
        let module = self.draft.sections[self.section].module;
        let seen = self.draft.variables.iter().filter(|it| it.is_global || it.module == module);
        self.rng.choice(Vec::from_iter(seen)).unwrap().key
    }

    fn number(&mut self) -> String {
        let own = self.draft.sections[self.section].parameters.first().cloned();
        format!("‹{}›", own.filter(|_| self.rng.bool()).unwrap_or(self.draft.key().to_string()))
    }

    fn condition(&mut self) -> String {
        let later = self.rng.choice(self.later()).map(|it| self.draft.sections[it].clone());
        match (self.rng.u8(..10), later) {
            (0, Some(it)) => format!("visits(«{}») % 2 == 0", it.key),
            (1, Some(it)) => {
                let lines = all(&it.rows).into_iter().filter(|row| row.is("Ann") || row.is("*"));
                format!("not seen(«{}»)", self.rng.choice(Vec::from_iter(lines)).unwrap().key)
            }
            (2, Some(it)) if !it.gate.is_empty() => format!("available(«{}»)", it.key),
            (3, _) => "mood != cross".into(),
            (4, _) => format!("Bank.open or {} < 0", self.draft.key()),
            (5 | 6, _) => format!("ask({})", self.draft.key()),
            _ => format!("«{}» % 3 != 1", self.variable()),
        }
    }

    fn line(&mut self) -> Row {
        let tail = match self.rng.u8(..8) {
            0 | 1 => format!(" has {{«{}»}}", self.variable()),
            2 => format!(" <b>pays</b> {{{}}}", self.number()),
            3 => format!(" {{«{}», plural, one {{egg}} other {{# eggs}}}}", self.variable()),
            4 => format!(" hears {{ask({})}}", self.draft.key()),
            _ => String::new(),
        };
        self.draft.row(format!("Ann: L{}{tail}.", self.draft.keys + 1)).stamped()
    }

    fn call(&mut self) -> Option<Row> {
        let target = self.draft.sections[self.rng.choice(self.later())?].clone();
        let argument = target.parameters.first().map(|_| format!("({})", self.number()));
        let text = format!("call «{}»{}", target.key, argument.unwrap_or_default());
        Some(self.draft.row(text).stamped())
    }

    fn gated(&mut self, mut row: Row) -> Row {
        row.condition = (!row.is("if") && self.rng.u8(..5) == 0).then(|| self.condition());
        row.once = (self.rng.u8(..4) == 0).then(|| ONCES[self.rng.usize(..ONCES.len())]);
        if row.once.is_some() { row.stamped() } else { row }
    }

    fn run(&mut self, depth: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        for _ in 0..self.rng.usize(if depth == 0 { 2..5 } else { 1..3 }) {
            rows.push(self.statement(depth));
            if rows.last().unwrap().is("if") && self.rng.bool() {
                rows.push(Row { block: self.run(depth + 1), ..self.draft.row("else") });
            }
        }
        if depth > 0 && self.rng.u8(..12) == 0 {
            let jump = self.call().map(|call| call.text.replace("call", "->"));
            let ways = [jump, Some("return".into()), Some("end early".into())];
            rows.extend(self.rng.choice(ways).flatten().map(|text| self.draft.row(text)));
        }
        rows
    }

    fn statement(&mut self, depth: usize) -> Row {
        let number = self.number();
        let row = match self.rng.u8(..if depth < 2 { 16 } else { 9 }) {
            0 | 1 => self.draft.row(format!("do give({number})")).stamped(),
            2 | 3 => {
                let text = format!("set «{}» += {}", self.variable(), self.draft.key());
                self.draft.row(text)
            }
            4 => {
                let page = self.draft.sections.last().filter(|it| it.parameters.is_empty());
                let texts = [
                    format!("set paid = do buy({number})"),
                    format!("set mood = {}", self.draft.variants[self.rng.usize(..3)]),
                    format!("set clues += \"clue {}\"", self.draft.keys),
                    page.map_or("set paid = true".into(), |it| format!("set page = «{}»", it.key)),
                ];
                self.draft.row(self.rng.choice(texts).unwrap()).stamped()
            }
            5 | 6 => self.call().unwrap_or_else(|| self.line()),
            9 => Row { block: self.run(depth + 1), ..self.line() },
            10 => {
                let text = format!("if {}", self.condition());
                Row { block: self.run(depth + 1), ..self.draft.row(text) }
            }
            11 | 12 => self.pick(|writer| writer.statement(2)),
            13.. => return self.menu(depth),
            _ => self.line(),
        };
        self.gated(row)
    }

    fn pick(&mut self, mut child: impl FnMut(&mut Self) -> Row) -> Row {
        let modes = ["first", "random", "sequence", "cycle", "shuffle", "best"];
        let mode = self.rng.usize(..modes.len());
        let mut pick = self.draft.row(format!("pick {}", modes[mode]));
        let has_priorities = modes[mode] == "best" && self.rng.u8(..4) > 0;
        for priority in 1..self.rng.u8(3..5) {
            let mut row = child(self);
            row.attributes.extend(has_priorities.then(|| format!(" [priority {priority}]")));
            pick.block.push(if mode > 1 { row.stamped() } else { row });
        }
        if mode > 1 { pick.stamped() } else { pick }
    }

    fn choice(&mut self, depth: usize) -> Row {
        let mut row = self.draft.row(format!("* C{}", self.draft.keys + 1)).stamped();
        row.block = if self.rng.bool() { self.run(depth + 1) } else { Vec::new() };
        row = self.gated(row);
        match self.rng.u8(..12) {
            0 => row.attributes += " [say]",
            1 => row.attributes += " [fallback]",
            2 => row.attributes += " [needs not paid]",
            3 => row.once = Some("once shown"),
            _ => {}
        }
        row
    }

    fn menu(&mut self, depth: usize) -> Row {
        let mut menu = self.draft.row("menu");
        menu.attributes.extend((self.rng.u8(..6) == 0).then_some(" [#timeout: 5]"));
        menu.block.extend((0..self.rng.u8(1..4)).map(|_| self.choice(depth)));
        menu.block.extend((self.rng.u8(..6) == 0).then(|| self.pick(|writer| writer.choice(2))));
        let later = self.rng.choice(self.later()).map(|it| &self.draft.sections[it]);
        let has_menu = |rows: &[Row]| rows.iter().any(|row| row.is("menu"));
        let offered = later.filter(|it| it.parameters.is_empty() && has_menu(&it.rows));
        if let Some(key) = offered.map(|it| it.key).filter(|_| self.rng.u8(..3) == 0) {
            menu.block.push(self.draft.row(format!("offer «{key}»")).stamped());
        }
        menu
    }
}
