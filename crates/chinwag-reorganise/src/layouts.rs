//! Cards stay where they were put.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use chinwag::view::{Linked, SymbolKind};
use chinwag_compiler::Compiler;
use chinwag_ide::layout::{self, Point};
use chinwag_ide::{module_of, pool_key, pool_named};
use chinwag_project::files::{Step, all_or_nothing, read_text};
use chinwag_project::{Failure, files_under};
use chinwag_syntax::LAYOUT_HEADER;
use rustc_hash::FxHashMap;

use crate::heirs::Heirs;
use crate::plan::{Plan, Read};

/// What has a card with its name.
const CARDS: [SymbolKind; 2] = [SymbolKind::Section, SymbolKind::Use];

/// By file.
struct Layouts(BTreeMap<String, String>);

impl Layouts {
    /// Other programs use that extension too.
    fn read(files: &[String], read: Read) -> Self {
        let files = files.iter().filter(|it| **it == layout::file_beside(it));
        Self(files.filter_map(|it| Some((it.clone(), read(it).ok()?))).collect())
    }

    /// Gives each card the file and id that `heir` has for it.
    fn rearrange(&self, plan: &mut Plan, heir: impl Fn(&str, &str) -> Option<(String, String)>) {
        let is_ours = |file: &str| !self.0.get(file).is_some_and(|it| layout::is_foreign(it));
        let mut moves: BTreeMap<String, Vec<(String, Option<Point>)>> = BTreeMap::new();
        for (file, text) in self.0.iter().filter(|it| is_ours(it.0)) {
            for (id, point) in layout::read(text) {
                let new =
                    heir(file, &id).filter(|it| (&it.0, &it.1) != (file, &id) && is_ours(&it.0));
                let Some((home, name)) = new else { continue };
                moves.entry(file.clone()).or_default().insert(0, (id, None));
                moves.entry(home).or_default().push((name, Some(point)));
            }
        }
        for (file, moves) in moves {
            let old = self.0.get(&file).map(String::as_str);
            let new = layout::moved(
                old.unwrap_or_default(),
                moves.iter().map(|(id, at)| (id.as_str(), *at)),
            );
            plan.rewrite(&file, old, new);
        }
    }
}

pub(crate) fn follow(
    heirs: &Heirs,
    files: &[String],
    read: Read,
    plan: &mut Plan,
) -> Result<(), Failure> {
    let layouts = Layouts::read(files, read);
    layouts.rearrange(plan, |file, id| {
        if let Some(pool) = pool_named(id) {
            return Some((file.into(), pool_key(&heirs.global(&[SymbolKind::Pool], pool)?)));
        } else if let Some(path) = id.strip_prefix('/') {
            return Some((file.into(), format!("/{}", heirs.instance(path)?)));
        }
        let module = heirs.in_story(&module_of(file));
        let (home, name) = heirs.member(&module, &CARDS, id);
        let stays = home == heirs.module(&module);
        Some((
            if stays { file.into() } else { layout::file_beside(heirs.file_after(&home)?) },
            name,
        ))
    });
    if let Some((old, new)) = &heirs.renaming.moved_file {
        let (old, new) = (layout::file_beside(old), layout::file_beside(new));
        if layouts.0.get(&old).is_some_and(|it| !layout::is_foreign(it)) {
            plan.moves.push((old, new));
        }
    }
    Ok(())
}

/// The layouts of a project's scripts, and the scripts in which each name of a card stands.
struct Scripts<'c> {
    story: Option<&'c Linked<'c>>,
    /// Before each module's name in the story.
    prefix: String,
    /// By module.
    layouts: FxHashMap<String, String>,
    homes: FxHashMap<String, Vec<String>>,
}

