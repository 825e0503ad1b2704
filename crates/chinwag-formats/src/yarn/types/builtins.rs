//! The functions that every Yarn game has.

use super::Ty::{self, Bool, Number, Text};

/// The types of a function's arguments and of its answer. A conversion takes any type.
pub fn signature(name: &str) -> Option<(&'static [Option<Ty>], Ty)> {
    const NUMBER: Option<Ty> = Some(Number);
    Some(match name {
        "visited" | "has_any_content" => (&[Some(Text)], Bool),
        "visited_count" => (&[Some(Text)], Number),
        "random" => (&[], Number),
        "dice" | "round" | "floor" | "ceil" | "inc" | "dec" | "decimal" | "int" => {
            (&[NUMBER], Number)
        }
        "random_range" | "random_range_float" | "round_places" | "min" | "max" => {
            (&[NUMBER, NUMBER], Number)
        }
        "format_invariant" => (&[NUMBER], Text),
        "format" => (&[Some(Text), None], Text),
        "string" => (&[None], Text),
        "number" => (&[None], Number),
        "bool" => (&[None], Bool),
        _ => return None,
    })
}

pub fn gives_whole_number(name: &str) -> bool {
    "visited_count dice round floor ceil inc dec int random_range".split(' ').any(|it| it == name)
}

pub fn is_chance(name: &str) -> bool {
    ["random", "dice", "random_range", "random_range_float"].contains(&name)
}

pub fn asks_about_node(name: &str) -> bool {
    ["visited", "visited_count", "has_any_content"].contains(&name)
}
