//! Shown names, phrases, lists and pieces, from real scripts to a translator and back into play.

use chinwag::{Cast, Event, Language, Talk, World};
use chinwag_compiler::{Compiler, Input, Settings, Source};
use chinwag_loc::{Format, Template, pseudo};

use super::{FORMATS, Project};

struct Game {
    compiler: Compiler,
    build: chinwag_compiler::Build,
}

impl Game {
    fn of(scripts: &[(&str, &str)]) -> Self {
        let sources = scripts.iter().map(|&(name, text)| Source::new(name, text)).collect();
        let mut compiler = Compiler::default();
        let build = compiler.build(Input::Sources(sources, Settings::default()), Vec::new());
        assert!(build.diagnostics.is_empty(), "{:#?}", build.diagnostics);
        Self { compiler, build }
    }

    fn template(&self) -> Template {
        Template::new(&self.compiler, None, &self.build.story.as_ref().unwrap().game())
    }

    /// All the lines that `inn` says, with nothing between them.
    fn said(&self, language: &str, project: &Project) -> String {
        let ready = project.catalogue().entries.into_iter().filter(|it| !it.is_stale);
        let entries = Vec::from_iter(ready.map(|it| chinwag_compiler::Entry {
            key: it.key,
            source: it.source,
            text: it.translation,
            place: None,
        }));
        let (file, told) = self.compiler.translate(None, language, &entries);
        assert!(told.is_empty(), "{told:#?}");
        let file = [Language::from_bytes(file).unwrap()];
        let mut world =
            World::new(&self.build.story.as_ref().unwrap().in_language(language, &file), 0);
        let mut talk = Talk::start(&world, "inn", Cast::default()).unwrap();
        let mut said = String::new();
        while let Event::Line(line) = talk.next(&mut world).unwrap() {
            said += line.text();
        }
        said
    }
}

const INN: &str = "enum Item: badge \"a badge\", ink \"ink\"\n\
    phrase rope: a rope\n\
    global phrase coins(n: int): {n} coins\n\
    global held = rope\n\
    : {all(Item), list, and} for {coins(2)} or {held}, {list(1, 2), list, or} [@a]\n";
const GERMAN: [(&str, &str); 5] = [
    ("inn@:Item.badge", "Marke"),
    ("inn@:Item.ink", "Tinte"),
    ("inn@:rope", "Seil"),
    ("inn@:coins", "{n, plural, one {Münze} other {# Münzen}}"),
    ("inn@a", "{all(Item), list, or}: {coins(2)}, {held}, {list(1, 2)}"),
];
const IN_GERMAN: &str = "Marke oder Tinte: 2 Münzen, Seil, 1, 2";

fn translated(format: Format) -> Project {
    let mut project =
        Project { template: Game::of(&[("inn", INN)]).template(), ..Project::default() };
    let file = project.export(format).changed(|row| {
        row.translation = GERMAN.iter().find(|it| it.0 == row.key).unwrap().1.into();
    });
    assert_eq!(project.import(&file), "");
    project
}

#[test]
fn each_format_carries_them() {
    for format in FORMATS {
        assert_eq!(Game::of(&[("inn", INN)]).said("de", &translated(format)), IN_GERMAN);
    }
}

#[test]
fn they_keep_their_translations_when_they_are_renamed_and_moved() {
    let inn = "global held = words.cord\n".to_owned() + INN.lines().last().unwrap();
    let words = "enum Item: badge \"a badge\", dye \"ink\" [was ink as dye]\n\
        phrase cord: a rope [was inn.rope]\nglobal phrase coins(n: int): {n} coins\n";
    let game = Game::of(&[("inn", &inn), ("words", words)]);
    let project = Project { template: game.template(), ..translated(FORMATS[0]) };
    assert_eq!(game.said("de", &project), IN_GERMAN);
    assert!(project.catalogue().retired.is_empty());
}

#[test]
fn the_pseudo_language_changes_their_words_alone() {
    let game = Game::of(&[("inn", INN)]);
    let mut project = Project { template: game.template(), ..Project::default() };
    let file =
        project.export(FORMATS[0]).changed(|it| it.translation = pseudo::translate(&it.source));
    project.import(&file);
    let line = game.said("qps", &project);
    assert!(
        line.contains("] áñď [íñķ~]") && line.contains("[2 ç") && line.contains("1 öř 2"),
        "{line}"
    );
}

const PIECES: &str = "global n = 2\n: We ran [#direction: low] [@a]\n+ with {n} dogs [@b]\n+ that bit [@c]\n\
    +, and fell [@d]\n+ -1 times [@e]\n+ {cycle {again} {once more}} [@f]\n+s. [@g]\n";

#[test]
fn each_format_carries_pieces_whatever_becomes_of_their_blanks() {
    let game = Game::of(&[("inn", PIECES)]);
    let german = [
        "Wir liefen",
        "mit {n} Hunden",
        ", die bissen",
        "und fielen",
        "-1 Mal",
        "{cycle {wieder} {erneut} {noch}}",
        "{\"\"}um.",
    ];
    for (format, padding) in FORMATS.into_iter().flat_map(|it| [(it, ""), (it, " ")]) {
        let mut project = Project { template: game.template(), ..Project::default() };
        let file = project.export(format);
        let rows = file.read().entries;
        assert_eq!(rows[1].source, "with {n} dogs");
        let written = String::from_utf8_lossy(&file.bytes);
        for note in ["Direction: low", "It goes on from `: We ran`", "(continued)"] {
            assert!(format == Format::Xlsx || written.contains(note), "{written}");
        }
        let mut texts = german.iter();
        let file = file.changed(|row| {
            row.source.insert_str(0, padding);
            row.translation = [padding, texts.next().unwrap()].concat();
        });
        assert_eq!(project.import(&file), "");
        assert_eq!(
            game.said("de", &project),
            "Wir liefen mit 2 Hunden, die bissen und fielen -1 Mal wiederum."
        );
    }
}

#[test]
fn the_pseudo_language_keeps_pieces_apart() {
    let game = Game::of(&[("inn", ": We [@a]\n+ ran [@b]\n+s [@c]\n")]);
    let mut project = Project { template: game.template(), ..Project::default() };
    let file =
        project.export(FORMATS[0]).changed(|it| it.translation = pseudo::translate(&it.source));
    project.import(&file);
    assert_eq!(game.said("qps", &project), "[Ŵé~] [řáñ~][š]");
}
