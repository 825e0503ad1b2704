use std::collections::{HashMap, HashSet, VecDeque};

use chinwag::Location;
use chinwag_compiler::{Change, Outline, Tie, outline};
use chinwag_project::Loader;
use serde_json::{Value as Json, json};

use super::{ModArgs, PathArg};
use crate::report::{Failure, piped, print, printable, show};

/// A deeper module begins a tree of its own, so that rows stay short.
const MOST_DEPTH: usize = 12;

/// Show which module uses which, and what each overrides
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  chinwag tree my-story
  chinwag tree game.wagc --mod dragons --json")]
pub struct Args {
    #[command(flatten)]
    path: PathArg,

    #[command(flatten)]
    mods: ModArgs,

    /// List every module as JSON, on standard output
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (story, warnings) = Loader::new(args.path.path, args.mods.mods).story()?;
    show(&warnings);
    let modules = outline(&story);
    if args.json {
        let json = json!({ "modules": Vec::from_iter(modules.iter().map(module_json)) });
        return piped(crate::json::write_line(&mut std::io::stdout().lock(), &json));
    }
    print(Drawing::of(&modules))
}

#[derive(Default)]
struct Drawing<'a> {
    modules: HashMap<&'a str, &'a Outline>,
    drawn: HashSet<&'a str>,
    roots: VecDeque<&'a Outline>,
    out: String,
}

impl<'a> Drawing<'a> {
    fn of(modules: &'a [Outline]) -> String {
        let uses = modules.iter().flat_map(|module| &module.ties).filter(|tie| tie.alias.is_some());
        let used: HashSet<&str> = uses.map(|tie| tie.module.as_str()).collect();
        let mut roots = Vec::from_iter(modules.iter().filter(|it| !used.contains(&*it.module)));
        roots.sort_by_key(|root| root.module.contains(':'));
        let mut drawing = Self {
            modules: modules.iter().map(|module| (module.module.as_str(), module)).collect(),
            roots: roots.into(),
            ..Self::default()
        };
        while let Some(root) = drawing.roots.pop_front() {
            drawing.row(0, &root.module);
            drawing.ties(root, 1);
        }
        drawing.out
    }

    fn row(&mut self, depth: usize, text: &str) {
        self.out.extend(std::iter::repeat_n("    ", depth).chain([&*printable(text), "\n"]));
    }

    fn ties(&mut self, module: &'a Outline, depth: usize) {
        for tie in &module.ties {
            self.row(depth, &format!("{}  {}", spelled(tie), tie.location));
            for Change { action, target, location, skipped } in &tie.changes {
                let skipped = if skipped.is_some() { "  (skipped)" } else { "" };
                self.row(depth + 1, &format!("{action} {target}  {location}{skipped}"));
            }
            let used = self.modules.get(tie.module.as_str()).copied();
            match used.filter(|used| tie.alias.is_some() && !used.ties.is_empty()) {
                None => {}
                Some(used) if !self.drawn.insert(&used.module) => {
                    self.row(depth + 1, &format!("(what {} uses is shown once)", used.module));
                }
                Some(used) if depth < MOST_DEPTH => self.ties(used, depth + 1),
                Some(used) => {
                    self.row(depth + 1, &format!("(what {} uses is shown below)", used.module));
                    self.roots.push_back(used);
                }
            }
        }
    }
}

fn spelled(tie: &Tie) -> String {
    let Some(alias) = &tie.alias else { return format!("patch {}", tie.module) };
    let params = Vec::from_iter(tie.params.iter().map(|(name, value)| format!("{name} = {value}")));
    let params = if params.is_empty() { String::new() } else { format!("({})", params.join(", ")) };
    format!("use {}{params} as {alias}", tie.module)
}

fn module_json(module: &Outline) -> Json {
    let (uses, patches): (Vec<_>, Vec<_>) = module.ties.iter().partition(|tie| tie.alias.is_some());
    json!({
        "name": module.module,
        "uses": Vec::from_iter(uses.into_iter().map(tie_json)),
        "patches": Vec::from_iter(patches.into_iter().map(tie_json)),
    })
}

fn tie_json(tie: &Tie) -> Json {
    let overrides = tie.changes.iter().map(|Change { action, target, location, skipped }| {
        located(json!({ "action": action, "target": target, "skipped": skipped }), location)
    });
    let mut json = json!({ "module": tie.module, "overrides": Vec::from_iter(overrides) });
    if let Some(alias) = &tie.alias {
        json["alias"] = alias.as_str().into();
        json["params"] = Json::from_iter(tie.params.iter().cloned());
    }
    located(json, &tie.location)
}

fn located(mut json: Json, location: &Location) -> Json {
    json["file"] = location.file.as_str().into();
    json["line"] = location.line.into();
    json
}
