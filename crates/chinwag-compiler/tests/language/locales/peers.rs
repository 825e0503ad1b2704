//! Plural categories, lists and numbers, as the runtime plays them, against other implementations of CLDR.

use std::collections::BTreeSet;
use std::process::Command;

use super::lists::listing;
use super::translated::lines;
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

fn python() -> String {
    std::env::var("CHINWAG_BABEL_PYTHON").unwrap_or("python3".into())
}

fn babel() -> String {
    output(&python(), "babel_plurals.py", &numbers())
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

const LISTS: [&str; 5] = ["א", "א,ב", "א,ב,ג", "א,ב,ג,ד", "א,ב,ג,ד,ה"];
/// Before these, Spanish and Hebrew may change a word. Babel has no such rules.
const LAST_ITEMS: &str =
    "i,Isla,hi,HIJO,hiato,Hielo,hiz,hI!,h,j,o,Oso,hoja,HOY,ha,8,80,1,11,11 mil,110,11.5,שלום,Bo";

/// The peer's CLDR version, and each tag in which it writes some lists otherwise. A translation
/// that is warned of a lack of patterns is only counted.
fn list_differences<'t>(table: &'t str, lists: &[&str]) -> (&'t str, Vec<&'t str>) {
    let (version, rows) = table.split_once('\n').unwrap();
    let game = listing(lists, "en");
    let entry = format!("main@a = {}", game.compiler.texts(None)[0].source);
    let (mut differing, mut lacking) = (Vec::new(), 0);
    for (tag, wanted) in rows.lines().map(|row| row.split_once(' ').unwrap()) {
        let (file, told) = game.translate(tag, &entry);
        if told.iter().any(|it| it.message.contains("no list patterns")) {
            lacking += 1;
        } else if lines(&game.story.in_language(tag, &[file])) != [wanted] {
            differing.push(tag);
        }
    }
    let count = rows.lines().count();
    println!("{count} locales, of which {lacking} lack patterns");
    assert!(count - lacking > 500);
    (version, differing)
}

/// Our patterns are of CLDR 48. These are the locales that have others in Babel.
const LISTS_CHANGED_IN_49: &str = "en_Shaw_GB hi hi_IN ht ht_HT my my_MM to to_TO";

#[test]
#[ignore = "needs Babel"]
fn babel_agrees_on_lists() {
    let table = output(&python(), "babel_lists.py", &LISTS.map(String::from));
    assert_eq!(list_differences(&table, &LISTS), ("49", LISTS_CHANGED_IN_49.split(' ').collect()));
}

#[test]
#[ignore = "needs Babel and Node"]
fn node_agrees_on_lists() {
    let changing = LAST_ITEMS.split(',').flat_map(|it| [format!("a,{it}"), format!("a,{it},{it}")]);
    let lists = Vec::from_iter(LISTS.map(String::from).into_iter().chain(changing));
    let babel = output(&python(), "babel_lists.py", &[]);
    let tags = babel.lines().skip(1).map(|row| row.trim().replace('_', "-"));
    let args = Vec::from_iter(tags.chain(["--".into()]).chain(lists.clone()));
    let table = output("node", "intl_lists.mjs", &args);
    let lists = Vec::from_iter(lists.iter().map(String::as_str));
    // It follows `en-GB` here, and `en` in Node.
    assert_eq!(list_differences(&table, &lists), ("48", vec!["en-Shaw-GB"]));
}

/// Babel ignores the least number of digits that is grouped, so it is given none that are short.
const LONG_NUMBERS: &str = "0 7 0.5 999.125 123456 1234567.5 123456789012";
const OTHER_NUMBERS: &str = "1000 1234.5 12345 -1 -123 -1234 -1234567.000001";

/// The peer's CLDR version, and each tag in which it writes some numbers otherwise.
fn number_differences<'t>(table: &'t str, numbers: &[String]) -> (&'t str, Vec<&'t str>) {
    let (version, rows) = table.split_once('\n').unwrap();
    let game = OneLine::new("{n}", "0.0", "en");
    let differs = |&(tag, wanted): &(&str, &str)| {
        let story = game.story.in_language(tag, &[game.translate(tag, "{n, number}").0]);
        !numbers.iter().map(|it| said(&story, it.parse::<f64>().unwrap())).eq(wanted.split('|'))
    };
    println!("{} locales", rows.lines().count());
    assert!(rows.lines().count() > 800);
    let rows = rows.lines().map(|row| row.split_once(' ').unwrap());
    (version, rows.filter(differs).map(|it| it.0).collect())
}

/// Our numbers are of CLDR 48.2. These are the locales for which Babel has other data.
const OTHER_NUMBERS_IN_BABEL: &str = "ady ady_JO ady_RU ady_TR az_Cyrl az_Cyrl_AZ ba ba_RU blo blo_BJ \
    de_AT de_CH de_LI dv dv_MV en_CH en_US_POSIX fr_CH fr_MA fr_RW fur fur_IT gl gl_ES gsw gsw_CH gsw_FR \
    gsw_LI it_CH kbd kbd_RU kbd_TR kk_Arab kk_Arab_CN ksh ksh_DE lmo lmo_IT nds nds_DE nds_NL oc oc_ES \
    oc_FR os os_GE os_RU prg prg_PL szl szl_PL tn tn_BW tn_ZA to to_TO vmw vmw_MZ wae wae_CH";
const OTHER_NUMBERS_IN_NODE: &str = "az-Arab az-Arab-IQ az-Arab-IR az-Arab-TR en-US-u-va-posix fr-CH \
    ku-Arab ku-Arab-IQ ku-Arab-IR ms-Arab-BN";

#[test]
#[ignore = "needs Babel"]
fn babel_agrees_on_numbers() {
    let numbers = Vec::from_iter(LONG_NUMBERS.split(' ').map(String::from));
    let table = output(&python(), "babel_numbers.py", &numbers);
    assert_eq!(
        number_differences(&table, &numbers),
        ("49", OTHER_NUMBERS_IN_BABEL.split(' ').collect())
    );
}

#[test]
#[ignore = "needs Babel and Node"]
fn node_agrees_on_numbers() {
    let numbers =
        Vec::from_iter(LONG_NUMBERS.split(' ').chain(OTHER_NUMBERS.split(' ')).map(String::from));
    let babel = output(&python(), "babel_numbers.py", &[]);
    let tags = babel.lines().skip(1).map(|row| row.trim().replace('_', "-"));
    let args = Vec::from_iter(tags.chain(["--".into()]).chain(numbers.clone()));
    let table = output("node", "intl_numbers.mjs", &args);
    assert_eq!(
        number_differences(&table, &numbers),
        ("48", OTHER_NUMBERS_IN_NODE.split(' ').collect())
    );
}
