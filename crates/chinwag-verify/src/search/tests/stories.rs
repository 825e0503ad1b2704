//! Small random projects of several files, which between them use the whole language.

use std::fmt::Write;

use chinwag_compiler::Source;
use fastrand::Rng;

/// No story compares `count` or an answer with more than this.
pub const LARGEST_CONSTANT: i64 = 3;

const SECTIONS: usize = 3;
const PICK_MODES: [&str; 7] = ["first", "random", "sequence", "cycle", "shuffle", "best", "rarest"];
const GLOBALS: &str = r#"
enum Mood: calm, angry
character Ida "Captain Ida" [#rank: 2]
character Tom
global flag = false
global lamp = true
global dial = 0
global count = 0
global trust = 0 per npc
global fame = false per player
global mood = Mood.calm
global weight = 0.5
global word = "1"
global who: speaker = Ida
global clues: tags = "rope"
global loose: any = 0
query has(item: text) -> bool
query level() -> int
query temper() -> Mood
extern door: bool
command buy() -> bool
command wave(times: int)
"#;
const OWN: &str = "
var warm = false per talk
var page: section = s1
let bright = lamp and not flag
phrase motto: dial {dial}
";

/// Each pairs a condition with an action that bears on it. `#` is a small number, `$` a section's
/// number, and `?` some statement's id.
const THEMES: [(&str, &str); 36] = [
    ("flag", "set flag = true"),
    ("not flag", "set flag = not flag"),
    ("bright", "set lamp = has(\"oil\")"),
    ("warm", "set warm = true"),
    ("dial == #", "set dial = (dial + 1) % 3"),
    ("6 / dial <= 3", "set dial = #"),
    ("dial * dial - 1 != 0", "set dial = random(0, 2)"),
    ("count >= #", "set count += 1"),
    ("count < #", "set count = 0"),
    ("trust == #", "set trust = #"),
    ("trust of Ida > 0", "set trust of who = 1"),
    ("fame", "set fame = true"),
    ("seen(?)", "do wave(dial)"),
    ("not seen(?)", "set flag = do buy()"),
    ("visits(s$) > 1", "call down(#)"),
    ("available(s$) and not seen(s$)", "set flag = true"),
    ("available(s$)", "set lamp = false"),
    ("has(\"key\")", "set door = true"),
    ("level() == #", "do wave(1)"),
    ("door", "set mood = temper()"),
    ("mood == angry", "set mood = angry"),
    ("random(0, 1) == 1", "set flag = false"),
    ("offered() == 1", "set warm = not warm"),
    ("round(weight) + floor(weight) > ceil(sqrt(weight))", "set weight = float(dial) + 1.5"),
    ("min(dial, 1) + max(dial, 2) == clamp(abs(dial), 1, 2) + 2", "set dial = pow(2, dial) % 3"),
    ("bit_and(dial, 1) == bit_xor(bit_or(dial, 1), 1)", "set dial = #"),
    ("int(word) == 1 and bool(word)", "set word = if flag then \"x\" else text(dial)"),
    ("word == \"dial 0\"", "set word = motto"),
    ("who.name == \"Captain Ida\" and who.rank == 2", "set who = Tom"),
    ("npc == Ida or player == who", "set who = player"),
    ("\"knife\" in clues", "set clues += \"Knife\""),
    ("not \"rope\" in clues", "set clues -= \"rope\""),
    ("loose > 0", "set loose = if flag then word else \"calm\""),
    ("loose", "set dial = loose"),
    ("page == s2", "set page = s$"),
    ("price == #", "set loose = price"),
];
const TEXTS: [&str; 6] = [
    "{motto}",
    "<b>{6 / dial}</b> <pause 1/>",
    "{dial, plural, offset:1 =0 {none} one {{word}} other {#}}",
    "{dial, selectordinal, one {#st} other {#th}}",
    "{mood, select, calm {well} other {{1 / dial}}}",
    "{speaker.name}",
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Line,
    Choice,
    Leap,
    Other,
}

/// A statement that an override can name.
#[derive(Clone)]
struct Handle {
    id: String,
    kind: Kind,
    is_in_pick: bool,
}

struct Writer {
    rng: Rng,
    /// Few, so that the states are few and the conditions can change.
    themes: Vec<(&'static str, &'static str)>,
    text: String,
    section: usize,
    has_use: bool,
    is_in_override: bool,
    handles: Vec<Handle>,
    rows: usize,
}

pub fn story(seed: u64) -> Vec<Source> {
    let mut rng = Rng::with_seed(seed);
    let themes: Vec<_> = (0..3).map(|_| THEMES[rng.usize(..THEMES.len())]).collect();
    let mut sources = vec![Source::new("world", GLOBALS)];
    let mut add = |name: &str, head: &str, targets: &[Handle], rng: &mut Rng| {
        let writer = Writer {
            rng: rng.fork(),
            themes: themes.clone(),
            text: head.to_owned(),
            section: 0,
            has_use: head.contains("use "),
            is_in_override: false,
            handles: Vec::new(),
            rows: 0,
        };
        let (text, handles) = writer.module(targets);
        sources.push(Source::new(name, text));
        handles
    };
    let shape = rng.u8(..8);
    let param = if shape >= 3 && rng.bool() { "param price: int\n" } else { "param price = 1\n" };
    let topic = add("talks/topic", param, &[], &mut rng);
    if shape == 2 {
        add("bo", "let price = 0\n", &[], &mut rng);
    }
    if shape >= 3 {
        let head = "let price = 3\nuse talks/topic(price = 2) as it\n";
        let mut ann = add("ann", head, &topic, &mut rng);
        if shape == 6 {
            ann.extend(topic.iter().map(|it| Handle { id: format!("it{}", it.id), ..it.clone() }));
            add("cy", "let price = 1\nuse ann as it\n", &ann, &mut rng);
        }
    }
    if shape == 7 {
        add("fix", "let price = 0\npatch talks/topic\n", &topic, &mut rng);
    }
    sources
}

impl Writer {
    /// Its text, and its statements. It overrides some of the `targets`.
    fn module(mut self, targets: &[Handle]) -> (String, Vec<Handle>) {
        self.is_in_override = true;
        for _ in 0..targets.len().min(self.rng.usize(1..=2)) {
            let target = &targets[self.rng.usize(..targets.len())];
            self.overriding(target);
        }
        self.is_in_override = false;
        self.handles.clear();
        self.text += OWN;
        for section in 0..SECTIONS {
            self.section = section;
            let attribute = self.attribute(false) + &self.one_of(&["", "", " [priority #]"]);
            _ = writeln!(self.text, "== s{section}{attribute}\n: Here. [@l{section}]");
            // Every section but the first can be offered.
            if section == 0 || self.rng.bool() {
                self.block(0);
            }
            if section > 0 || self.rng.bool() {
                self.menu(0);
            }
            if self.rng.bool() {
                self.statement(0);
            }
        }
        let handles = self.handles.clone();
        if self.rng.u8(..5) == 0 {
            self.text += "on end\n";
            self.block(1);
        }
        self.text += "== down(n: int)\n: Down.\nset n -= 1\n-> down(n) [if n > 0]\n";
        self.text += if self.text.contains("-> spin") { "== spin\n-> spin\n" } else { "" };
        let id = |rng: &mut Rng| handles[rng.usize(..handles.len())].id.clone();
        let mut pieces = self.text.split('?');
        let first = pieces.next().unwrap_or_default().to_owned();
        (pieces.fold(first, |text, piece| text + &id(&mut self.rng) + piece), handles)
    }

    fn overriding(&mut self, Handle { id, kind, is_in_pick }: &Handle) {
        let has_text = matches!(kind, Kind::Line | Kind::Choice);
        match self.rng.u8(..9) {
            0 if has_text => self.row(1, &format!("reword {id}: Other {{dial}}.")),
            1 if *kind != Kind::Other => {
                let target = self.one_of(&["s$", "{page}"]);
                self.row(1, &format!("redirect {id} -> {target}"));
            }
            2 => self.row(1, &format!("remove {id}")),
            3 => {
                let row = self.one_of(&["extend s1", "extend s2"]);
                self.row(1, &row);
                self.choice(2, false);
            }
            word @ 4..=7 if !is_in_pick => {
                // A guarded `replace` of several statements plays as an `if` around them.
                if word == 5 {
                    let condition = self.themes[0].0.replace(['#', '$'], "1");
                    self.row(1, &format!("guard {id} [if {condition}]"));
                }
                let word = ["replace", "replace", "before", "after"][usize::from(word - 4)];
                self.row(1, &format!("{word} {id}"));
                if *kind == Kind::Choice { self.choice(2, false) } else { self.block(2) }
            }
            _ => {
                let row = format!("guard {id} [if {}]", self.condition());
                self.row(1, &row);
            }
        }
    }

    fn one_of(&mut self, options: &[&str]) -> String {
        options[self.rng.usize(..options.len())]
            .replace('#', &self.rng.i64(0..=LARGEST_CONSTANT).to_string())
            .replace('$', &self.rng.usize(..SECTIONS).to_string())
    }

    fn condition(&mut self) -> String {
        let simple: Vec<_> = self.themes.iter().map(|theme| theme.0).collect();
        match self.rng.u8(..8) {
            0 => format!("({}) and ({})", self.one_of(&simple), self.one_of(&simple)),
            1 => format!("({}) or ({})", self.one_of(&simple), self.one_of(&simple)),
            2 => format!("not ({})", self.one_of(&simple)),
            _ => self.one_of(&simple),
        }
    }

    fn attribute(&mut self, is_choice: bool) -> String {
        let scope = self.one_of(&["", "", " per talk", " per npc", " per player", " per game"]);
        match self.rng.u8(..28) {
            0..=6 => format!(" [if {}]", self.condition()),
            7 => format!(" [once{scope}]"),
            8 if is_choice => format!(" [once shown{scope}]"),
            9 | 10 if is_choice => format!(" [needs {}]", self.condition()),
            11 if is_choice => format!(" [say if {}]", self.condition()),
            12 | 13 if is_choice => self.one_of(&[" [fallback]", " [fallback]", " [say]"]),
            _ => String::new(),
        }
    }

    fn row(&mut self, depth: usize, row: &str) {
        _ = writeln!(self.text, "{}{row}", "    ".repeat(depth));
    }

    /// A row with attributes and an id.
    fn named(&mut self, depth: usize, row: &str, kind: Kind, is_in_pick: bool) {
        self.rows += 1;
        let id = format!("@a{}", self.rows);
        let attribute = match row.split(' ').next() {
            Some("if") => self.one_of(&["", "", "", " [once]"]),
            _ => self.attribute(row.starts_with('*') || row == "menu"),
        };
        let priority = if is_in_pick && !row.starts_with("offer") {
            self.one_of(&["", "", " [priority #]"])
        } else {
            "".into()
        };
        self.row(depth, &format!("{row}{attribute}{priority} [{id}]"));
        if row != "menu" {
            self.handles.push(Handle { id, kind, is_in_pick });
        }
    }

    fn words(&mut self) -> String {
        let value = if self.rng.u8(..10) == 0 { TEXTS[self.rng.usize(..TEXTS.len())] } else { "" };
        format!("Number {value}{}.", self.rows)
    }

    /// A later section, or one of the use, so that calls and offers seldom go in circles.
    fn later(&mut self) -> Option<String> {
        if self.has_use && !self.is_in_override && self.rng.bool() {
            return Some(self.one_of(&["it.s1", "it.s2"]));
        }
        let later = self.section + 1..SECTIONS;
        (!later.is_empty()).then(|| format!("s{}", self.rng.usize(later)))
    }

    fn block(&mut self, depth: usize) {
        (0..self.rng.usize(1..=2)).for_each(|_| self.statement(depth));
    }

    fn statement(&mut self, depth: usize) {
        match self.rng.u8(..[14, 13, 12, 10][depth.min(3)]) {
            0..=9 => self.simple(depth, false),
            10 => self.branches(depth, false),
            11 => self.menu(depth),
            _ => self.pick(depth, false, false),
        }
    }

    fn simple(&mut self, depth: usize, is_in_pick: bool) {
        let (row, kind) = match self.rng.u8(..12) {
            0..=2 => {
                let row = self.one_of(&[":", "Ida:", "npc:", "{who}:"]) + " " + &self.words();
                self.named(depth, &row, Kind::Line, is_in_pick);
                return if self.rng.u8(..8) == 0 {
                    self.statement(depth + 1)
                };
            }
            3..=5 => {
                let actions: Vec<_> = self.themes.iter().map(|theme| theme.1).collect();
                (self.one_of(&actions), Kind::Other)
            }
            6 if self.rng.u8(..20) == 0 => ("-> spin".into(), Kind::Leap),
            6 => (self.one_of(&["end", "end well", "return"]), Kind::Other),
            7 | 8 => {
                let outer = if self.has_use && !self.is_in_override { "-> it" } else { "-> s$" };
                (
                    self.one_of(&["-> s$", "-> s$", "-> s$", "-> @l$", "-> ?", "-> {page}", outer]),
                    Kind::Leap,
                )
            }
            _ => match self.later() {
                Some(_) if self.rng.u8(..8) == 0 => {
                    (self.one_of(&["call {page}", "call @l$", "call s$"]), Kind::Leap)
                }
                Some(section) => (format!("call {section}"), Kind::Leap),
                None => (self.one_of(&["-> s1", "-> s$"]), Kind::Leap),
            },
        };
        self.named(depth, &row, kind, is_in_pick);
    }

    fn branches(&mut self, depth: usize, is_in_pick: bool) {
        let first = format!("if {}", self.condition());
        self.named(depth, &first, Kind::Other, is_in_pick);
        self.block(depth + 1);
        let rows = [format!("else if {}", self.condition()), "else".into()];
        for row in &rows[self.rng.usize(..=2)..] {
            self.row(depth, row);
            self.statement(depth + 1);
        }
    }

    fn pick(&mut self, depth: usize, of_choices: bool, is_in_pick: bool) {
        let row = format!("pick {}", self.one_of(&PICK_MODES));
        self.named(depth, &row, if of_choices { Kind::Choice } else { Kind::Other }, is_in_pick);
        // Overrides that fit a choice do not fit its pick.
        self.handles.pop_if(|_| of_choices);
        for _ in 0..2 {
            match self.rng.u8(..8) {
                0 if depth < 3 => self.pick(depth + 1, of_choices, true),
                _ if of_choices => self.choice(depth + 1, true),
                1 => self.branches(depth + 1, true),
                _ => self.simple(depth + 1, true),
            }
        }
    }

    fn choice(&mut self, depth: usize, is_in_pick: bool) {
        let row = format!("* {}", self.words()) + &self.one_of(&["", "", "", "", "", " -> s$"]);
        self.named(depth, &row, Kind::Choice, is_in_pick);
        match (self.rng.u8(..6), self.later()) {
            (0 | 1, _) => {}
            // Offered choices that call are where a jump has the most to unwind.
            (2, Some(section)) => {
                self.named(depth + 1, &format!("call {section}"), Kind::Leap, false)
            }
            _ => self.statement(depth + 1),
        }
    }

    fn menu(&mut self, depth: usize) {
        if self.rng.u8(..3) == 0 {
            self.named(depth, "menu", Kind::Other, false);
        }
        for _ in 0..self.rng.usize(1..=2) {
            if self.rng.u8(..8) == 0 {
                self.pick(depth, true, false)
            } else {
                self.choice(depth, false)
            }
        }
        if let Some(section) = self.later().filter(|_| !self.is_in_override && self.rng.bool()) {
            self.named(depth, &format!("offer {section}"), Kind::Other, true);
        }
    }
}
