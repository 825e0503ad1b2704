//! Makes up projects: a tree of uses, with overrides, a patch and mods.

use fastrand::Rng;

use crate::harness::Project;

const MODULES: [&str; 4] = ["main", "inn", "topics/gossip", "leaf"];
const SECTIONS: [&str; 3] = ["start", "hub", "last"];
const PICKS: [&str; 8] =
    ["first", "random", "sequence", "cycle", "shuffle", "best", "rarest", "specific"];
/// What a pool's member may have besides.
const ODDS: [&str; 5] =
    ["", " [cooldown 2]", " [weight 3] [if gold < 3]", " [if mood == calm and has(2)]", " [once]"];
const GLOBALS: [&str; 15] = [
    "pool barks\n",
    "pool topics\n",
    "global phrase cheer: {cycle {hip} {hop} {hooray}}\n",
    "global gold = 0\n",
    "global fame = 7 [#grammar]\n",
    "query has(n: int) -> bool\n",
    "command give(n: int)\n",
    "enum Mood: calm \"at ease\", angry\n",
    "global let richer(k: int) = gold + k\n",
    "global phrase coins(k: int): {k} of {fame} coins\n",
    "global mood = calm\n",
    "global known: tags = \"mine\"\n",
    "extern raining: bool\n",
    "command attempt(n: int) -> bool\n",
    "global won = false\n",
];
/// What every module and patch declares.
const OWN: &str = "\
var chats = 0 per npc
var laps = 0 per talk
var page: section = last
== tell(times: int, teller: speaker)
teller: <b>{times, plural, one {Once} other {# times}}</b>.
var moods = set(calm)
var trail = list(1)
let twice(k: int) = k * 2 + n
phrase some(k: int): {k} for {who}
phrase oath: {sequence {drat} {blast {n}} {dash}}
== worth(k: int) -> int
temp roll = random(1, 3) [@roll]
who: {some(roll)} {i}. [for i in range(1, k % 3)] [@count]
    set roll += i [@add]
return 0 [if odd] [@early]
return roll + k [@give]
== tail
+ anyway.
== stall(k: int)
* {cycle {Buy} {Get} {Take}} {m} [for m in all(Mood)] [once] [#k: {k}] [@buy]
    temp got = call worth(k) [@keep]
    : {got} {m} [@paid]
    + more [@more]
";
/// Overrides of [`OWN`], with `~` for the way to a use. Not all fit, or fit together.
const ON_LOGIC: [&str; 20] = [
    "reword ~@more+ {cycle {less} {least}}",
    "replace ~@paid|Cy (flat): Paid|+ in full",
    "reword ~@buy(m: Mood, k: int): Get {m} {n} [#k: {k + n}]",
    "reword ~@count(i: int, roll: int): {i} of {roll}",
    "reword ~@paid: Paid",
    "guard ~@buy(m: Mood) [if m in moods or odd]",
    "guard ~@count(i: int) [if i != n]",
    "redirect ~@buy(k: int) -> tell(k, who)",
    "redirect ~@keep(m: Mood) -> worth(int(m))",
    "after ~@roll(roll: int)|temp k = n|set roll += k",
    "before ~@add(k: int)|temp roll = twice(k)|: {roll} {i} [for i in trail]",
    "after ~@paid(got: int, m: Mood)|set moods += m|set trail += got",
    "replace ~@roll(roll: int)|set roll = call worth(0)",
    "replace ~@buy|* New {m} [for m in moods]",
    "replace ~@count|: New {i} [for i in trail]",
    "replace ~@give(k: int)|return k [if odd]|-> worth(0)",
    "replace ~@early|: Late",
    "remove ~@keep",
    "remove ~@give",
    "remove ~@count",
];
/// Words that vary, with `~` for the way to a use.
const VARIED: [&str; 5] = [
    "{cycle {a} {<b>b</b> {~n}} {}}",
    "{sequence {a} {{cycle {b} {c}}} {{has(n)}}}",
    "{shuffle {a} {b} {{~oath}}}",
    "{random {a} {{n, plural, other {#}}}}",
    "{if ~odd {{cycle {a} {b}}} else if has(1) {c} else {d}}",
];
/// Files that hold only declarations, or nothing. They sort before, among and after the others.
const PLAIN_FILES: [&str; 4] = ["cast", "engine/calls", "state", "world"];

/// Rows that stand or fall together.
#[derive(Clone)]
pub struct Piece {
    pub text: String,
    pub is_override: bool,
}

#[derive(Clone, Default)]
pub struct Town {
    pub files: Vec<(String, Vec<Piece>)>,
}

/// What may be named from the module being written.
#[derive(Clone, Default)]
struct Reach {
    /// Such as `a.b.`, for each instance; empty for the module itself.
    paths: Vec<String>,
    /// Such as `a.b@s3`, each with whether it is a choice.
    ids: Vec<(String, bool)>,
}

impl Reach {
    fn add(&mut self, alias: &str, used: &Reach) {
        self.paths.extend(used.paths.iter().map(|path| format!("{alias}.{path}")));
        let through =
            |id: &str| format!("{alias}{}{id}", if id.starts_with('@') { "" } else { "." });
        self.ids.extend(used.ids.iter().map(|(id, is_choice)| (through(id), *is_choice)));
    }
}

struct Writer<'d> {
    dice: &'d mut Rng,
    count: u32,
    reach: Reach,
    /// The sections that can be offered without making a circle, as far as is known.
    offerable: Vec<String>,
    overridden: Vec<(String, bool)>,
    out: String,
}

impl Town {
    /// A project that compiles. `main` may jump to the shared copy of `leaf`.
    pub fn random(dice: &mut Rng) -> Self {
        let mut writer = Writer {
            dice,
            count: 0,
            reach: Reach::default(),
            offerable: Vec::new(),
            overridden: Vec::new(),
            out: String::new(),
        };
        let (mut town, mut known) = (Self::default(), Vec::new());
        for name in MODULES.into_iter().rev() {
            town.files.push((name.into(), writer.module(name, &known)));
            known.push((name, writer.reach.clone()));
        }
        let homes = GLOBALS.map(|_| writer.dice.usize(..PLAIN_FILES.len()));
        for (index, name) in PLAIN_FILES.into_iter().enumerate() {
            let own = GLOBALS.iter().zip(homes).filter(|&(_, home)| home == index);
            writer.out.extend(own.map(|(&row, _)| row));
            town.files.push((name.into(), vec![writer.piece(false)]));
        }
        for name in ["fix", "one:changes", "two:changes"] {
            if writer.dice.bool() {
                let (patched, reach) = writer.dice.choice(&known).unwrap().clone();
                town.files.push((name.into(), writer.patch(patched, &reach)));
                if name == "fix" {
                    writer.reach.ids.retain(|id| id.0.starts_with('@'));
                    known
                        .push((name, Reach { paths: vec![String::new()], ..writer.reach.clone() }));
                }
            }
        }
        while !town.drop_misfits() {}
        town
    }

    pub fn project(&self) -> Project {
        let mut project = Project::default();
        for (name, pieces) in &self.files {
            project
                .change(&format!("file {name}"), pieces.iter().map(|piece| &*piece.text).collect());
        }
        project
    }

    /// Drops the overrides that are errors, or else any one. True if the project compiled.
    pub fn drop_misfits(&mut self) -> bool {
        let build = self.project().build();
        let errors = Vec::from_iter(build.diagnostics.iter().filter(|it| it.is_error()));
        let mut has_dropped = false;
        for (_, pieces) in &mut self.files {
            let text: String = pieces.iter().map(|piece| &*piece.text).collect();
            let places = errors.iter().filter_map(|error| error.place.as_ref());
            let starts =
                Vec::from_iter(places.filter(|it| it.file.text == text).map(|it| it.span.start));
            let mut end = 0;
            pieces.retain(|piece| {
                let range = end..end + piece.text.len() as u32;
                end = range.end;
                let is_wrong =
                    piece.is_override && starts.iter().any(|start| range.contains(start));
                has_dropped |= is_wrong;
                !is_wrong
            });
        }
        if let Some(error) = errors.first().filter(|_| !has_dropped) {
            let mut files = self.files.iter_mut().rev().map(|file| &mut file.1);
            let last = files.find_map(|pieces| {
                Some(pieces.remove(pieces.iter().rposition(|it| it.is_override)?))
            });
            assert!(last.is_some(), "{error}\n{self}");
        }
        errors.is_empty()
    }
}

impl std::fmt::Display for Town {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let project = self.project();
        self.files
            .iter()
            .try_for_each(|(name, _)| write!(out, "--- file {name}\n{}", project.text(name)))
    }
}

impl Writer<'_> {
    fn one_of<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.dice.usize(..items.len())].clone()
    }

    fn piece(&mut self, is_override: bool) -> Piece {
        Piece { text: std::mem::take(&mut self.out), is_override }
    }

    fn module(&mut self, name: &str, known: &[(&str, Reach)]) -> Vec<Piece> {
        self.reach = Reach { paths: vec![String::new()], ids: Vec::new() };
        let uses =
            Vec::from_iter(["a", "b"].into_iter().filter(|_| !known.is_empty()).map(|alias| {
                let used = self.one_of(known);
                self.reach.add(alias, &used.1);
                (alias, used)
            }));
        let own_paths = self.reach.paths.len();
        if name == "main" {
            self.reach.paths.push("leaf.".into());
        }
        self.offerable = self.reach.paths[1..].iter().map(|path| format!("{path}hub")).collect();
        self.out +=
            "param who: speaker = Ann\nvar n = 0\nlet odd = n % 2 == 1\nphrase word: w{n}\n";
        for section in SECTIONS {
            let attribute =
                self.one_of(&["", "", " [priority 1]", " [if odd]", " [once per game]"]);
            self.out += &format!("== {section}{attribute}\n");
            self.block(0, 3);
            if section == "hub" {
                self.choices(0);
                self.block(0, 2);
            }
        }
        self.out += OWN;
        self.member();
        for _ in 0..self.one_of(&[0, 0, 1, 1, 2]) {
            self.out += "on end\n";
            self.block(1, 2);
        }
        let mut pieces = vec![self.piece(false)];
        let linkable = self.reach.ids.len();
        for (alias, (used, reach)) in uses {
            let who = self.one_of(&["", "(who = Cy)", "(who = who)", "(who = npc)"]);
            self.out += &format!("use {used}{who} as {alias}\n");
            pieces.push(self.piece(false));
            pieces.extend(self.overrides(&reach));
        }
        // Only overrides may name what an override added, since it may be dropped.
        let added = self.reach.ids.split_off(linkable);
        self.reach.ids.extend(
            added.into_iter().map(|(id, is_choice)| (id.replace("@s", "@added"), is_choice)),
        );
        self.reach.paths.truncate(own_paths);
        pieces
    }

    fn member(&mut self) {
        let (odds, count) = (self.one_of(&ODDS), self.count);
        let topics = self.one_of(&["", " [in topics]"]);
        self.out += &format!(
            "== bark [in barks]{topics}{odds}\nwho: Bark {count}, {{oath}}.\n* Hush {count}. [if odd or won]\n"
        );
    }

    fn patch(&mut self, patched: &str, reach: &Reach) -> Vec<Piece> {
        self.reach = Reach { paths: vec![String::new()], ids: Vec::new() };
        self.offerable.clear();
        self.out += "var who: speaker = Dee\nvar n = 0\nlet odd = n > 1\nphrase word: patch\n";
        self.out += "== start\n: Aside.\n== hub\n* Aside?\n== last\n";
        self.out += OWN;
        self.member();
        let ending = self.one_of(&["", "", "on end\n    : Patched {n}.\n"]);
        self.out += ending;
        self.reach.add("r", reach);
        self.out += &format!("patch {patched} as r\n");
        let mut pieces = vec![self.piece(false)];
        pieces.extend(self.overrides(reach));
        pieces
    }

    fn overrides(&mut self, used: &Reach) -> Vec<Piece> {
        let count = if used.ids.is_empty() { 0 } else { self.dice.usize(..11) };
        let one = |_| {
            if self.dice.u8(..4) == 0 {
                let (path, rows) = (self.one_of(&used.paths), self.one_of(&ON_LOGIC));
                let rows = rows.replace('~', path.trim_end_matches('.')).replace('|', "\n        ");
                self.out += &format!("    {rows}\n");
                return self.piece(true);
            }
            let own =
                used.ids.iter().filter(|id| id.0.starts_with('@')).cloned().collect::<Vec<_>>();
            let ids = if own.is_empty() || self.dice.u8(..3) == 0 { &used.ids } else { &own };
            // Layers interact only where they meet, so targets are often taken again.
            let again = self.overridden.iter().rfind(|id| ids.contains(id)).cloned();
            let (id, is_choice) = again.filter(|_| self.dice.bool()).unwrap_or(self.one_of(ids));
            self.overridden.push((id.clone(), is_choice));
            let (id, path) = (id.replace("@added", "@s"), self.one_of(&used.paths));
            let (head, is_choice) = match self.dice.u8(..15) {
                0 => (
                    format!(
                        "reword {id}{} {}{}",
                        self.one_of(&[":", ":", "+"]),
                        self.text(),
                        self.one_of(&["", " [#mood: new]"])
                    ),
                    None,
                ),
                1 | 12 | 13 => (format!("guard {id} [if {}]", self.condition()), None),
                2 => (format!("redirect {id} -> {}", self.target()), None),
                3..6 => (format!("remove {id}"), None),
                14 => (format!("replace {id}"), Some(is_choice)),
                6 => (format!("extend {path}hub"), Some(true)),
                7 => (
                    format!(
                        "{} {path}{}",
                        self.one_of(&["before", "replace"]),
                        self.one_of(&SECTIONS)
                    ),
                    Some(false),
                ),
                _ => (
                    format!("{} {id}", self.one_of(&["before", "after", "replace"])),
                    Some(is_choice),
                ),
            };
            self.out += &format!("    {head}\n");
            match is_choice {
                Some(true) => self.choice(2),
                Some(false) => self.block(2, 2),
                None => {}
            }
            self.piece(true)
        };
        (0..count).map(one).collect()
    }

    fn text(&mut self) -> String {
        self.count += 1;
        let path = self.one_of(&self.reach.paths.clone());
        let value = self.one_of(&[
            "",
            "",
            "",
            "n",
            "word",
            "who",
            "chats",
            "laps",
            "twice(n)",
            "some(1)",
            "oath",
            "moods, list, or",
        ]);
        if self.dice.u8(..6) == 0 {
            let varied = self.one_of(&VARIED).replace('~', &path);
            format!("T{} {varied}", self.count)
        } else if self.dice.u8(..8) == 0 {
            let global = self.one_of(&[
                "cheer",
                "fame * 999, number",
                "cheer + coins(n)",
                "gold",
                "fame",
                "mood",
                "known",
                "won",
                "random(1, 9)",
                "6 / (2 - n)",
                "coins(richer(n))",
                "first(trail) + last(trail) + at(trail, 0)",
                "max(mood, random(all(Mood)))",
            ]);
            format!("T{} {{{global}}}", self.count)
        } else if value.is_empty() {
            format!("T{}", self.count)
        } else {
            format!("T{} {{{path}{value}}}", self.count)
        }
    }

    fn statement_id(&mut self) -> Option<String> {
        self.dice.choice(&self.reach.ids).map(|id| id.0.clone()).filter(|id| !id.contains("@added"))
    }

    fn section(&mut self) -> String {
        self.one_of(&self.reach.paths.clone()) + self.one_of(&SECTIONS)
    }

    fn target(&mut self) -> String {
        self.statement_id().filter(|_| self.dice.bool()).unwrap_or_else(|| self.section())
    }

    fn condition(&mut self) -> String {
        match self.dice.u8(..7) {
            0 => format!("not seen({})", self.target()),
            1 => format!("visits({}) < 2 or odd", self.section()),
            2 => format!("available({})", self.section()),
            3 => self
                .one_of(&[
                    "raining",
                    "offered() < 2",
                    "\"road\" in known",
                    "page == hub",
                    "1 / n > 0",
                    "count(common(moods, set(mood))) > 0",
                    "trail - n == list(1)",
                ])
                .into(),
            _ => self.one_of(&["not odd", "gold < 3", "has(n)", "random(0, 2) > 0"]).into(),
        }
    }

    fn row(&mut self, depth: usize, head: &str, is_choice: bool) {
        self.out += &("    ".repeat(depth) + head);
        if self.dice.u8(..5) == 0 {
            let condition = self.condition();
            self.out += &format!(" [if {condition}]");
        }
        let has_choices = head.starts_with('*') || head == "menu";
        if self.dice.u8(..5) == 0 {
            let scope = self.one_of(&["", " per talk", " per game", " per npc", " per player"]);
            // Flattening only warns of this too.
            let scope = if scope == " per game" && head.contains("[for") { "" } else { scope };
            // Flattening only warns of a `[once shown per game]`, so that is kept rare.
            let is_shown =
                has_choices && self.dice.u8(..if scope == " per game" { 30 } else { 3 }) == 0;
            self.out += &format!(" [once{}{scope}]", if is_shown { " shown" } else { "" });
        }
        if has_choices && self.dice.u8(..4) == 0 {
            let needs = format!(" [needs {}]", self.condition());
            let attribute =
                self.one_of(&[&needs, " [fallback]", " [say]", " [say if odd]", " [#mood: old]"]);
            self.out += attribute;
        }
        let is_said = head.starts_with('*') && self.out.ends_with("[say]");
        let is_line = ["who:", "Bo:", ":", "+"].iter().any(|it| head.starts_with(it));
        if is_said || is_line && self.count.is_multiple_of(4) {
            self.out +=
                if self.count.is_multiple_of(3) { " [runs on tight]" } else { " [runs on]" };
        }
        if self.dice.u8(..4) > 0 {
            self.count += 1;
            self.out += &format!(" [@s{}]", self.count);
            self.reach.ids.push((format!("@s{}", self.count), is_choice));
        }
        self.out += "\n";
    }

    fn choices(&mut self, depth: usize) {
        if self.dice.u8(..5) == 0 {
            self.row(depth, "menu", false);
        }
        (0..self.dice.u8(1..3)).for_each(|_| self.choice(depth));
    }

    fn choice(&mut self, depth: usize) {
        let text = self.text();
        match self.dice.u8(..8) {
            0 | 1 if !self.offerable.is_empty() => {
                let section = self.one_of(&self.offerable.clone());
                self.row(depth, &format!("offer {section}"), true);
            }
            7 if self.dice.bool() => {
                // Flattening only warns of such an offer to a use with an `on end`, so that is rare.
                let paths = if self.dice.u8(..20) == 0 { self.reach.paths.len() } else { 1 };
                let path = self.reach.paths[self.dice.usize(..paths)].clone();
                self.row(depth, &format!("offer {path}stall(n)"), true);
            }
            6 if self.dice.bool() => self.row(depth, "offer from topics", true),
            2 if depth < 3 => {
                let mode = self.one_of(&PICKS);
                self.row(depth, &format!("pick {mode}"), true);
                self.row(depth + 1, &format!("* {text}"), true);
                self.choice(depth + 1);
            }
            kind => {
                let jump = if kind < 4 { format!(" -> {}", self.target()) } else { String::new() };
                self.row(depth, &format!("* {text}{jump}"), true);
                if depth < 3 && self.dice.bool() {
                    self.block(depth + 1, 2);
                }
            }
        }
    }

    fn block(&mut self, depth: usize, most: usize) {
        let mut has_line = false;
        for _ in 0..self.dice.usize(1..=most) {
            match self.dice.u8(..if depth < 3 { 13 } else { 8 }) {
                12 => {
                    let path = self.one_of(&self.reach.paths.clone());
                    let head = self.one_of(&[
                        format!("set n = call {path}worth(n + 1)"),
                        format!("call {path}stall(i) [for i in range(1, 2)]"),
                        format!(": {{i}} [for i in {path}trail] [#i: {{i}}]"),
                    ]);
                    self.row(depth, &head, false);
                }
                8 | 9 => self.choices(depth),
                10 => {
                    let head = format!("if {}", self.condition());
                    self.row(depth, &head, false);
                    self.block(depth + 1, 2);
                    if self.dice.u8(..4) == 0 {
                        let head = format!("else if {}\n", self.condition());
                        self.out += &("    ".repeat(depth) + &head);
                        self.block(depth + 1, 1);
                    }
                    if self.dice.bool() {
                        self.out += &("    ".repeat(depth) + "else\n");
                        self.block(depth + 1, 1);
                    }
                }
                11 => {
                    let mode = self.one_of(&PICKS);
                    self.row(depth, &format!("pick {mode}"), false);
                    let weight = if mode == "random" { " [weight 3]" } else { "" };
                    for _ in 0..2 {
                        self.simple(depth + 1, &mut false);
                        let priority = self.one_of(&["", " [cooldown 1]", " [priority 2]", weight]);
                        self.out.insert_str(self.out.len() - 1, priority);
                    }
                }
                _ => self.simple(depth, &mut has_line),
            }
        }
    }

    fn simple(&mut self, depth: usize, has_line: &mut bool) {
        let head = match self.dice.u8(..15) {
            10 if self.dice.u8(..3) == 0 => self.one_of(&["call tail", "-> tail"]).into(),
            0 => format!("-> {}", self.target()),
            1..4 => format!("call {}", self.target()),
            4 => self.one_of(&["do give(n)", "set gold += 1", "return", "end done"]).into(),
            5 => format!("set {}n += 1", self.one_of(&self.reach.paths.clone())),
            11 => format!("pick {} from barks", self.one_of(&PICKS)),
            12 => format!("set page = {}", self.section()),
            13 => {
                let path = self.one_of(&self.reach.paths.clone());
                self.one_of(&[format!("call {{{path}page}}"), format!("call {path}tell(n, who)")])
            }
            14 => self
                .one_of(&[
                    "set won = do attempt(n)",
                    "set chats += 1",
                    "set laps += 1",
                    "set known += \"road\"",
                    "set raining = odd",
                ])
                .into(),
            6 | 7 if *has_line => format!("| {}", self.text()),
            _ => {
                let lead = self.one_of(&["who:", "Bo:", ":", "who (low):", "+"]);
                *has_line |= lead != "+";
                format!("{lead} {}", self.text())
            }
        };
        self.row(depth, &head, false);
    }
}
