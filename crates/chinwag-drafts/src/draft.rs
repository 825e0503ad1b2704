//! A story as a tree, in which whatever is moved is still named rightly when it is printed.
//!
//! In a row's text, `«7»` is the section, variable or row with that key, and `‹7›` or `‹p7›` is a
//! number or a parameter, temp or item, which an edit may turn into one another.

use std::collections::BTreeMap;

use fastrand::Rng;

pub(crate) type Key = usize;

pub(crate) const MAIN: Key = 0;
/// The module that `main` uses twice.
pub(crate) const TOPIC: Key = 1;

/// What a menu may have for itself, and does not give to its choices.
pub(crate) const MENU_DATA: [&str; 2] = [" [#timeout: 5]", " [#left: {count(bag)}]"];

/// A project's scripts, stamped as `chinwag fmt` would leave them.
#[derive(Clone, Default)]
pub struct Draft {
    pub(crate) modules: Vec<Module>,
    /// The first is where talks start, and the second where the topic does.
    pub(crate) sections: Vec<Section>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) variants: Vec<&'static str>,
    pub(crate) overrides: Vec<Override>,
    /// The module that patches the topic, in an elaborate story.
    pub(crate) patcher: Option<Key>,
    /// Whether it uses what format 1 lacked.
    pub(crate) has_logic: bool,
    /// Whether it has words that vary, and pools.
    pub(crate) has_prose: bool,
    /// What has ever had each name in each module.
    pub(crate) owners: BTreeMap<(Key, String), Key>,
    pub(crate) keys: Key,
}

/// Who overrides the topic.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layer {
    Near,
    Far,
    Patch,
}

#[derive(Clone)]
pub(crate) struct Override {
    pub layer: Layer,
    /// The row or section of the topic that it lies on.
    pub subject: Key,
    /// Its rows, with `§` for the subject.
    pub text: String,
}

#[derive(Clone, Default)]
pub(crate) struct Module {
    pub key: Key,
    pub name: String,
    pub was: String,
    /// The module whose use of it is played, in place of its shared copy.
    pub user: Option<Key>,
}

#[derive(Clone, Default)]
pub(crate) struct Section {
    pub key: Key,
    pub module: Key,
    pub name: String,
    pub parameters: Vec<String>,
    pub gives_a_value: bool,
    pub gate: String,
    pub is_on_end: bool,
    pub was: String,
    pub rows: Vec<Row>,
}

#[derive(Clone, Default)]
pub(crate) struct Variable {
    pub key: Key,
    pub module: Key,
    pub name: String,
    pub is_global: bool,
    pub per: &'static str,
    /// With these it is a phrase.
    pub words: Option<String>,
    pub was: String,
}

/// The block of a `menu` is its choices.
#[derive(Clone, Default)]
pub(crate) struct Row {
    pub key: Key,
    pub text: String,
    /// What stands in its `[for]`.
    pub each: Option<String>,
    pub condition: Option<String>,
    pub once: Option<&'static str>,
    pub attributes: String,
    pub id: Option<String>,
    pub block: Vec<Row>,
}

/// A section's index, then the index of each row on the way down to a block.
pub(crate) type Block = Vec<usize>;

impl Section {
    pub fn is_member(&self) -> bool {
        self.gate.contains("[in ")
    }

    /// Whether an `offer from` shows its menu.
    pub fn is_offered(&self) -> bool {
        self.gate.contains("[in topics]")
    }
}

impl Row {
    pub fn is(&self, start: &str) -> bool {
        self.text.starts_with(start)
    }

    /// Whether its block is statements that play one after another.
    pub fn holds_a_run(&self) -> bool {
        !self.is("menu") && !self.is("pick") && !self.block.is_empty()
    }

    pub fn is_line(&self) -> bool {
        self.text.contains(": L") || self.is("+")
    }

    pub fn is_bare(&self) -> bool {
        self.condition.is_none() && self.once.is_none() && self.each.is_none()
    }

    /// Whether it would do something else in another section.
    pub fn leaves(&self) -> bool {
        all(std::slice::from_ref(self))
            .iter()
            .any(|row| row.text.contains("->") || row.is("return"))
    }

    /// The section or row that it calls, offers or jumps to.
    pub fn target(&self) -> Option<Key> {
        let (_, rest) =
            ["-> «", "call «", "offer «"].iter().find_map(|it| self.text.split_once(it))?;
        rest.split('»').next()?.parse().ok()
    }

