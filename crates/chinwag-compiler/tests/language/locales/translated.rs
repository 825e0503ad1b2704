//! Shown names, phrases with parameters and lists, in translation.

use chinwag::{Cast, Event, Language, Save, Session, Story, Talk, World};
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
    pub fn told_in(&self, language: &str, rows: &str) -> Story {
        self.story.in_language(language, &[self.file(language, rows)])
    }

    /// The message and help of the error that one row gives.
    #[track_caller]
    pub fn refusal(&self, row: &str) -> String {
        let (_, told) = self.translate("de", row);
        assert!(told.len() == 1 && told[0].is_error(), "{told:#?}");
        format!("{}; {}", told[0].message, told[0].help.as_deref().unwrap_or_default())
    }

    pub fn guidance(&self, key: &str) -> String {
        let texts = self.compiler.texts(None);
        let place = texts.iter().position(|it| it.key == key).expect(key);
        self.compiler.guidance(None, &texts)[place].join("\n")
    }

    #[track_caller]
    pub fn played(&self, language: &str, rows: &str) -> Vec<String> {
        lines(&self.told_in(language, rows))
    }
}

/// A session with a talk at `main`.
pub fn begun(story: &Story, seed: u64) -> Session {
    let mut session = Session::new(story, seed);
    session.start("", "main", Cast::default()).unwrap();
    session
}

/// A line's text, a menu's choices, or `?` and a query.
pub fn words(event: Option<Event>) -> String {
    match event {
        Some(Event::Line(line)) => line.text().into(),
        Some(Event::Menu(menu)) => Vec::from_iter(menu.choices().map(|it| it.text())).join(" | "),
        Some(Event::Query(call)) => format!("?{call}"),
        Some(Event::Command(call)) => format!("!{call}"),
        _ => String::new(),
    }
}

pub fn next(session: &mut Session) -> String {
    words(Some(session.next("").unwrap()))
}

pub fn waiting(session: &Session) -> String {
    words(session.talk("").unwrap().waiting())
}

/// The session in a story, by way of both forms of its save.
pub fn reloaded(session: &Session, story: &Story) -> Session {
    let bytes = Save::from_json(&session.save().unwrap().to_json()).unwrap().to_bytes();
    let mut loaded = Session::new(story, 0);
    assert_eq!(loaded.load(&Save::from_bytes(&bytes).unwrap()), [""; 0]);
    loaded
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

#[test]
fn a_translation_may_use_a_parameter_that_its_source_does_not() {
    let script = r#"
        enum Item: badge "a badge", key "a key"
        character Bo "Bo Lee" [#gender: male]
        phrase gift(who: speaker, n: int, items: set of Item): a gift
        : {gift(Bo, 2, all(Item))}.
        "#;
    let game = Game::of(script);
    let german = "main@:gift = {n, plural, one {Gabe} other {Gaben}} \
        {who.gender, select, male {vom} other {von der}} {who}: {items, list, and}";
    let wanted = ["Gaben vom Bo Lee: a badge und a key."];
    assert_eq!(game.played("de", german), wanted);
    let (_, told) = game.translate("de", "main@:gift = {who, plural, other {x}}");
    assert!(told[0].message.contains("`who` is not a number"), "{told:?}");

    // A file that has shipped knows a parameter by its name and type.
    let file = [game.file("de", german)];
    let turned =
        script.replace("who: speaker, n: int", "n: int, who: speaker").replace("Bo, 2", "2, Bo");
    assert_eq!(lines(&Game::of(&turned).story.in_language("de", &file)), wanted);
    let renamed = Game::of(&script.replace("n: int", "size: int")).story;
    assert_eq!(lines(&renamed.in_language("de", &file)), ["a gift."]);
}

#[test]
fn an_enum_that_is_declared_twice_is_translated_once() {
    let twice = "enum Item: badge \"a badge\"\n";
    let game = Game::of(&format!("{twice}: {{Item.badge}}\n--- file inn\n{twice}"));
    assert_eq!(
        game.compiler.texts(None).iter().filter(|it| it.kind == TextKind::Variant).count(),
        1
    );
    assert_eq!(game.played("de", "inn@:Item.badge = Marke"), ["Marke"]);
}

#[test]
fn a_file_that_has_shipped_follows_phrases_and_shown_names() {
    let old = Game::of(
        r#"
        enum Mood: angry "angry"
        enum Item: key "a key"
        phrase rope: a rope
        phrase ale: ale
        phrase tea(n: int): {n} teas
        global phrase coin: a coin
        : {Mood.angry}, {Item.key}, {rope}, {ale}, {coin}.
        : {tea(2)}! [@tea]
        "#,
    );
    let german = "
        main@:Mood.angry = böse
        main@:Item.key = Schlüssel
        main@:rope = Seil
        main@:ale = Bier
        main@:tea = {n} Tees
        main@tea = Ah, {tea(2)}!
        main@:coin = Münze";
    let new = Game::of(
        r#"
        enum Mood: cross "angry" [was angry as cross]
        phrase cord: a rope [was rope]
        : {Mood.cross}, {Item.key}, {cord}, {words.beer}, {coin}.
        : {words.tea(2)}! [@tea]
        --- file words
        enum Item: key "a key"
        phrase beer: ale [was main.ale]
        phrase tea(n: int): {n} teas
        global phrase coin: a coin
        "#,
    );
    assert_eq!(
        lines(&new.story.in_language("de", &[old.file("de", german)])),
        ["böse, Schlüssel, Seil, Bier, Münze.", "Ah, 2 Tees!"]
    );
}
