//! Random scripts play as a direct reading of Yack's rules says that they should.

use std::collections::{BTreeMap, HashSet};

use proptest::prelude::*;

use crate::plays;

const LABELS: [&str; 4] = ["start", "a", "b", "exit"];
const ONCE_KINDS: [&str; 4] = ["once", "showonce", "onceever", "temponce"];

#[derive(Clone, Copy, Debug)]
enum Kind {
    Label(&'static str),
    Jump(&'static str),
    Choice(u8, &'static str),
    Say,
    Count,
    Parrot(bool),
    Limit(usize),
    If,
    Else,
    EndIf,
}

#[derive(Clone, Copy, Debug)]
enum Test {
    CountIsEven,
    FewerSlotsThan(usize),
}

#[derive(Clone, Copy, Debug)]
struct Row {
    kind: Kind,
    test: Option<Test>,
    once: Option<&'static str>,
}

fn bare(kind: Kind) -> Row {
    Row { kind, test: None, once: None }
}

fn tagged(kind: impl Strategy<Value = Kind>) -> impl Strategy<Value = Row> {
    let test = prop_oneof![Just(Test::CountIsEven), (0..3usize).prop_map(Test::FewerSlotsThan)];
    let once = prop::option::weighted(0.4, prop::sample::select(&ONCE_KINDS[..]));
    (kind, prop::option::weighted(0.3, test), once).prop_map(|(kind, test, once)| Row {
        kind,
        test,
        once,
    })
}

/// A line follows every label and `if`, so that no loop is silent and no `if` holds only choices.
fn rows() -> impl Strategy<Value = Vec<Row>> {
    let target = || prop::sample::select(&LABELS[..]);
    let choice = (1..9u8, target()).prop_map(|(slot, label)| Kind::Choice(slot, label));
    let statement = prop_oneof![
        Just(Kind::Say),
        Just(Kind::Count),
        target().prop_map(Kind::Jump),
        any::<bool>().prop_map(Kind::Parrot),
        (1..4usize).prop_map(Kind::Limit),
    ];
    let label = prop::sample::select(&LABELS[..3]);
    let piece = prop_oneof![
        4 => tagged(statement).prop_map(|row| vec![row]),
        2 => prop::collection::vec(tagged(choice), 1..9),
        1 => label.prop_map(|label| vec![bare(Kind::Label(label)), bare(Kind::Say)]),
    ];
    let piece = piece.prop_recursive(2, 12, 4, |piece| {
        let block = || prop::collection::vec(piece.clone(), 0..3).prop_map(|it| it.concat());
        (tagged(Just(Kind::If)), block(), prop::option::of(block())).prop_map(
            |(head, then, other)| {
                let head =
                    Row { once: head.once.or(head.test.is_none().then_some("once")), ..head };
                let other = other.map(|other| [vec![bare(Kind::Else)], other].concat());
                [
                    vec![head, bare(Kind::Say)],
                    then,
                    other.unwrap_or_default(),
                    vec![bare(Kind::EndIf)],
                ]
                .concat()
            },
        )
    });
    prop::collection::vec(prop::collection::vec(piece, 1..5), 3).prop_map(|blocks| {
        let opening = |label| vec![bare(Kind::Label(label)), bare(Kind::Say)];
        let block =
            |(label, pieces): (_, Vec<Vec<Row>>)| [opening(label), pieces.concat()].concat();
        LABELS.into_iter().zip(blocks).flat_map(block).collect()
    })
}

fn spell(index: usize, row: &Row) -> String {
    let statement = match row.kind {
        Kind::Label(label) => format!("=== {label} ==="),
        Kind::Jump(label) => format!("-> {label}"),
        Kind::Choice(slot, label) => format!("{slot} \"c{index}\" -> {label}"),
        Kind::Say => format!("ann: \"s{index}\""),
        Kind::Count => "{ YACK(n)++ }".to_owned(),
        Kind::Parrot(on) => format!("parrot {on}"),
        Kind::Limit(limit) => format!("limit {limit}"),
        kind => format!("{kind:?}").to_lowercase(),
    };
    let test = row.test.map(|test| match test {
        Test::CountIsEven => "YACK(n) % 2 == 0".to_owned(),
        Test::FewerSlotsThan(count) => format!("yackChoices() < {count}"),
    });
    let tags = test.as_deref().into_iter().chain(row.once).map(|tag| format!(" [{tag}]"));
    statement + &tags.collect::<String>() + "\n"
}

#[derive(Default)]
struct Engine<'a> {
    rows: &'a [Row],
    count: u32,
    spent: HashSet<(usize, String)>,
    talk: usize,
    player: &'a str,
    transcript: Vec<String>,
}

impl Engine<'_> {
    fn mark(&self, index: usize) -> (usize, String) {
        match self.rows[index].once {
            Some("temponce") => (index, self.talk.to_string()),
            Some("onceever") => (index, String::new()),
            _ => (index, self.player.to_owned()),
        }
    }

    fn spend(&mut self, index: usize) {
        if self.rows[index].once.is_some() {
            self.spent.insert(self.mark(index));
        }
    }

    fn is_live(&self, index: usize, slots_filled: usize) -> bool {
        !self.spent.contains(&self.mark(index))
            && self.rows[index].test.is_none_or(|test| match test {
                Test::CountIsEven => self.count.is_multiple_of(2),
                Test::FewerSlotsThan(count) => slots_filled < count,
            })
    }

    fn find(&self, label: &str, from: usize) -> usize {
        let defines =
            |&index: &usize| matches!(self.rows[index].kind, Kind::Label(it) if it == label);
        (from..self.rows.len()).chain(0..from).find(defines).unwrap_or(self.rows.len())
    }

    /// The `else` or `endif` that ends the branch which opens at `from`.
    fn end_of_branch(&self, from: usize) -> usize {
        let mut index = from + 1;
        loop {
            match self.rows[index].kind {
                Kind::Else | Kind::EndIf => return index,
                Kind::If => {
                    while !matches!(self.rows[index].kind, Kind::EndIf) {
                        index = self.end_of_branch(index);
                    }
                }
                _ => {}
            }
            index += 1;
        }
    }

    /// Plays one talk, and says whether it ended before the transcript grew too long.
    fn play(&mut self, picks: &mut impl Iterator<Item = usize>) -> bool {
        let (mut next, mut parrot, mut limit) = (0, true, 6);
        let mut slots = BTreeMap::new();
        while self.transcript.len() < 120 {
            let (index, kind) = (next, self.rows.get(next).map(|row| row.kind));
            next += 1;
            if let Some(Kind::Choice(slot, label)) = kind {
                if slots.len() < limit && self.is_live(index, slots.len()) {
                    slots.entry(slot).or_insert((index, label));
                }
                continue;
            }
            if !slots.is_empty() {
                let shown: Vec<_> = std::mem::take(&mut slots).into_values().collect();
                let (index, label) = self.pick(&shown, picks.next().unwrap() % shown.len());
                self.transcript.extend(parrot.then(|| format!("{}: c{index}", self.player)));
                next = self.find(label, index);
                continue;
            }
            let Some(kind) = kind else {
                self.transcript.push("end".to_owned());
                return true;
            };
            if !self.is_live(index, 0) {
                if matches!(kind, Kind::If) {
                    next = self.end_of_branch(index) + 1;
                }
                continue;
            }
            self.spend(index);
            match kind {
                Kind::Jump(label) => next = self.find(label, index),
                Kind::Say => self.transcript.push(format!("ann: s{index}")),
                Kind::Count => self.count += 1,
                Kind::Parrot(on) => parrot = on,
                Kind::Limit(most) => limit = most,
                Kind::Else => next = self.end_of_branch(index),
                _ => {}
            }
        }
        false
    }

    fn pick<'l>(&mut self, shown: &[(usize, &'l str)], pick: usize) -> (usize, &'l str) {
        let texts: Vec<_> = shown.iter().map(|(index, _)| format!("c{index}")).collect();
        self.transcript.extend([format!("* {}", texts.join(" | ")), format!("> {pick}")]);
        for (place, &(index, _)) in shown.iter().enumerate() {
            if place == pick || self.rows[index].once == Some("showonce") {
                self.spend(index);
            }
        }
        shown[pick]
    }
}

proptest! {
    #![proptest_config(crate::common::seeded(300))]

    #[test]
    fn an_import_plays_by_the_rules(rows in rows(), picks in prop::collection::vec(0..60usize, 20)) {
        let mut engine = Engine { rows: &rows, ..Engine::default() };
        let mut picks = picks.into_iter().cycle();
        for (talk, player) in ["Bo", "Bo", "Cy", "Bo"].into_iter().enumerate() {
            (engine.talk, engine.player) = (talk, player);
            engine.transcript.push(format!("> start player={player}"));
            if !engine.play(&mut picks) {
                break;
            }
        }
        let script: String = rows.iter().enumerate().map(|(index, row)| spell(index, row)).collect();
        plays(&script, &engine.transcript.join("\n"));
    }
}
