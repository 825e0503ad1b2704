//! Chains of renames and moves, in a project that has a file of each kind.

use std::collections::{BTreeMap, BTreeSet};

use chinwag::view::SymbolKind;
use chinwag::{Language, Save, Story};
use chinwag_compiler::Symbol;
use chinwag_drafts::{Draft, Play, Rng};
use chinwag_ide::language::{
    Renaming, move_symbol, name_of, noun_of, rename_symbol, symbols_named,
};
use chinwag_ide::{Workspace, layout, module_of};
use chinwag_loc::{Catalogue, Entry, Format, po};
use chinwag_voice::Casting;

use crate::{record, replay, seeds};

const EVENTS: usize = 30;
/// Any other refusal fails the test.
const REASONS: [&str; 7] = [
    "another order",
    "each `use`",
    "`on end`",
    "begin there",
    "Make it a `global`",
    "has the id",
    "belongs to no use",
];

/// Each file's text.
struct Project {
    files: BTreeMap<String, String>,
    workspace: Workspace,
}

fn scripts_of(files: &BTreeMap<String, String>) -> Workspace {
    let scripts = files.iter().filter(|it| it.0.ends_with(".wag"));
    Workspace::of(&Vec::from_iter(scripts.map(|(file, text)| (&**file, &**text))))
}

impl Project {
    fn new(draft: &Draft, seed: u64) -> Self {
        let scripts = draft.files().into_iter().map(|(name, text)| (name + ".wag", text));
        let mut files = BTreeMap::from_iter(scripts);
        *files.get_mut("main.wag").unwrap() += "\ncharacter Ann \"The cook\"\ncharacter Tib\n";
        Self::around(files, &draft.start(), seed)
    }

    /// Gives some scripts a file of each other kind.
    fn around(files: BTreeMap<String, String>, start: &str, seed: u64) -> Self {
        let mut it = Self { workspace: scripts_of(&files), files };
        let entries = it.workspace.compiler().texts(None).into_iter().map(|text| Entry {
            key: text.key,
            translation: format!("Ja, {}", text.source),
            source: text.source,
            ..Entry::default()
        });
        let catalogue = Catalogue { entries: entries.collect(), ..Catalogue::default() };
        it.files.insert("locales/de.po".into(), po::write(&catalogue));
        it.files.insert("t.wagtest".into(), record(it.story(), start, seed));
        for (x, (file, card)) in it.cards().into_iter().enumerate() {
            *it.files.entry(file).or_default() += &format!("{card} {x} 0\n");
        }
        for text in it.files.values_mut().filter(|_| seed % 2 == 1) {
            *text = format!("\u{feff}{}", text.trim_start().replace('\n', "\r\n"));
        }
        it.files.extend(it.takes());
        Self { workspace: scripts_of(&it.files), ..it }
    }

    fn story(&self) -> &Story {
        self.workspace.linked().unwrap()
    }

    fn translated(&self) -> Story {
        let catalogue = Format::Po.read("de.po", self.files["locales/de.po"].as_bytes()).unwrap();
        let entries =
            Vec::from_iter(catalogue.entries.into_iter().map(|it| chinwag_compiler::Entry {
                key: it.key,
                source: it.source,
                text: it.translation,
                place: None,
            }));
        let file = self.workspace.compiler().translate(None, "de", &entries).0;
        self.story().in_language("de", &[Language::from_bytes(file).unwrap()])
    }

    /// Each recording that the game asks for, with the word that tells its line.
    fn takes(&self) -> BTreeMap<String, String> {
        let takes = chinwag_voice::plan(self.story(), &Casting::default(), &|_, _| None).takes;
        let word = |text: &str| text.split(' ').next().unwrap().to_owned();
        takes.into_iter().map(|it| (format!("audio/{}.wav", it.key), word(&it.text))).collect()
    }

    /// Each section and use, with its layout.
    fn cards(&self) -> BTreeSet<(String, String)> {
        let cards = self.symbols().into_iter().filter_map(|symbol| match symbol {
            Symbol::Declared { module, kind: SymbolKind::Section | SymbolKind::Use, name } => {
                Some((module? + ".layout", name))
            }
            _ => None,
        });
        cards.collect()
    }

    fn symbols(&self) -> Vec<Symbol> {
        let names = self.workspace.compiler().names(None).unwrap();
        let modules = Vec::from_iter(self.workspace.files().map(module_of));
        let mentions = modules.iter().flat_map(|it| names.mentions(it)).filter(|it| it.declares);
        let declared = Vec::from_iter(mentions.map(|it| it.symbol));
        declared.into_iter().chain(modules.into_iter().map(Symbol::Module)).collect()
    }