impl<'c> Scripts<'c> {
    /// `None` if a row has an error, since that may hide a section.
    fn of(compiler: &'c Compiler, mod_name: Option<&str>) -> Option<Self> {
        let (names, prefix) =
            (compiler.names(mod_name)?, mod_name.map(|it| format!("{it}:")).unwrap_or_default());
        let (mut layouts, mut homes) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        for module in names.modules() {
            let Some(own) = module.strip_prefix(&prefix) else { continue };
            if compiler.parsed(module).is_some_and(|(_, tree)| !tree.errors.is_empty()) {
                return None;
            }
            layouts.insert(own.to_owned(), format!("{own}.layout"));
            for card in names.declared_in(module).filter(|it| CARDS.contains(&it.kind)) {
                homes.entry(card.name.to_owned()).or_default().push(own.to_owned());
            }
        }
        Some(Self { story: compiler.linked().map(|it| it.linked()), prefix, layouts, homes })
    }

    fn homes(&self, card: &str) -> &[String] {
        self.homes.get(card).map_or(&[], Vec::as_slice)
    }

    /// The module and name of a card, as a `[was]` tells them or else as only one script has it.
    fn sure_heir(&self, module: &str, card: &str) -> Option<(String, String)> {
        let stated = self.story.and_then(|story| {
            let path = [&self.prefix, module].concat();
            let here = |&kind| story.find_declared(story.find_module(&path)?, kind, card);
            let found =
                CARDS.iter().find_map(here).or_else(|| story.find_moved(&path, CARDS[0], card))?;
            Some((
                found.instance.module_name().strip_prefix(&self.prefix)?.into(),
                found.name().into(),
            ))
        });
        stated.or_else(|| match self.homes(card) {
            homes if homes.iter().any(|it| it == module) => Some((module.into(), card.into())),
            [home] => Some((home.clone(), card.into())),
            _ => None,
        })
    }
}

/// After a cut and paste, takes each card's place to the script that has the card now, unless that
/// has a place for it. Returns the files that it has changed.
pub fn settle_layouts(
    folder: &Path,
    compiler: &Compiler,
    mod_name: Option<&str>,
) -> Result<Vec<PathBuf>, Failure> {
    let files = files_under(folder)?;
    let layouts = Layouts::read(&files, &|it| Ok(read_text(&folder.join(it))?.text.clone()));
    let Some(scripts) = (!layouts.0.is_empty()).then(|| Scripts::of(compiler, mod_name)).flatten()
    else {
        return Ok(Vec::new());
    };
    let places: FxHashMap<_, _> =
        layouts.0.iter().map(|(file, text)| (file.as_str(), layout::read(text))).collect();
    // For each layout, the modules to which its cards have gone.
    let roads = |(&file, cards): (&&str, &BTreeMap<String, Point>)| {
        let homes = cards.keys().filter_map(|card| scripts.sure_heir(&module_of(file), card));
        (file.to_owned(), BTreeSet::from_iter(homes.map(|it| it.0)))
    };
    let roads: FxHashMap<_, _> = places.iter().map(roads).collect();
    let mut plan = Plan::default();
    layouts.rearrange(&mut plan, |file, card| {
        let module = module_of(file);
        // A name that many scripts have, such as `start`, goes with its neighbours. So does the
        // card of an `on end` or of another module, once its script is gone.
        let (home, name) = scripts.sure_heir(&module, card).or_else(|| {
            let (all, is_gone) = (scripts.homes(card), !scripts.layouts.contains_key(&module));
            let mut homes =
                roads[file].iter().filter(|it| all.contains(it) || all.is_empty() && is_gone);
            Some((homes.next().filter(|_| homes.next().is_none())?.clone(), card.into()))
        })?;
        let home = if home == module { file } else { scripts.layouts.get(&home)? };
        (!places.get(home).is_some_and(|it| it.contains_key(&name))).then(|| (home.into(), name))
    });
    let mut steps = plan.steps(folder);
    // A layout whose cards have all left is not kept, empty.
    for step in &mut steps {
        if let Step::Write { path, old: Some(old), new } = step
            && new.trim_start_matches('\u{feff}').trim() == LAYOUT_HEADER
        {
            *step = Step::Delete { path: path.clone(), old: old.clone() };
        }
    }
    all_or_nothing(&steps)?;
    Ok(steps.iter().map(|it| it.path().to_owned()).collect())
}
