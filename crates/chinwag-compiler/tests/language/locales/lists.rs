//! Lists in prose, in each language.

use chinwag::{Cast, Event, Language, Save, Story, Talk, World};

use super::translated::{Game, lines};
use crate::harness::check;

/// A game of one line, which has each list with `and` and then with `or`, and `|` between them.
pub fn listing(lists: &[&str], language: &str) -> Game {
    let each = lists.iter().map(|items| {
        let items = Vec::from_iter(items.split(',').map(|item| format!("{item:?}"))).join(", ");
        format!("{{list({items}), list, and}}|{{list({items}), list, or}}")
    });
    Game::of(&format!(": {} [@a]\n--- language {language}", Vec::from_iter(each).join("|")))
}

#[test]
fn a_script_lists_in_its_own_language() {
    for (language, items, wanted) in [
        ("en", "a", "a|a"),
        ("en", "a,b", "a and b|a or b"),
        ("en-US", "a,b,c,d", "a, b, c, and d|a, b, c, or d"),
        ("en-GB", "a,b,c", "a, b and c|a, b or c"),
        ("en_AU", "a,b,c", "a, b and c|a, b or c"),
        ("de-AT", "a,b,c", "a, b und c|a, b oder c"),
        ("nb", "a,b", "a og b|a eller b"),
        ("sr", "a,b", "a и b|a или b"),
        ("sr-ME", "a,b", "a i b|a ili b"),
        ("zh-HK", "a,b,c", "a、b及c|a、b或c"),
        ("ja", "a,b,c", "a、b、c|a、b、またはc"),
        ("mi", "a,b,c", "a, b, c|a, b, c rānei"),
        ("es", "Inés,Isa,Hilo", "Inés, Isa e Hilo|Inés, Isa o Hilo"),
        ("es-MX", "agua,hielo", "agua y hielo|agua o hielo"),
        ("es", "rojo,índigo", "rojo e índigo|rojo o índigo"),
        ("es", "7,8", "7 y 8|7 u 8"),
        ("es", "piano,órgano", "piano y órgano|piano u órgano"),
        ("es", "10,110", "10 y 110|10 o 110"),
        ("he", "א,ב", "א וב|א או ב"),
        ("iw", "א,Bo", "א ו-Bo|א או Bo"),
    ] {
        assert_eq!(lines(&listing(&[items], language).story), [wanted], "{language}");
    }
}

#[test]
fn a_language_with_no_patterns_does_not_get_english_in_silence() {
    check(
        "
        : {list(1, 2), list, or}
        //^ warning: no list patterns for the language `tlh`
        --- language tlh
        ",
    );
    let game = Game::of(": {list(1, 2), list, or} [@a]");
    let (_, told) = game.translate("tlh", "main@a = {list(1, 2), list, or}!");
    assert!(!told[0].is_error() && told[0].message.contains("no list patterns"));
    assert_eq!(game.played("tlh", "main@a = {list(1, 2)}!"), ["1, 2!"]);
    // Frisian has only its `and`.
    assert_eq!(game.played("fy", "main@a = {list(1, 2), list, and}"), ["1 en 2"]);
    assert_eq!(game.translate("fy", "main@a = {list(1, 2), list, or}").1.len(), 1);
}

