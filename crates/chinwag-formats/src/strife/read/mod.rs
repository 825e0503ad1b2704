//! From files and archives to scripts, with their includes resolved.

use std::collections::{HashMap, HashSet};

use chinwag_syntax::{Diagnostic, SourceFile};

use super::archive::Lump;
use super::detect::{self, COMMON, MAP_DIALOGUE};
use super::limits::{Allowance, MAX_INCLUDE_DEPTH, MAX_LOADED_CONVERSATIONS};
use super::model::{Dialect, Include, Role, Rules, Script, load_order};
use super::report::{Report, quoted, refusal, remark};
use crate::{Disk, Input, Options};
use library::Library;

pub(super) mod binary;
pub(super) mod keys;
mod library;
mod mapinfo;
mod surroundings;
pub(super) mod text;
pub(super) mod tokens;
pub(super) mod tree;

/// Reads loose scripts, WADs and PK3s. The scripts are whole only if no diagnostic is an error.
pub fn read(
    inputs: &[&Input],
    options: &Options,
    disk: &dyn Disk,
) -> (Vec<Script>, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    let library = Library::of(inputs, disk, &mut diagnostics);
    let (scripts, lumps, states, modules) = Default::default();
    let rules = options.strife_rules;
    let mut reader = Reader { library, rules, scripts, lumps, states, modules, diagnostics };
    for lump in 0..reader.library.lumps.len() {
        reader.visit(lump, 0);
    }
    reader.settle_maps();
    reader.follow_mapinfo();
    reader.find_common();
    reader.read_texts();
    reader.check_spread();
    let Reader { scripts, mut diagnostics, .. } = reader;
    if let Some(input) = inputs.first()
        && scripts.is_empty()
        && !diagnostics.iter().any(Diagnostic::is_error)
    {
        let help = "it is kept in lumps such as SCRIPT01, DIALOG01 and a map's DIALOGUE";
        diagnostics.push(refusal(&input.path, "there is no dialogue in this").with_help(help));
    }
    (scripts, diagnostics)
}

#[derive(Clone, Copy)]
enum State {
    /// Its includes are being read.
    Open,
    /// `height` is the longest chain of includes below it.
    Read {
        script: usize,
        height: usize,
    },
    Unreadable,
}

struct Reader<'a> {
    library: Library<'a>,
    rules: Option<Rules>,
    scripts: Vec<Script>,
    /// The lump of each script.
    lumps: Vec<usize>,
    states: HashMap<usize, State>,
    modules: HashSet<String>,
    diagnostics: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn visit(&mut self, lump: usize, depth: usize) -> State {
        if let Some(&state) = self.states.get(&lump) {
            return state;
        }
        self.states.insert(lump, State::Open);
        let state = self.read_lump(lump, depth).unwrap_or(State::Unreadable);
        self.states.insert(lump, state);
        state
    }

    fn read_lump(&mut self, at: usize, depth: usize) -> Option<State> {
        let Library { lumps, budget, .. } = &mut self.library;
        // The limit has been reported, where it was reached.
        if budget.keys.is_spent() && self.diagnostics.iter().any(Diagnostic::is_error) {
            return None;
        }
        let lump = &lumps[at];
        let (mut script, mut report) = script_of(lump, &mut budget.keys, &mut self.diagnostics)?;
        script.module = module_name(&lump.title, &mut self.modules);
        script.rules = self.rules.unwrap_or(script.rules);
        let mut includes = std::mem::take(&mut script.includes);
        if loads_common(&script) {
            includes.retain(|include| !include.name.eq_ignore_ascii_case(COMMON));
        }
        if let Err(cause) = self.library.budget.includes.spend(includes.len()) {
            report.error(includes[0].place.span, cause, "import less at once");
            includes.clear();
        }
        let index = self.scripts.len();
        self.scripts.push(script);
        self.lumps.push(at);
        let heights = includes.iter_mut().map(|it| self.follow(it, at, depth, &mut report));
        let height = heights.flatten().max().unwrap_or(0);
        self.scripts[index].includes = includes;
        self.diagnostics.extend(report.finish());
        Some(State::Read { script: index, height })
    }

    /// Resolves an include, and returns the length of the longest chain that it starts.
    fn follow(
        &mut self,
        include: &mut Include,
        from: usize,
        depth: usize,
        report: &mut Report,
    ) -> Option<usize> {
        let (span, name) = (include.place.span, quoted(&include.name));
        let state = match self.library.find(from, &include.name) {
            Ok(Some(lump)) => (depth < MAX_INCLUDE_DEPTH).then(|| self.visit(lump, depth + 1)),
            Ok(None) => {
                let message = format!("no dialogue called {name} was found, so it is left out");
                let help = "includes are looked for only within what you give; give the whole mod";
                report.warn(span, message, help);
                return None;
            }
            Err(cause) => {
                let help = "name a file within the folder or archive that you give";
                report.error(span, format!("{name} cannot be included: {cause}"), help);
                return None;
            }
        };
        match state {
            Some(State::Read { script, height }) if height < MAX_INCLUDE_DEPTH => {
                include.script = Some(script);
                return Some(height + 1);
            }
            Some(State::Unreadable) => {}
            Some(State::Open) => {
                let cause = format!("{name} leads back to this file, so loading would never end");
                report.error(span, cause, "remove one of the includes in the circle");
            }
            _ => {
                let cause = format!("includes go deeper than the limit of {MAX_INCLUDE_DEPTH}");
                report.error(span, cause, "include the files from one place");
            }
        }
        None
    }

    fn find_common(&mut self) {
        for index in 0..self.scripts.len() {
            let script = &self.scripts[index];
            if matches!(script.role, Role::Common | Role::OtherMaps) || !loads_common(script) {
                continue;
            }
            match self.library.find(self.lumps[index], COMMON) {
                Ok(lump) => {
                    if let Some(State::Read { script, .. }) = lump.map(|it| self.visit(it, 0)) {
                        self.scripts[index].common = Some(script);
                    }
                }
                Err(cause) => {
                    let cause = format!("the {COMMON} beside it cannot be read: {cause}");
                    self.diagnostics.push(refusal(&script.file.path, cause));
                }
            }
        }
    }

    /// A module lists each conversation that its script loads, so sharing can multiply them.
    fn check_spread(&mut self) {
        let mut loaded = 0;
        for (index, script) in self.scripts.iter().enumerate() {
            let roots = script.common.into_iter().chain([index]);
            loaded += roots.map(|root| load_order(&self.scripts, root).len()).sum::<usize>();
            if loaded > MAX_LOADED_CONVERSATIONS {
                let cause = format!(
                    "with this, the scripts load more than the limit of {MAX_LOADED_CONVERSATIONS} conversations"
                );
                let help =
                    "each counts once for every script that includes it; import less at once";
                return self.diagnostics.push(refusal(&script.file.path, cause).with_help(help));
            }
        }
    }

    /// A map loads one script: its DIALOGUE, or else DIALOGxy, or else SCRIPTxy.
    fn settle_maps(&mut self) {
        let mut order = Vec::from_iter(0..self.scripts.len());
        order.sort_by_key(|&index| {
            let script = &self.scripts[index];
            (script.lump != MAP_DIALOGUE, detect::is_script_lump(&script.lump), !is_binary(script))
        });
        let mut winners = HashMap::new();
        for index in order {
            let Role::Map(map) = self.scripts[index].role.clone() else { continue };
            let group = self.library.group(self.lumps[index]);
            let winner = *winners.entry((group, map.clone())).or_insert(index);
            if winner != index {
                let path = |script: usize| &self.library.lumps[self.lumps[script]].path;
                let cause = format!("{map} loads {} instead of this", path(winner));
                self.diagnostics.push(remark(path(index), cause));
                self.scripts[index].role = Role::Other;
            }
        }
    }
}

