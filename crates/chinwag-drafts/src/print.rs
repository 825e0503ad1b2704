//! Turns a draft into scripts, and those into a story.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use chinwag::{Language, Story};
use chinwag_compiler::{Compiler, Entry, Input, Settings, Source};

use crate::draft::{Draft, Key, Layer, MAIN, Module, Row, TOPIC, all};

const DECLARATIONS: &str = "\
query ask(n: int) -> bool
command give(n: int)
command buy(n: int) -> bool
extern Bank.open: bool
global mood: Mood = calm
global paid = false
global clues: tags = \"rope\"
global prize = marrow
phrase marrow: a marrow
";

/// What an elaborate story declares too.
const EXTRAS: &str = "\
global share = 0.5
global whatever: any = 1
global trust = 0 per npc
global teller: speaker = Bob
character Ann \"Ann Rusk\" [#rank: captain]
character Bob
character Tib
";

/// What a story with logic declares too.
const LOGIC: &str = "\
enum Item: badge \"your badge\", ledger, key \"a key\"
query stock(n: int) -> list of int
command roll(n: int) -> int
global bag: set of Item = set(ledger)
global moods: set of Mood = set(calm)
global best = Item.badge
global log = list(1)
global spoils = list(\"nothing\")
global tale = \"none\"
global let twice(n: int) = 2 * n
global let half(n: int) = if ask(n) then n / 2 else 0
global let sum_to(n: int) -> int = if n <= 0 then 0 else n + sum_to(n - 1)
global phrase coins(n: int): {n, plural, one {a coin} other {# coins}}
global phrase gossip(n: int): {n} say {ask(n)}
global phrase bone: a bone
";

/// What a story with prose declares too.
const PROSE: &str = "\
pool barks
pool cries
pool topics
pool unused
global manner: Mood = calm [#grammar]
global phrase ale: an ale
global phrase ales(n: int): {n, number} ales
global order = \"nothing\"
";

impl Draft {
    /// Where talks start.
    pub fn start(&self) -> String {
        format!("{}.{}", self.module(MAIN).name, self.sections[0].name)
    }

    /// Each module's name and script.
    pub fn files(&self) -> Vec<(String, String)> {
        self.modules.iter().map(|it| (it.name.clone(), self.script(it))).collect()
    }

    /// The story, or else the compiler's messages.
    pub fn story(&self) -> Result<Story, String> {
        self.build(&mut Compiler::default())
    }

    /// The story in a translation of every text.
    pub fn translated(&self) -> Story {
        self.story().unwrap().in_language("de", &[self.language()])
    }

    /// Whether each text is as it is in another draft, though what it names may have moved.
    pub fn has_the_words_of(&self, other: &Self) -> bool {
        let words = |draft: &Self| {
            let texts = draft
                .rows()
                .filter(|row| row.text.contains('{') && (row.is_line() || row.text.contains('‹')));
            let names = draft.variables.iter().map(|it| format!("{} {}", it.key, it.name));
            BTreeSet::from_iter(texts.map(|row| row.text.clone()).chain(names))
        };
        words(self) == words(other)
    }

    /// A translation of every text into `de`.
    pub fn language(&self) -> Language {
        let mut compiler = Compiler::default();
        self.build(&mut compiler).unwrap();
        let entries = Vec::from_iter(compiler.texts(None).into_iter().map(|it| Entry {
            key: it.key,
            text: format!("Ja, {}", it.source),
            source: it.source,
            place: None,
        }));
        Language::from_bytes(compiler.translate(None, "de", &entries).0).unwrap()
    }

    fn build(&self, compiler: &mut Compiler) -> Result<Story, String> {
        let sources = self.files().into_iter().map(|(name, text)| Source::new(&name, text));
        let build = compiler.build(Input::Sources(sources.collect(), Settings::default()), vec![]);
        let errors = build.diagnostics.iter().filter(|it| it.is_error());
        build.story.ok_or_else(|| errors.map(|it| format!("{it}\n")).collect())
    }

    fn script(&self, module: &Module) -> String {
        let mut out = format!("{}\n", module.was.trim());
        let topic = &self.module(TOPIC).name;
        let overrides = |layer| {
            let own = self.overrides.iter().filter(|it| it.layer == layer);
            let text = String::from_iter(
                own.map(|it| it.text.replace('§', &self.name(it.subject, TOPIC)) + "\n"),
            );
            String::from_iter(
                self.named(&text, module.key).lines().map(|row| format!("    {row}\n")),
            )
        };
        if Some(module.key) == self.patcher {
            _ = write!(out, "patch {topic}\n{}", overrides(Layer::Patch));
        }
        if module.key == MAIN {
            let (variants, page) = (self.variants.join(", "), self.sections[2].key);
            _ = writeln!(out, "{DECLARATIONS}enum Mood: {variants}");
            _ = writeln!(out, "global page: section = {}", self.name(page, MAIN));
            _ = write!(out, "use {topic}(price = 1) as near\n{}", overrides(Layer::Near));
            _ = write!(out, "use {topic}(price = 2) as far\n{}", overrides(Layer::Far));
            out += "on end\n    Ann: Bye, {mood} {paid} {clues} {prize}. [@bye]\n";
            if self.patcher.is_some() {
                out += "    | That is {share} {trust} {whatever}. [@bye_too]\n";
                out += EXTRAS;
            }
            out += if self.has_logic { LOGIC } else { "" };
            out += if self.has_prose { PROSE } else { "" };
        } else if module.key == TOPIC {
            out += "param price: int\nlet dear = price > 1\n";
            out += "on end\n    Ann: That was {price}, {dear}. [@bye]\n";
        }
        for used in self.modules.iter().filter(|it| it.user == Some(module.key)) {
            _ = writeln!(out, "use {} as u{}", used.name, used.key);
        }
        for it in self.variables.iter().filter(|it| it.module == module.key) {
            let [phrase, var] =
                if it.is_global { ["global phrase", "global"] } else { ["phrase", "var"] };
            _ = match &it.words {
                Some(words) => writeln!(out, "{phrase} {}: {words}{}", it.name, it.was),
                None => writeln!(out, "{var} {} = 0{}{}", it.name, it.per, it.was),
            };
        }
        for it in self.sections.iter().filter(|it| it.module == module.key) {
            let list = Vec::from_iter(it.parameters.iter().map(|name| format!("{name}: int")));
            let list = if list.is_empty() { "".into() } else { format!("({})", list.join(", ")) };
            let result = if it.gives_a_value { " -> int" } else { "" };
            let heading = format!("== {}{list}{result}{}{}", it.name, it.gate, it.was);
            _ = writeln!(out, "{}", if it.is_on_end { "on end" } else { &heading });
            self.print(&it.rows, it.is_on_end.into(), module.key, &mut out);
        }
        out
    }

    fn print(&self, rows: &[Row], depth: usize, module: Key, out: &mut String) {
        for (index, row) in rows.iter().enumerate() {
            let mut text = row.text.clone() + &row.attributes;
            text.extend(row.each.iter().map(|it| format!(" [for {it}]")));
            text.extend(row.condition.iter().map(|it| format!(" [if {it}]")));
            text.extend(row.once.map(|it| format!(" [{it}]")));
            text.extend(row.id.iter().map(|it| format!(" [@{it}]")));
            if text != "menu" || index > 0 && rows[index - 1].is("menu") {
                _ = writeln!(out, "{}{}", "    ".repeat(depth), self.named(&text, module));
            }
            self.print(&row.block, depth + usize::from(!row.is("menu")), module, out);
        }
    }

    /// A text with its keys as a module names them.
    fn named(&self, text: &str, from: Key) -> String {
        let text = text.replace(['‹', '›'], "");
        let pieces = text.split(['«', '»']).enumerate().map(|(place, piece)| {
            let key = piece.parse().ok().filter(|_| place % 2 == 1);
            key.map_or(piece.into(), |key| self.name(key, from))
        });
        pieces.collect()
    }

    fn name(&self, key: Key, from: Key) -> String {
        let dotted = |module, name: &str| match self.path(module, from) {
            path if path.is_empty() => name.to_owned(),
            path => format!("{path}.{name}"),
        };
        if let Some(it) = self.variables.iter().find(|it| it.key == key) {
            return dotted(if it.is_global { from } else { it.module }, &it.name);
        }
        let found = self.sections.iter().find_map(|it| {
            let row = all(&it.rows).into_iter().find(|row| row.key == key);
            let id = row.and_then(|row| row.id.as_ref());
            let by_id = id.map(|id| format!("{}@{id}", self.path(it.module, from)));
            by_id.or_else(|| (it.key == key).then(|| dotted(it.module, &it.name)))
        });
        found.unwrap_or("nothing".into())
    }

    fn path(&self, module: Key, from: Key) -> String {
        match self.module(module).user {
            _ if module == from => String::new(),
            None => self.module(module).name.clone(),
            Some(user) if user == from => format!("u{module}"),
            Some(user) => format!("{}.u{module}", self.path(user, from)),
        }
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.files().iter().try_for_each(|(name, text)| write!(out, "--- file {name}\n{text}"))
    }
}
