//! How much there is to translate and record. What counts as a text, a recording or a word is
//! decided by the compiler, `chinwag-loc` and `chinwag-voice`; this only adds them up.

use std::ops::Range;

use chinwag::Story;
use chinwag::view::forms::composed;
use chinwag::view::{At, Linked, Pos};
use chinwag_compiler::{Compiler, TextKind, locale};
use chinwag_loc::{Shortfall, Status};
use chinwag_voice::{Take, count_words, scripts, written_words};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

/// Some texts or recordings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[allow(missing_docs)]
pub struct Amount {
    pub count: usize,
    pub words: usize,
}

impl Amount {
    fn add(&mut self, words: usize) {
        (self.count, self.words) = (self.count + 1, self.words + words);
    }
}

/// The figures of a story, a module or a character, in one language.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Counts {
    /// Said or narrated.
    pub lines: usize,
    /// What the player can pick.
    pub choices: usize,
    /// New words for another module's line or choice.
    pub rewords: usize,
    /// Pieces of text that go into others.
    pub phrases: usize,
    /// The shown names of speakers and variants.
    pub names: usize,
    /// All of those, with their words in the source language.
    pub texts: Amount,
    /// Absent in the source language.
    pub translation: Option<Translated>,
    /// With the words that are spoken in this language.
    pub recordings: Amount,
    /// Those that are missing or outdated.
    pub to_record: Amount,
}

/// How far some texts are translated.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Translated {
    /// In the language's own file.
    pub translated: usize,
    /// Likewise.
    pub stale: usize,
    /// Likewise.
    pub missing: usize,
    /// The words of the translations that play.
    pub words: usize,
    /// What no language that it falls back to has either, with its words in the source language.
    pub to_translate: Amount,
}

/// What is written in one module.
#[derive(Debug, Serialize)]
#[allow(missing_docs)]
pub struct Module {
    pub module: String,
    #[serde(flatten)]
    pub counts: Counts,
}

/// What one actor says.
#[derive(Debug, Serialize)]
pub struct Character {
    /// As the scripts name them, or `None` for the narrator.
    pub character: Option<String>,
    /// The name to show.
    pub name: String,
    /// A reword counts as the line or choice that it lies on.
    #[serde(flatten)]
    pub counts: Counts,
}

/// The figures of one language.
#[derive(Debug, Serialize)]
#[allow(missing_docs)]
pub struct Edition {
    pub language: String,
    pub total: Counts,
    pub modules: Vec<Module>,
    pub characters: Vec<Character>,
}

/// A translation that the game or a mod keeps.
pub struct Kept<'k> {
    /// `None` for the game.
    pub mod_name: Option<&'k str>,
    /// Its language.
    pub tag: &'k str,
    /// For each of [`Compiler::texts`].
    pub statuses: &'k [Status],
}

/// Each text's status in a language's own file, and with those that it falls back to.
pub struct Progress(Vec<(Status, Status)>);

struct Written {
    module: u32,
    kind: TextKind,
    words: usize,
    place: Place,
}

enum Place {
    Statement(Pos),
    Speaker(String),
}

/// The game or a mod.
struct Package {
    mod_name: Option<String>,
    texts: Range<usize>,
    is_compiled: bool,
}

/// Every text of a story, once.
pub struct Texts {
    all: Vec<Written>,
    packages: Vec<Package>,
    /// By module and node.
    places: FxHashMap<(u32, u32), usize>,
}

impl Texts {
    /// Of the story that `compiler` last built, in the source language, with these mods.
    pub fn of(story: &Story, compiler: &Compiler, mods: &[String]) -> Self {
        let (story, mut all, mut packages) = (story.linked(), Vec::new(), Vec::new());
        for mod_name in [None].into_iter().chain(mods.iter().map(|name| Some(name.as_str()))) {
            let (start, texts) = (all.len(), compiler.texts(mod_name));
            let prefix = mod_name.map(|name| format!("{name}:")).unwrap_or_default();
            let is_compiled = texts.is_empty();
            if is_compiled {
                all.extend(compiled_texts(story, mod_name));
            }
            all.extend(texts.into_iter().map(|text| written(story, &prefix, text)));
            let mod_name = mod_name.map(str::to_owned);
            packages.push(Package { mod_name, texts: start..all.len(), is_compiled });
        }
        let places = all.iter().enumerate().filter_map(|(index, text)| match text.place {
            Place::Statement(pos) => Some(((text.module, pos.node), index)),
            Place::Speaker(_) => None,
        });
        Self { places: places.collect(), all, packages }
    }

    /// How far the language of `story`, which is `tag`, has got.
    pub fn progress(&self, story: &Story, tag: &str, source: &str, kept: &[Kept]) -> Progress {
        let mut all = Vec::new();
        for package in &self.packages {
            let texts = &self.all[package.texts.clone()];
            let kept = kept.iter().filter(|it| it.mod_name == package.mod_name.as_deref());
            let mut kept = Vec::from_iter(kept.map(|it| (it.tag, it.statuses)));
            // A compiled language holds only what is fit to play.
            let status = |text: &Written| match text.place {
                Place::Statement(pos)
                    if package.is_compiled && bare(story, pos).text().translated().is_some() =>
                {
                    Status::Translated
                }
                Place::Statement(_) | Place::Speaker(_) => Status::Missing,
            };
            let is_own =
                |it: &&(&str, &[Status])| locale::is_same(it.0, tag) && it.1.len() == texts.len();
            let own = kept.iter().find(is_own).map(|it| it.1.to_vec());
            let own = own.unwrap_or_else(|| texts.iter().map(status).collect());
            kept.push((tag, &own));
            all.extend(own.iter().copied().zip(Shortfall::of_each(tag, source, &kept)));
        }
        Progress(all)
    }

