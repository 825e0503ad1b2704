use crate::{assert_has_rows, plays, wag};

#[test]
fn blocks_fall_through_and_the_file_ends_the_talk() {
    plays(
        "== start ===\nann: \"One\"\n=== empty ===\n=== ===\n=== 2nd ==\nann: \"Two\"\n=== end ===",
        "> start\nann: One\nann: Two\nend",
    );
}

#[test]
fn a_repeated_label_means_the_next_below_or_else_the_first() {
    plays(
        r#"=== fog ===
        ann: "first"
        -> exit
        === start ===
        -> fog
        === fog ===
        ann: "second"
        -> fog
        === fog_2 ===
        ann: "another"
        -> exit"#,
        "> start
        ann: second
        ann: first
        end
        > start dock.fog_2
        ann: another",
    );
}

#[test]
fn once_works_on_lines_jumps_and_ifs() {
    plays(
        r#"ann: "Hello." [once]
        if [once]
            ann: "New here?"
        else
            ann: "You again."
        endif
        -> exit [once]
        ann: "Still here.""#,
        "> start
        ann: Hello.
        ann: New here?
        end
        > start
        ann: You again.
        ann: Still here.
        end",
    );
}

#[test]
fn a_label_and_a_menu_may_stand_inside_an_if() {
    plays(
        r#"parrot NO
        if [once]
            1 "Why?" -> why
            === why ===
            ann: "Because."
        else
            ann: "I told you."
        endif
        ann: "Anyway.""#,
        "> start
        * Why?
        > 0
        ann: Because.
        ann: Anyway.
        end
        > start
        ann: I told you.
        ann: Anyway.
        end",
    );
}

#[test]
fn branches_may_be_empty_or_chained() {
    plays(
        r#"if [tide() == 0]
        elif [tide() == 1]
            ann: "Low."
        else
            // nothing to say
        endif
        ann: "Done.""#,
        "> start\n? tide() = 0\nann: Done.",
    );
}

#[test]
fn init_gives_first_values_once() {
    plays(
        r#"=== init ===
        { YACK("visits_made", 10) }
        -> exit
        === start ===
        { YACK("visits_made")++ }"#,
        "> get dock.visits_made
        = 10
        > start
        end
        > start
        end
        > get dock.visits_made
        = 12",
    );
}

#[test]
fn the_rest_of_init_runs_once_before_the_first_talk() {
    plays(
        ":init\n!g.fare <- 2\n!g.fare *= 3\n!ringBell()\n-> exit\n:start\nann: \"$g.fare\"",
        "> start\n! ringBell()\nann: 6\nend\n> start\nann: 6\nend",
    );
}

#[test]
fn an_init_that_play_jumps_to_resets_its_variables() {
    plays(
        "=== init ===\n{ YACK(n) <- 1 }\n-> exit\n=== start ===\n{ YACK(n) = 5 }\n-> init",
        "> start\nend\n> get n\n= 1",
    );
}

#[test]
fn directives_are_commands() {
    plays(
        r#":start
        pause 2
        waitfor ann
        waitfor
        waitwhile g.busy()
        shutup
        dialog ann
        override done
        allowobjects YES
        :done
        ann: "Off we go." -> exit
        ann: "Never said.""#,
        r#"> start
        ! pause(2)
        ! waitfor("ann")
        ! waitfor()
        ! waitwhile("g.busy()")
        ! shutup()
        ! dialog("ann")
        ! override("done")
        ! allowobjects(true)
        ann: Off we go.
        end"#,
    );
}

#[test]
fn comments_of_every_dialect_carry_over() {
    let script = r#"// one
        === init ===
        { YACK(n) <- 0 // two
        }
        -> exit
        ## three
        === start ===
        ; four
        ann: "a -- b // c" -- five
        1 "A" -> exit # six
        // seven
        2 "B" -> exit
        { wave() /* eight */ }"#;
    let comments = ["one", "two", "three", "four", "five", "six", "seven", "eight"];
    let wag = wag(script);
    let found: Vec<_> = wag.lines().filter_map(|row| row.trim().strip_prefix("// ")).collect();
    assert_eq!(found, comments);
    assert_has_rows(&wag, &["ann: a -- b \\// c"]);
}
