//! Makes up a story. A section leads only to later ones, or a few times to itself, so talks end.

mod logic;
mod pools;
mod prose;

use fastrand::Rng;

use crate::draft::{
    Draft, Key, Layer, MAIN, MENU_DATA, Module, Override, Row, TOPIC, Variable, all,
};

const ONCES: [&str; 7] =
    ["once", "once", "once", "once per player", "once per game", "once per npc", "once per talk"];

const SHOWN_ONCES: [&str; 5] = [
    "once shown",
    "once shown per player",
    "once shown per game",
    "once shown per npc",
    "once shown per talk",
];

/// `§` is a variable.
const VALUES: [&str; 12] = [
    "{min(§, 90) + max(§, 2) - abs(-§) * clamp(§, 0, 3) / 2}",
    "{floor(share) + ceil(share) + round(sqrt(share)) + int(pow(float(§ % 3), 2))}",
    "{bit_and(§, 6) + bit_or(§, 1) + bit_xor(§, 5)}",
    "{if § >= 9 and § <= 300 then text(§) else \"few\"}",
    "{random(1, 6)}",
    "{teller.name}, {speaker.rank, select, captain {sir} other {you}}",
    "{npc} to {player}",
    "{bool(whatever)} {\"rope\" in clues} {§ > 50 or contains(text(§), \"5\")}",
    "{trust of Tib}",
    "{§, plural, offset:1 =0 {no egg} one {egg} other {# eggs}}",
    "{§, selectordinal, one {#st} other {#th}}",
    "{mood, select, calm {fine} other {<i>well</i>}}",
];

struct Writer {
    draft: Draft,
    rng: Rng,
    /// The index of the section that is being written. Those after it are done.
    section: usize,
    extras: Extras,
    prose: Extras,
    /// The temps and items that the next row can name.
    locals: Vec<String>,
}

/// The dice for what only some kinds of story have.
struct Extras(Option<Rng>);

impl Extras {
    fn roll(&mut self, sides: usize) -> Option<usize> {
        Some(self.0.as_mut()?.usize(..sides))
    }

    fn one_in(&mut self, sides: usize) -> bool {
        self.roll(sides) == Some(0)
    }
}

impl Draft {
    /// The names that stand in several of a story's modules, as they do in real ones.
    pub const COMMON_NAMES: [&str; 3] = ["hello", "hub", "asked"];

    /// A story of three to five files, with each kind of statement and state.
    pub fn random(seed: u64) -> Self {
        Self::make_up(seed, Extras(None), false, false)
    }

    /// As [`Self::random`], with words that vary, lines in pieces, directions and pools.
    pub fn with_prose(seed: u64) -> Self {
        Self::make_up(seed, Extras(None), false, true)
    }

    /// As [`Self::random`], with the rest of format 1 too: characters, a patch, each override
    /// and function, and more names that several modules have.
    pub fn elaborate(seed: u64) -> Self {
        Self::make_up(seed, Extras(Some(Rng::with_seed(!seed))), false, false)
    }

    /// As [`Self::elaborate`], with all that format 1 lacked: functions, temps, sections that give
    /// a value, sets and lists, `[for]`, offers with arguments, data that is worked out, and all of
    /// [`Self::with_prose`].
    pub fn with_logic(seed: u64) -> Self {
        Self::make_up(seed, Extras(Some(Rng::with_seed(!seed))), true, true)
    }

