//! Random scripts that compile.

use std::fmt;

use fastrand::Rng;

const SECTIONS: usize = 5;
const DECLARATIONS: &str = "\
global n = 0
var mood = 0 per npc
var lap = 0 per talk
var word = \"\"
var ok = false
phrase thing: {n} things
query has(item: int) -> bool
command effect(number: int)
command attempt(number: int) -> bool
";
const CONDITIONS: [&str; 8] = [
    "n % 2 == 0",
    "random(0, 3) > 0",
    "has(random(0, 1))",
    "has(1) or has(2)",
    "mood < 2",
    "lap < 3 or ok",
    "visits(s1) < 3",
    "offered() < 3",
];
const PICKS: [&str; 7] = ["first", "random", "sequence", "cycle", "shuffle", "best", "rarest"];
const SCOPES: [&str; 6] = ["", "", " per talk", " per npc", " per player", " per game"];

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// With loops, recursion and identical statements.
    Tangled,
    /// One talk runs no statement twice, and each line, choice and command has its own number.
    OneWay,
}

#[derive(Clone)]
pub struct Row {
    pub depth: usize,
    pub text: String,
}

#[derive(Clone)]
pub struct Script {
    pub rows: Vec<Row>,
    shape: Shape,
    numbers: u32,
    section: usize,
    /// The sections up to this one have a statement that leads to them.
    last_reached: usize,
}

impl Script {
    pub fn random(dice: &mut Rng, shape: Shape) -> Self {
        let mut script = Self { rows: Vec::new(), shape, numbers: 0, section: 0, last_reached: 0 };
        for section in 0..SECTIONS {
            script.section = section;
            let attributes = script.attributes(dice);
            script.push(0, format!("== s{section}{attributes}"));
            script.block(dice, 0);
            script.menu(dice, 0);
            script.block(dice, 0);
        }
        script.push(0, "on end".into());
        script.block(dice, 1);
        script
    }

    pub fn number(&mut self) -> u32 {
        self.numbers += 1;
        self.numbers
    }

    fn push(&mut self, depth: usize, text: String) {
        self.rows.push(Row { depth, text });
    }

    fn attributes(&self, dice: &mut Rng) -> String {
        match dice.u8(..8) {
            0 | 1 => format!(" [if {}]", one_of(dice, &CONDITIONS)),
            2 => format!(" [once{}]", one_of(dice, &SCOPES)),
            _ => String::new(),
        }
    }

    /// A section to go to, which must be a later one if `onwards`.
    fn target(&mut self, dice: &mut Rng, onwards: bool) -> Option<String> {
        self.last_reached = self.last_reached.max(self.section) + 1;
        let section = match self.shape {
            Shape::OneWay => self.last_reached,
            Shape::Tangled if onwards => self.section + dice.usize(1..3),
            Shape::Tangled => dice.usize(..SECTIONS),
        };
        (section < SECTIONS).then(|| format!("s{section}"))
    }

    fn words(&mut self, dice: &mut Rng) -> String {
        let number = if self.shape == Shape::Tangled { dice.u32(..9) } else { self.number() };
        let ending = [
            "plain",
            "שלום 👩‍🚀",
            "{n} {mood} {lap} {word}",
            "<b>{random(1, 9)}</b><pause 1/>",
            "{has(1)} {random(1, 3), plural, one {# cat} other {<i>#</i> cats}}",
            "{npc, select, Ann {{thing}} other {{ok}}}",
        ];
        format!("T{number} {}", one_of(dice, &ending))
    }

    fn block(&mut self, dice: &mut Rng, depth: usize) {
        for _ in 0..dice.usize(1..4) {
            if depth < 3 && dice.u8(..7) == 0 {
                self.menu(dice, depth);
            } else {
                self.statement(dice, depth);
            }
        }
    }

    fn statement(&mut self, dice: &mut Rng, depth: usize) {
        let attributes = self.attributes(dice);
        let kind = dice.u8(..if depth < 3 { 15 } else { 12 });
        let text = match kind {
            0 => one_of(dice, &["set n += 1", "set mood += 1", "set lap += 1"]).into(),
            1 => one_of(dice, &["set word = thing", "set n = random(0, 9)"]).into(),
            2 | 3 => format!("do effect({})", self.number()),
            4 => format!("set ok = do attempt({})", self.number()),
            5 | 6 if let Some(target) = self.target(dice, false) => {
                format!("{} {target}", one_of(dice, &["call", "call", "->"]))
            }
            7 if depth > 0 => one_of(dice, &["return", "end", "end glad"]).into(),
            12 => format!("if {}", one_of(dice, &CONDITIONS)),
            13 => format!("pick {}", one_of(dice, &PICKS)),
            _ => format!("{}: {}", one_of(dice, &["", "Ann", "npc"]), self.words(dice)),
        };
        self.push(depth, text + &attributes);
        match kind {
            12 | 14 => self.block(dice, depth + 1),
            13 => (0..3).for_each(|_| self.statement(dice, depth + 1)),
            _ => {}
        }
        if kind == 12 && dice.bool() {
            self.push(depth, "else".into());
            self.block(dice, depth + 1);
        }
    }

    fn menu(&mut self, dice: &mut Rng, depth: usize) {
        if dice.u8(..4) == 0 {
            self.push(
                depth,
                format!("menu{}", one_of(dice, &["", " [say]", " [once]", " [#t: 4]"])),
            );
        }
        for _ in 0..dice.usize(1..4) {
            match dice.u8(..6) {
                0 if let Some(target) = self.target(dice, true) => {
                    self.push(depth, format!("offer {target}{}", self.attributes(dice)))
                }
                1 => {
                    self.push(depth, format!("pick {}", one_of(dice, &PICKS)));
                    (0..2).for_each(|_| self.choice(dice, depth + 1));
                }
                _ => self.choice(dice, depth),
            }
        }
    }

    fn choice(&mut self, dice: &mut Rng, depth: usize) {
        let attributes = match dice.u8(..10) {
            0 => format!(" [needs {}]", one_of(dice, &CONDITIONS)),
            1 => format!(" [once shown{}]", one_of(dice, &SCOPES)),
            2 => one_of(dice, &[" [say]", " [say if has(3)]", " [fallback]"]).into(),
            3 | 4 => " [once]".into(),
            _ => self.attributes(dice),
        };
        let target = if dice.u8(..5) == 0 { self.target(dice, false) } else { None };
        let jump = target.map(|target| format!(" -> {target}")).unwrap_or_default();
        let words = self.words(dice);
        self.push(depth, format!("* {words}{jump}{attributes}"));
        if dice.u8(..4) > 0 {
            self.block(dice, depth + 1);
        }
    }
}

fn one_of<'a>(dice: &mut Rng, items: &[&'a str]) -> &'a str {
    items[dice.usize(..items.len())]
}

impl fmt::Display for Script {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.rows
            .iter()
            .try_for_each(|row| writeln!(out, "{}{}", "  ".repeat(row.depth), row.text))?;
        out.write_str(DECLARATIONS)
    }
}
