//! Times the parser and formatter on a generated script of 150,000 rows. Run it with `--release`.

use std::time::{Duration, Instant};

use chinwag_syntax::{format, parse};

fn section(n: usize) -> String {
    format!(
        "== scene_{n}
Old Man: The road north has been closed since the thaw, and nobody here will say why.
| I would take the ferry if I were you, though the ferryman charges what he likes.
: He turns back to the fire, and for a while there is only the sound of the rain.
* Ask him what he has heard about the mine above the village. [once]
    Old Man: They dug too near the river, and one night the river came in. [#worried]
    set gold += {n}
* Offer to pay for another round of the dark ale. -> scene_0 [needs gold >= 2]
Ann: That leaves me with {{gold}} coins, which is <b>not</b> enough for the crossing.
Ann: I suppose that I could walk along the bank until I find a place to wade across.
"
    )
}

fn fastest<T>(run: impl Fn() -> T) -> Duration {
    let timed = |_| {
        let began = Instant::now();
        std::hint::black_box(run());
        began.elapsed()
    };
    (0..15).map(timed).min().unwrap_or_default()
}

fn main() {
    let plain: String = (0..15_000).map(section).collect();
    let stamped = format(&plain, &parse(&plain), |_| None).expect("the script is correct");
    for (name, text) in [("unstamped", plain), ("stamped", stamped)] {
        let tree = parse(&text);
        println!(
            "{name}: {} rows, {:.1} MB; fastest of 15: parse {:.1?}, format {:.1?}",
            tree.rows.len(),
            text.len() as f64 / 1e6,
            fastest(|| parse(&text)),
            fastest(|| format(&text, &tree, |_| None)),
        );
    }
}