    fn make_up(seed: u64, mut extras: Extras, has_logic: bool, has_prose: bool) -> Self {
        let (mut rng, variants) = (Rng::with_seed(seed), vec!["calm", "cross", "glad"]);
        let mut draft = Self { variants, has_logic, has_prose, keys: TOPIC, ..Self::default() };
        for (key, name) in [(MAIN, "main"), (TOPIC, "topic")] {
            draft.modules.push(Module { key, name: name.into(), ..Module::default() });
            draft.add_section(key, Vec::new());
        }
        let mut homes = vec![MAIN];
        homes.extend((0..rng.usize(1..4)).map(|_| draft.add_module(None)));
        for &module in homes.iter().chain(&[TOPIC, TOPIC]).chain(&homes) {
            let (key, per) = (draft.key(), ["", "", "", " per npc", " per talk"][rng.usize(..5)]);
            let per = if extras.one_in(6) { " per player" } else { per };
            let is_global = module != TOPIC && rng.u8(..3) == 0;
            let is_first = draft.variables.iter().all(|it| it.module != module);
            let is_common = is_first && !is_global && extras.one_in(3);
            let name = if is_common { "asked".into() } else { format!("v{key}") };
            draft.variables.push(Variable {
                key,
                module,
                name,
                is_global,
                per,
                ..Variable::default()
            });
        }
        let count = rng.usize(4..7);
        for index in 0..count {
            let section = draft.add_section(homes[index % homes.len()], Vec::new());
            match rng.u8(..6) {
                0 if index > 0 => section.parameters.push(format!("p{}", section.key)),
                1 => section.gate = format!(" [{}]", ONCES[extras.roll(ONCES.len()).unwrap_or(0)]),
                2 if extras.one_in(2) => section.gate = " [if paid] [priority 2]".into(),
                _ => {}
            }
            if has_logic && (1..count - 1).contains(&index) {
                section.gives_a_value = extras.one_in(3);
                if section.parameters.is_empty() && extras.one_in(3) {
                    section.parameters.push(format!("p{}", section.key));
                }
            }
            if index < homes.len() && extras.one_in(3) {
                section.name = "hub".into();
            }
        }
        draft.patcher = extras.0.is_some().then_some(homes[1]);
        let prose = Extras(has_prose.then(|| Rng::with_seed(seed.rotate_left(32) ^ 1)));
        let mut writer = Writer { draft, rng, section: 0, extras, prose, locals: Vec::new() };
        if has_prose {
            writer.add_phrases(&[MAIN, TOPIC, homes[1]]);
            writer.add_members(&homes);
        }
        (0..writer.draft.sections.len()).rev().for_each(|section| writer.write(section));
        writer.section = 0;
        if writer.extras.one_in(3) {
            let rows = writer.run(1);
            writer.draft.add_section(MAIN, rows).is_on_end = true;
        }
        writer.draft
    }
}

impl Writer {
    fn write(&mut self, section: usize) {
        self.section = section;
        if let Some(rows) = self.member_rows() {
            return self.draft.sections[section].rows = rows;
        }
        let (key, mut rows) = (self.draft.sections[section].key, vec![self.line()]);
        if (2..4).contains(&section) && !self.extras.one_in(2) {
            (rows[0].id, rows[0].once) = (Some("hello".into()), Some("once"));
        }
        rows.extend(self.run(0));
        if section == 1 {
            self.overrides(&mut rows);
        } else if section == 0 {
            for text in ["call near", "call far", "call {page}"] {
                rows.insert(self.rng.usize(..2), self.draft.row(text).stamped());
            }
            rows.extend([self.call(), self.call()].into_iter().flatten());
            if self.extras.one_in(4) {
                rows.push(Row { condition: Some("paid".into()), ..self.draft.row("-> {page}") });
            }
        }
        if self.draft.sections[section].parameters.is_empty() && self.rng.u8(..4) == 0 {
            let condition = Some(format!("visits(«{key}») % 2 == 1"));
            rows.push(Row { condition, ..self.draft.row(format!("-> «{key}»")) });
        }
        if self.draft.sections[section].gives_a_value {
            let text = self.way_back();
            rows.push(self.draft.row(text));
        }
        self.draft.sections[section].rows = rows;
    }

    fn way_back(&mut self) -> String {
        match self.draft.sections[self.section].gives_a_value {
            true => format!("return {}", self.number()),
            false => "return".into(),
        }
    }

