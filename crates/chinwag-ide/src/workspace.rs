//! A project's scripts, kept compiled.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use chinwag::{Module, Package, Story};
use chinwag_compiler::{Compiler, HostUses, Input, Settings};
use chinwag_syntax::{Diagnostic, Place, Source, Tree};

use crate::census::Census;
use crate::script::{Script, module_of, source_of};
use crate::{TextEdit, apply_edits};

/// Every script's text and the settings. Each change rebuilds what it touches, at once.
#[derive(Default)]
pub struct Workspace {
    /// By file.
    sources: BTreeMap<String, Source>,
    settings: Settings,
    host: HostUses,
    game: Option<Game>,
    compiler: Compiler,
    package: Package,
    diagnostics: Vec<Diagnostic>,
    /// Those of the last build, if it had no errors.
    lints: Option<Vec<Diagnostic>>,
    playable: Option<Story>,
    revision: u64,
    census: OnceLock<Census>,
    /// The last trial of a change to this revision. If that change is made, it is built already.
    tried: Option<Box<Self>>,
}

/// The game beneath a workspace that holds a mod.
#[derive(Clone, Debug)]
pub struct Game {
    pub mod_name: String,
    pub input: Input,
}

impl Workspace {
    /// Builds a game from each file's path and text.
    pub fn new(
        files: impl IntoIterator<Item = (String, String)>,
        settings: Settings,
        host: HostUses,
    ) -> Self {
        Self::over(None, files, settings, host)
    }

    /// As [`Self::new`], but with a game the files are a mod of it.
    pub fn over(
        game: Option<Game>,
        files: impl IntoIterator<Item = (String, String)>,
        settings: Settings,
        host: HostUses,
    ) -> Self {
        let mut workspace = Self { settings, host, game, ..Self::default() };
        workspace.store(files.into_iter().map(|(file, text)| (file, Some(text))));
        workspace.rebuild();
        workspace
    }

    /// Builds files with the default settings.
    pub fn of(files: &[(&str, &str)]) -> Self {
        let files = files.iter().map(|&(file, text)| (file.to_owned(), text.to_owned()));
        Self::new(files, Settings::default(), HostUses::default())
    }

    /// Adds a file, or changes its text.
    pub fn set_file(&mut self, file: &str, text: impl Into<String>) {
        self.update([(file.to_owned(), Some(text.into()))]);
    }

    pub fn remove_file(&mut self, file: &str) {
        self.update([(file.to_owned(), None)]);
    }

    /// Sets or removes several files with one rebuild, or with none if nothing differs.
    pub fn update(&mut self, changes: impl IntoIterator<Item = (String, Option<String>)>) {
        if !self.store(changes) {
            return;
        }
        match self.tried.take().filter(|tried| tried.texts().eq(self.texts())) {
            Some(tried) => *self = *tried,
            None => self.rebuild(),
        }
    }

    pub fn set_settings(&mut self, settings: Settings, host: HostUses) {
        (self.settings, self.host, self.lints) = (settings, host, None);
        self.rebuild();
    }

    /// Takes a whole new reading of the project, and compiles only what differs.
    pub fn reset(
        &mut self,
        game: Option<Game>,
        files: BTreeMap<String, String>,
        settings: Settings,
        host: HostUses,
    ) {
        self.sources.retain(|file, _| files.contains_key(file));
        self.store(files.into_iter().map(|(file, text)| (file, Some(text))));
        self.game = game;
        self.set_settings(settings, host);
    }

    /// The text that edits would give each file that they touch, where a new file starts empty.
    /// `None` if they do not fit the texts.
    pub fn edited(&self, edits: &[TextEdit]) -> Option<Vec<(String, String)>> {
        let mut by_file: BTreeMap<&str, Vec<&TextEdit>> = BTreeMap::new();
        edits.iter().for_each(|edit| by_file.entry(&edit.file).or_default().push(edit));
        let edit = |(file, edits): (&str, _)| {
            Some((file.to_owned(), apply_edits(self.text(file).unwrap_or_default(), edits)?))
        };
        by_file.into_iter().map(edit).collect()
    }

    /// A workspace of its own with some files changed, to see what edits would do. It is built anew.
    pub fn with_files(&self, changed: Vec<(String, String)>) -> Self {
        self.with_changes(changed.into_iter().map(|(file, text)| (file, Some(text))))
    }

    /// As [`Self::with_files`], where a file with no text is removed.
    pub fn with_changes(
        &self,
        changes: impl IntoIterator<Item = (String, Option<String>)>,
    ) -> Self {
        let mut trial = self.unbuilt();
        trial.store(changes);
        trial.rebuild();
        trial
    }

    fn unbuilt(&self) -> Self {
        let Self { sources, settings, host, game, .. } = self;
        let (sources, settings) = (sources.clone(), settings.clone());
        let (host, game) = (host.clone(), game.clone());
        Self { sources, settings, host, game, ..Self::default() }
    }

    fn texts(&self) -> impl Iterator<Item = (&String, &String)> {
        self.sources.iter().map(|(file, source)| (file, &source.file.text))
    }

    fn store(&mut self, changes: impl IntoIterator<Item = (String, Option<String>)>) -> bool {
        let mut has_changed = false;
        for (file, text) in changes {
            if self.text(&file) == text.as_deref() {
                continue;
            }
            has_changed = true;
            match text {
                None => _ = self.sources.remove(&file),
                Some(text) => _ = self.sources.insert(file.clone(), source_of(&file, text)),
            }
        }
        has_changed
    }

