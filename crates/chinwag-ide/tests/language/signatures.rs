use chinwag_ide::language::call_help;

use crate::cursor;

const KNOWN: &str = "\
global let odds(skill: int, dc: int) = skill - dc
phrase coins(n: int): {n} coins
command log(level: int, parts: any...)
== check(skill: int, why: text) -> bool
return true
== hub
";

fn help(row: &str) -> Option<(String, usize)> {
    let it = cursor(&[("a.wag", &[KNOWN, row].concat())]);
    call_help(&it.workspace, &it.file, it.at).map(|it| (it.label, it.active))
}

#[test]
fn the_innermost_open_call_is_told_of() {
    const ODDS: &str = "odds(skill: int, dc: int) -> int";
    const CHECK: &str = "check(skill: int, why: text) -> bool";
    for (row, label, active) in [
        ("if 1-odds(‸", ODDS, 0),
        (": {coins(odds(max(1, 2), ‸", ODDS, 1),
        (": {a.coins(odds(1, 2)‸", "coins(n: int) -> text", 0),
        ("temp ok = call check(1, \"a, (b\"‸", CHECK, 1),
        ("* Try -> a.check(‸", CHECK, 0),
        ("do log(1, 2, 3, ‸", "log(level: int, parts: any...)", 1),
    ] {
        assert_eq!(help(row), Some((label.into(), active)), "{row}");
    }
    assert_eq!(help(": Long odds(‸"), None);
    assert_eq!(help("if odds(1, 2)‸"), None);
}