    pub fn code(&self) -> String {
        let [condition, each] = [&self.condition, &self.each].map(|it| it.as_deref().unwrap_or(""));
        format!("{} {condition} {each} {}", self.text, self.attributes)
    }

    pub fn stamped(mut self) -> Self {
        const LETTERS: &[u8] = b"bcdfghjkmnpqrstvwxz";
        let mut rng = Rng::with_seed(self.key as u64);
        let start = String::from_iter((0..4).map(|_| LETTERS[rng.usize(..LETTERS.len())] as char));
        self.id.get_or_insert(format!("{start}{:04}", self.key));
        self
    }
}

pub(crate) fn all(rows: &[Row]) -> Vec<&Row> {
    rows.iter().flat_map(|row| [vec![row], all(&row.block)].concat()).collect()
}

pub(crate) fn code(rows: &[Row]) -> String {
    all(rows).into_iter().map(Row::code).collect()
}

pub(crate) fn replace(rows: &mut [Row], old: &str, new: &str) {
    for row in rows {
        row.text = row.text.replace(old, new);
        row.condition = row.condition.as_ref().map(|it| it.replace(old, new));
        row.each = row.each.as_ref().map(|it| it.replace(old, new));
        row.attributes = row.attributes.replace(old, new);
        replace(&mut row.block, old, new);
    }
}

impl Draft {
    pub(crate) fn key(&mut self) -> Key {
        self.keys += 1;
        self.keys
    }

    pub(crate) fn row(&mut self, text: impl Into<String>) -> Row {
        Row { key: self.key(), text: text.into(), ..Row::default() }
    }

    pub(crate) fn add_module(&mut self, user: Option<Key>) -> Key {
        let key = self.key();
        let folder = ["", "town/"][key % 2];
        self.modules.push(Module { key, name: format!("{folder}m{key}"), user, was: "".into() });
        key
    }

    pub(crate) fn add_section(&mut self, module: Key, rows: Vec<Row>) -> &mut Section {
        let key = self.key();
        let name = format!("s{key}");
        self.sections.push(Section { key, module, name, rows, ..Section::default() });
        self.sections.last_mut().unwrap()
    }

    pub(crate) fn module(&self, key: Key) -> &Module {
        self.modules.iter().find(|it| it.key == key).unwrap()
    }

    /// Whether only one instance of a module plays.
    pub(crate) fn is_single(&self, module: Key) -> bool {
        module != TOPIC && self.module(module).user.is_none_or(|user| self.is_single(user))
    }

    pub(crate) fn block(&mut self, block: &[usize]) -> &mut Vec<Row> {
        block[1..].iter().fold(&mut self.sections[block[0]].rows, |rows, &it| &mut rows[it].block)
    }

    /// A random row that fits, given its holder: its block, and its index there.
    pub(crate) fn any_row(
        &self,
        rng: &mut Rng,
        fits: impl Fn(&Row, Option<&Row>) -> bool,
    ) -> Option<(Block, usize)> {
        let sections = self.sections.iter().enumerate();
        let mut pending = Vec::from_iter(sections.map(|(at, it)| (vec![at], &it.rows, None)));
        let mut found = Vec::new();
        while let Some((block, rows, holder)) = pending.pop() {
            for (index, row) in rows.iter().enumerate() {
                found.extend(fits(row, holder).then(|| (block.clone(), index)));
                pending.push(([&block[..], &[index]].concat(), &row.block, Some(row)));
            }
        }
        rng.choice(found)
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.sections.iter().flat_map(|it| all(&it.rows))
    }

    /// How often the rows name something.
    pub(crate) fn mentions(&self, key: Key) -> usize {
        let name = format!("«{key}»");
        self.sections.iter().map(|it| code(&it.rows).matches(&name).count()).sum()
    }

    /// Makes the first attempt at an edit that succeeds and compiles.
    pub(crate) fn attempt(&mut self, mut edit: impl FnMut(&mut Self) -> Option<()>) -> bool {
        let mut attempts = (0..12).filter_map(|_| {
            let mut edited = self.clone();
            edit(&mut edited)?;
            edited.story().is_ok().then_some(edited)
        });
        attempts.next().map(|edited| *self = edited).is_some()
    }
}

/// Whether a row is a statement that can stand by itself.
pub(crate) fn is_statement(row: &Row, holder: Option<&Row>) -> bool {
    !row.is("else") && !row.is("* ") && holder.is_none_or(|it| !it.is("menu"))
}

pub(crate) fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// Either may begin a line's attributes.
pub(crate) const RUNS_ON: [&str; 2] = [" [runs on]", " [runs on tight]"];
