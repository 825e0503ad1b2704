//! How a flattened script reads, and what it could get wrong. All other cases are flattened too.

use chinwag_compiler::{Compiler, Input, Settings, ShownIds, Source};

use super::{flattened, play, story_of};
use crate::harness::{Game, Mode, Project, show};

const INN: &str = "
        [#music: inn]
        global gold = 12
        global unused = 0
        // Ann knows everything.
        use topics/rumours(teller = Ann) as gossip
            /// Darkly.
            reword @mine: Cursed.
            guard @ask_road [if gold > 1 or false]
            // The hook for the sword.
            before @more
                Cy: Buy a sword.
            remove @weather
        offer gossip // all that she knows
        --- file topics/rumours
        param teller: speaker
        var asked = 0
        * The mine? [@ask_mine]
            /// He lost a cousin there.
            teller: Flooded. [@mine]
            | So they say.
            | And worse. [@more]
        // Wolves come later.
        * The road? [if asked == 0] [@ask_road]
        * The weather? [@weather]
";

#[test]
fn it_reads_as_its_source_does_and_says_where_each_change_came_from() {
    let expected = "\
[#music: inn]
// main, with all that it uses and every override applied.
global gold = 12

== start
offer gossip_start // all that she knows

// ---- gossip: topics/rumours, as used at main.wag:5 ----
// Ann knows everything.
param gossip_teller: speaker = Ann
var gossip_asked = 0

== gossip_start
* The mine? [@gossip_ask_mine]
    // reworded by main.wag:7
    /// He lost a cousin there.
    /// Darkly.
    Ann: Cursed. [@gossip_mine]
    | So they say.
    // added by main.wag:10
    // The hook for the sword.
    Cy: Buy a sword.
    Ann: And worse. [@gossip_more]
// guarded by main.wag:8
// Wolves come later.
* The road? [if gossip_asked == 0 and (gold > 1 or false)] [@gossip_ask_road]
// @weather removed by main.wag:12
";
    assert_eq!(flattened(&Project::of(INN), ShownIds::Needed).text, expected);
}

#[test]
fn a_file_with_a_byte_order_mark_and_crlf_flattens_as_a_clean_one() {
    let (clean, mut saved) = (Project::of(INN), Project::default());
    for module in ["main", "topics/rumours"] {
        let text = format!("\u{feff}{}", clean.text(module).replace('\n', "\r\n"));
        saved.change(&format!("file {module}"), text);
    }
    assert_eq!(flattened(&saved, ShownIds::All).text, flattened(&clean, ShownIds::All).text);
}

#[test]
fn the_ids_that_it_shows_are_those_that_overrides_take() {
    let mut project = Project::of(INN);
    let text = flattened(&project, ShownIds::All).text;
    let rows = Vec::from_iter(text.lines().map(str::trim));
    let unstamped =
        rows.iter().position(|row| row.starts_with("| So they say. [@gossip_")).unwrap();
    let name = rows[unstamped - 1].strip_prefix("// ").unwrap();
    project.change("file fix", format!("patch main\n    reword {name}: Found.\n"));
    assert!(flattened(&project, ShownIds::Needed).text.contains("| Found."));
}

#[test]
fn no_name_is_captured_by_another() {
    play(
        "
        var gold = 1
        var calm = 2
        var Ann: speaker = Cy
        var topic_n = 3
        use topic
            after @line
                : {purse} {topic_n} [@topic_line]
        call topic.says(7, 8)
        Ann: {gold} {calm}
        == topic_says
        : Never.
        --- file topic
        enum Mood: calm, angry
        global gold = 100
        global purse = 200
        var n = 4 per npc
        var mood = calm
        == says(purse: int, topic_n: int)
        set purse += 1
        set n of Ann += 1
        Ann: {gold} {purse} {topic_n} {n of Ann} {mood} [@line]
        --- play
        Ann: 100 8 8 5 calm
        : 200 3
        Cy: 1 2
        ",
    );
}

#[test]
fn a_global_of_a_mod_does_not_hide_a_speaker_of_the_game() {
    play(
        "
        Ann: Hello. [@line]
        --- file extra:changes
        global Ann: speaker = Cy
        patch main
            before @line
                Ann: First.
        --- play
        Cy: First.
        Ann: Hello.
        ",
    );
}

#[test]
fn speakers_are_declared_once_a_mod_declares_one() {
    play(
        "
        Old Man: Hello. [@line]
        \"ferryman\": Hello.
        --- file extra:changes
        character Goose
        patch main
            before @line
                Goose: Honk.
        --- play
        Goose: Honk.
        Old Man: Hello.
        ",
    );
}

#[test]
fn blocks_that_overrides_empty_still_compile() {
    play(
        "
        use topic
            remove @a
            remove @b
            remove @c
            remove @d
        -> topic
        == other
        * Offered.
        --- file topic
        if true
            : A. [@a]
        else
            : B. [@b]
        pick first
            : C. [@c]
            offer main.other
        * Apart.
        pick first
            * D. [@d]
        --- play
        menu Offered.
        > pick Offered.
        menu Apart.
        ",
    );
}

#[test]
fn a_mark_that_a_thousand_uses_share_takes_a_row_for_each() {
    let uses: String = (0..1000).map(|n| format!("use topic as t{n}\ncall t{n}\n")).collect();
    let project = Project::of(&format!("{uses}--- file topic\n: Secret. [once per game]"));
    let flat = flattened(&project, ShownIds::Needed);
    assert!(flat.text.len() < 300 * 1000);
    story_of(&flat);
}

#[test]
fn what_one_script_cannot_say_is_one_warning_at_its_source() {
    let cases = [
        ("* Psst. [once shown per game]", 1),
        ("pick first\n    -> @psst\nmenu [once per game]\n* Psst. [@psst]", 2),
        ("var page: section = start\n: At {page}.", 2),
        ("command open(page: section)\ndo open(start)", 2),
        ("query next() -> section\n-> {next()}", 2),
        ("var page: section = start\nlet name = text(page)\n: {name}", 2),
    ];
    for (topic, line) in cases {
        let case = format!("use topic as a\nuse topic as b\n-> a\n--- file topic\n{topic}");
        let warnings = flattened(&Project::of(&case), ShownIds::Needed).warnings;
        assert_eq!(warnings.len(), 1, "{topic}");
        assert!(
            warnings[0].to_string().starts_with(&format!("topic.wag:{line}:")),
            "{}",
            warnings[0]
        );
    }
    let door =
        "use topic\npick first\n    -> topic@a\n--- file topic\n: A. [once] [@a]\non end\n    : B.";
    let warnings = flattened(&Project::of(door), ShownIds::Needed).warnings;
    assert!(warnings[0].to_string().starts_with("main.wag:3:"), "{}", warnings[0]);
    let mut compiler = Compiler::default();
    let input = |text, language: &str| {
        let settings = Settings { language: language.into(), ..Settings::default() };
        Input::Sources(vec![Source::new(language, text)], settings)
    };
    let patch =
        "patch en\n    reword @a: {2, plural, one {kot} few {koty} many {kotów} other {kota}}";
    let build =
        compiler.build(input(": Cats. [@a]", "en"), vec![("cats".into(), input(patch, "pl"))]);
    let flat = compiler.flatten(&build.story.unwrap(), "en", ShownIds::Needed).unwrap();
    assert!(flat.warnings[0].message.contains("another language"), "{}", flat.warnings[0]);
    let skipped = ": A. [@a]\n--- file extra:fix\non end\n    : Z.\npatch main\n    \
        after @a\n        -> @b\n    after @gone\n        : B. [@b]";
    let warnings = flattened(&Project::of(skipped), ShownIds::Needed).warnings;
    assert!(warnings[0].message.contains("not in place"), "{}", warnings[0]);
    let idle = flattened(&Project::of("use topic\n--- file topic\n: Hm."), ShownIds::Needed);
    assert!(idle.warnings[0].message.contains("nothing to play"));
    let moved = "use topic\n    replace @a\n        : New.\n-> topic\n--- file topic\n\
        pick best\n    -> @a\npick best\n    : Old. [priority 2] [@a]";
    assert!(
        flattened(&Project::of(moved), ShownIds::Needed).warnings[0].message.contains("priority")
    );
}

#[test]
fn a_stop_just_after_an_offered_choice_runs_the_on_end_of_all_that_offered_it() {
    let project = Project::of(
        "
        use inn
        offer inn
        --- file inn
        use cellar
        offer cellar
        on end
            : Inn.
        --- file cellar
        * Wine.
            : Never.
        on end
            : Cellar.
        ",
    );
    let flat = flattened(&project, ShownIds::Needed);
    assert!(flat.warnings.is_empty());
    for story in [project.story(), story_of(&flat)] {
        let mut game = Game::started(&story, 0, Mode::Plainly);
        let (talk, world) = game.talk();
        talk.next(world).unwrap();
        talk.choose(world, 0).unwrap();
        talk.stop();
        let rest = [(); 3].map(|()| show(talk.next(world).unwrap()));
        assert_eq!(rest, [": Cellar.", ": Inn.", "end"]);
    }
}

#[test]
fn the_endings_of_uses_that_were_not_entered_take_few_steps() {
    let uses: String = (0..100).map(|n| format!("use topic as t{n}\noffer t{n}\n")).collect();
    play(&format!("end\n{uses}--- file topic\n* Hm.\non end\n    : Never.\n--- play\nend\n"));
}

#[test]
fn a_replaced_statement_is_picked_only_if_its_guard_passes() {
    play(
        "
        use topic
            guard @old [if false]
            replace @old
                : New.
                : Newer.
        : {seen(topic@old)}
        pick first
            -> topic@old
            -> topic@last
        --- file topic
        : Old. [@old]
        : Last. [@last]
        --- play
        : false
        : Last.
        end
        ",
    );
}

#[test]
fn one_use_can_be_flattened_but_not_a_module_that_needs_params_or_has_no_source() {
    let mut compiler = Compiler::default();
    let story = Project::of(INN).build_with(&mut compiler).story.unwrap();
    let flatten = |compiler: &Compiler, name| {
        let flat = compiler.flatten(&story, name, ShownIds::Needed);
        flat.map(|flat| flat.text).map_err(|error| error.to_string())
    };
    assert!(flatten(&compiler, "main.gossip").unwrap().contains("Ann: Cursed. [@mine]"));
    assert!(flatten(&compiler, "topics/rumours").unwrap_err().contains("only plays as part"));
    assert!(flatten(&compiler, "mian").unwrap_err().contains("did you mean `main`?"));
    compiler.build(Input::Compiled(story.game()), Vec::new());
    assert!(flatten(&compiler, "main").unwrap_err().contains("only its compiled form"));
}

#[test]
fn a_section_value_keeps_its_use_and_enters_it() {
    play(
        r"
        use topics/old-shop(leave = bye) as shop
            redirect @stay -> {next}
        global next: section = topics/old-shop.wares
        call {next}
        set next = shop.wares
        : Changed. [if shop.wares == next]
        call {next}
        set next = bye
        * In. -> {shop.door}
        == bye
        : Bye.
        --- file topics/old-shop
        param leave: section = wares
        var door: section = hall
        var sold = 0
        == wares
        set sold += 1
        : Sold {sold}.
        == hall
        call {leave}
        -> wares [@stay]
        on end
            : Closed after {sold}.
        --- play
        : Sold 1.
        : Changed.
        : Sold 1.
        menu In.
        > pick In.
        : Bye.
        : Bye.
        : Closed after 1.
        : Closed after 1.
        end
    ",
    );
}

#[test]
fn files_that_hold_only_declarations_are_told_apart() {
    play(
        "
        Ann: {gold} and {fame}.
        --- file cast
        global gold = 1
        --- file engine
        command shake()
        --- file world
        global fame = 7
        --- play
        Ann: 1 and 7.
        ",
    );
}

#[test]
fn text_stays_text_among_the_sections_of_another_module() {
    super::play(
        r"
        use road
            reword @go: * Onward
        == start
        call road
        -> mill
        == mill
        : Here.
        --- file road
        : Town → mill
        * Go. [@go]
        --- play
        : Town → mill
        menu * Onward
    ",
    );
}

#[test]
fn a_reworded_line_does_not_keep_the_recording_of_its_old_words() {
    let project = Project::of(
        "
        use road
            reword @a: New.
            reword @b: Newer. [#voice: own]
        call road
        --- file road
        Ida: Old. [#voice: first] [#sad] [@a]
        Ida: Older. [#voice: second] [@b]
        Ida: Kept. [#voice: third]
    ",
    );
    let text = flattened(&project, ShownIds::Needed).text;
    assert!(
        text.lines().filter(|row| row.starts_with("Ida")).eq([
            "Ida: New. [#sad] [@road_a]",
            "Ida: Newer. [#voice: own] [@road_b]",
            "Ida: Kept. [#voice: third]",
        ]),
        "{text}"
    );
}
