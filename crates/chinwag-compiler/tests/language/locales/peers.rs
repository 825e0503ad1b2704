//! Plural categories, as the runtime plays them, against other implementations of CLDR.

use std::collections::BTreeSet;
use std::process::Command;

use super::{OneLine, forms, said};

fn numbers() -> Vec<String> {
    let large = [200, 300, 800, 1000, 1001, 1011, 21_000, 40_000, 100_000, 1_000_000, 2_000_000];
    let wholes = (0..=125).chain(large).chain([1_000_001, -1, -2, -21]).map(|it| it.to_string());
    let fractions = "0.1 0.2 0.5 1.1 1.5 2.3 3.4 0.01 0.11 0.12 1.19 5.21 10.1 11.004 21.6 -1.5";
    wholes.chain(fractions.split(' ').map(Into::into)).collect()
}

fn output(program: &str, script: &str, args: &[String]) -> String {
    let script = format!("{}/tests/language/locales/{script}", env!("CARGO_MANIFEST_DIR"));
    let output = Command::new(program).arg(script).args(args).output().expect(program);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn babel() -> String {
    let python = std::env::var("CHINWAG_BABEL_PYTHON").unwrap_or("python3".into());
    output(&python, "babel_plurals.py", &numbers())
}

/// The peer's CLDR version, and each `tag:kind` in which it differs. Where it has only `other`, a
/// refusal for want of rules agrees with it.
fn differences(table: &str) -> (&str, BTreeSet<String>) {
    let (version, rows) = table.split_once('\n').unwrap();
    let [ints, floats] = ["0", "0.0"].map(|zero| OneLine::new("{n}", zero, "en"));
    let (numbers, mut differing, mut refused) = (numbers(), BTreeSet::new(), BTreeSet::new());
    for row in rows.lines() {
        let cells = Vec::from_iter(row.split(' '));
        let [tag, kind, categories @ ..] = &cells[..] else { panic!("{row}") };
        assert_eq!(categories.len(), numbers.len());
        let [(ints, _), (floats, told)] = [&ints, &floats].map(|game| {
            let (file, told) = game.translate(tag, &forms(kind));
            (game.story.in_language(tag, &[file]), told)
        });
        let agrees = if told.iter().any(|it| it.is_error() && it.message.contains("no plural")) {
            refused.insert(*tag);
            categories.iter().all(|&it| it == "other")
        } else {
            numbers.iter().zip(categories).all(|(number, &category)| {
                said(&floats, number.parse::<f64>().unwrap()) == category
                    && number.parse::<i64>().ok().is_none_or(|it| said(&ints, it) == category)
            })
        };
        differing.extend((!agrees).then(|| format!("{tag}:{kind}")));
    }
    let count = rows.lines().count() / 2;
    println!("{count} locales, of which {} have no rules", refused.len());
    assert!(count > 800);
    (version, differing)
}

/// The rules that differ between `plurals.json` and `ordinals.json` of CLDR 48 and of 49. Tajik's
/// are new in 49, so Node is not asked for them.
const CHANGED_IN_49: [(&str, &str); 5] = [
    ("gl", "plural"),
    ("vi", "plural"),
    ("af", "selectordinal"),
    ("bg", "selectordinal"),
    ("es", "selectordinal"),
];

/// These follow `pt-PT`, their parent, here and in Babel. Node cuts them to `pt`, where 0 is `one`.
const AS_IN_PORTUGAL: &str = "pt-AO pt-CH pt-CV pt-GQ pt-GW pt-LU pt-MO pt-MZ pt-ST pt-TL";

#[test]
#[ignore = "needs Babel"]
fn babel_agrees_on_every_locale() {
    assert_eq!(differences(&babel()), ("49", BTreeSet::new()));
}

#[test]
#[ignore = "needs Babel and Node"]
fn node_agrees_on_every_locale() {
    let babel = babel();
    let tags = babel.lines().skip(1).map(|row| row.split(' ').next().unwrap().replace('_', "-"));
    let args = Vec::from_iter(tags.chain(["--".into()]).chain(numbers()));
    let table = output("node", "intl_plurals.mjs", &args);
    let (version, differing) = differences(&table);
    assert!(matches!(version, "48" | "49"), "this needs a Node with CLDR 48 or 49, not {version}");
    let known = table.lines().skip(1).filter_map(|row| {
        let mut cells = row.split(' ');
        let (tag, kind) = (cells.next()?, cells.next()?);
        let has_changed =
            version == "48" && CHANGED_IN_49.contains(&(tag.split('-').next()?, kind));
        let is_cut = kind == "plural" && AS_IN_PORTUGAL.split(' ').any(|it| it == tag);
        (has_changed || is_cut).then(|| format!("{tag}:{kind}"))
    });
    assert_eq!(differing, known.collect());
}
