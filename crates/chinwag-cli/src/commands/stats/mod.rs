mod tables;

use std::collections::HashSet;
use std::path::PathBuf;

use chinwag::Story;
use chinwag_compiler::locale;
use chinwag_loc::pseudo;
use chinwag_production::{Edition, Kept, Progress, Texts};
use chinwag_project::{Loader, Translation, mod_name};
use serde_json::json;

use super::loc::language_tag;
use super::voice::{CastArgs, unrecorded, warning};
use super::{ImportArgs, ModArgs, PathArg};
use crate::report::{Failure, Report, ReportArgs, counted, gather};

/// Stands for the language of a game that came compiled, which does not say.
const UNDETERMINED: &str = "und";

/// Count words, lines and choices, and what is left to translate and record
#[derive(clap::Args)]
#[command(after_help = "\
Texts are counted as `chinwag loc status` counts them, and recordings as `chinwag voice` does.
Nothing is written.

Examples:
  chinwag stats my-story
  chinwag stats my-story --lang de --audio audio/de
  chinwag stats my-story --mod dragons --json")]
pub struct Args {
    #[command(flatten)]
    path: PathArg,

    /// Count modules and characters in this language, which need not have been begun
    #[arg(long, value_name = "LANGUAGE", value_parser = language_tag)]
    lang: Option<String>,

    /// Go by the recordings in this folder, and not by the manifest alone; they are in --lang
    #[arg(long, value_name = "DIR")]
    audio: Option<PathBuf>,

    #[command(flatten)]
    cast: CastArgs,

    #[command(flatten)]
    mods: ModArgs,

    #[command(flatten)]
    import: ImportArgs,

    #[command(flatten)]
    report: ReportArgs,
}

pub fn run(args: Args) -> Result<(), Failure> {
    args.report.run(|report| {
        let mut loader = Loader::new(args.path.path.clone(), args.mods.mods.clone())
            .importing(args.import.options());
        let story;
        (story, report.diagnostics) = loader.story()?;
        let mods = gather(args.mods.mods.iter().map(|path| mod_name(path)))?;
        let texts = Texts::of(&story, loader.compiler(), &mods);
        let source = loader.compiler().source_language().unwrap_or(UNDETERMINED);
        let (translations, mistakes) = loader.translations(None);
        report.diagnostics.extend(mistakes);
        let kept = Vec::from_iter(translations.iter().map(|it| Kept {
            mod_name: it.mod_name.as_deref(),
            tag: it.language.tag(),
            statuses: &it.statuses,
        }));

        let mut counter =
            Counter { args: &args, loader: &loader, texts: &texts, source, told: HashSet::new() };
        let mut editions = vec![counter.edition(&story, None, report)?];
        for tag in args.languages(&translations, source) {
            let serving = translations.iter().map(|it| &it.language).filter(|it| it.serves(tag));
            let story = story.in_language(tag, &Vec::from_iter(serving.cloned()));
            let progress = texts.progress(&story, tag, source, &kept);
            editions.push(counter.edition(&story, Some((tag, &progress)), report)?);
        }
        if report.is_json {
            report.fields.insert("languages".into(), json!(editions));
        } else {
            let shown = if args.lang.is_some() { editions.len() - 1 } else { 0 };
            report.afterword = tables::tables(&editions, &editions[shown], args.audio.is_some());
        }
        let (texts, words) = (editions[0].total.texts.count, editions[0].total.texts.words);
        let languages = counted(editions.len(), "language");
        Ok(format!("{}, {}, {languages}.", counted(texts, "text"), counted(words, "word")))
    })
}

impl Args {
    /// The translations to count.
    fn languages<'a>(&'a self, translations: &'a [Translation], source: &str) -> Vec<&'a str> {
        let mut tags = Vec::<&str>::new();
        for tag in translations.iter().map(|it| it.language.tag()) {
            if !pseudo::is_pseudo(tag) && !tags.iter().any(|it| locale::is_same(it, tag)) {
                tags.push(tag);
            }
        }
        tags.sort_unstable();
        match self.lang.as_deref() {
            Some(tag) if tags.iter().any(|it| locale::is_same(it, tag)) => vec![tag],
            Some(tag) if locale::is_same(tag, source) => Vec::new(),
            Some(tag) => vec![tag],
            None => tags,
        }
    }
}

struct Counter<'c> {
    args: &'c Args,
    loader: &'c Loader,
    texts: &'c Texts,
    source: &'c str,
    told: HashSet<(&'static str, String)>,
}

impl Counter<'_> {
    fn edition(
        &mut self,
        story: &Story,
        translation: Option<(&str, &Progress)>,
        report: &mut Report,
    ) -> Result<Edition, Failure> {
        let Self { args, loader, texts, source, .. } = *self;
        let (tag, progress) = translation.unzip();
        let plan = chinwag_voice::plan(story, &args.cast.casting(), &|_, _| None);
        // Each language would say the same.
        let gaps = plan.concerns.into_iter().filter(|it| {
            it.leaves_some_out() && self.told.insert((it.help, it.location.to_string()))
        });
        report.diagnostics.extend(gaps.map(|it| warning(it, loader.compiler())));
        let is_asked_for = match args.lang.as_deref() {
            Some(wanted) => locale::is_same(wanted, tag.unwrap_or(source)),
            None => tag.is_none(),
        };
        let audio = args.audio.as_deref().filter(|_| is_asked_for);
        let left = unrecorded(&args.path.path, tag, (story, &plan.takes), audio)?;
        Ok(texts.edition((story, tag.unwrap_or(source)), progress, &plan.takes, &left))
    }
}