    /// The figures of `story` in its language. `unrecorded` has the keys that are left to record.
    pub fn edition(
        &self,
        (story, language): (&Story, &str),
        progress: Option<&Progress>,
        takes: &[Take],
        unrecorded: &[String],
    ) -> Edition {
        let linked = story.linked();
        let blank =
            Counts { translation: progress.map(|_| Translated::default()), ..Counts::default() };
        let unrecorded = FxHashSet::from_iter(unrecorded.iter().map(String::as_str));
        let add_take = |counts: &mut Counts, take: &Take| {
            let words = take.words();
            counts.recordings.add(words);
            if unrecorded.contains(&*composed(&take.key)) {
                counts.to_record.add(words);
            }
        };
        let add_text = |counts: &mut Counts, index: usize, kind| {
            let text = &self.all[index];
            counts.add_text(kind, text.words);
            if let Some((translation, progress)) = counts.translation.as_mut().zip(progress) {
                translation.add(story, text, progress.0[index]);
            }
        };
        let (mut total, mut modules) =
            (blank.clone(), vec![blank.clone(); linked.module_count() as usize]);
        for (index, text) in self.all.iter().enumerate() {
            add_text(&mut total, index, text.kind);
            modules
                .get_mut(text.module as usize)
                .into_iter()
                .for_each(|it| add_text(it, index, text.kind));
        }
        let mut characters = Vec::new();
        for script in scripts(story, takes) {
            let (mut counts, mut said) = (blank.clone(), FxHashSet::default());
            for take in script.takes {
                let at = linked.at(take.statement);
                let place = (at.wording().instance().module(), at.wording().pos.node);
                let sums = [&mut counts, &mut total].into_iter();
                sums.chain(modules.get_mut(place.0 as usize)).for_each(|it| add_take(it, take));
                if let Some(&index) = self.places.get(&place).filter(|_| said.insert(place)) {
                    add_text(&mut counts, index, kind_of(at));
                }
            }
            let character = script.speaker.map(str::to_owned);
            characters.push(Character { character, name: script.name, counts });
        }
        let named = |(index, counts)| Module { module: linked.module_name(index).into(), counts };
        let modules = (0..).zip(modules).map(named).collect();
        Edition { language: language.into(), total, modules, characters }
    }
}

impl Counts {
    fn add_text(&mut self, kind: TextKind, words: usize) {
        *match kind {
            TextKind::Line => &mut self.lines,
            TextKind::Choice => &mut self.choices,
            TextKind::Reword => &mut self.rewords,
            TextKind::Phrase => &mut self.phrases,
            TextKind::Variant | TextKind::Character => &mut self.names,
        } += 1;
        self.texts.add(words);
    }
}

impl Translated {
    fn add(&mut self, story: &Story, text: &Written, (own, served): (Status, Status)) {
        *match own {
            Status::Translated => &mut self.translated,
            Status::Stale => &mut self.stale,
            Status::Missing => &mut self.missing,
        } += 1;
        if served != Status::Translated {
            return self.to_translate.add(text.words);
        }
        self.words += match &text.place {
            Place::Statement(pos) => {
                let text = bare(story, *pos).text();
                written_words(text.translated().unwrap_or(text))
            }
            Place::Speaker(name) => count_words(story.linked().display_name(name)),
        };
    }
}

fn bare(story: &Story, pos: Pos) -> At<'_> {
    story.linked().at(pos).without_overrides()
}

fn written<'s>(story: &'s Linked<'s>, prefix: &str, text: chinwag_compiler::Text) -> Written {
    let module = story.find_module(&[prefix, &text.module].concat()).unwrap_or_default();
    let id = text.key.rsplit_once('@').filter(|_| text.kind != TextKind::Character);
    let node = id.and_then(|(_, id)| story.module(module)?.find_id(id.as_bytes()));
    let (words, place) = match node.map(|node| story.instance(module).at(node)) {
        Some(at) => (written_words(at.without_overrides().text()), Place::Statement(at.pos)),
        None => {
            let name = text.key.split_once(':').unwrap_or_default().1;
            (count_words(&text.source), Place::Speaker(name.into()))
        }
    };
    Written { module, kind: text.kind, words, place }
}

fn compiled_texts<'s>(story: &'s Linked<'s>, mod_name: Option<&str>) -> Vec<Written> {
    let own = (story.shared_copies())
        .filter(|it| it.module_name().split_once(':').map(|(origin, _)| origin) == mod_name);
    let texts = own.flat_map(|shared| {
        let traces = story.module(shared.module()).into_iter().flat_map(|it| it.traces());
        traces.map(move |(node, _)| shared.at(node).without_overrides())
    });
    let written = |at: At| Written {
        module: at.instance().module(),
        kind: kind_of(at),
        words: written_words(at.text()),
        place: Place::Statement(at.pos),
    };
    texts.filter(|it| !it.is_empty_piece()).map(written).collect()
}

fn kind_of(at: At) -> TextKind {
    match () {
        () if at.is_line() => TextKind::Line,
        () if at.is_choice() => TextKind::Choice,
        () if at.is_reword() => TextKind::Reword,
        () if at.phrase().is_some() => TextKind::Phrase,
        () => TextKind::Variant,
    }
}
