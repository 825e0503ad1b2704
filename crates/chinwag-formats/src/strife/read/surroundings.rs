//! What the rest of a mod gives to its scripts: texts, and the scripts that MAPINFO names.

use std::collections::HashMap;
use std::sync::Arc;

use chinwag_syntax::Diagnostic;

use super::mapinfo::{self, Named};
use super::{Reader, State, is_binary, module_name};
use crate::strife::detect::{COMMON, MAP_DIALOGUE};
use crate::strife::language::{Lexicon, Table};
use crate::strife::model::{Dialect, Role, Rules, Script};
use crate::strife::report::quoted;

const OTHER_MAPS: &str = "other_maps";

/// The scripts that the MAPINFO lumps of some packs give to the maps.
#[derive(Default)]
struct Additions {
    added: Vec<usize>,
    fallback: Option<usize>,
    /// The first row that counts.
    first: Option<Named>,
}

impl Reader<'_> {
    /// Gives each script the texts of its packs.
    pub(super) fn read_texts(&mut self) {
        let mut tables = HashMap::new();
        for index in 0..self.scripts.len() {
            let packs = self.library.packs_of(self.lumps[index], &mut self.diagnostics);
            let table = |pack: usize| {
                let (extras, texts) =
                    (&self.library.packs[pack].extras, &mut self.library.budget.texts);
                let read = || Arc::new(Table::read(extras, texts, &mut self.diagnostics));
                tables.entry(pack).or_insert_with(read).clone()
            };
            self.scripts[index].lexicon = Lexicon(packs.into_iter().map(table).collect());
        }
    }

    /// Gives each map what MAPINFO adds, and makes a script for the maps that have none.
    pub(super) fn follow_mapinfo(&mut self) {
        let (mut rows, mut known, mut others) = (HashMap::new(), HashMap::new(), HashMap::new());
        for index in 0..self.scripts.len() {
            let (script, lump) = (&self.scripts[index], self.lumps[index]);
            let takes_additions =
                matches!(script.role, Role::Map(_)) && script.lump != MAP_DIALOGUE;
            let is_whole = self.library.home(lump).is_whole;
            if !takes_additions && !is_whole {
                continue;
            }
            let mut packs = self.library.packs_of(lump, &mut self.diagnostics);
            packs.retain(|&pack| {
                let read = || mapinfo::read(&mut self.library, pack, &mut self.diagnostics);
                !rows.entry(pack).or_insert_with(read).is_empty()
            });
            let additions = known.entry(packs.clone()).or_insert_with(|| {
                let rows = packs.iter().flat_map(|pack| rows[pack].iter().map(|it| (*pack, it)));
                self.additions(&Vec::from_iter(rows), lump)
            });
            if takes_additions && !additions.added.is_empty() {
                // The engine loads SCRIPT00 between the two, and only for a binary lump.
                let common = self.common_of(lump).filter(|_| is_binary(&self.scripts[index]));
                self.scripts[index].added = additions.added.iter().copied().chain(common).collect();
            }
            if is_whole {
                others.entry(packs).or_insert_with(|| self.add_other_maps(additions, lump));
            }
        }
    }

    fn additions(&mut self, rows: &[(usize, &Named)], from: usize) -> Additions {
        let mut additions = Additions::default();
        // `Dialogue` drops what was added before it.
        let start = rows.iter().rposition(|(_, row)| row.is_fallback).unwrap_or(0);
        for &(pack, row) in &rows[start..] {
            let Some(script) = self.named_script(row, pack, from) else { continue };
            additions.first.get_or_insert_with(|| row.clone());
            if row.is_fallback {
                additions.fallback = Some(script);
            } else {
                additions.added.retain(|&earlier| earlier != script);
                additions.added.push(script);
            }
        }
        additions
    }

    fn named_script(&mut self, row: &Named, pack: usize, from: usize) -> Option<usize> {
        let homes = [self.library.packs[pack].home.clone(), self.library.home(from).clone()];
        let found = homes.iter().find_map(|home| self.library.find_in(home, &row.name).transpose());
        let (name, place) = (quoted(&row.name), row.place.clone());
        let told = match found {
            Some(Ok(lump)) => return self.script_at(lump),
            Some(Err(cause)) => {
                Diagnostic::error(place, format!("{name} cannot be added: {cause}"))
            }
            None => {
                let cause = format!("no dialogue called {name} was found, so it is left out");
                let help = "it is looked for only within what you give; give the whole mod";
                Diagnostic::warning(place, cause).with_help(help)
            }
        };
        self.diagnostics.push(told);
        None
    }

    fn script_at(&mut self, lump: usize) -> Option<usize> {
        let State::Read { script, .. } = self.visit(lump, 0) else { return None };
        Some(script)
    }

    /// The SCRIPT00 that GZDoom loads unasked, which must be binary.
    fn common_of(&mut self, lump: usize) -> Option<usize> {
        let found = self.library.find(lump, COMMON).ok()??;
        self.script_at(found).filter(|&script| is_binary(&self.scripts[script]))
    }

    fn add_other_maps(&mut self, additions: &Additions, lump: usize) {
        let Some(first) = &additions.first else { return };
        let has_common = additions.fallback.is_none_or(|it| is_binary(&self.scripts[it]));
        let common = self.common_of(lump).filter(|_| has_common);
        let added = additions.added.iter().copied().chain(common).chain(additions.fallback);
        self.scripts.push(Script {
            module: module_name(OTHER_MAPS, &mut self.modules),
            lump: String::new(),
            role: Role::OtherMaps,
            dialect: Dialect::Gzsdf,
            rules: self.rules.unwrap_or(Rules::GzDoom),
            file: first.place.file.clone(),
            includes: Vec::new(),
            added: added.collect(),
            common: None,
            conversations: Vec::new(),
            lexicon: Lexicon::default(),
        });
        self.lumps.push(lump);
    }
}
