//! Builds a game and its mods into a story.

use std::sync::Arc;

use chinwag::{Error, Issue, IssueKind, Mod, Package, Story};
use chinwag_syntax::{Diagnostic, Place, Source, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::explain::{explain, suggest_place};
use crate::interface::Interface;
use crate::package::{PackageCompiler, Settings};
use crate::rewording::Rewording;
use crate::script::Script;

/// Past this many issues, the search for a close name is not worth its time.
const SUGGESTED_ISSUES: usize = 100;

/// A game or a mod.
#[derive(Clone, Debug)]
pub enum Input {
    /// Its scripts.
    Sources(Vec<Source>, Settings),
    /// Its compiled modules.
    Compiled(Package),
}

/// The result of a build.
#[derive(Clone, Debug)]
pub struct Build {
    /// Absent if any diagnostic is an error.
    pub story: Option<Story>,
    /// The game's modules. They are only fit to play if there is a story.
    pub game: Package,
    /// Each mod's modules.
    pub mods: Vec<Mod>,
    /// Every error and warning, by file and line.
    pub diagnostics: Vec<Diagnostic>,
}

/// Compiles some scripts with the default settings.
pub fn compile(sources: Vec<Source>) -> Build {
    Compiler::default().build(Input::Sources(sources, Settings::default()), Vec::new())
}

/// Remembers its last build, so that the next one redoes only what has changed. A clone shares all
/// that was parsed and compiled.
#[derive(Clone, Default)]
pub struct Compiler {
    /// The game's, under no name, and each mod's.
    packages: FxHashMap<Option<String>, PackageCompiler>,
    /// The `over` stamp that is missing on each line of each module.
    stamps: FxHashMap<(String, u32), u32>,
    /// What the last build made or was given.
    game: Package,
    mods: Vec<Mod>,
    linked: Option<Story>,
    rewording: Option<Rewording>,
}

impl Compiler {
    /// Compiles and links a game and its mods, given in load order.
    pub fn build(&mut self, game: Input, mods: Vec<(String, Input)>) -> Build {
        let mut earlier = std::mem::take(&mut self.packages);
        let mut diagnostics = Vec::new();
        let needs_interfaces = mods.iter().any(|(_, input)| matches!(input, Input::Sources(..)));
        let mut compile = |name: Option<String>, input: Input, game: &[Arc<Interface>]| match input
        {
            Input::Compiled(package) => package,
            Input::Sources(sources, settings) => {
                let mut compiler = earlier.remove(&name).unwrap_or_default();
                let package = compiler.compile(sources, &settings, game, &mut diagnostics);
                self.packages.insert(name, compiler);
                package
            }
        };
        let start_place = match &game {
            Input::Sources(_, settings) => settings.start_place.clone(),
            Input::Compiled(_) => None,
        };
        let game = compile(None, game, &[]);
        let shipped = game.modules.iter().filter(|_| needs_interfaces);
        let interfaces: Vec<_> =
            shipped.map(|module| Arc::new(Interface::of_module(module))).collect();
        let compile_mod = |(name, input): (String, Input)| {
            let is_source = matches!(input, Input::Sources(..));
            let own = Mod { package: compile(Some(name.clone()), input, &interfaces), name };
            if is_source { Mod { package: Story::surveyed(&own, &game), ..own } } else { own }
        };
        let mods: Vec<Mod> = mods.into_iter().map(compile_mod).collect();

        // Linking goes ahead in spite of errors, so that one run reports them all.
        let rewording = self.packages.get_mut(&None).and_then(|game| game.rewording.take());
        let has_mods = !mods.is_empty() || !self.mods.is_empty();
        let is_alike = |story: &&Story| {
            !has_mods
                && game.start == self.game.start
                && game.modules.len() == self.game.modules.len()
                && rewording.as_ref().is_some_and(|it| it.keeps_links(story))
        };
        let alike = self.linked.as_ref().filter(is_alike);
        let linked = alike.map_or_else(|| Story::link(&game, &mods), |story| story.reworded(&game));
        self.rewording = rewording.filter(|_| alike.is_some());
        match &linked {
            Ok(story) => self.add_issues(story.issues(), &game, &mods, &mut diagnostics),
            Err(Error::Link(issues)) => self.add_issues(issues, &game, &mods, &mut diagnostics),
            Err(other) => diagnostics.push(Diagnostic::error(None, other.to_string())),
        }
        if let (Ok(story), Some(start)) = (&linked, &game.start)
            && let Err(cause) =
                chinwag::Talk::start(&chinwag::World::new(story, 0), start, Default::default())
        {
            let message = format!("the `start` setting is wrong: {cause}");
            let help = suggest_place(story, start);
            diagnostics.push(Diagnostic { help, ..Diagnostic::error(start_place, message) });
        }
        sort_by_place(&mut diagnostics);
        self.linked = linked.ok();
        let story = self.linked.clone().filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
        let stamps = story.iter().flat_map(Story::missing_stamps);
        self.stamps =
            stamps.map(|(module, line, stamp)| ((module.clone(), *line), *stamp)).collect();
        (self.game, self.mods) = (game.clone(), mods.clone());
        Build { story, game, mods, diagnostics }
    }

    /// Spares the next build from parsing a script of the game, or of a mod, that has this tree.
    pub fn offer_tree(&mut self, mod_name: Option<&str>, source: &Source, tree: Arc<Tree>) {
        let package = self.packages.entry(mod_name.map(str::to_owned)).or_default();
        package.parsed_ahead = Some((source.file.clone(), tree));
    }

    /// What the linker made of the last build, even if scripts had errors. It may be unfit to play.
    pub fn linked(&self) -> Option<&Story> {
        self.linked.as_ref()
    }

    /// One module of the last build with its overrides applied, whatever errors there were.
    pub fn sketch(&self, module: &str) -> Option<Story> {
        Story::sketch(&self.game, &self.mods, module)
    }

    /// Present if the last build changed only some words, and so no lint's finding.
    pub fn rewording(&self) -> Option<&Rewording> {
        self.rewording.as_ref()
    }

    /// A script of the last build, by its module's name in the story.
    pub fn parsed(&self, module: &str) -> Option<(&Source, &Tree)> {
        self.script(module).map(|script| (&script.source, &*script.tree))
    }

    /// The language and the scripts of the game or of a mod, unless that came compiled.
    pub fn sources(&self, mod_name: Option<&str>) -> Option<(&str, Vec<&Source>)> {
        let package = self.package(mod_name)?;
        Some((package.language(), package.scripts().map(|script| &script.source).collect()))
    }

    /// An error for each file of the game, or of a mod, that `fmt` has yet to stamp.
    pub fn unstamped(&self, mod_name: Option<&str>) -> Vec<Diagnostic> {
        self.scripts(mod_name).filter_map(Script::unstamped).collect()
    }

    /// The place of a module's mod in the load order. The game's have none.
    pub(crate) fn load_place(&self, module: &str) -> Option<usize> {
        let (origin, _) = module.split_once(':')?;
        self.mods.iter().position(|it| it.name == origin)
    }

    pub(crate) fn missing_over(&self, module: &str, line: u32) -> Option<u32> {
        self.stamps.get(&(module.to_owned(), line)).copied()
    }

    pub(crate) fn packages(&self) -> impl Iterator<Item = (Option<&str>, &PackageCompiler)> {
        self.packages.iter().map(|(mod_name, compiler)| (mod_name.as_deref(), compiler))
    }

    /// The modules of the game or of a mod, and after a mod's the game's, with which are its own.
    pub(crate) fn visible_modules(
        &self,
        mod_name: Option<&str>,
    ) -> impl Iterator<Item = (bool, &chinwag::Module)> {
        let own = self.mods.iter().find(|it| Some(it.name.as_str()) == mod_name);
        let own = own.into_iter().flat_map(|it| &it.package.modules).map(|module| (true, module));
        let is_game = mod_name.is_none();
        own.chain(self.game.modules.iter().map(move |module| (is_game, module)))
    }

    pub(crate) fn package(&self, mod_name: Option<&str>) -> Option<&PackageCompiler> {
        self.packages.get(&mod_name.map(str::to_owned))
    }

    pub(crate) fn scripts(&self, mod_name: Option<&str>) -> impl Iterator<Item = &Script> {
        self.package(mod_name).into_iter().flat_map(PackageCompiler::scripts)
    }

    /// A line of the last build as the user wrote it, unless its module came compiled.
    pub fn place(&self, location: &chinwag::Location) -> Option<Place> {
        Some(Place::at_line(self.script(&location.module)?.source.shown_file(), location.line))
    }

    pub(crate) fn script(&self, module: &str) -> Option<&Script> {
        let (origin, module) = module
            .split_once(':')
            .map_or((None, module), |(origin, module)| (Some(origin), module));
        self.package(origin)?.script(module)
    }

    /// Adds the linker's issues, apart from those that follow from an error already reported.
    fn add_issues(
        &self,
        issues: &[Issue],
        game: &Package,
        mods: &[Mod],
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        if issues.is_empty() {
            return;
        }
        let mut modules: Vec<_> =
            game.modules.iter().map(|module| (module.name().to_owned(), module)).collect();
        for Mod { name, package } in mods {
            modules.extend(
                package.modules.iter().map(|module| (format!("{name}:{}", module.name()), module)),
            );
        }
        let line_of = |diagnostic: &Diagnostic| {
            diagnostic.place.as_ref().map(|place| (place.file.path.clone(), place.line()))
        };
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let wrong_lines: FxHashSet<_> = errors.filter_map(line_of).collect();
        let is_unparsed =
            |module: &str| self.script(module).is_some_and(|script| !script.tree.errors.is_empty());
        for (count, issue) in issues.iter().enumerate() {
            let other_end = match &issue.kind {
                IssueKind::MissingTarget { module, .. } => Some(module),
                _ => issue.other.as_ref().map(|other| &other.module),
            };
            let searched = if count < SUGGESTED_ISSUES { &modules[..] } else { &[] };
            let diagnostic = explain(issue, searched, |module| self.script(module));
            let is_repeated = line_of(&diagnostic).is_some_and(|line| wrong_lines.contains(&line));
            if !is_repeated && !other_end.is_some_and(|module| is_unparsed(module)) {
                diagnostics.push(diagnostic);
            }
        }
    }
}

pub(crate) fn sort_by_place(diagnostics: &mut [Diagnostic]) {
    fn key(diagnostic: &Diagnostic) -> Option<(&str, u32)> {
        diagnostic.place.as_ref().map(|place| (place.file.path.as_str(), place.span.start))
    }
    diagnostics.sort_by(|a, b| key(a).cmp(&key(b)));
}