    /// Lays overrides on the topic, with new rows for them to lie on.
    fn overrides(&mut self, rows: &mut Vec<Row>) {
        let (mut subject, topic) = (rows[0].key, self.draft.sections[1].key);
        if self.extras.0.is_none() {
            let after = "after §\n    Ann: Once, far off. [once] [@far_once]";
            let text = format!("{} [@far_off]\n{after}", self.reword(&rows[0], "Far off."));
            return self.draft.overrides.push(Override { layer: Layer::Far, subject, text });
        }
        let stamp = |draft: &mut Draft, text: &str| {
            let row = draft.row("").stamped();
            format!("{text} [@{}]", row.id.unwrap())
        };
        for layer in [Layer::Patch, Layer::Near, Layer::Far, Layer::Far] {
            let line = format!("Ann: Added {}. [once]", self.draft.keys);
            let (line, gift) =
                (stamp(&mut self.draft, &line), stamp(&mut self.draft, "do give(0)"));
            let reword = line.replace("Ann: ", "").replace(" [once]", "");
            let (reword, rewords) = (self.reword(&rows[0], &reword), self.prose_in(5));
            let mut add =
                |subject, text| self.draft.overrides.push(Override { layer, subject, text });
            match self.rng.u8(..8) {
                kind if kind == 0 || rewords => add(subject, reword),
                1 => add(subject, format!("before §\n    {line}")),
                2 => add(subject, format!("replace §\n    {line}\n    {gift}")),
                3 => add(subject, "guard § [if mood != cross]".into()),
                4 => add(subject, "remove §".into()),
                5 if rows.iter().any(|row| row.is("menu")) => add(
                    topic,
                    format!("extend §\n    {}\n        {gift}", line.replace("Ann:", "*")),
                ),
                6 if layer == Layer::Near => {
                    let text = format!("redirect § -> «{}»", self.draft.sections[2].key);
                    let plain = self.draft.sections.iter().rfind(|it| it.parameters.is_empty());
                    let jump = format!("-> «{}»", plain.unwrap().key);
                    rows.push(self.draft.row(jump).stamped());
                    let subject = rows.last().unwrap().key;
                    self.draft.overrides.push(Override { layer, subject, text });
                }
                _ => add(subject, format!("after §\n    {line}")),
            }
            rows.insert(0, if self.prose_in(4) { self.piece() } else { self.line() });
            subject = rows[0].key;
        }
        rows.remove(0);
    }

    fn reword(&mut self, line: &Row, words: &str) -> String {
        let varied = if self.prose_in(2) { self.free_variety() } else { String::new() };
        let words = words.replacen('.', &(varied + "."), 1);
        format!("reword §{} {words}", if line.is("+") { '+' } else { ':' })
    }

    /// The later sections that this one may name.
    fn later(&self) -> Vec<usize> {
        let first = if self.section == 1 { usize::MAX } else { (self.section + 1).max(2) };
        (first..self.draft.sections.len()).collect()
    }

    fn variable(&mut self) -> Key {
        let module = self.draft.sections[self.section].module;
        let seen = self.draft.variables.iter().filter(|it| it.is_global || it.module == module);
        let seen = seen.filter(|it| it.words.is_none());
        self.rng.choice(Vec::from_iter(seen)).unwrap().key
    }

    fn number(&mut self) -> String {
        if !self.locals.is_empty() && self.rng.u8(..4) > 0 {
            return format!("‹{}›", self.rng.choice(&self.locals).unwrap());
        }
        let own = self.draft.sections[self.section].parameters.first().cloned();
        format!("‹{}›", own.filter(|_| self.rng.bool()).unwrap_or(self.draft.key().to_string()))
    }

