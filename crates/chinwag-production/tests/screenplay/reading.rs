//! What the rows say.

use chinwag_production::{Layout, Screenplay};

use crate::{assert_links_lead_somewhere, build, screenplay};

/// The scenes of the Fountain, with no blank lines, emphasis or signs of action.
fn read(play: &Screenplay) -> String {
    assert_links_lead_somewhere(&play.html());
    let fountain = play.fountain();
    let rows = fountain.split_once("===\n").unwrap().1.lines().filter(|row| !row.is_empty());
    rows.map(|row| row.trim_start_matches('!').replace('*', "") + "\n").collect()
}

#[track_caller]
fn assert_reads(files: &[(&str, &str)], passages: &[&str]) {
    let read = read(&screenplay(files, Layout::default()));
    passages.iter().for_each(|it| assert!(read.contains(it), "no\n{it}\nin\n{read}"));
}

#[test]
fn each_branch_says_where_to_read_on() {
    let script = "global late = false\n\
        * Knock. [once]\n    if late\n        Ida: Shut.\n    else\n        Ida: Open.\n    : Hm.\n\
        * Go. -> road\n* Wait.\n: Rain.\n== road\nend gone\n";
    let expected = "[The player chooses 1.2, 1.8 or 1.10.]\n1.2 Choice: (only once) Knock.\n\
        [If late (otherwise go to 1.5):]\n@Ida\nShut.\n[Then go to 1.7.]\n1.5 [Otherwise:]\n\
        @Ida\nOpen.\n1.7 Hm.\n[Then go to 1.11.]\n1.8 Choice: Go.\n1.9 [Go to scene 2 (road).]\n\
        1.10 Choice: Wait.\n1.11 Rain.\n[The scene is over.]\n.a: road #2#\n(reached from 1.9)\n\
        [The talk ends, with the outcome “gone”.]\n";
    assert_reads(&[("a", script)], &[expected]);
}

#[test]
fn conditions_keep_their_sense_in_words() {
    let head = "global a = false\nglobal b = false\nglobal n = 0\nquery has(it: text) -> bool\n\
        enum Mood: calm, cross\nglobal mood = Mood.calm\nparam rum = false\nparam fee = 3\n";
    let cases = [
        ("not (a and b)", "not a or not b"),
        ("a and (b or n > 2)", "a and (b or n is more than 2)"),
        ("a and not (b and n <= 2)", "a and (not b or n is more than 2)"),
        ("not (a or not b) or n != 1", "(not a and b) or n is not 1"),
        ("n - (n + 1) < n * (2 + n)", "n minus (n plus 1) is less than n times (2 plus n)"),
        ("not has(\"key\")", "not has (“key”)"),
        ("mood >= cross", "mood is at least “cross”"),
        ("not seen(@x)", "1.1 has not been played"),
        ("not visits(start) == 0", "scene 1 (start) has been played"),
        ("n >= fee + 1", "n is at least 4"),
        ("rum", "rum (never, here)"),
        ("not rum and a", "not rum (always, here) and a"),
    ];
    for (condition, words) in cases {
        let script = format!("{head}: Hi. [if {condition}] [@x]\n");
        assert_reads(&[("a", &script)], &[&format!("(only if {words}) Hi.")]);
    }
}

#[test]
fn every_wording_stands_in_its_line() {
    let script = "global wet = false\nglobal n = 1\nparam fee = 3\n\
        phrase coins(k: int): {k + 1, plural, =0 {none} other {# coins}}\n\
        Ida: {cycle {Morning} {You again}}{if wet {, drip}}{sequence {, stranger} {}}.\n\
        Ida: {coins(n)}, not {fee - 1}. <pause 2/><color red>So.</color>\n";
    let first = "[(by turns:) Morning / You again][(if wet:) , drip]\
        [(at first:) , stranger / (from then on:) (nothing) ].";
    let second = "[(if n plus 1 is 0:) none / (otherwise:) {n plus 1} coins], not 2. (pause 2) So.";
    assert_reads(&[("a", script)], &[first, second]);
}

#[test]
fn a_piece_continues_its_speech_and_a_direction_is_a_parenthetical() {
    let script = "global chased = true\nOda (whispering): We ran\n+ from the dog [if chased]\n\
        +, and fell.\npick random\n    Ann: One\n    Bob: Two\n+ more.\n";
    let speech = "@Oda\n(whispering)\nWe ran\n(continuing)\n(only if chased)\nfrom the dog\n\
        (continuing)\n, and fell.\n";
    assert_reads(&[("a", script)], &[speech, "@Ann or Bob\n(continuing)\nmore."]);
}

#[test]
fn overrides_are_applied_and_notes_are_shown() {
    let topic = "param who: speaker\n/// The way.\n== start\n-> @gone [if random(0, 1) == 0]\n\
        /// Plain.\nwho: Left. [@way]\nwho: Gone. [@gone]\nwho: Last. [@last]\n";
    let user = "/// Tall.\ncharacter Ann \"Aunt Ann\"\nuse topic(who = Ann) as t\n\
        \x20   /// Cross.\n    reword @way: Right.\n    remove @gone\n    guard @last [if seen(t@way)]\n\
        \x20   /// Added late.\n    after @last\n        : Bye.\n/// First.\n-> t\n";
    let expected = [
        "Note: First.\n1.1 [Go to scene 2 (user.t).]",
        "This is topic as user plays it. Here who is “Ann”.",
        "Note: The way.\n",
        "Go to 2.3.]\n2.2\n@Aunt Ann\n(Cross.)\nRight.\n2.3\n@Aunt Ann\n\
         (only if 2.2 has been played)\nLast.\nNote: Added late.\nBye.\n",
    ];
    let files = [("topic", topic), ("user", user)];
    assert_reads(&files, &expected);
    let fountain = screenplay(&files, Layout::default()).fountain();
    assert!(fountain.contains("Aunt Ann: scene 2. Tall.") && !fountain.contains("Gone."));
    assert_eq!(fountain.matches("First.").count(), 1);
}