const INN: &str = r#"
    enum Item: badge "a badge", ink "ink", key
    character Ann
    character Bo "Bo Lee" [#gender: male]
    global bag = set(badge, ink)
    global guests: list of speaker = list(Ann, Bo)
    global marks: tags = ""
    global gold = 2
    phrase rope: a rope
    phrase coins(n: int): {n, plural, one {a coin} other {# coins}}
    set marks += "wet"
    set marks += "cold"
    : {bag, list, and}. [@bag]
    : {guests}, {gold}. [@guests]
    : {list(rope, coins(gold), coins(1)), list, or}. [@pay]
    : {marks}. [@marks]
    "#;
const NAMES: &str = "
    main@:Item.badge = una placa
    main@:Item.ink = índigo
    character:Bo = Hilario
    main@:rope = una soga
    main@:coins = {n, plural, one {oro} other {# monedas}}
    ";

#[test]
fn a_translation_lists_translated_items_in_its_own_way() {
    let game = Game::of(INN);
    let own = "
        main@bag = ¿{bag, list, or}? {bag}.
        main@guests = {guests, list, and}: {gold}.
        main@pay = {list(rope, coins(gold), coins(1)), list, or}!
        main@marks = {marks, list, and}.";
    assert_eq!(
        game.played("es", &[NAMES, own].concat()),
        [
            "¿una placa o índigo? una placa, índigo.",
            "Ann e Hilario: 2.",
            "una soga, 2 monedas u oro!",
            "cold y wet."
        ]
    );
}

#[test]
fn an_untranslated_text_lists_in_the_language_being_played() {
    let game = Game::of(INN);
    assert_eq!(game.played("es", NAMES)[0], "una placa e índigo.");
    assert_eq!(lines(&game.story)[2], "a rope, 2 coins, or a coin.");
    assert_eq!(game.played("en-GB", "")[2], "a rope, 2 coins or a coin.");
    assert_eq!(game.played("qps", "")[2], "a rope, 2 coins, öř a coin.");
}

#[test]
fn a_translation_is_refused_what_its_value_cannot_do() {
    let game = Game::of(INN);
    for (text, cause) in [
        ("{guests} {gold, list, and}", "`list` needs a set or a list, and `gold` is one value"),
        ("{guests} {gold} {speaker, list, and}", "`speaker` is one value"),
        ("{guests, select, Ann {a} other {b}} {gold}", "`guests` has many items"),
        ("{guests, plural, one {a} other {b}} {gold}", "`guests` has many items"),
        ("{guests.gender} {gold}", "no `{guests.gender}`"),
        ("{gold}", "leaves out `{guests}`"),
    ] {
        let (_, told) = game.translate("de", &format!("main@guests = {text}"));
        assert!(told[0].is_error() && told[0].message.contains(cause), "{text}: {told:?}");
    }
    let (_, told) = game.translate("de", "main@bag = {bag, select, ink {a} other {b}}");
    assert!(told[0].message.contains("`bag` has many items"), "{told:?}");
}

fn on_show(talk: &Talk) -> String {
    match talk.waiting() {
        Some(Event::Line(line)) => line.text().into(),
        Some(Event::Menu(menu)) => Vec::from_iter(menu.choices().map(|it| it.text())).join(" / "),
        other => format!("{other:?}"),
    }
}

/// What is on show at each step, in a language. It is the same if the talk was played in that, was
/// switched to it, or was saved and then loaded in it.
fn shown_every_way(story: &Story, file: Language, steps: usize) -> Vec<String> {
    let (tag, files) = (file.tag().to_owned(), [file]);
    let foreign = story.in_language(&tag, &files);
    let mut games = [story, &foreign].map(|story| {
        let world = World::new(story, 1);
        (Talk::start(&world, "main", Cast::default()).unwrap(), world)
    });
    Vec::from_iter((0..steps).map(|_| {
        for (talk, world) in &mut games {
            if let Some(Event::Menu(menu)) = talk.waiting() {
                let last = menu.choices().count() - 1;
                talk.choose(world, last).unwrap();
            }
            talk.next(world).unwrap();
        }
        let ((talk, world), wanted) = (&games[0], on_show(&games[1].0));
        let bytes = Save::new(world, [("", talk)]).unwrap().to_bytes();
        let loaded = Save::from_bytes(&bytes).unwrap().load(&foreign);
        assert_eq!(on_show(&loaded.talks[0].1), wanted, "loaded: {:?}", loaded.notes);
        let (mut talk, mut world) = games[0].clone();
        world.set("gold", 99).unwrap();
        world.set_language(&tag, &files, [&mut talk]).unwrap();
        assert_eq!(on_show(&talk), wanted, "switched");
        wanted
    }))
}

#[test]
fn what_is_on_show_is_translated_item_by_item_after_a_switch_or_a_load() {
    let game = Game::of(
        r#"
        enum Item: badge "a badge", ink "ink"
        character Ann
        character Bo [#gender: male]
        global gold = 2
        phrase coins(n: int): {n} of {gold} coins
        phrase both(a: text, b: text): {list(a, b), list, and}
        temp guests = list(Ann, Bo)
        : {guests, list, and} have {all(Item), list, and}, {both(coins(1), coins(2))}. [@have]
        who: I am {who}. [for who in guests] [@me]
        * Take {item} for {coins(int(item))}. [for item in all(Item)] [say] [@take]
        offer ask(guests, ink)
        : Well? [@well]
        * {n, plural, =1 {{n + 1}} other {No.}} [for n in list(1, 2)] [say] [@no]
        == ask(guests: list of speaker, about: Item)
        * {who, select, Ann {Ask {guests} about {about}.} other {Nod.}} [for who in guests] [say] [@ask]
        "#,
    );
    let spanish = "
        main@:Item.badge = una placa
        main@:Item.ink = índigo
        character:Bo = Hilario
        main@:coins = {n} de {gold}
        main@have = {guests, list, and}: {all(Item), list, and}; {both(coins(1), coins(2))}.
        main@me = {who.gender, select, male {Él} other {Ella}}, {who}.
        main@take = {coins(int(item))} por {item}.
        main@ask = {who}: {guests, list, and}, {about}.
        main@no = {n}: {n + 1}";
    assert_eq!(
        shown_every_way(&game.story, game.file("es", spanish), 8),
        [
            "Ann e Hilario: una placa e índigo; 1 de 2 y 2 de 2.",
            "Ella, Ann.",
            "Él, Hilario.",
            "0 de 2 por una placa. / 1 de 2 por índigo. / Ann: Ann e Hilario, índigo. / \
             Hilario: Ann e Hilario, índigo.",
            "Hilario: Ann e Hilario, índigo.",
            "Well?",
            "1: 2 / 2: 3",
            "2: 3",
        ]
    );
}
