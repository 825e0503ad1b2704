//! `build --html`: where the page starts, what it is told, and what its readers would miss.

use std::collections::BTreeSet;

use chinwag::view::{Role, SymbolKind};
use chinwag::{Cast, Story, Talk, World};
use chinwag_compiler::locale::{self, serves};
use chinwag_compiler::{Build, Compiler, suggest_place};
use chinwag_loc::pseudo;
use chinwag_playtest::{LockedEnding, locked_endings};
use chinwag_project::{PageSettings, PageText, SETTINGS_FILE, Translation, mod_name};
use chinwag_syntax::{Diagnostic, composed, did_you_mean};
use chinwag_web::{Page, Parts, Recordings, Texts};

use super::Args;
use crate::report::{Failure, gather};

/// A build that has its story.
pub struct Built<'a> {
    pub compiler: &'a Compiler,
    pub build: &'a Build,
    pub story: &'a Story,
    pub translations: &'a [Translation],
}

pub fn html(
    args: &Args,
    parts: &Parts,
    built: &Built,
    recordings: &Recordings,
    warnings: &mut Vec<Diagnostic>,
) -> Result<String, Failure> {
    let Built { compiler, build, story, translations } = *built;
    let (project, own) = (args.subject.project(), args.subject.mod_name()?);
    let asked = match &args.at {
        Some(at) => Some(place(built, at, "--at")?),
        None => args.subject.start()?,
    };
    let start = asked.clone().map_or_else(|| start_of_mod(built, warnings), |at| Ok(Some(at)))?;
    let start = start.or(story.default_start().map(Into::into));

    // A mod's settings are laid over its game's.
    let projects = args.subject.game.iter().chain([&project]);
    let settings = gather(projects.map(|project| PageSettings::of(project)))?;
    let known_words = parts.words();
    let words =
        texts(settings.iter().flat_map(|it| &it.words), &known_words, "the page has no word")?;
    let host_kinds = SymbolKind::Extern..=SymbolKind::Command;
    let asks = story.linked().globals().filter(|it| host_kinds.contains(&it.kind()));
    let asks = Vec::from_iter(asks.map(|it| it.name()));
    let questions = settings.iter().flat_map(|it| &it.questions);
    let questions = texts(questions, &asks, "the story has no query, command or extern")?;

    let source_language = compiler.source_language().unwrap_or("und");
    let languages = translations.iter().map(|it| it.language.tag()).chain([source_language]);
    let languages = BTreeSet::from_iter(languages);
    warnings.extend(languages.into_iter().filter_map(|tag| lack_of_words(tag, parts, &words)));
    let starts =
        start.clone().map_or_else(|| story.modules().map(Into::into).collect(), |it| vec![it]);
    warnings.extend(locked_endings(compiler, build, &starts).iter().map(|it| lock(compiler, it)));

    Ok(parts.html(&Page {
        title: &args.title.clone().map_or_else(|| mod_name(&project), Ok)?,
        story,
        start: start.as_deref(),
        id: settings.last().and_then(|it| it.id.as_deref()),
        part: &[own, asked].map(Option::unwrap_or_default).join("/"),
        source_language,
        languages: Vec::from_iter(
            translations.iter().map(|it| (it.mod_name.as_deref(), it.language.as_bytes())),
        ),
        words,
        questions,
        recordings,
    }))
}

/// The story's name for a place. A mod names its own without its prefix.
fn place(built: &Built, at: &str, written: &str) -> Result<String, Failure> {
    let world = World::new(built.story, 0);
    let start = |at: String| Talk::start(&world, &at, Cast::default()).map(|_| at);
    let in_mod = built.build.mods.last().map(|own| format!("{}:{at}", own.name));
    let in_mod = in_mod.filter(|at| built.story.linked().find_place(at).is_ok());
    start(in_mod.unwrap_or(at.into())).map_err(|cause| {
        let error = Diagnostic::error(None, format!("{written}: {cause}"));
        Diagnostic { help: suggest_place(built.story, at), ..error }.into()
    })
}

/// A mod's own setting; or else its module, if it patches nothing and so the game cannot lead there.
fn start_of_mod(built: &Built, warnings: &mut Vec<Diagnostic>) -> Result<Option<String>, Failure> {
    let (Some(own), story) = (built.build.mods.last(), built.story) else { return Ok(None) };
    if let Some(at) = &own.package.start {
        return place(built, at, "the mod's `start` setting").map(Some);
    }
    let prefix = format!("{}:", own.name);
    let mut layers = story.linked().instances().filter(|it| it.role() == Role::Layer);
    if layers.any(|it| it.module_name().starts_with(&prefix)) {
        return Ok(None);
    }
    let modules = Vec::from_iter(story.modules().filter(|it| it.starts_with(&prefix)));
    if let [first, _, ..] = modules[..]
        && story.default_start().is_some()
    {
        let help = format!("give the mod a `start` setting, or build with `--at {first}`");
        let message = "the page starts in the game, from which nothing leads to this mod";
        warnings.push(Diagnostic::warning(None, message).with_help(help));
    }
    Ok(modules.first().filter(|_| modules.len() == 1).map(|&only| only.into()))
}

fn texts<'t>(
    rows: impl Iterator<Item = &'t PageText>,
    keys: &[&str],
    unknown: &str,
) -> Result<Texts, Failure> {
    let mut texts = Texts::new();
    gather(rows.map(|PageText { language, key, text, place }| {
        let key = composed(key);
        if !keys.contains(&&*key) {
            let error = Diagnostic::error(place.clone(), format!("{unknown} `{key}`"));
            return Err(
                Diagnostic { help: did_you_mean(&key, keys.iter().copied()), ..error }.into()
            );
        }
        let language = locale::standard(language).unwrap_or(language.clone());
        texts.entry(language).or_default().insert(key.into(), text.clone());
        Ok(())
    }))?;
    Ok(texts)
}

fn lack_of_words(tag: &str, parts: &Parts, words: &Texts) -> Option<Diagnostic> {
    let base = |tag: &str| tag.split(['-', '_']).next().unwrap_or_default().to_lowercase();
    let has_words = parts.languages().iter().any(|own| base(own) == base(tag))
        || words.keys().any(|given| serves(given, tag));
    (!has_words && tag != "und" && !pseudo::is_pseudo(tag)).then(|| {
        let message = format!("the page has no words of its own in `{tag}`, such as \"Back\"");
        let help = format!("give them under `[page.words.{tag}]` in {SETTINGS_FILE}");
        Diagnostic::warning(None, message).with_help(help)
    })
}

fn lock(compiler: &Compiler, ending: &LockedEnding) -> Diagnostic {
    let LockedEnding { location, outcome, answers } = ending;
    let place = compiler.place(location);
    let at = if place.is_none() { format!("{location}: ") } else { String::new() };
    let name = outcome.as_ref().map_or("this ending".into(), |it| format!("the ending `{it}`"));
    let message =
        format!("{at}the stand-ins lock {name} away, unless the reader changes an answer");
    let last = &answers[answers.len().saturating_sub(4)..];
    let way = match last {
        [] => String::new(),
        _ => format!("one way there has `{}`; ", last.join("`, `")),
    };
    let help = format!("{way}change a stand-in, or remove it so that the reader is asked");
    Diagnostic::warning(place, message).with_help(help)
}
