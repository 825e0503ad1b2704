//! ink's own functions.

use crate::ink::model::Builtin::{self, *};

/// Each with the number of its arguments.
const BUILTINS: [(&str, Builtin, usize); 21] = [
    ("CHOICE_COUNT", ChoiceCount, 0),
    ("TURNS", Turns, 0),
    ("TURNS_SINCE", TurnsSince, 1),
    ("READ_COUNT", ReadCount, 1),
    ("RANDOM", Random, 2),
    ("SEED_RANDOM", SeedRandom, 1),
    ("MIN", Min, 2),
    ("MAX", Max, 2),
    ("POW", Pow, 2),
    ("FLOOR", Floor, 1),
    ("CEILING", Ceiling, 1),
    ("INT", Int, 1),
    ("FLOAT", Float, 1),
    ("LIST_VALUE", ListValue, 1),
    ("LIST_COUNT", ListCount, 1),
    ("LIST_MIN", ListMin, 1),
    ("LIST_MAX", ListMax, 1),
    ("LIST_ALL", ListAll, 1),
    ("LIST_INVERT", ListInvert, 1),
    ("LIST_RANGE", ListRange, 3),
    ("LIST_RANDOM", ListRandom, 1),
];

pub fn builtin(name: &str) -> Option<(Builtin, usize)> {
    BUILTINS.iter().find(|it| it.0 == name).map(|it| (it.1, it.2))
}

/// ink does not guard `LIST_RANGE`, and `_` is its own name for negation.
pub fn is_reserved(name: &str) -> bool {
    name == "_" || builtin(name).is_some_and(|it| it.0 != ListRange)
}
