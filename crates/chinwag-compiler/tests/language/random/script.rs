//! Random scripts that compile.

use std::fmt;

use fastrand::Rng;

const SECTIONS: usize = 5;
const DECLARATIONS: &str = "\
global n = 0 [#grammar]
var mood = 0 per npc
var lap = 0 per talk
var word = \"\"
var ok = false
phrase thing: {n} things
phrase oath: {shuffle {drat} {blast {has(2)}} {{cycle {oh} {ah}} dear}}
query has(item: int) -> bool
command effect(number: int)
command attempt(number: int) -> bool
enum Item: badge \"a badge\", ledger, key \"the key\"
global bag = set(key)
var best = Item.badge per npc
var trail = list(1) per talk
global let steps(k: int) -> int = if k <= 0 then 0 else 1 + steps(k - 1)
let lacks(item: Item) = not (item in bag) and has(int(item))
global phrase coins(k: int): {k, plural, one {a coin} other {# coins}}
== worth(k: int) -> int
temp half = k / 2
return 1 [if k <= 0]
: Worth {half} of {k}.
temp rest = call worth(k - 1)
return rest + half
pool barks
pool topics
== wet [in barks] [if n % 2 == 0 and has(5)] [cooldown 2]
Cy: Wet, {oath}.
== dry [in barks] [in topics] [weight 3]
+ and dry.
* Why? [once per talk]
    : So.
== known [in barks] [in topics] [if npc == Ann] [priority 1] [cooldown 1]
* Who? [if has(6)]
";
const ASSIGNMENTS: [&str; 15] = [
    "set word = coins(n) + \", \" + oath",
    "set word = oath",
    "set n += 1",
    "set mood += 1",
    "set lap += 1",
    "set word = thing",
    "set n = random(0, 9)",
    "set word = coins(n)",
    "set n = call worth(2)",
    "set bag += random(all(Item))",
    "set bag -= best",
    "set bag = common(bag, set(best, key))",
    "set best = max(best, random(all(Item)))",
    "set trail += n",
    "set trail = list(lap) + trail - n",
];
const CONDITIONS: [&str; 13] = [
    "oath != \"drat\"",
    "lacks(best)",
    "best < key or bag == set(key)",
    "count(trail) < steps(3)",
    "n in trail or ledger in bag",
    "n % 2 == 0",
    "random(0, 3) > 0",
    "has(random(0, 1))",
    "has(1) or has(2)",
    "mood < 2",
    "lap < 3 or ok",
    "visits(s1) < 3",
    "offered() < 3",
];
const PICKS: [&str; 8] =
    ["first", "random", "sequence", "cycle", "shuffle", "best", "rarest", "specific"];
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
    /// The parameters, temps and items that the next row can read. All are whole numbers.
    locals: Vec<String>,
}

impl Script {
    pub fn random(dice: &mut Rng, shape: Shape) -> Self {
        let mut script = Self {
            rows: Vec::new(),
            shape,
            numbers: 0,
            section: 0,
            last_reached: 0,
            locals: Vec::new(),
        };
        for section in 0..SECTIONS {
            script.section = section;
            let attributes = script.attributes(dice);
            script.locals = Vec::from_iter(takes_value(section).then(|| "k".into()));
            let parameters = if takes_value(section) { "(k: int)" } else { "" };
            script.push(0, format!("== s{section}{parameters}{attributes}"));
            script.block(dice, 0);
            script.menu(dice, 0);
            script.block(dice, 0);
        }
        script.push(0, "on end".into());
        script.locals.clear();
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
        let values =
            if takes_value(section) { format!("({})", self.value(dice)) } else { String::new() };
        (section < SECTIONS).then(|| format!("s{section}{values}"))
    }

    fn value(&self, dice: &mut Rng) -> String {
        dice.choice(&self.locals).map_or("n", |local| local).into()
    }

    /// A `[for]`, whose item is then the latest local.
    fn each(&mut self, dice: &mut Rng) -> String {
        let items = match self.shape {
            Shape::OneWay => "range(1, 2)",
            Shape::Tangled => {
                one_of(dice, &["range(1, 2)", "trail", "list(n, lap, n)", "range(1, mood)"])
            }
        };
        let item = format!("i{}", self.number());
        self.locals.push(item.clone());
        format!(" [for {item} in {items}]")
    }

    fn words(&mut self, dice: &mut Rng) -> String {
        let number = if self.shape == Shape::Tangled { dice.u32(..9) } else { self.number() };
        let ending = [
            "plain",
            "plain",
            "{best} {bag, list, and} {coins(lap)}",
            "{first(trail + 1)} {last(trail + 2)} {at(range(3, 5), 1)}",
            "שלום 👩‍🚀",
            "{n} {mood} {lap} {word}",
            "<b>{random(1, 9)}</b><pause 1/>",
            "{has(1)} {random(1, 3), plural, one {# cat} other {<i>#</i> cats}}",
            "{npc, select, Ann {{thing}} other {{ok}}}",
            "{sequence {plain} {<i>twice</i> {n}} {}} {cycle {tick} {tock {has(lap)}}}",
            "{random {heads} {{shuffle {a} {plain} {c}}} {{n, plural, other {# tails}}}}",
            "{oath} and {oath}",
            "{n * 999.5, number} {thing + oath}",
            "{if has(4) {{cycle {yes} {plain}}} else if ok {maybe} else {no}}",
        ];
        format!("T{number} {} {{{}}}", one_of(dice, &ending), self.value(dice))
    }

    fn data(&self, dice: &mut Rng) -> String {
        if dice.u8(..6) == 0 { format!(" [#v: {{{}}}]", self.value(dice)) } else { String::new() }
    }

    fn block(&mut self, dice: &mut Rng, depth: usize) {
        let outer = self.locals.len();
        for _ in 0..dice.usize(1..4) {
            match dice.u8(..14) {
                0 | 1 if depth < 3 => self.menu(dice, depth),
                2 => self.temp(dice, depth),
                3 => self.repeated(dice, depth),
                _ => self.statement(dice, depth),
            }
        }
        // The temps of a block that may not play could have no value below it.
        if depth > 0 {
            self.locals.truncate(outer);
        }
    }

    fn temp(&mut self, dice: &mut Rng, depth: usize) {
        let (name, value) = (format!("v{}", self.number()), self.value(dice));
        let values = [format!("{value} + random(1, 3)"), format!("call worth({value} % 2)")];
        self.push(depth, format!("temp {name} = {}", dice.choice(values).unwrap()));
        self.locals.push(name);
    }

    /// A statement with `[for]`.
    fn repeated(&mut self, dice: &mut Rng, depth: usize) {
        let (attributes, each) = (self.attributes(dice), self.each(dice));
        let item = self.locals[self.locals.len() - 1].clone();
        let effect = format!("do effect({item} * 1000 + {})", self.number());
        if dice.bool() {
            self.push(depth, [effect, each, attributes].concat());
        } else {
            let words = self.words(dice);
            self.push(depth, format!(": {words}{each}{attributes}"));
            match self.shape {
                Shape::Tangled if depth < 3 => self.block(dice, depth + 1),
                _ => self.push(depth + 1, effect),
            }
        }
        self.locals.pop();
    }

    fn statement(&mut self, dice: &mut Rng, depth: usize) {
        let attributes = self.attributes(dice);
        let kind = dice.u8(..if depth < 3 { 15 } else { 12 });
        let text = match kind {
            0 | 1 => one_of(dice, &ASSIGNMENTS).into(),
            8 if let Some(local) = self.locals.iter().rfind(|it| !it.starts_with('i')) => {
                format!("set {local} += 1")
            }
            2 | 3 => format!("do effect({})", self.number()),
            4 => format!("set ok = do attempt({})", self.number()),
            5 | 6 if let Some(target) = self.target(dice, false) => {
                format!("{} {target}", one_of(dice, &["call", "call", "->"]))
            }
            7 if depth > 0 => one_of(dice, &["return", "end", "end glad"]).into(),
            9 if dice.bool() => format!("pick {} from barks", one_of(dice, &PICKS)),
            12 => format!("if {}", one_of(dice, &CONDITIONS)),
            13 => format!("pick {}", one_of(dice, &PICKS)),
            _ => format!(
                "{} {}{}{}",
                one_of(dice, &[":", "Ann:", "npc:", "Ann (low):", "+", "+"]),
                self.words(dice),
                one_of(dice, &["", "", "", "", " [runs on]", " [runs on tight]"]),
                self.data(dice)
            ),
        };
        let is_random = text == "pick random";
        self.push(depth, text + &attributes);
        match kind {
            12 | 14 => self.block(dice, depth + 1),
            13 => (0..3).for_each(|_| {
                let child = self.rows.len();
                self.statement(dice, depth + 1);
                self.add_odds(dice, child, is_random);
            }),
            _ => {}
        }
        if kind == 12 && dice.bool() {
            self.push(depth, "else".into());
            self.block(dice, depth + 1);
        }
    }

    fn add_odds(&mut self, dice: &mut Rng, child: usize, is_random: bool) {
        let odds = ["", "", " [cooldown 1]", if is_random { " [weight 3]" } else { "" }];
        self.rows[child].text += one_of(dice, &odds);
    }

    fn menu(&mut self, dice: &mut Rng, depth: usize) {
        // It may be offered, and an offer plays no row above it.
        let outer = self.locals.clone();
        self.locals.retain(|local| depth > 0 || !local.starts_with('v'));
        if dice.u8(..4) == 0 {
            self.push(
                depth,
                format!("menu{}", one_of(dice, &["", " [say]", " [once]", " [#t: {n}]"])),
            );
        }
        for _ in 0..dice.usize(1..4) {
            match dice.u8(..6) {
                0 if let Some(target) = self.target(dice, true) => {
                    self.push(depth, format!("offer {target}{}", self.attributes(dice)))
                }
                1 => {
                    self.push(depth, format!("pick {}", one_of(dice, &PICKS)));
                    for _ in 0..2 {
                        let child = self.rows.len();
                        self.choice(dice, depth + 1, "");
                        self.add_odds(dice, child, false);
                    }
                }
                3 if dice.u8(..3) == 0 => {
                    self.push(depth, format!("offer from topics{}", self.attributes(dice)))
                }
                2 => {
                    let each = self.each(dice);
                    self.choice(dice, depth, &each);
                    self.locals.pop();
                }
                _ => self.choice(dice, depth, ""),
            }
        }
        self.locals = outer;
    }

    fn choice(&mut self, dice: &mut Rng, depth: usize, each: &str) {
        let attributes = match dice.u8(..10) {
            0 => format!(" [needs {}]", one_of(dice, &CONDITIONS)),
            1 => format!(" [once shown{}]", one_of(dice, &SCOPES)),
            2 => one_of(dice, &[" [say]", " [say if has(3)] [runs on]", " [fallback]"]).into(),
            3 | 4 => " [once]".into(),
            _ => self.attributes(dice),
        };
        let target = if dice.u8(..5) == 0 { self.target(dice, false) } else { None };
        let jump = target.map(|target| format!(" -> {target}")).unwrap_or_default();
        let (words, data) = (self.words(dice), self.data(dice));
        // Each item is spent by itself, so it needs a label of its own.
        let item = self.locals.last().filter(|_| !each.is_empty());
        let words =
            item.map_or(words.clone(), |item| words.replacen(' ', &format!("/{{{item}}} "), 1));
        self.push(depth, format!("* {words}{jump}{each}{attributes}{data}"));
        if dice.u8(..4) > 0 {
            self.block(dice, depth + 1);
        }
    }
}

fn takes_value(section: usize) -> bool {
    section > 0 && section.is_multiple_of(2)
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
