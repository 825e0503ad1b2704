//! Shown names, phrases with parameters and lists, in translation.

use chinwag::{Cast, Event, Language, Story, Talk, World};
use chinwag_compiler::{Compiler, Diagnostic, Entry, TextKind};

use crate::harness::Project;

pub struct Game {
    pub compiler: Compiler,
    pub story: Story,
}

impl Game {
    pub fn of(case: &str) -> Self {
        let mut compiler = Compiler::default();
        let build = Project::of(case).build_with(&mut compiler);
        let story = build.story.unwrap_or_else(|| panic!("{:#?}", build.diagnostics));
        Self { compiler, story }
    }

    /// Each row is a key, ` = ` and a translation.
    pub fn translate(&self, language: &str, rows: &str) -> (Language, Vec<Diagnostic>) {
        let texts = self.compiler.texts(None);
        let entries =
            rows.lines().filter_map(|row| row.trim().split_once(" = ")).map(|(key, text)| {
                let source = texts.iter().find(|it| it.key == key).expect(key).source.clone();
                Entry { key: key.into(), source, text: text.into(), place: None }
            });
        let (file, told) = self.compiler.translate(None, language, &Vec::from_iter(entries));
        (Language::from_bytes(file).unwrap(), told)
    }

    #[track_caller]
    pub fn file(&self, language: &str, rows: &str) -> Language {
        let (file, told) = self.translate(language, rows);
        assert!(told.is_empty(), "{told:#?}");
        file
    }

    #[track_caller]
    pub fn played(&self, language: &str, rows: &str) -> Vec<String> {
        lines(&self.story.in_language(language, &[self.file(language, rows)]))
    }
}

/// The lines that `main` begins with.
pub fn lines(story: &Story) -> Vec<String> {
    let mut world = World::new(story, 0);
    let (mut talk, mut lines) = (Talk::start(&world, "main", Cast::default()).unwrap(), Vec::new());
    while let Event::Line(line) = talk.next(&mut world).unwrap() {
        lines.push(line.text().to_owned());
    }
    lines
}

#[test]
fn shown_names_are_listed_and_translated() {
    let game = Game::of(
        r#"
        global held = Item.badge
        : You hold {held}. [@a]
        : {Item.ticket}, {Item.key}, {Item.odd}. [@b]
        : {held, select, badge {Shiny.} other {Dull.}} [@c]
        --- file items
        /// Things in a pocket.
        enum Item: badge "your badge", key, ticket "a ticket", odd "<{odd}> [x] // # \\ -> a"
        "#,
    );
    let texts = game.compiler.texts(None);
    let names = Vec::from_iter(texts.iter().filter(|it| it.kind == TextKind::Variant));
    assert_eq!(names.len(), 3);
    assert_eq!((&*names[0].key, &*names[0].source), ("items@:Item.badge", "your badge"));
    assert_eq!(names[0].notes[0], "Things in a pocket.");
    assert!(names[0].notes[1].contains("Item `badge`"));
    let german = "
        main@a = Du hältst {held}.
        main@c = {held} glänzt.
        items@:Item.badge = deine Marke
        items@:Item.odd = seltsam";
    assert_eq!(
        game.played("de", german),
        ["Du hältst deine Marke.", "a ticket, key, seltsam.", "deine Marke glänzt."]
    );
}

#[test]
fn a_phrase_is_translated_with_its_arguments() {
    let game = Game::of(
        r#"
        : {coins(1)} and {coins(3)} and {coins(5)}. [@a]
        : {gift(badge, 2)}
        --- file words
        enum Item: badge "badge", key "key"
        global phrase coins(n: int): {n} gold
        global phrase gift(item: Item, n: int): the {item} with {coins(n * 11)}
        "#,
    );
    let coins = game.compiler.texts(None).into_iter().find(|it| it.key == "words@:gift").unwrap();
    assert_eq!(coins.notes, ["It is given `item` (Item), `n` (int)."]);
    let polish = "
        words@:coins = {n, plural, one {moneta} few {# monety} many {# monet} other {# monety}}
        words@:gift = {item, select, badge {ta} other {ten}} {item} i {coins(n * 11)}
        words@:Item.badge = odznaka";
    assert_eq!(
        game.played("pl", polish),
        ["moneta and 3 monety and 5 monet.", "ta odznaka i 22 monety"]
    );
}

#[test]
fn a_shown_name_has_no_blank_at_its_edge() {
    crate::harness::check(
        r#"
        enum Item: badge "badge "
        //^ error: cannot begin or end with a blank
        "#,
    );
}
