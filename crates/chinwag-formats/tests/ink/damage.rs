//! Whatever a file holds, it is refused at a line, or it compiles and plays.

use std::time::Duration;

use super::mutation;

const SEED: &str = include_str!("../../../../fuzz/seed.ink");

const ROWS: &str = "Ann: Hi {n} #tag¦* Go¦+ (@) Stay[.] here¦* * {n > 1} [Deeper @]¦* ->¦- @¦- - (@) On.¦¦\
    -> side ->¦<- other¦-> DONE¦~ n += 1¦~ temp @ = n¦// @¦<> @¦@ <>¦@¦@: @¦A #@¦A #@: @¦A #id:@¦* @ #@¦\
    {@|@}¦{&a|{n: @|b}}¦{n:\n- 1: @\n- else: B\n}¦{n > 0:\n* Inside\n-> DONE\n}¦{f(n)} @¦~ f(n)¦\
    {\"@\"}¦~ bag += b¦{bag} {side}¦VAR @ = 1¦LIST @ = x, (@)¦= @\nStitch.¦EXTERNAL @(a)";

fn body(dice: &mut fastrand::Rng) -> String {
    mutation::rows(&Vec::from_iter(ROWS.split('¦')), dice)
}

#[test]
fn any_file_is_refused_or_plays() {
    let seconds = std::env::var("CHINWAG_FUZZ_SECONDS").map_or(0, |it| it.parse().unwrap());
    mutation::run("a.ink", 1500, Duration::from_secs(seconds), |dice| {
        let made = format!(
            "VAR n = 0\nLIST bag = (a), b\n-> first\n== first\n{}-> END\n== side\nAside.\n->->\n\
             == other\n{}-> DONE\n== function f(ref x)\n~ x++\nSaid\n",
            body(dice),
            body(dice)
        );
        let mut bytes = if dice.u8(..4) == 0 { SEED.into() } else { made }.into_bytes();
        (0..dice.usize(..2)).for_each(|_| mutation::damage(&mut bytes, dice));
        bytes
    });
}