    fn carry_out(&mut self, renaming: &Renaming, context: &str) {
        let names = Vec::from_iter(self.files.keys().cloned());
        let read = |file: &str| Ok(self.files[file].clone());
        let plan = chinwag_reorganise::plan(&self.workspace, renaming, &names, &read);
        let plan = plan.unwrap_or_else(|failure| panic!("{context}: {}", failure.0[0]));
        for it in plan.rewrites {
            let is_windows = it.old.is_some_and(|old| old.starts_with('\u{feff}'));
            let body = it.new.strip_prefix('\u{feff}').unwrap_or(&it.new);
            assert!(!body.contains('\u{feff}'), "{context}: {}", it.file);
            assert!(
                !is_windows || !body.replace("\r\n", "").contains('\n'),
                "{context}: {}",
                it.file
            );
            self.files.insert(it.file, it.new);
        }
        for (from, to) in plan.moves {
            let text = self.files.remove(&from).unwrap();
            assert!(self.files.insert(to, text).is_none(), "{context}");
        }
        self.workspace = scripts_of(&self.files);
    }

    fn check_files(&self, context: &str) {
        let test = &self.files["t.wagtest"];
        assert_eq!(replay(test, self.story()).1.as_ref(), Some(test), "{context}");
        let audio = self.files.clone().into_iter().filter(|it| it.0.starts_with("audio/"));
        assert_eq!(BTreeMap::from_iter(audio), self.takes(), "{context}");
        let layouts = self.files.iter().filter(|it| it.0.ends_with(".layout"));
        let placed = layouts
            .flat_map(|(file, text)| layout::read(text).into_keys().map(|it| (file.clone(), it)));
        assert_eq!(BTreeSet::from_iter(placed), self.cards(), "{context}");
    }
}

/// A random change: its kind, what it is about, and how it came out.
fn change(
    project: &Project,
    new: &str,
    rng: &mut Rng,
) -> (&'static str, Symbol, Result<Renaming, String>) {
    let mut symbols = project.symbols();
    // The game casts Tib by name.
    symbols.retain(|it| name_of(it) != "Tib");
    let moves = rng.u8(..5) < 2;
    let nouns = [
        "section",
        "variable",
        "module",
        "id",
        "character",
        "variant",
        "use",
        "enum",
        "let",
        "param",
        "pool",
    ];
    let is_present = |noun: &&str| symbols.iter().any(|it| noun_of(it) == *noun);
    let nouns = nouns.into_iter().take(if moves { 2 } else { nouns.len() }).filter(is_present);
    let noun = rng.choice(Vec::from_iter(nouns)).unwrap();
    let fitting = Vec::from_iter(symbols.into_iter().filter(|it| noun_of(it) == noun));
    let symbol = rng.choice(fitting).unwrap();
    if !moves {
        let renamed = rename_symbol(&project.workspace, &symbol, new);
        return (noun, symbol, renamed);
    }
    let homes =
        Vec::from_iter(project.workspace.files().map(module_of).chain([format!("new/{new}")]));
    let moved = move_symbol(&project.workspace, &symbol, &rng.choice(homes).unwrap());
    (if noun == "section" { "moved section" } else { "moved variable" }, symbol, moved)
}

#[test]
fn play_saves_and_files_all_fit_after_each_change() {
    let (mut made, mut refused, mut loads) =
        (BTreeMap::<_, u32>::new(), BTreeMap::<_, u32>::new(), 0);
    for seed in seeds(12) {
        let draft = if seed % 3 == 0 { Draft::random(seed) } else { Draft::with_prose(seed) };
        let mut rng = Rng::with_seed(seed);
        let (mut project, start) = (Project::new(&draft, seed), draft.start());
        let error = project.workspace.diagnostics().iter().find(|it| it.is_error());
        assert_eq!(error.map(ToString::to_string), None, "seed {seed}");
        // The transcript shows characters and variants, so each new name is turned back.
        let (mut words, mut saves, mut unbroken) =
            (Vec::<(String, String)>::new(), Vec::new(), Vec::new());
        let mut context = format!("seed {seed}");
        for round in 0..7 {
            if round > 0 {
                let new = format!("New{round}x");
                let (kind, symbol, renaming) = change(&project, &new, &mut rng);
                // Play may then differ, as its notice says.
                let renaming = renaming.and_then(|it| match &it.notice {
                    Some(notice) if notice.contains("another order") => Err(notice.clone()),
                    _ => Ok(it),
                });
                let renaming = match renaming {
                    Ok(renaming) => renaming,
                    Err(cause) => {
                        let reason = REASONS.into_iter().find(|it| cause.contains(it));
                        let reason =
                            reason.unwrap_or_else(|| panic!("{context}, {symbol:?}: {cause}"));
                        *refused.entry(reason).or_default() += 1;
                        continue;
                    }
                };
                *made.entry(kind).or_default() += 1;
                context += &format!(", {kind} {symbol:?}");
                project.carry_out(&renaming, &context);
                if let Symbol::Declared { name, .. } | Symbol::Variant { name, .. } = symbol {
                    words.insert(0, (new, name));
                }
            }
            project.check_files(&context);
            let story = project.translated();
            let step = |play: &mut Play| {
                words.iter().fold(play.step(), |row, (new, old)| row.replace(new, old))
            };
            for (at, play, save) in &saves {
                let (at, play, save): (usize, &Play, &String) = (*at, play, save);
                let (mut loaded, notes) =
                    play.load(&Save::from_json(save).unwrap(), &story, &start);
                assert_eq!(notes, [""; 0], "{context}, at event {at}");
                let rest = Vec::from_iter((at..EVENTS).map(|_| step(&mut loaded)));
                assert_eq!(rest, unbroken[at..], "{context}, from event {at}");
                loads += 1;
            }
            let (mut play, mut transcript) = (Play::new(&story, &start, seed), Vec::new());
            for at in 1..=EVENTS {
                transcript.push(step(&mut play));
                if round == 0 || rng.u8(..6) == 0 {
                    saves.push((at, play.clone(), play.save().to_json()));
                }
            }
            assert!(
                round == 0 || transcript == unbroken,
                "{context}: {transcript:#?} {unbroken:#?}"
            );
            unbroken = transcript;
        }
    }
    println!("made {made:?}, refused {refused:?}, {loads} loads");
    assert!(made.len() >= 9, "{made:?}");
}

