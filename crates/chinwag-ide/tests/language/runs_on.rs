//! `[runs on]`.

use crate::completion::{offered, offers};
use crate::highlighting::painted;

#[test]
fn it_is_coloured() {
    assert_eq!(
        painted(": Four [runs on tight]"),
        "Operator(:) Text(Four) Operator([) Keyword(runs) Keyword(on) Keyword(tight) Operator(])"
    );
}

#[test]
fn it_is_completed() {
    offers(": Four [‸", &["runs on"], &[]);
    offers("== a [‸", &[], &["runs on"]);
    assert_eq!(offered(": Four [if true] [runs ‸"), ["on"]);
    assert_eq!(offered(": Four [if true] [runs on ‸"), ["tight"]);
}
