use std::time::Duration;

use super::{MANUAL, common, import, mutation};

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
        let mut body = || {
            let row = |_| {
                let pieces = rows[dice.usize(..rows.len())].split('@').map(str::to_owned);
                pieces.reduce(|all, next| all + &mutation::awkward(dice) + &next).unwrap() + "\n"
            };
            (0..3).map(row).collect::<String>()
        };
        let (start, side) = (body(), body());
        let made = format!(
            "title: Start\n---\n<<declare $n = 0>>\n{start}===\ntitle: Side\nwhen: once\n---\n{side}===\n"
        );
        let mut bytes =
            if dice.u8(..4) == 0 { common::fenced(MANUAL, "yarn") } else { made }.into_bytes();
        (0..dice.usize(..2)).for_each(|_| mutation::damage(&mut bytes, dice));
        bytes
    });
}

#[test]
fn nesting_is_limited() {
    let many = |piece: &str| piece.repeat(20_000);
    for body in [many("<<if true>>\n"), format!("{{{}", many("(")), format!("{{1{}}}", many("+1"))]
    {
        common::assert_tells(&import(&body), &["more than 64"]);
    }
}
