//! Compiles the scripts of one game or mod, and redoes only what an edit touches.

use std::sync::Arc;

use chinwag::Package;
use chinwag::view::forms;
use chinwag_syntax::{Diagnostic, Place, Source, SourceFile, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::emit::{Emitted, Emitter, Trace};
use crate::infer::infer_types;
use crate::interface::Interface;
use crate::plural::PluralRules;
use crate::rewording::Rewording;
use crate::scope::{DeclId, Scope};
use crate::script::Script;

/// What a project says about itself.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The language that the scripts are written in, which decides their plural rules.
    pub language: String,
    /// Where a talk starts when the host names no place.
    pub start: Option<String>,
    /// Where `language` is written, for messages.
    pub language_place: Option<Place>,
    /// Where `start` is written.
    pub start_place: Option<Place>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { language: "en".into(), start: None, language_place: None, start_place: None }
    }
}

#[derive(Clone)]
struct File {
    script: Arc<Script>,
    emitted: Option<Arc<Emitted>>,
}

/// What every module was compiled against, apart from the interfaces that it looked into.
#[derive(Clone, Default, PartialEq)]
struct Common {
    language: String,
    inferred: Vec<(String, String)>,
}

/// The scripts of one game or mod, with what the last build made of each.
#[derive(Clone, Default)]
pub(crate) struct PackageCompiler {
    /// Sorted by module.
    files: Vec<File>,
    common: Common,
    /// Its own, then its game's.
    interfaces: Vec<Arc<Interface>>,
    /// Present if that is all that the last build changed.
    pub rewording: Option<Rewording>,
    /// A file that the next build need not parse.
    pub parsed_ahead: Option<(Arc<SourceFile>, Arc<Tree>)>,
}

impl PackageCompiler {
    pub fn compile(
        &mut self,
        sources: Vec<Source>,
        settings: &Settings,
        game: &[Arc<Interface>],
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Package {
        self.parse(sources, diagnostics);
        let plurals = PluralRules::of(&settings.language).unwrap_or_else(|| {
            let error = Diagnostic::error(
                settings.language_place.clone(),
                format!("the `language` setting `{}` is no language tag", settings.language),
            );
            diagnostics.push(error.with_help("write one such as `en`, `pl` or `pt-BR`"));
            PluralRules::english()
        });
        let own = self.files.iter().map(|file| &file.script.interface);
        let interfaces: Vec<_> = own.chain(game).cloned().collect();
        let (scripts, mut emitted): (Vec<_>, Vec<_>) =
            self.files.iter_mut().map(|file| (&*file.script, &mut file.emitted)).unzip();
        let game: Vec<&Interface> = game.iter().map(|interface| &**interface).collect();
        let mut scope = Scope::new(scripts.iter().map(|script| &*script.interface), &game, plurals);
        diagnostics.extend(infer_types(&mut scope, &scripts));
        diagnostics.extend(crate::former::check(&scope, &scripts));

        let mut inferred: Vec<(&DeclId, _)> =
            scope.inferred.iter().filter(|(id, _)| scope.decl(**id).needs_inference()).collect();
        inferred.sort_unstable_by_key(|pair| pair.0);
        let inferred =
            inferred.into_iter().map(|(id, ty)| (scope.decl(*id).name.clone(), ty.to_string()));
        let common = Common { language: settings.language.clone(), inferred: inferred.collect() };
        let changed =
            changed_interfaces(&self.interfaces, &interfaces).filter(|_| common == self.common);

        self.rewording.take_if(|_| changed.as_ref().is_none_or(|changed| !changed.is_empty()));

        let mut modules = Vec::with_capacity(scripts.len());
        for (index, (script, emitted)) in scripts.iter().zip(&mut emitted).enumerate() {
            emitted.take_if(|old| {
                changed.as_ref().is_none_or(|changed| !changed.is_disjoint(&old.consulted))
            });
            let emitted =
                emitted.get_or_insert_with(|| Emitter::new(&scope, script, index).emit().into());
            diagnostics.extend(script.errors.iter().chain(&emitted.diagnostics).cloned());
            modules.extend(emitted.module.clone());
        }
        (self.common, self.interfaces) = (common, interfaces);
        Package { modules, start: settings.start.clone() }
    }

    fn parse(&mut self, mut sources: Vec<Source>, diagnostics: &mut Vec<Diagnostic>) {
        sources.sort_by(|a, b| a.module.cmp(&b.module));
        sources.dedup_by(|later, first| {
            let is_same = later.module == first.module;
            if is_same {
                let message = format!(
                    "this file and {} are both the module `{}`",
                    first.shown_file().path,
                    first.module
                );
                diagnostics.push(
                    Diagnostic::error(later.place(Default::default()), message)
                        .with_help("rename one of them"),
                );
            }
            is_same
        });
        let old = self.files.drain(..).map(|file| (file.script.source.module.clone(), file));
        let mut old: FxHashMap<String, File> = old.collect();
        let (mut changes, mut ahead) = (0, self.parsed_ahead.take());
        self.rewording = None;
        for source in sources {
            let file = match old.remove(&source.module) {
                Some(file) if file.script.is_of(&source) => file,
                earlier => {
                    let script =
                        Arc::new(match ahead.take_if(|it| Arc::ptr_eq(&it.0, &source.file)) {
                            Some((_, tree)) => Script::new(source, tree),
                            None => Script::parse(source),
                        });
                    changes += 1;
                    let only = earlier.filter(|_| changes == 1);
                    self.rewording = only.and_then(|it| Rewording::between(&it.script, &script));
                    File { script, emitted: None }
                }
            };
            self.files.push(file);
        }
    }

    /// What the scripts of the last build could see, and those scripts.
    pub fn scope(&self) -> (Scope<'_>, Vec<&Script>) {
        let scripts: Vec<&Script> = self.scripts().collect();
        let game: Vec<&Interface> =
            self.interfaces[scripts.len()..].iter().map(|interface| &**interface).collect();
        let plurals = PluralRules::of(self.language()).unwrap_or_else(PluralRules::english);
        let mut scope = Scope::new(scripts.iter().map(|script| &*script.interface), &game, plurals);
        infer_types(&mut scope, &scripts);
        (scope, scripts)
    }

    /// Each script of the last build, with its module and what its names mean.
    pub fn traces(&self) -> Vec<(&Script, &chinwag::Module, Trace)> {
        let (scope, _) = self.scope();
        let traces =
            self.files.iter().enumerate().filter_map(|(index, File { script, emitted })| {
                let module = emitted.as_ref()?.module.as_ref()?;
                Some((&**script, module, Emitter::new(&scope, script, index).trace()))
            });
        traces.collect()
    }

    pub fn language(&self) -> &str {
        &self.common.language
    }

    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.files.iter().map(|file| &*file.script)
    }

    pub fn script(&self, module: &str) -> Option<&Script> {
        let found = forms::find(module, |module| {
            self.files.binary_search_by(|file| file.script.source.module.as_str().cmp(module)).ok()
        });
        Some(&self.files[found?].script)
    }
}

/// The modules whose interfaces differ, or `None` if something that all can see has changed.
fn changed_interfaces(old: &[Arc<Interface>], new: &[Arc<Interface>]) -> Option<FxHashSet<usize>> {
    let mut changed = FxHashSet::default();
    for (index, (old, new)) in old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new)
    {
        if old.module != new.module
            || !old.globals().map(|it| it.1).eq(new.globals().map(|it| it.1))
        {
            return None;
        }
        changed.insert(index);
    }
    (old.len() == new.len()).then_some(changed)
}
