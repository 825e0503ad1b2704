//! Speakers, text, markup, data, forms and phrases.

use chinwag::{Event, Value};

use crate::harness::{Game, Mode, Project, play, show};

#[test]
fn speakers_are_words_names_or_values() {
    play(
        r#"
        var who: speaker = Old Tom
        Dr. O'Neil-Smith: One: two.
        | Again.
            | In its block.
        "ferryman": Quoted.
        旅人: こんにちは。
        who: By value.
        {if false then who else npc}: By expression.
        player: I am {player}, you are {npc}, and this is {speaker}.
        --- play
        > start npc=Ann
        Dr. O'Neil-Smith: One: two.
        Dr. O'Neil-Smith: Again.
        Dr. O'Neil-Smith: In its block.
        ferryman: Quoted.
        旅人: こんにちは。
        Old Tom: By value.
        Ann: By expression.
        player: I am player, you are Ann, and this is player.
    "#,
    );
}

#[test]
fn characters_have_display_names_and_data() {
    play(
        r#"
        character Mara "Mara Voss" [#gender: female] [#age: 31]
        character Old Man
        character guard "The Guard" [#gender: male]
        Mara: {speaker.name}, {speaker.age}, {speaker.gender, select, female {she} other {they}}.
        Old Man: {player.name} is {player.gender}.
        guard: {npc.name}: {npc.gender, select, male {he} female {she} other {they}}.
        npc: {Mara.name}.
        --- play
        > start player=Mara npc=Stranger
        Mara Voss: Mara Voss, 31, she.
        Old Man: Mara Voss is female.
        The Guard: Stranger: they.
        Stranger: Mara Voss.
    "#,
    );
}

#[test]
fn special_signs_can_be_escaped_and_are_otherwise_text() {
    play(
        r#"
        : \{a\} \<b\> \\ \[if x\] a\nb c:\d } 3 < 4 <3 # \#
        : [Persuade] Let me in. \// said aloud
        : Go \-> north
        * Left -> right, or so. \[x\]
        --- play
        : {a} <b> \ [if x] a⏎b c:\d } 3 < 4 <3 # #
        : [Persuade] Let me in. // said aloud
        : Go -> north
        menu Left -> right, or so. [x]
    "#,
    );
}