#[test]
fn a_line_that_runs_on_says_so() {
    let main = "Ida: Well, [runs on]\nIda: it is four [runs on tight]\n: teen.\n";
    let expected = ["runs on into the next line", "runs on into the next line with no gap"];
    assert_reads(&[("a", main)], &expected);
}

#[test]
fn a_pool_lists_its_members_once_with_their_conditions() {
    let main = "pool barks\npool topics\npool spare\nglobal wet = false\npick specific from barks\n\
        pick random from barks\npick first from spare\noffer from topics\n* Bye.\n";
    let barks = "== soaked [in barks] [if wet] [cooldown 3]\nIda: Hat.\n\
        == idle [in barks] [weight 2]\nIda: Hm.\n== ask [in topics]\n* Why?\n: Never offered.\n";
    let expected = [
        "1.2 [scene 2 (b: soaked): only if wet, rests for 3 turns after it plays]\n\
         1.3 [scene 3 (b: idle): weight 2]\n",
        "[From the pool barks, which is listed at 1.1: any, at random. Then go to 1.5.]\n1.5 ",
        "[From the pool spare, which is empty: ",
        "[From the pool topics: the choices of all that can be offered.]\n1.8 [scene 4 (b: ask)]",
        ".b: soaked #2#\n(in the pool barks)\n",
        "Why?\n[Then go on below the menu that offered this, or if none did, go to 4.3.]",
    ];
    assert_reads(&[("a", main), ("b", barks)], &expected);
}

const SHOP: &str = "param keeper: speaker\nparam price: int\n== start\nkeeper: Welcome.\n\
    Guard: Move along.\n: A bell rings. [@bell]\nkeeper: That is {price}.\n-> @bye [if seen(@bell)]\n\
    keeper: Wait.\nkeeper: Bye. [@bye]\n== gossip\nkeeper: Well, well.\n== weather\nkeeper: Wet.\n";

fn market(layout: Layout) -> Screenplay {
    let keeper = |n: usize| {
        let own = if n == 0 { "    after @bell\n        : A dog barks.\n" } else { "" };
        format!("use shop(keeper = K{n}, price = {}) as s{n}\n{own}", n % 2)
    };
    let street = String::from_iter((0..50).map(keeper)) + "-> s7@bye\n";
    screenplay(&[("shop", SHOP), ("street", &street)], layout)
}

#[test]
fn fifty_uses_show_only_what_differs() {
    let abridged = read(&market(Layout::default()));
    assert_eq!(abridged.matches("Well, well.").count(), 1);
    let first = "Only what differs from street.s1 is written out. In the rest, K0 speaks for K1.\n\
        .street.s0 #2#\nRows 2.1–2.3. As 5.1 to 5.3.\nA dog barks.\n@K0\nThat is 0.\n\
        Rows 2.6–2.8. As 5.5 to 5.7.\n\
        Scenes 3–4. As scene 6 (street.s1: gossip) to scene 7 (street.s1: weather).\n";
    assert!(abridged.contains(first), "{abridged}");
    assert!(abridged.contains("K3 speaks for K1.\nScenes 11–13. As scene 5 "), "{abridged}");
    let full = read(&market(Layout { is_full: true, ..Layout::default() }));
    assert_eq!(full.matches("Well, well.").count(), 50);
}

#[test]
fn an_actor_has_their_scenes_in_full_under_the_same_numbers() {
    let play = market(Layout { character: Some("k3"), ..Layout::default() });
    let read = read(&play);
    assert!(read.contains(".street.s3: gossip #12#\n@K3\nWell, well.") && !read.contains("K2"));
    assert_eq!((play.scene_count(), play.html().matches(" marked\"").count()), (3, 6));

    let (story, notes) = build(&[("a", "Ida: Hi.\n")]);
    let layout = Layout { character: Some("Oda"), ..Layout::default() };
    assert_eq!(Screenplay::of(&story, &notes, layout).err(), Some(vec!["Ida".into()]));
}

#[test]
fn text_stays_text_on_the_page() {
    let script = "/// <u>&amp;\n\"<script>\" (<s>): \\<img src=x> &lt; {\"<q>\"} [#k: \"<em>\"]\n";
    let layout = Layout { title: "</title><hr>", ..Layout::default() };
    let page = screenplay(&[("<tt>", script)], layout).html();
    for tag in ["<u>", "<script>", "<s>", "<img", "<q>", "<em>", "<hr>", "<tt>"] {
        assert!(
            !page.contains(tag) && page.contains(&tag.replace('<', "&lt;").replace('>', "&gt;")),
            "{tag}"
        );
    }
    assert!(page.contains("&amp;lt;") && page.contains("&amp;amp;"));
}

#[test]
fn every_first_value_is_given() {
    let script = "global late = false\nglobal gold = 0\nvar pints = 2\n: Hi.\n";
    assert_eq!(
        screenplay(&[("a", script)], Layout::default()).fountain().matches("at first ").count(),
        3
    );
}