fn is_binary(script: &Script) -> bool {
    matches!(script.dialect, Dialect::Binary(_))
}

fn loads_common(script: &Script) -> bool {
    is_binary(script) || script.rules == Rules::Vanilla
}

/// One lump on its own. It has yet to get its module, and its includes their scripts.
pub(super) fn script_of(
    lump: &Lump,
    keys: &mut Allowance,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(Script, Report)> {
    let Lump { path, name, bytes, .. } = lump;
    // Map editors leave such stubs, and engines pass over them.
    if bytes.iter().all(|&byte| byte == 0 || byte.is_ascii_whitespace()) {
        diagnostics.push(remark(path, "this is empty, so it is left out"));
        return None;
    }
    let (file, layout) = if detect::is_binary(bytes) {
        let (text, layout) = binary::decompile(path, bytes, name == COMMON, diagnostics)?;
        (SourceFile::new(format!("{path} (decompiled)"), text), Some(layout))
    } else {
        (tokens::source_file(path, bytes, diagnostics), None)
    };
    let mut report = Report::new(file.clone(), false);
    let Some(tree) = tree::parse(&mut report, keys) else {
        diagnostics.extend(report.finish());
        return None;
    };
    let text::Contents { includes, conversations } = text::contents(&tree, &mut report);
    let dialect = layout.map_or(tree.dialect, Dialect::Binary);
    let role = match (&lump.map, detect::map_number(name)) {
        (Some(map), _) => Role::Map(map.clone()),
        _ if name == COMMON => Role::Common,
        (None, Some(number)) => Role::Map(format!("MAP{number}")),
        (None, None) => Role::Other,
    };
    let script = Script {
        module: String::new(),
        lump: name.clone(),
        role,
        dialect,
        rules: dialect.rules(),
        file,
        includes,
        added: Vec::new(),
        common: None,
        conversations,
        lexicon: Default::default(),
    };
    Some((script, report))
}

fn module_name(title: &str, taken: &mut HashSet<String>) -> String {
    const LONGEST: usize = 60;
    let letters = title.chars().take(LONGEST);
    let mut base: String = letters.map(|it| if it.is_alphanumeric() { it } else { '_' }).collect();
    if !base.starts_with(char::is_alphabetic) {
        base.insert_str(0, "script_");
    }
    let (mut name, mut count) = (base.clone(), 1);
    while !taken.insert(name.to_lowercase()) {
        count += 1;
        name = format!("{base}_{count}");
    }
    name
}