#[test]
fn markup_arrives_as_ranges_in_opening_order() {
    play(
        r#"
        var name = "<i>{é}</i>"
        : é <b>so <color red>{name}</></b><pause 0.5/>!
        : <wave speed=2 name="x y">hi</wave>
        : {1, plural, one {<b>#</b> cat} other {<i>#</i> cats}}
        --- play
        : é so <i>{é}</i>! <b at 2 "so <i>{é}</i>"> <color red at 5 "<i>{é}</i>"> <pause 0.5 at 15 "">
        : hi <wave [#speed: 2] [#name: "x y"] at 0 "hi">
        : 1 cat <b at 0 "1">
    "#,
    );
}

#[test]
fn data_keeps_its_types() {
    play(
        r#"
        : Hi. [#a] [#b: 2] [#c: -0.5] [#d: false] [#e: "2"] [#f: two words] [#g: "a]b"]
        --- play
        : Hi. [#a: true] [#b: 2] [#c: -0.5] [#d: false] [#e: "2"] [#f: "two words"] [#g: "a]b"]
    "#,
    );
    let story = Project::of("[#zone: inn]\n== hub [#music: 3]\n: Hi. [#x] [@hi]").story();
    let data = |at, key| story.data(at).unwrap().get(key);
    assert_eq!(data("main", "zone"), Some("inn".into()));
    assert_eq!(data("main.hub", "music"), Some(Value::Int(3)));
    assert_eq!(data("main@hi", "x"), Some(true.into()));
}

#[test]
fn forms_choose_by_number_rank_and_value() {
    play(
        r"
        enum Mood: calm, angry
        var mood = angry
        call show(0)
        call show(1)
        call show(2)
        call show(23)
        : {1.5, plural, one {# mile} other {# miles}} {-1, plural, one {# step} other {# steps}}
        : {mood, select, calm {Hm} other {Grr {true, select, true {yes} other {no}}}}
        : {2, plural, other {{mood, select, angry {# \# blows} other {none}}}}
        == show(n: int)
        : {n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}, {n, plural, offset:1 =0 {nobody} =1 {you} one {you and # other} other {you and # others}}
        --- play
        : 0th, nobody
        : 1st, you
        : 2nd, you and 1 other
        : 23rd, you and 22 others
        : 1.5 miles -1 step
        : Grr yes
        : 2 # blows
    ",
    );
}

#[test]
fn plurals_follow_the_source_language() {
    play(
        r"
        call coins(1)
        call coins(22)
        call coins(12)
        call coins(1.5)
        == coins(n: float)
        : {n, plural, one {# moneta} few {# monety} many {# monet} other {# monety (ułamek)}}
        --- language pl
        --- play
        : 1 moneta
        : 22 monety
        : 12 monet
        : 1,5 monety (ułamek)
    ",
    );
}

#[test]
fn plural_categories_are_those_of_cldr() {
    use icu_plurals::PluralRules;
    let script = "
        global n = 0.0
        : {n, plural, zero {Zero} one {One} two {Two} few {Few} many {Many} other {Other}}
        : {n, selectordinal, zero {Zero} one {One} two {Two} few {Few} many {Many} other {Other}}
        -> start
        --- language ";
    let languages = "ar be br ca cs cy da de en es fil fr ga gd he hi hr hu is it ja ka kk lt lv \
        mk mt pl pt pt-BR pt-PT ro ru si sl sq sv tr uk zh-Hant";
    let wholes = (0..=125).chain([200, 800, 1000, 1011, 21_000, 1_000_000, 2_000_000, 1_000_001]);
    let fractions = ["0.1", "0.5", "1.1", "1.5", "2.3", "0.01", "0.11", "5.21", "11.004"];
    let numbers: Vec<_> = wholes.map(|n| n.to_string()).chain(fractions.map(Into::into)).collect();
    for language in languages.split(' ') {
        let story = Project::of(&format!("{script}{language}")).story();
        let mut game = Game::started(&story, 0, Mode::Plainly);
        let (talk, world) = game.talk();
        let locale = language.parse::<icu_locale_core::Locale>().unwrap();
        let cardinal = PluralRules::try_new_cardinal((&locale).into()).unwrap();
        let ordinal = PluralRules::try_new_ordinal((&locale).into()).unwrap();
        for number in &numbers {
            world.set("n", number.parse::<f64>().unwrap()).unwrap();
            for rules in [&cardinal, &ordinal] {
                let category =
                    rules.category_for(&number.parse::<fixed_decimal::Decimal>().unwrap());
                let shown = show(talk.next(world).unwrap());
                assert_eq!(shown, format!(": {category:?}"), "{number} in {language}");
            }
        }
    }
}

#[test]
fn a_phrase_is_a_value_that_is_worked_out_when_shown() {
    play(
        r#"
        var n = 1
        phrase rope: {n, plural, one {a rope} other {# ropes}}
        var item = rope
        command give(item: text)
        call offer_item(item)
        == offer_item(what: text)
        : Take {what}.
        set n = 2
        : Take {what}, {item == rope}.
        do give(what)
        --- play
        : Take a rope.
        : Take 2 ropes, true.
        do give("2 ropes")
        > get item = "2 ropes"
    "#,
    );
}

#[test]
fn a_recording_is_known_by_id_speaker_and_branch() {
    let script = r#"
        npc: {player, select, Bo {Sir} other {You}}! [@hail]
        Ann: Hi. [#voice: "12281"]
        : Dusk. [@dusk]"#;
    for mode in Mode::ALL {
        let mut game = Game::started(&mode.story(&Project::of(script)), 0, mode);
        for key in ["main/hail.npc.other", "12281", "main/dusk"] {
            let (talk, world) = game.talk();
            talk.next(world).unwrap();
            game.pause();
            let Some(Event::Line(line)) = game.talk().0.waiting() else { panic!("no line") };
            assert_eq!(line.voice(), key);
        }
    }
}
