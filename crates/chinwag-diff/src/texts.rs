//! The lines, choices and phrases that were added, reworded, moved or removed.

use chinwag::view::stamps::is_stamp;
use chinwag::view::{At, Linked, Statement, Trace};
use chinwag::{Location, Story};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::loss::{Kind, Loss, quoted};
use chinwag_compiler::formula::text_row;

/// What has happened to a text. One that is both reworded and moved counts as reworded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Change {
    Added,
    Reworded,
    /// To another section or module.
    Moved,
    Removed,
}

/// A text as one of the stories has it.
#[derive(Clone, Debug)]
pub struct Wording {
    /// `module@id`.
    pub key: String,
    /// Its row, without markup or attributes.
    pub row: String,
    /// How many words its text has.
    pub words: usize,
    /// Where it is written.
    pub location: Location,
}

/// A text that differs between the stories.
#[derive(Clone, Debug)]
pub struct Changed {
    /// How.
    pub change: Change,
    /// Absent if it was added.
    pub old: Option<Wording>,
    /// Absent if it was removed.
    pub new: Option<Wording>,
}

/// The texts of two stories, each old one with what it has become.
pub struct Texts<'s> {
    pub(crate) old: Vec<At<'s>>,
    pub(crate) new: Vec<At<'s>>,
    pub(crate) heirs: Vec<Option<usize>>,
    /// For each old text that is gone, a new one that differs only in its id.
    pub(crate) twins: FxHashMap<usize, usize>,
}

fn traced<'s>(story: &'s Linked<'s>, today: &'s Linked<'s>) -> (Vec<At<'s>>, Vec<Trace<'s>>) {
    let traces = (0..story.module_count()).flat_map(|index| {
        let name = story.module_name(index);
        let home = today.find_module(name);
        let module = home.map_or(name, |it| today.module_name(it));
        let traces = story.module(index).into_iter().flat_map(|it| it.traces());
        traces.map(move |(node, trace)| {
            // A `[was]` may have given it another id, as well as another module's name.
            let is_old = !std::ptr::eq(story, today);
            let named = is_old.then(|| {
                let in_place =
                    home.and_then(|_| today.find_statement(&[module, "@", trace.id].concat()));
                in_place
                    .map(|it| today.at(it))
                    .or_else(|| today.find_moved_statement(name, trace.id))
            });
            let (module, id) = named
                .flatten()
                .map_or((module, trace.id), |it| (it.instance().module_name(), it.id()));
            (story.instance(index).at(node).without_overrides(), Trace { module, id, ..trace })
        })
    });
    traces.unzip()
}

fn words(text: At) -> usize {
    chinwag_voice::written_words(text.text())
}

fn speaker(text: At) -> Option<String> {
    let Statement::Line { speaker, .. } = text.statement() else { return None };
    let speaker = speaker?.to_string();
    Some(speaker.rsplit('.').next().unwrap_or(&speaker).to_owned())
}

fn is_shown_name(text: At) -> bool {
    text.is_phrase() && text.phrase().is_none()
}

fn row(text: At) -> String {
    if is_shown_name(text) {
        return format!("{} \"{}\"", text.id().trim_start_matches(':'), text.text());
    }
    let row = text_row(text);
    let Statement::Line { speaker, .. } = text.statement() else { return row };
    let who = speaker.map(|it| it.to_string()).unwrap_or_default();
    match direction(text).zip(row.strip_prefix(&who).filter(|_| !text.continues())) {
        Some((direction, words)) => format!("{who} ({direction}){words}").trim_start().into(),
        None => row,
    }
}

fn direction(text: At) -> Option<String> {
    text.is_line().then(|| Some(text.data().get("direction")?.to_string()))?
}

fn wording(text: At) -> Wording {
    let key = [text.instance().module_name(), "@", text.id()].concat();
    Wording { key, row: row(text), words: words(text), location: text.location() }
}

pub(crate) fn says_the_same(old: At, new: At) -> bool {
    let (old, new) = (old.text(), new.text());
    old.fingerprint() == new.fingerprint() || old.gist() == new.gist()
}

/// Whether a text in another of the old modules shares nothing with one but an id that a writer chose.
fn is_namesake(old: At, new: At) -> bool {
    old.story.find_module(new.instance().module_name()).is_some()
        && old.id() == new.id()
        && !is_stamp(old.id())
        && !says_the_same(old, new)
        && speaker(old) != speaker(new)
}

fn has_moved(old: At, new: At) -> bool {
    let (story, home) = (new.story, new.instance().module());
    let is_same_section = |(was, now): (chinwag::view::Declared, chinwag::view::Declared)| {
        story.find_declared(home, now.kind(), was.name()).is_some_and(|it| it.index == now.index)
    };
    let sections = (old.written_root().section(), new.written_root().section());
    story.find_module(old.instance().module_name()) != Some(home)
        || sections.0.is_some() != sections.1.is_some()
        || !sections.0.zip(sections.1).is_none_or(is_same_section)
}

