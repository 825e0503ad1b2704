//! Small random projects of several files, which between them use the whole language.

use std::fmt::Write;

use chinwag_compiler::Source;
use fastrand::Rng;

use super::vocabulary::{GLOBALS, HELPERS, LOOPS, OWN, RANGES, TEMPS, TEXTS, THEMES};

/// No story compares `count` or an answer with more than this.
pub const LARGEST_CONSTANT: i64 = 3;

const SECTIONS: usize = 3;
const PICK_MODES: [&str; 8] =
    ["first", "random", "sequence", "cycle", "shuffle", "best", "rarest", "specific"];
const ODDS: [&str; 8] =
    ["", "", "", " [priority #]", " [priority #]", " [cooldown #]", " [weight #]", " [weight 0]"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Line,
    Piece,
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
    has_pools: bool,
    is_in_override: bool,
    handles: Vec<Handle>,
    rows: usize,
    /// A condition and an action for each temp or item that the next row can name.
    locals: Vec<(String, String)>,
    /// How many `[for]`s are around the next row.
    loops: usize,
    /// The section's first menu may yet be offered, and then could not read a temp.
    is_before_offered: bool,
}

pub fn story(seed: u64) -> Vec<Source> {
    let mut rng = Rng::with_seed(seed);
    let themes: Vec<_> = (0..3).map(|_| THEMES[rng.usize(..THEMES.len())]).collect();
    let has_pools = rng.u8(..3) == 0;
    let mut sources = vec![Source::new("world", GLOBALS)];
    let mut add = |name: &str, head: &str, targets: &[Handle], rng: &mut Rng| {
        let writer = Writer {
            rng: rng.fork(),
            themes: themes.clone(),
            text: head.to_owned(),
            section: 0,
            has_use: head.contains("use "),
            has_pools,
            is_in_override: false,
            handles: Vec::new(),
            rows: 0,
            locals: Vec::new(),
            loops: 0,
            is_before_offered: false,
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
        // Pieces are too few to be left to chance.
        if let Some(piece) = targets.iter().find(|it| it.kind == Kind::Piece)
            && targets.len().is_multiple_of(2)
        {
            self.row(1, &format!("reword {}+ {{wager}}.", piece.id));
        }
        for _ in 0..targets.len().min(self.rng.usize(1..=2)) {
            let target = &targets[self.rng.usize(..targets.len())];
            self.overriding(target);
            self.locals.clear();
        }
        self.is_in_override = false;
        self.handles.clear();
        self.text += OWN;
        for section in 0..SECTIONS {
            (self.section, self.is_before_offered) = (section, section > 0);
            let attribute = self.attribute(false) + &self.one_of(&["", "", " [priority #]"]);
            let sign = if section + 1 == SECTIONS { '+' } else { ':' };
            _ = writeln!(self.text, "== s{section}{attribute}\n{sign} here. [@l{section}]");
            // Every section but the first can be offered.
            if section == 0 || self.rng.bool() {
                self.block(0);
            }
            if section > 0 || self.rng.bool() {
                self.menu(0);
            }
            self.is_before_offered = false;
            if self.rng.bool() {
                self.statement(0);
            }
            self.locals.clear();
        }
        let handles = self.handles.clone();
        if self.rng.u8(..5) == 0 {
            self.text += "on end\n";
            self.block(1);
        }
        self.text += "== down(n: int)\n: Down.\nset n -= 1\n-> down(n) [if n > 0]\n";
        self.text += if self.text.contains("-> spin") { "== spin\n-> spin\n" } else { "" };
        self.locals.clear();
        // A module that needs a param has no shared copy to join a pool.
        if self.has_pools && !self.text.contains("price: int") {
            self.add_members();
        }
        self.add_helpers();
        let id = |rng: &mut Rng| handles[rng.usize(..handles.len())].id.clone();
        let mut pieces = self.text.split('?');
        let first = pieces.next().unwrap_or_default().to_owned();
        (pieces.fold(first, |text, piece| text + &id(&mut self.rng) + piece), handles)
    }

    /// Their conditions share terms, so that one often passes only along with another.
    fn add_members(&mut self) {
        let terms =
            [self.condition(), self.condition(), self.one_of(&RANGES), self.one_of(&RANGES)];
        for member in 0..self.rng.usize(1..=3) {
            let own = terms.iter().filter(|_| self.rng.u8(..3) == 0).map(|it| format!("({it})"));
            let condition = Some(Vec::from_iter(own).join(" and ")).filter(|it| !it.is_empty());
            let condition = condition.map(|it| format!(" [if {it}]")).unwrap_or_default();
            let once = self.one_of(&["", "", "", "", "", " [once]"]);
            let (odds, action) = (self.one_of(&ODDS), self.action());
            let (pools, row) = match self.rng.u8(..4) {
                0 => ("[in barks] [in topics]", "* Ask."),
                _ => ("[in barks]", "Ida: Bark."),
            };
            _ = writeln!(self.text, "== m{member} {pools}{condition}{once}{odds}\n{row}");
            if self.rng.bool() {
                self.row(1, &action);
            }
        }
    }

    fn add_helpers(&mut self) {
        // Their own actions may call them.
        let calls = self.themes.iter().fold(self.text.clone(), |all, theme| all + theme.1);
        for (_, section) in HELPERS.iter().filter(|helper| calls.contains(helper.0)) {
            let action = Some(self.action()).filter(|it| !it.contains("call "));
            let section = section.replace('%', &self.condition());
            let section = section.replace('&', action.as_deref().unwrap_or("set flag = true"));
            self.text += &section;
        }
    }

    fn overriding(&mut self, Handle { id, kind, is_in_pick }: &Handle) {
        let has_text = matches!(kind, Kind::Line | Kind::Choice);
        match self.rng.u8(..9) {
            0 if has_text => {
                self.row(1, &format!("reword {id}: Other {{sequence {{}} {{{{dial}}}}}}."))
            }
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

    /// The themes, or as often what there is to do with the temps and items at hand.
    fn subjects(&mut self) -> Vec<(String, String)> {
        if !self.locals.is_empty() && self.rng.bool() {
            return self.locals.clone();
        }
        self.themes.iter().map(|theme| (theme.0.into(), theme.1.into())).collect()
    }

    fn action(&mut self) -> String {
        let subjects = self.subjects();
        self.one_of(&Vec::from_iter(subjects.iter().map(|it| &*it.1)))
    }

    /// Gives a new temp or item a name, and returns that.
    fn add_local(&mut self, condition: &str, action: &str) -> String {
        self.rows += 1;
        let name = format!("v{}", self.rows);
        self.locals.push((condition.replace('^', &name), action.replace('^', &name)));
        name
    }

    /// Writes a statement and its block, now and then with a `[for]`.
    fn perhaps_each(&mut self, is_allowed: bool, write: impl FnOnce(&mut Self, &str)) {
        if !is_allowed || self.rng.u8(..if self.loops == 1 { 3 } else { 9 }) > 0 {
            return write(self, "");
        }
        let ((items, condition, action), at) =
            (LOOPS[self.rng.usize(..LOOPS.len())], self.locals.len());
        let name = self.add_local(condition, action);
        self.loops += 1;
        write(self, &format!(" [for {name} in {items}]"));
        self.loops -= 1;
        self.locals.remove(at);
    }

    fn temp(&mut self, depth: usize) {
        let (row, condition, action) = TEMPS[self.rng.usize(..TEMPS.len())];
        let row = self.one_of(&[row]).replace('^', &format!("v{}", self.rows + 1));
        let rows = self.rows;
        self.named(depth, &row, Kind::Other, false);
        self.rows = rows;
        self.add_local(condition, action);
    }

    fn data(&mut self) -> String {
        let data = ["[#n: {6 / dial}]", "[#bag: {bag}]", "[#top: item {last(rolls)}]"];
        let is_wanted = self.rng.u8(..12) == 0;
        if is_wanted { format!(" {}", data[self.rng.usize(..3)]) } else { String::new() }
    }

    fn condition(&mut self) -> String {
        let subjects = self.subjects();
        let simple: Vec<_> = subjects.iter().map(|it| &*it.0).collect();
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
            14..=16 if self.loops > 0 => format!(" [once{scope}]"),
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
        let priority =
            if is_in_pick && !row.starts_with("offer") { self.one_of(&ODDS) } else { "".into() };
        let has_data = matches!(kind, Kind::Line | Kind::Choice) && !row.starts_with("pick");
        let data = if has_data || row == "menu" { self.data() } else { String::new() };
        let is_said = matches!(kind, Kind::Line | Kind::Piece) && !row.starts_with("pick")
            || row.starts_with('*') && attribute.contains("[say");
        let runs_on = match self.rows % 6 {
            0 if is_said => " [runs on]",
            1 if is_said => " [runs on tight]",
            _ => "",
        };
        self.row(depth, &format!("{row}{attribute}{priority}{data}{runs_on} [{id}]"));
        // No way may lead into a `[for]`.
        let is_within = self.loops > usize::from(row.contains("[for ") && kind != Kind::Choice);
        if row != "menu" && !is_within {
            self.handles.push(Handle { id, kind, is_in_pick });
        }
    }

    fn words(&mut self) -> String {
        let value = if self.rng.u8(..7) == 0 { TEXTS[self.rng.usize(..TEXTS.len())] } else { "" };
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
        if !self.is_before_offered && self.rng.u8(..6) == 0 {
            self.temp(depth);
        }
        if self.has_pools && self.rng.u8(..5) == 0 {
            return self.pick_from(depth, false);
        }
        let kind = self.rng.u8(..[14, 13, 12, 10][depth.min(3)]);
        self.perhaps_each(kind != 11, |writer, each| match kind {
            0..=9 => writer.simple(depth, false, each),
            10 => writer.branches(depth, false, each),
            11 => writer.menu(depth),
            _ => writer.pick(depth, false, false, each),
        })
    }

    fn simple(&mut self, depth: usize, is_in_pick: bool, each: &str) {
        let (row, kind) = match self.rng.u8(..12) {
            0..=2 => {
                let row = match self.rng.u8(..12) {
                    0 => "+ by {if speaker != Ida {{6 / speaker.rank}}}".into(),
                    1 => format!("+, {}", self.words()),
                    _ => self.one_of(&[":", "Ida:", "npc:", "{who} (low):"]) + " " + &self.words(),
                };
                let kind = if row.starts_with('+') { Kind::Piece } else { Kind::Line };
                self.named(depth, &(row + each), kind, is_in_pick);
                return if self.rng.u8(..if each.is_empty() { 8 } else { 2 }) == 0 {
                    self.statement(depth + 1)
                };
            }
            3..=5 => (self.action(), Kind::Other),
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
        self.named(depth, &(row + each), kind, is_in_pick);
    }

    fn branches(&mut self, depth: usize, is_in_pick: bool, each: &str) {
        let first = format!("if {}{each}", self.condition());
        self.named(depth, &first, Kind::Other, is_in_pick);
        self.block(depth + 1);
        let rows = [format!("else if {}", self.condition()), "else".into()];
        for row in &rows[self.rng.usize(..=2)..] {
            self.row(depth, row);
            self.statement(depth + 1);
        }
    }

    fn pick(&mut self, depth: usize, of_choices: bool, is_in_pick: bool, each: &str) {
        let row = format!("pick {}{each}", self.one_of(&PICK_MODES));
        self.named(depth, &row, if of_choices { Kind::Choice } else { Kind::Other }, is_in_pick);
        // Overrides that fit a choice do not fit its pick.
        self.handles.pop_if(|_| of_choices && self.loops == 0);
        for _ in 0..2 {
            match self.rng.u8(..8) {
                0 if depth < 3 => self.pick(depth + 1, of_choices, true, ""),
                2 if self.has_pools && !of_choices => self.pick_from(depth + 1, true),
                2 if self.has_pools => {
                    self.named(depth + 1, "offer from topics", Kind::Other, true)
                }
                _ if of_choices => self.choice(depth + 1, true),
                1 => self.branches(depth + 1, true, ""),
                _ => self.simple(depth + 1, true, ""),
            }
        }
    }

    fn pick_from(&mut self, depth: usize, is_in_pick: bool) {
        let modes = if self.rng.bool() { &PICK_MODES[..] } else { &["best", "specific"] };
        let row = format!("pick {} from barks", self.one_of(modes));
        self.named(depth, &row, Kind::Other, is_in_pick);
    }

    fn choice(&mut self, depth: usize, is_in_pick: bool) {
        self.perhaps_each(!is_in_pick, |writer, each| writer.choice_for(depth, is_in_pick, each))
    }

    fn choice_for(&mut self, depth: usize, is_in_pick: bool, each: &str) {
        let row = format!("* {}", self.words()) + &self.one_of(&["", "", "", "", "", " -> s$"]);
        self.named(depth, &(row + each), Kind::Choice, is_in_pick);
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
                self.pick(depth, true, false, "")
            } else {
                self.choice(depth, false)
            }
        }
        if self.has_pools && !self.is_in_override && self.rng.u8(..5) == 0 {
            self.named(depth, "offer from topics", Kind::Other, true);
        }
        if let Some(section) = self.later().filter(|_| !self.is_in_override && self.rng.bool()) {
            self.named(depth, &format!("offer {section}"), Kind::Other, true);
        } else if !self.is_in_override && self.rng.u8(..12) == 0 {
            let row = self.one_of(&["offer wares(#)", "offer wares(dial)"]);
            self.named(depth, &row, Kind::Other, true);
        }
    }
}