    fn condition(&mut self) -> String {
        if !self.locals.is_empty() && self.rng.bool() {
            let number = self.number();
            return if self.rng.bool() {
                format!("ask({number})")
            } else {
                format!("half({number}) != 1")
            };
        }
        let later = self.rng.choice(self.later()).map(|it| self.draft.sections[it].clone());
        match (self.rng.u8(..10), later) {
            (0, Some(it)) => format!("visits(«{}») % 2 == 0", it.key),
            (1, Some(it)) => {
                let lines = all(&it.rows).into_iter().filter(|row| row.is_line() || row.is("*"));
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
            _ if self.logic_in(3) => self.logic_value(),
            0 | 1 => format!(" has {{«{}»}}", self.variable()),
            2 => format!(" <b>pays</b> {{{}}}", self.number()),
            3 | 5 if self.extras.0.is_some() => {
                let variable = format!("«{}»", self.variable());
                format!(" {}", VALUES[self.rng.usize(..VALUES.len())].replace('§', &variable))
            }
            3 => format!(" {{«{}», plural, one {{egg}} other {{# eggs}}}}", self.variable()),
            4 => format!(" hears {{ask({})}}", self.draft.key()),
            _ => String::new(),
        };
        let speakers = ["", "npc", "teller", "Bob"];
        let speaker = self
            .extras
            .roll(12)
            .and_then(|it| speakers.get(it))
            .filter(|_| !tail.contains("speaker"));
        let varied = if self.prose_in(3) { self.varied() } else { String::new() };
        let speaker = speaker.unwrap_or(&"Ann");
        let lead =
            if tail.contains("speaker") { format!("{speaker}:") } else { self.lead(speaker) };
        let text = format!("{lead} L{}{tail}{varied}.", self.draft.keys + 1);
        let row = self.draft.row(text).stamped();
        let data = if self.logic_in(8) { self.live_data() } else { String::new() };
        Row { attributes: self.runs_on(row.key, 9).to_owned() + &data, ..row }
    }

    fn call(&mut self) -> Option<Row> {
        let target = self.draft.sections[self.rng.choice(self.later())?].clone();
        let argument = target.parameters.first().map(|_| match self.extras.one_in(3) {
            true => format!("({} + «{}»)", self.number(), self.variable()),
            false => format!("({})", self.number()),
        });
        let text = format!("call «{}»{}", target.key, argument.unwrap_or_default());
        Some(self.draft.row(text).stamped())
    }

    /// A jump to a later section, or to a row at the top level of one.
    fn jump(&mut self) -> Option<String> {
        let call = self.call().filter(|_| !self.draft.sections[self.section].gives_a_value)?;
        let target = self.draft.sections.iter().find(|it| Some(it.key) == call.target())?;
        let has_locals =
            !target.parameters.is_empty() || target.rows.iter().any(|it| it.is("temp"));
        let rows = target.rows.iter().filter(|row| row.id.is_some() && !has_locals);
        let row = self.extras.one_in(3).then(|| self.rng.choice(Vec::from_iter(rows))).flatten();
        Some(row.map_or(call.text.replace("call", "->"), |row| format!("-> «{}»", row.key)))
    }

    fn gated(&mut self, mut row: Row) -> Row {
        row.condition = (!row.is("if") && self.rng.u8(..5) == 0).then(|| self.condition());
        row.once = (self.rng.u8(..4) == 0).then(|| ONCES[self.rng.usize(..ONCES.len())]);
        if row.once.is_some() { row.stamped() } else { row }
    }

    fn run(&mut self, depth: usize) -> Vec<Row> {
        let (mut rows, outer) = (Vec::new(), self.locals.len());
        for _ in 0..self.rng.usize(if depth == 0 { 2..5 } else { 1..3 }) {
            if self.logic_in(3) {
                rows.push(self.logic_row());
            }
            let not_a_menu = |writer: &mut Self| {
                Some(writer.statement(depth))
                    .filter(|it| !it.is("menu"))
                    .unwrap_or_else(|| writer.line())
            };
            rows.push(if self.logic_in(5) {
                self.for_each(not_a_menu)
            } else {
                self.statement(depth)
            });
            let is_if = rows.last().unwrap().is("if");
            if is_if && self.extras.one_in(4) {
                let text = format!("else if {}", self.condition());
                rows.push(Row { block: self.run(depth + 1), ..self.draft.row(text) });
            }
            if is_if && self.rng.bool() {
                rows.push(Row { block: self.run(depth + 1), ..self.draft.row("else") });
            }
            rows.extend(self.pick_from());
            rows.extend(self.prose_in(16).then(|| self.joining()));
            if self.prose_in(8) {
                rows.push(self.piece());
            }
        }
        if depth > 0 && self.rng.u8(..12) == 0 {
            let ways = [self.jump(), Some(self.way_back()), Some("end early".into())];
            rows.extend(self.rng.choice(ways).flatten().map(|text| self.draft.row(text)));
        }
        self.locals.truncate(outer);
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
            4 if self.extras.one_in(2) => {
                let texts = [
                    format!("set Bank.open = {number} > 9"),
                    format!("set whatever = ask({number})"),
                    format!("set share = {number} + trust"),
                    format!("set trust of Tib += {number}"),
                    "set teller = npc".into(),
                    "set clues -= \"rope\"".into(),
                ];
                let row = self.draft.row(self.rng.choice(texts).unwrap());
                if row.is("set Bank") { row.stamped() } else { row }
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
            11 | 12 => self.pick(|writer| {
                let is_deep = writer.extras.one_in(5);
                let child = writer.statement(if is_deep { depth + 1 } else { 2 });
                if child.is("menu") { writer.line() } else { child }
            }),
            13.. => return self.menu(depth),
            _ => self.line(),
        };
        self.gated(row)
    }

    fn pick(&mut self, mut child: impl FnMut(&mut Self) -> Row) -> Row {
        let modes = ["first", "random", "sequence", "cycle", "shuffle", "best"];
        let mode = self.rng.usize(..modes.len());
        let is_rarest = modes[mode] == "shuffle" && self.extras.one_in(2);
        let name = if is_rarest { "rarest" } else { modes[mode] };
        let mut pick = self.draft.row(format!("pick {name}"));
        let has_priorities =
            name == "best" && self.rng.u8(..4) > 0 || is_rarest && pick.key.is_multiple_of(2);
        // Priorities decide it, since an edit may add a term.
        if name == "best" && has_priorities && self.prose_in(2) {
            pick.text = "pick specific".into();
        }
        for priority in 1..self.rng.u8(3..5) {
            let mut row = child(self);
            row.attributes.extend(has_priorities.then(|| format!(" [priority {priority}]")));
            let row = self.with_odds(row, name);
            pick.block.push(if mode > 1 { row.stamped() } else { row });
        }
        if mode > 1 { pick.stamped() } else { pick }
    }

    fn choice(&mut self, depth: usize) -> Row {
        let mut row = self.draft.row(format!("* C{}", self.draft.keys + 1)).stamped();
        if !self.locals.is_empty() {
            row.text += &format!(" {{{}}}", self.number());
        }
        if self.prose_in(4) {
            row.text += &self.varied();
        }
        if self.logic_in(4) {
            row.attributes = self.live_data();
        }
        row.block = if self.rng.bool() { self.run(depth + 1) } else { Vec::new() };
        row = self.gated(row);
        match self.rng.u8(..12) {
            0 => row.attributes += &format!(" [say]{}", self.runs_on(row.key, 2)),
            1 => row.attributes += " [fallback]",
            2 => row.attributes += " [needs not paid]",
            3 => row.once = Some(SHOWN_ONCES[self.extras.roll(SHOWN_ONCES.len()).unwrap_or(0)]),
            _ => match self.extras.roll(12) {
                Some(0) => row.attributes += " [say if paid]",
                Some(1) => row.condition = Some("offered() < 2".into()),
                Some(2) => row.text.extend(self.jump().map(|jump| format!(" {jump}"))),
                Some(3) => row.text += &format!(" for {{«{}»}}", self.variable()),
                _ => {}
            },
        }
        row
    }

    fn menu(&mut self, depth: usize) -> Row {
        let mut menu = self.draft.row("menu");
        menu.attributes.extend((self.rng.u8(..6) == 0).then_some(MENU_DATA[0]));
        menu.attributes.extend(self.logic_in(6).then_some(MENU_DATA[1]));
        match self.extras.roll(12) {
            Some(0) => menu.attributes += " [say]",
            Some(1) => menu.attributes += " [needs mood != glad]",
            Some(2) => menu = self.gated(menu),
            _ => {}
        }
        menu.block.extend((0..self.rng.u8(1..4)).map(|_| match self.logic_in(3) {
            true => self.for_each(|writer| writer.choice(depth)),
            false => self.choice(depth),
        }));
        menu.block.extend((self.rng.u8(..6) == 0).then(|| self.pick(|writer| writer.choice(2))));
        let later = self.rng.choice(self.later()).map(|it| &self.draft.sections[it]);
        let has_menu = |rows: &[Row]| rows.iter().any(|row| row.is("menu"));
        // An offer plays none of the rows above its menu.
        let sees_all =
            |rows: &[Row]| !rows.iter().take_while(|it| !it.is("menu")).any(|it| it.is("temp"));
        let offered = later.filter(|it| {
            (it.parameters.is_empty() || self.draft.has_logic)
                && !it.gives_a_value
                && has_menu(&it.rows)
                && sees_all(&it.rows)
        });
        let offered = offered.map(|it| (it.key, !it.parameters.is_empty()));
        if let Some((key, takes_one)) =
            offered.filter(|_| self.rng.u8(..3) == 0 || self.draft.has_logic)
        {
            let argument = if takes_one { format!("({})", self.number()) } else { "".into() };
            let offer = self.draft.row(format!("offer «{key}»{argument}")).stamped();
            menu.block.push(if self.extras.0.is_some() { self.gated(offer) } else { offer });
        }
        menu.block.extend(self.offer_from());
        menu
    }
}