    /// One script for each module, and an error for each other file that would be the same one.
    fn distinct_sources(&self) -> (Vec<Source>, Vec<Diagnostic>) {
        let (mut homes, mut sources, mut clashes) = (HashMap::new(), Vec::new(), Vec::new());
        for (file, source) in &self.sources {
            let Some(first) = homes.insert(&source.module, file) else {
                sources.push(source.clone());
                continue;
            };
            let cause = format!("this and {first} would both be the module `{}`", source.module);
            let error = Diagnostic::error(Place::at_line(&source.file, 1), cause);
            clashes.push(error.with_help("rename one of the two files"));
        }
        (sources, clashes)
    }

    fn rebuild(&mut self) {
        let (sources, clashes) = self.distinct_sources();
        let own = Input::Sources(sources, self.settings.clone());
        let build = match self.game.clone() {
            None => self.compiler.build(own, Vec::new()),
            Some(Game { mod_name, input }) => self.compiler.build(input, vec![(mod_name, own)]),
        };
        self.diagnostics = build.diagnostics;
        self.package = build.mods.into_iter().last().map_or(build.game, |own| own.package);
        let story = build.story.filter(|_| clashes.is_empty());
        self.diagnostics.extend(clashes);
        let earlier_lints = self.lints.take();
        if let Some(story) = story {
            let lints = self.lints(&story, earlier_lints);
            self.diagnostics.extend_from_slice(&lints);
            self.lints = Some(lints);
            self.playable = Some(story);
        }
        (self.census, self.tried) = Default::default();
        self.revision += 1;
    }

    /// The project as it would be with one script changed.
    pub(crate) fn trying(&mut self, source: Source, tree: Arc<Tree>) -> &Self {
        let mut trial = Self {
            compiler: self.compiler.clone(),
            lints: self.lints.clone(),
            playable: self.playable.clone(),
            revision: self.revision,
            ..self.unbuilt()
        };
        trial.compiler.offer_tree(self.mod_name(), &source, tree);
        trial.sources.insert(source.file.path.clone(), source);
        trial.rebuild();
        self.tried.insert(trial.into())
    }

    pub(crate) fn census(&self) -> &Census {
        self.census
            .get_or_init(|| Census::of(self.scripts().map(|it| (self.story_name(it.file()), it))))
    }

    fn lints(&self, story: &Story, earlier: Option<Vec<Diagnostic>>) -> Vec<Diagnostic> {
        let mut starts = self.host.starts.iter().chain(&self.settings.start);
        let starts_at_id = starts.any(|start| start.contains('@'));
        let rewording = self.compiler.rewording().filter(|it| !(starts_at_id && it.moves_ids()));
        let Some((rewording, mut lints)) = rewording.zip(earlier) else {
            let mut host = self.host.clone();
            chinwag_stand_in::for_story(story).add_uses(story, &mut host);
            return self.compiler.lints(story, &host, self.mod_name());
        };
        lints.iter_mut().for_each(|lint| rewording.carry(lint));
        lints
    }

    /// Goes up with every rebuild.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn host(&self) -> &HostUses {
        &self.host
    }

    /// Present if the files are a mod.
    pub fn mod_name(&self) -> Option<&str> {
        self.game.as_ref().map(|game| game.mod_name.as_str())
    }

    /// If the files are a mod, the modules of its game, as they were last linked.
    pub fn game_modules(&self) -> Vec<Module> {
        let story = self.game.as_ref().and(self.linked().or(self.playable()));
        story.map(|story| story.game().modules).unwrap_or_default()
    }

    /// Sorted.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.sources.keys().map(String::as_str)
    }

    pub fn text(&self, file: &str) -> Option<&str> {
        self.sources.get(file).map(|source| source.file.text.as_str())
    }

    /// The name that the story gives to a file's module. A mod's begins with the mod's own name.
    pub fn story_name(&self, file: &str) -> String {
        let module = module_of(file);
        self.mod_name().map(|name| format!("{name}:{module}")).unwrap_or(module)
    }

    pub fn script(&self, file: &str) -> Option<Script<'_>> {
        self.module(&self.story_name(file)).filter(|script| script.file() == file)
    }

    /// A script by its module's name in the story.
    pub fn module(&self, name: &str) -> Option<Script<'_>> {
        self.compiler.parsed(name).map(|(source, tree)| Script { source, tree })
    }

    /// Sorted by file.
    pub fn scripts(&self) -> impl Iterator<Item = Script<'_>> {
        self.files().filter_map(|file| self.script(file))
    }

    /// The errors and warnings of `chinwag check`, apart from those about translations.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The last story that had no errors. It is of older texts while [`Self::has_errors`].
    pub fn playable(&self) -> Option<&Story> {
        self.playable.as_ref()
    }

    /// The story of the present texts, in spite of errors, unless they stopped the linker.
    pub fn linked(&self) -> Option<&Story> {
        self.compiler.linked()
    }

    /// The workspace's own modules, as they were last compiled.
    pub fn package(&self) -> &Package {
        &self.package
    }

    pub fn compiler(&self) -> &Compiler {
        &self.compiler
    }
}
