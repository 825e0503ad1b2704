use std::time::Duration;

use super::{MANUAL, common, import, mutation, nodes};

const ROWS: &str = "Ann: [b]Hi[/b] {$n} #tag|-> Go|-> Stay <<once>>|    Under it.|    -> Deeper <<if $n > 1>>|\
    => Maybe <<once>>||<<detour Side>>|<<jump Side>>|<<return>>|<<stop>>|<<set $n += 1 / 2>>|// A remark.|\
    <<once>>\n<<endonce>>|<<if visited(\"Side\")>>\nYes.\n<<else>>\n<<endif>>|<<wave @ {$n}>>|@|@: @|A #@|\
    [plural value={$n} one=\"@\" other=\"% @\"/]|[select value={$n} @=\"@\"/]|[@ @=@/]|A #line:@|\
    <<@>>|<<set $@ = 1>>|<<call @()>>|<<detour {string($n)}>>|<<enum @>>\n<<case @>>\n<<endenum>>";

#[test]
fn any_file_is_refused_or_plays() {
    let rows = Vec::from_iter(ROWS.split('|'));
    let seconds = std::env::var("CHINWAG_FUZZ_SECONDS").map_or(0, |it| it.parse().unwrap());
    mutation::run("a.yarn", 1500, Duration::from_secs(seconds), |dice| {
        let (start, side) = (mutation::rows(&rows, dice), mutation::rows(&rows, dice));
        let made = format!(
            "title: Start\n---\n<<declare $n = 0>>\n{start}===\ntitle: Side\nwhen: once\n---\n{side}===\n"
        );
        let mut bytes =
            if dice.u8(..4) == 0 { common::fenced(MANUAL, "yarn") } else { made }.into_bytes();
        (0..dice.usize(..2)).for_each(|_| mutation::damage(&mut bytes, dice));
        bytes
    });
}

const OLD_ROWS: &str = "Ann: [b]Hi {$n} #tag¦-> Go¦-> Stay <<if $s>>¦    Under it.¦    [[Up {$n}|Side]]¦\
    [[Side]]¦[[On|Side]] [[@|@]]¦¦  // A remark.¦<<stop>>¦<<set $n += 1 / 2>>¦<<set $s to \"@\">>¦\
    <<set $s to $n>>¦<<set $n to null>>¦<<if $s is 1 or f() xor $n>>\n[[A|Side]]\n<<else>>\nB\n<<endif>>¦\
    <<if not $n == $s>>\n[[A|Side]]\n<<endif>>¦{-$n % 2} {$s + $n + true}¦<<f($n)>>¦<<call g()>>¦@¦@: @¦\
    [plural {$n} one=\"@\" other=\"% @\"]¦[select {$s} a=\"@\"]¦<<@ {$s}>>¦<<set $@ = visitCount()>>";

#[test]
fn any_file_of_yarn_1_is_refused_or_plays() {
    let rows = Vec::from_iter(OLD_ROWS.split('¦'));
    for path in ["a.yarn", "a.yarn.txt"] {
        mutation::run(path, 750, Duration::ZERO, |dice| {
            let (start, side) = (mutation::rows(&rows, dice), mutation::rows(&rows, dice));
            let mut bytes = nodes(&format!("{start}[[On|Side]]\n== Side\n{side}")).into_bytes();
            (0..dice.usize(..2)).for_each(|_| mutation::damage(&mut bytes, dice));
            bytes
        });
    }
}

#[test]
fn nesting_is_limited() {
    let many = |piece: &str| piece.repeat(20_000);
    for body in [many("<<if true>>\n"), format!("{{{}", many("(")), format!("{{1{}}}", many("+1"))]
    {
        common::assert_tells(&import(&body), &["more than 64"]);
    }
}
