//! One file for each command, and the arguments that several of them share.

mod attributes;
pub mod build;
pub mod check;
pub mod completions;
pub mod diff;
pub mod edit;
pub mod flatten;
pub mod fmt;
pub mod ids;
pub mod import;
pub mod loc;
pub mod lsp;
pub mod new;
pub mod play;
pub mod rename;
pub mod script;
mod spelling;
pub mod stats;
pub mod strife;
pub mod test;
pub mod tree;
pub mod verify;
pub mod voice;

use std::collections::HashSet;
use std::path::PathBuf;

use chinwag::{Issue, IssueKind};
use chinwag_compiler::Build;
use chinwag_formats::strife::model::Rules;
use chinwag_formats::{Options, Saliency, YarnVersion};
use chinwag_project::files::identity;
use chinwag_project::{Loader, Member, mod_name};
use chinwag_syntax::Severity;

use crate::report::Failure;

#[derive(clap::Args)]
pub struct PathArg {
    /// A project folder, a .wag script, a compiled .wagc or a folder of them, or a foreign file
    #[arg(default_value = ".")]
    path: PathBuf,
}

#[derive(clap::Args)]
pub struct ModArgs {
    /// Load a mod after the game: a folder, .wag or .wagc (repeatable; the later wins)
    #[arg(long = "mod", value_name = "PATH")]
    mods: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct ImportArgs {
    /// Play Strife files by these rules [default: vanilla for binary and USDF, else gzdoom]
    #[arg(long, value_name = "RULES", ignore_case = true)]
    rules: Option<RulesArg>,

    /// How Yarn's line and node groups choose [default: random-least-recent]
    #[arg(long, value_name = "STRATEGY", ignore_case = true)]
    saliency: Option<SaliencyArg>,

    /// Read Yarn scripts as this version of Yarn Spinner does [default: as they suggest]
    #[arg(long, value_name = "VERSION")]
    yarn_version: Option<YarnVersionArg>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum YarnVersionArg {
    #[value(name = "0.9", alias = "1.0")]
    Zero,
    #[value(name = "1", aliases = ["1.1", "1.2"])]
    One,
    #[value(name = "2.0", aliases = ["2.1", "2.2"])]
    EarlyTwo,
    #[value(name = "2", aliases = ["2.3", "2.4", "2.5"])]
    Two,
    #[value(name = "3")]
    Three,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SaliencyArg {
    First,
    Best,
    LeastRecent,
    RandomLeastRecent,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum RulesArg {
    Vanilla,
    Gzdoom,
}

impl ImportArgs {
    fn options(&self) -> Options {
        let strife_rules = self.rules.map(|rules| match rules {
            RulesArg::Vanilla => Rules::Vanilla,
            RulesArg::Gzdoom => Rules::GzDoom,
        });
        let yarn_saliency = match self.saliency {
            Some(SaliencyArg::First) => Saliency::First,
            Some(SaliencyArg::Best) => Saliency::Best,
            Some(SaliencyArg::LeastRecent) => Saliency::LeastRecent,
            Some(SaliencyArg::RandomLeastRecent) | None => Saliency::RandomLeastRecent,
        };
        let yarn_version = self.yarn_version.map(|version| match version {
            YarnVersionArg::Zero => YarnVersion::Zero,
            YarnVersionArg::One => YarnVersion::One,
            YarnVersionArg::EarlyTwo => YarnVersion::EarlyTwo,
            YarnVersionArg::Two => YarnVersion::Two,
            YarnVersionArg::Three => YarnVersion::Three,
        });
        Options { strife_rules, yarn_version, yarn_saliency }
    }
}

/// The project that a command works on: a game, or a mod of one.
#[derive(clap::Args)]
pub struct Subject {
    #[command(flatten)]
    path: PathArg,

    /// Treat PATH as a mod of this game, which may be source or a compiled .wagc
    #[arg(long, value_name = "GAME")]
    game: Option<PathBuf>,

    #[command(flatten)]
    import: ImportArgs,
}

impl Subject {
    /// If PATH is a script within a project. A mod's script may lie in its game's folder, and is
    /// still no part of the game.
    fn member(&self) -> Option<Member> {
        let holds_game = |member: &Member| {
            self.game.as_ref().is_some_and(|it| identity(it).starts_with(identity(&member.project)))
        };
        Member::of(&self.path.path).filter(|member| !holds_game(member))
    }

    /// What is read: PATH, or the project that it is a script of.
    fn project(&self) -> PathBuf {
        self.member().map_or_else(|| self.path.path.clone(), |member| member.project)
    }

    /// The story's name for PATH, if that is a script within a project.
    fn start(&self) -> Result<Option<String>, Failure> {
        let prefix = self.mod_name()?.map(|name| name + ":").unwrap_or_default();
        Ok(self.member().map(|member| prefix + &member.module))
    }

    /// If the subject is a mod, it is loaded after `mods`.
    fn loader(&self, mut mods: Vec<PathBuf>) -> Loader {
        let path = self.project();
        mods.extend(self.game.is_some().then(|| path.clone()));
        Loader::new(self.game.clone().unwrap_or(path), mods).importing(self.import.options())
    }

    /// A game skips a mod's override that does not fit it. To the mod's author, that is an error.
    fn hold_to_game(&self, build: &mut Build) -> Result<(), Failure> {
        let (Some(name), Some(story)) = (self.mod_name()?, &build.story) else { return Ok(()) };
        let is_misfit = |issue: &&Issue| match issue.kind {
            IssueKind::MissingTarget { .. } | IssueKind::MissingModule(_) => true,
            // Another mod may be the cause.
            IssueKind::Skipped => build.mods.len() == 1,
            _ => false,
        };
        let prefix = format!("{name}:");
        let own = story.issues().iter().filter(|issue| issue.location.module.starts_with(&prefix));
        // With no source to show, a message begins with its place.
        let misfits = own.filter(is_misfit).flat_map(|it| [it.message.clone(), it.to_string()]);
        let misfits: HashSet<_> = misfits.collect();
        for diagnostic in build.diagnostics.iter_mut().filter(|it| misfits.contains(&it.message)) {
            diagnostic.severity = Severity::Error;
            build.story = None;
        }
        Ok(())
    }

    fn mod_name(&self) -> Result<Option<String>, Failure> {
        self.game.as_ref().map(|_| mod_name(&self.project())).transpose()
    }
}
