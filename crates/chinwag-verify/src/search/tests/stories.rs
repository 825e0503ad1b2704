//! Small random stories that use every way of deciding and of moving on.

use std::fmt::Write;

use chinwag_compiler::Source;
use fastrand::Rng;

/// No story compares `count` or a visit count with more than this.
pub const LARGEST_CONSTANT: i64 = 3;

const SECTIONS: usize = 4;
const DECLARATIONS: &str = "
global flag = false
global lamp = true
global dial = 0
global count = 0
global trust = 0 per npc
var warm = false per talk
query has() -> bool
query level() -> int
command buy() -> bool
command wave()
let bright = lamp and not flag
";

struct Writer {
    rng: Rng,
    text: String,
    lines: usize,
    section: usize,
}

pub fn story(seed: u64) -> Vec<Source> {
    let mut rng = Rng::with_seed(seed);
    let mut sources = vec![Source::new("ann", module(rng.fork()))];
    match rng.u8(..5) {
        0 => sources.push(Source::new("bo", module(rng.fork()))),
        1 => {
            let change = [
                "reword @l1: Other.",
                "guard @l1 [if flag]",
                "remove @l1",
                "after @l0\n        end",
                "redirect @l0 -> more",
            ];
            let change = change[rng.usize(..change.len())];
            sources.push(Source::new("cy", format!("use ann as it\n    {change}\n== start\ncall it\n== more\n: More.\nset flag = true\n")));
        }
        _ => {}
    }
    sources
}

fn module(rng: Rng) -> String {
    let mut writer = Writer { rng, text: DECLARATIONS.into(), lines: 0, section: 0 };
    for section in 0..SECTIONS {
        writer.section = section;
        let attribute = if section > 0 { writer.attribute(false) } else { String::new() };
        let _ = writeln!(writer.text, "== s{section}{attribute}\n: Here. [@l{section}]");
        writer.block(0);
    }
    if writer.rng.u8(..5) == 0 {
        writer.text += "on end\n    : Bye. [if flag]\n    set lamp = false\n";
    }
    writer.text + "== spin\n-> spin\n"
}

impl Writer {
    fn one_of(&mut self, options: &[&str]) -> String {
        options[self.rng.usize(..options.len())]
            .replace('N', &self.rng.i64(0..=LARGEST_CONSTANT).to_string())
    }

    fn condition(&mut self) -> String {
        let simple = [
            "flag",
            "not flag",
            "not lamp",
            "bright",
            "warm",
            "dial == N",
            "dial < N",
            "count >= N",
            "count == N",
            "trust == N",
            "seen(@lN)",
            "not seen(@lN)",
            "visits(sN) > 1",
            "has()",
            "level() == N",
            "random(0, 1) == 1",
            "6 / dial == 3",
        ];
        match self.rng.u8(..8) {
            0 => format!("{} and {}", self.one_of(&simple), self.one_of(&simple)),
            1 => format!("{} or {}", self.one_of(&simple), self.one_of(&simple)),
            _ => self.one_of(&simple),
        }
    }

    fn attribute(&mut self, is_choice: bool) -> String {
        match self.rng.u8(..14) {
            0..=3 => format!(" [if {}]", self.condition()),
            4 => self.one_of(&[
                " [once]",
                " [once]",
                " [once per talk]",
                " [once per npc]",
                " [once per game]",
            ]),
            5 if is_choice => format!(" [needs {}]", self.condition()),
            6 if is_choice => self.one_of(&[" [fallback]", " [once shown]", " [say]"]),
            _ => String::new(),
        }
    }

    fn row(&mut self, depth: usize, row: &str) {
        let _ = writeln!(self.text, "{}{row}", "    ".repeat(depth));
    }

    fn numbered(&mut self, depth: usize, opening: &str) {
        self.lines += 1;
        let row = format!("{opening} Number {}.", self.lines) + &self.attribute(opening == "*");
        self.row(depth, &row);
    }

    /// A later section, so that calls and offers never go in circles.
    fn later(&mut self) -> Option<usize> {
        (self.section + 1 < SECTIONS).then(|| self.rng.usize(self.section + 1..SECTIONS))
    }

    fn block(&mut self, depth: usize) {
        (0..self.rng.usize(1..if depth == 0 { 4 } else { 3 })).for_each(|_| self.statement(depth));
    }

    fn statement(&mut self, depth: usize) {
        let code = match self.rng.u8(..if depth < 2 { 15 } else { 9 }) {
            0..=2 => return self.numbered(depth, ":"),
            3..=5 => self.one_of(&[
                "set flag = true",
                "set flag = not flag",
                "set lamp = has()",
                "set dial = (dial + 1) % 3",
                "set dial = N",
                "set count += 1",
                "set count = 0",
                "set trust = N",
                "set warm = true",
                "set flag = do buy()",
                "do wave()",
            ]),
            6 | 7 => self.one_of(&["-> sN", "-> sN", "-> @lN", "end", "end well", "return"]),
            8 if self.rng.u8(..30) == 0 => "-> spin".into(),
            8 => self.later().map_or("return".into(), |section| format!("call s{section}")),
            9 => return self.branches(depth),
            10 => return self.pick(depth),
            _ => return self.menu(depth),
        };
        let row = code + &self.attribute(false);
        self.row(depth, &row);
    }

    fn branches(&mut self, depth: usize) {
        let rows = [
            format!("if {}", self.condition()),
            format!("else if {}", self.condition()),
            "else".into(),
        ];
        for row in &rows[..self.rng.usize(1..=3)] {
            self.row(depth, row);
            self.block(depth + 1);
        }
    }

    fn pick(&mut self, depth: usize) {
        let row = self.one_of(&[
            "pick first",
            "pick random",
            "pick sequence",
            "pick cycle",
            "pick shuffle",
            "pick best",
        ]);
        self.row(depth, &row);
        let opening = self.one_of(&[":", "*", "->"]);
        for _ in 0..2 {
            if opening == "->" {
                let row = self.one_of(&["-> sN"]) + &self.attribute(false);
                self.row(depth + 1, &row);
            } else {
                self.numbered(depth + 1, &opening);
            }
        }
    }

    fn menu(&mut self, depth: usize) {
        for _ in 0..self.rng.usize(1..=3) {
            self.numbered(depth, "*");
            if self.rng.bool() {
                self.block(depth + 1);
            }
        }
        // If that section turns out to have no menu, the story is skipped.
        if let Some(section) = self.later().filter(|_| self.rng.u8(..3) == 0) {
            self.row(depth, &format!("offer s{section}"));
        }
    }
}
