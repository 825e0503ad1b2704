//! Random texts that are dense with branches, in two languages, and edited under a save.

use chinwag::{Cast, Event, Save, Talk, World};
use chinwag_voice::Casting;
use fastrand::Rng;

use crate::booth::{Booth, stories};

const DECLARATIONS: &str = "enum Item: badge \"a badge\", ink \"some ink\", key\n\
    enum Mood: calm, cross, sad\nglobal item = badge\nglobal mood = calm\nglobal wet = false\n\
    global late = false\nglobal gold = 0\nlet roll = random(0, 1)\n\
    phrase wrap(inner: text): ({inner})\n\
    phrase stars(n: int): {if n > 0 {*{stars(n - 1)}}}\n";
const SHUFFLE: &str = "set item = random(all(Item))\nset mood = random(all(Mood))\n\
    set wet = roll == 0\nset late = roll == 0\nset gold = random(0, 2)\n";

#[derive(Clone)]
enum Part {
    Word(u32),
    Value(&'static str),
    Variety(&'static str, Vec<Vec<Part>>),
    /// What opens it, and what comes before each case.
    Form(&'static str, &'static [&'static str], Vec<Vec<Part>>),
}

fn random_text(dice: &mut Rng, depth: u32, values: &[&'static str]) -> Vec<Part> {
    const IF: &[&str] = &["", "else "];
    const FORMS: &[(&str, &[&str])] = &[
        ("if wet", IF),
        ("if not wet", IF),
        ("if wet and late", IF),
        ("if late or mood == sad", IF),
        ("if mood != calm", IF),
        ("if gold > 1", IF),
        ("if roll == 1", IF),
        ("wet, select,", &["false ", "other "]),
        ("mood, select,", &["calm ", "other "]),
        ("mood, select,", &["sad ", "cross ", "other "]),
        ("item, select,", &["ink ", "other "]),
        ("roll, select,", &["0 ", "other "]),
        ("gold, plural,", &["one ", "other "]),
    ];
    let inner = |dice: &mut Rng, count| {
        Vec::from_iter((0..count).map(|_| random_text(dice, depth - 1, values)))
    };
    let parts = (0..if depth == 2 { 2 } else { dice.u8(1..3) }).map(|_| match dice.u8(..8) {
        _ if depth == 0 || depth == 1 && dice.u8(..3) > 0 => Part::Word(dice.u32(..1000)),
        0 => Part::Value(dice.choice(values).unwrap()),
        1..5 => {
            let (modes, count) =
                (["cycle", "sequence", "cycle", "shuffle", "random"], dice.usize(2..4));
            Part::Variety(dice.choice(modes).unwrap(), inner(dice, count))
        }
        _ => {
            let &(head, leads) = dice.choice(FORMS).unwrap();
            Part::Form(head, leads, inner(dice, leads.len()))
        }
    });
    parts.collect()
}

fn spelled(text: &[Part]) -> String {
    let case = |lead: &str, text: &Vec<Part>| format!(" {lead}{{{}}}", spelled(text));
    let part = |part: &Part| match part {
        Part::Word(number) => format!("w{number}"),
        Part::Value(value) => format!("{{{value}}}"),
        Part::Variety(mode, all) => {
            format!("{{{mode}{}}}", String::from_iter(all.iter().map(|it| case("", it))))
        }
        Part::Form(head, leads, all) => {
            format!(
                "{{{head}{}}}",
                String::from_iter(leads.iter().zip(all).map(|it| case(it.0, it.1)))
            )
        }
    };
    Vec::from_iter(text.iter().map(part)).join(" ")
}

/// Adds and moves branches, and moves parts. With `may_add`, it adds varieties too.
fn edited(text: &[Part], dice: &mut Rng, may_add: bool) -> Vec<Part> {
    let mut text = text.to_vec();
    let word = |dice: &mut Rng| vec![Part::Word(dice.u32(1000..2000))];
    for part in &mut text {
        if let Part::Variety(_, all) | Part::Form(_, _, all) = part {
            all.iter_mut().for_each(|it| *it = edited(it, dice, false));
        }
        match (part, dice.u8(..4)) {
            (Part::Variety(_, all), 0) => all.insert(dice.usize(..=all.len()), word(dice)),
            (Part::Variety(_, all), 1) => dice.shuffle(all),
            _ => {}
        }
    }
    if may_add && dice.bool() {
        text.push(Part::Variety("cycle", vec![word(dice), word(dice)]));
    }
    if dice.u8(..4) == 0 {
        text.reverse();
    }
    text
}

fn build(texts: &[Vec<Part>; 4], dice: &mut Rng) -> (String, [chinwag::Story; 2]) {
    let [phrase, line, piece, choice] = texts.each_ref().map(|it| spelled(it));
    let script = format!(
        "{DECLARATIONS}phrase hi: {phrase}\n{SHUFFLE}Ann: A {line} [@a]\n+, {piece} [@b] [if late]\n\
         * C {choice} [say] [@c]\n"
    );
    let german = texts.each_ref().map(|it| (spelled(it), spelled(&edited(it, dice, false))));
    let translate = |source: &str| {
        let (own, other) =
            german.iter().filter(|it| source.ends_with(&it.0)).max_by_key(|it| it.0.len())?;
        Some(format!("Ja{}{other}", source.strip_suffix(own)?))
    };
    let stories = stories(&script, &translate);
    (format!("{script}{german:#?}"), stories)
}

#[test]
fn every_key_has_a_row_with_its_words_and_many_rows_play() {
    let (mut lines, mut whole, mut heard, mut keys, mut left_out) = (0, 0, 0, 0, 0);
    for seed in 0..150 {
        let dice = &mut Rng::with_seed(seed);
        let values = [
            "item",
            "hi",
            "wrap(hi)",
            "stars(gold)",
            "wrap(hi + \"!\")",
            "hi + text(gold)",
            "\"-\" + hi",
        ];
        let mut texts =
            [&values[..1], &values, &values, &values].map(|it| random_text(dice, 2, it));
        let mut saved: Option<Vec<u8>> = None;
        for round in 0..3 {
            let (script, stories) = build(&texts, dice);
            let story = &stories[usize::from(round > 0 && dice.bool())];
            let mut booth = Booth::of(story, &Casting::default());
            let start = |world: &World| Talk::start(world, "inn", Cast::default()).unwrap();
            let (mut world, mut talk) = match &saved {
                Some(bytes) => {
                    let mut loaded = Save::from_bytes(bytes).unwrap().load(story);
                    (loaded.world, loaded.talks.remove(0).1)
                }
                None => {
                    let world = World::new(story, seed);
                    let talk = start(&world);
                    (world, talk)
                }
            };
            for _ in 0..dice.usize(200..210) {
                match talk.waiting() {
                    Some(Event::Line(line)) if !booth.left_out.contains(&line.location().line) => {
                        let heard = booth.hear(line);
                        heard.unwrap_or_else(|it| panic!("{script}\nseed {seed}, {round}: {it}"))
                    }
                    Some(Event::Menu(_)) => talk.choose(&mut world, 0).unwrap(),
                    _ if talk.is_over() => talk = start(&world),
                    _ => {}
                }
                talk.next(&mut world).unwrap();
            }
            saved = Some(Save::new(&world, [("", &talk)]).unwrap().to_bytes());
            texts = texts.map(|it| edited(&it, dice, true));
            (lines, whole) = (lines + booth.lines, whole + booth.whole);
            left_out += booth.left_out.len();
            if round == 0 {
                (heard, keys) = (heard + booth.heard.len(), keys + booth.keys());
            }
        }
    }
    println!("{lines} lines, {whole} with all their words; {heard} of {keys} keys were heard");
    assert!(left_out < 30, "{left_out} texts have too many readings");
    assert!(whole * 2 > lines && heard * 3 > keys);
}