fn mystery() -> BTreeMap<String, String> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/mystery");
    let names = std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name());
    let scripts = names.map(|it| it.into_string().unwrap()).filter(|it| it.ends_with(".wag"));
    let read = |name: &str| std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
    scripts.map(|name| (name.clone(), read(&name))).collect()
}

#[test]
fn each_name_of_a_story_with_temps_functions_and_sets_can_be_changed() {
    const STEPS: usize = 60;
    let (base, seed) = (Project::around(mystery(), "green", 2), 4);
    let mut play = Play::new(&base.translated(), "green", seed);
    let (mut saves, mut unbroken) = (Vec::new(), Vec::new());
    for _ in 0..STEPS {
        unbroken.push(play.step());
        saves.push((play.clone(), play.save().to_json()));
    }
    let mut nouns = BTreeSet::new();
    for symbol in base.symbols() {
        if matches!(noun_of(&symbol), "id" | "character" | "module") {
            continue;
        }
        let context = format!("{symbol:?}");
        let mut project = Project { files: base.files.clone(), workspace: scripts_of(&base.files) };
        let renaming = match rename_symbol(&project.workspace, &symbol, "fresh") {
            Err(cause) if cause.contains("`start` cannot") => continue,
            renaming => renaming.unwrap_or_else(|cause| panic!("{context}: {cause}")),
        };
        project.carry_out(&renaming, &context);
        project.check_files(&context);
        let story = project.translated();
        let mut play = Play::new(&story, "green", seed);
        assert_eq!(Vec::from_iter((0..STEPS).map(|_| play.step())), unbroken, "{context}");
        for (at, (play, save)) in saves.iter().enumerate() {
            let (mut loaded, notes) = play.load(&Save::from_json(save).unwrap(), &story, "green");
            assert_eq!(notes, [""; 0], "{context}, at event {at}");
            for row in unbroken[at + 1..].iter().take(5) {
                assert_eq!(loaded.step(), *row, "{context}, from event {at}");
            }
        }
        nouns.insert(noun_of(&symbol));
    }
    let wanted = ["enum", "item", "let", "parameter", "phrase", "temp", "variant"];
    assert!(wanted.iter().all(|it| nouns.contains(it)), "{nouns:?}");
}

#[test]
fn names_follow_into_the_branches_and_cases_of_a_translation() {
    const SCRIPT: &str = "\
enum Mood: calm, cross
enum Shape: cross, ring
global mood = Mood.cross
global shape = Shape.cross
global wet = true
phrase look(m: Mood): a look
temp all = list(mood)
A: {mood} {shape} {first(all)} {look(mood)} [@a]
+, {if wet {soaked} else {{cycle {dry} {{mood}}}}} [@b]
";
    let translations = |mood: &str, cross: &str, wet: &str| {
        let choose = |by: &str, case: &str| format!("{{{by}, select, {case} {{x}} other {{y}}}}");
        let cases = [choose(mood, cross), choose("shape", "cross"), choose("first(all)", cross)];
        [
            ("m@a", cases.join(" ")),
            ("m@:look", choose("m", cross)),
            ("m@b", format!(", {{if {wet} {{a}} else {{{{cycle {{b}} {{{}}}}}}}}}", cases[0])),
        ]
    };
    let read =
        |it: &Project| Format::Po.read("de.po", it.files["locales/de.po"].as_bytes()).unwrap();
    let mut project = Project::around([("m.wag".into(), SCRIPT.into())].into(), "m", 0);
    let mut catalogue = read(&project);
    for (key, text) in translations("mood", "cross", "wet") {
        catalogue.entries.iter_mut().find(|it| it.key == key).unwrap().translation = text;
    }
    project.files.insert("locales/de.po".into(), po::write(&catalogue));
    for (old, new) in [("Mood.cross", "angry"), ("mood", "humour"), ("wet", "damp")] {
        let symbol = symbols_named(&project.workspace, old).remove(0);
        project.carry_out(&rename_symbol(&project.workspace, &symbol, new).unwrap(), old);
    }
    let catalogue = read(&project);
    for (key, text) in translations("humour", "angry", "damp") {
        let entry = catalogue.entries.iter().find(|it| it.key == key).unwrap();
        assert_eq!((&entry.translation, &entry.old_source), (&text, &None));
    }
}