impl<'s> Texts<'s> {
    /// Follows each text by the rule that translations and recordings go by.
    pub fn of(old: &'s Story, new: &'s Story) -> Self {
        let today = new.linked();
        let ((old, old_traces), (new, new_traces)) =
            (traced(old.linked(), today), traced(today, today));
        let mut heirs = Trace::follow(&old_traces, &new_traces);
        for ((&text, trace), heir) in old.iter().zip(&old_traces).zip(&mut heirs) {
            let has_stayed = |at: usize| trace.module == new_traces[at].module;
            *heir = heir.filter(|&at| has_stayed(at) || !is_namesake(text, new[at]));
        }
        let mut texts = Self { old, new, heirs, twins: FxHashMap::default() };
        let likeness = |text: At| (text.text().gist(), text.is_choice(), speaker(text));
        let mut added = FxHashMap::<_, Vec<usize>>::default();
        for at in texts.added().into_iter().rev() {
            added.entry(likeness(texts.new[at])).or_default().push(at);
        }
        let gone = (0..texts.old.len()).filter(|&at| texts.heirs[at].is_none());
        let twins =
            gone.filter_map(|at| Some((at, added.get_mut(&likeness(texts.old[at]))?.pop()?)));
        texts.twins = twins.collect();
        texts
    }

    fn added(&self) -> Vec<usize> {
        let inherited = FxHashSet::from_iter(self.heirs.iter().flatten().copied());
        (0..self.new.len()).filter(|at| !inherited.contains(at)).collect()
    }

    /// By the kind of change, and then in the order of the scripts.
    pub fn changes(&self) -> Vec<Changed> {
        let changed = |change, old: Option<At>, new: Option<At>| Changed {
            change,
            old: old.map(wording),
            new: new.map(wording),
        };
        let added = self.added().into_iter();
        let mut all =
            Vec::from_iter(added.map(|at| changed(Change::Added, None, Some(self.new[at]))));
        for (&old, heir) in self.old.iter().zip(&self.heirs) {
            let new = heir.map(|at| self.new[at]);
            let is_same_speaker = |new: At| {
                let (was, now) = (speaker(old), speaker(new));
                was == now
                    || was.and_then(|it| new.story.renamed_character(&it)) == now.as_deref()
                        && now.is_some()
            };
            let change = match new {
                None => Change::Removed,
                Some(new) if !says_the_same(old, new) || !is_same_speaker(new) => Change::Reworded,
                Some(new) if direction(old) != direction(new) => Change::Reworded,
                Some(new) if has_moved(old, new) => Change::Moved,
                Some(_) => continue,
            };
            all.push(changed(change, Some(old), new));
        }
        all.sort_by_key(|it| it.change);
        all
    }

    /// The texts whose words are still in the story, but whose translations cannot follow them.
    /// `languages` is the new story in each of its languages. A text that all of them have is no loss.
    pub fn translation_losses(&self, languages: &[Story]) -> Vec<Loss> {
        let twins = (0..self.old.len()).filter_map(|at| Some((at, *self.twins.get(&at)?)));
        let losses = twins.filter_map(|(old, new)| {
            let (old, new) = (self.old[old], self.new[new]);
            let lacking = languages.iter().filter(|it| !is_translated(it, new));
            let tags = Vec::from_iter(lacking.filter_map(Story::language)).join(", ");
            let message = format!(
                "{} loses its translation ({tags}), since nothing shows that it was `{}`",
                quoted_text(new),
                wording(old).key,
            );
            let loss = Loss::new(Kind::Translation, message, old_id_advice(old, new));
            (!tags.is_empty()).then(|| loss.between(Some(old), Some(new)))
        });
        losses.collect()
    }

    /// Each text that has kept its words, in the old story and the new.
    pub(crate) fn unchanged(&self) -> impl Iterator<Item = (At<'s>, At<'s>)> {
        let pairs = self.old.iter().zip(&self.heirs);
        let pairs = pairs.filter_map(|(&old, at)| Some((old, self.new[(*at)?])));
        pairs.filter(|&(old, new)| says_the_same(old, new))
    }

    /// The new story's texts that were added or have other words.
    pub(crate) fn fresh(&self) -> impl Iterator<Item = At<'s>> {
        let pairs = self.old.iter().zip(&self.heirs).filter_map(|(&old, at)| Some((old, (*at)?)));
        let reworded = pairs.filter(|&(old, at)| !says_the_same(old, self.new[at])).map(|it| it.1);
        reworded.chain(self.added()).map(|at| self.new[at])
    }

    /// How many added or reworded texts a language has yet to translate, and their words.
    pub fn to_translate(&self, language: &Story) -> (usize, usize) {
        let lacking = self.fresh().filter(|&text| !is_translated(language, text));
        lacking.fold((0, 0), |sum, text| (sum.0 + 1, sum.1 + words(text)))
    }
}

fn is_translated(language: &Story, text: At) -> bool {
    let text = language.linked().at(text.pos).without_overrides();
    text.text().translated().is_some() || text.is_empty_piece()
}

pub(crate) fn quoted_text(text: At) -> String {
    if text.has_text() { quoted(text) } else { format!("`{}`", row(text)) }
}

/// What makes a row known again for the one that it was.
pub(crate) fn old_id_advice(old: At, new: At) -> String {
    let (id, module) = (old.id(), old.instance().module_name());
    if let Some((_, variant)) = id.rsplit_once('.').filter(|_| is_shown_name(old)) {
        format!("if the variant was renamed, put `[was {variant} as new_name]` on the enum")
    } else if old.is_phrase() {
        format!("call the phrase `{}` again", id.trim_start_matches(':'))
    } else if id != new.id() {
        format!("if it is the same row, give it its old id: `[@{id}]`")
    } else {
        format!("`@{id}` stands in several modules, so move the row back to `{module}`")
    }
}
