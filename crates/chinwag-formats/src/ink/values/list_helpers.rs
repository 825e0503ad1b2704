//! The helpers that each enum may have.

use super::Values;
use super::family::{Family, Variant};
use super::helpers::{PACKED, Template, sum};
use crate::ink::model::ListId;

/// What `pack` makes of the variants at these places.
pub(super) fn packed(places: impl Iterator<Item = usize>) -> String {
    places.enumerate().fold(PACKED.into(), |text, (at, place)| format!("{text} {at}={place};"))
}

/// Chooses among numbers, each with the place in the enum before which it ends.
fn number_by_place(runs: &[(usize, i64)]) -> String {
    let (low, high) = runs.split_at(runs.len() / 2);
    let Some((end, _)) = low.last() else { return high.first().map_or(0, |it| it.1).to_string() };
    let (open, close) = if low.len() > 1 { ("(", ")") } else { ("", "") };
    format!(
        "if int(x) < {end} then {open}{}{close} else {}",
        number_by_place(low),
        number_by_place(high)
    )
}

/// What a helper does for the places `from` to `to`, by halves, so that it never goes deep.
fn by_halves(stem: &str, args: &str, stop: &str, nothing: &str, one: &str) -> String {
    format!(
        "if from > to{stop} then {nothing} else if from == to then {one} else \
         @{stem}({args}, from, (from + to) / 2) + @{stem}({args}, (from + to) / 2 + 1, to)"
    )
}

impl Values<'_> {
    /// The list of which a helper is all the items.
    pub(super) fn list_of_stem(stem: &str) -> Option<ListId> {
        stem.strip_prefix("every_")?.parse().ok()
    }

    /// The stem of the helper that is all the items of a list.
    pub(super) fn every_stem(list: ListId) -> String {
        format!("every_{list}")
    }

    pub(super) fn list_template(&self, family: &Family, stem: &str) -> Template {
        let every = |list: ListId| format!("@{}", Self::every_stem(list));
        let each_list = |term: &dyn Fn(ListId, String) -> String| {
            let with_mark = |list| match family.mark(list) {
                Some(mark) => format!("{} + {mark}", every(list)),
                None => every(list),
            };
            sum(&Vec::from_iter(family.lists.iter().map(|&list| term(list, with_mark(list)))))
        };
        let last = family.variants.len().saturating_sub(1);
        let filled =
            |otherwise: &str, code: &str| format!("if count(xs) == 0 then {otherwise} else {code}");
        let (comment, code) = match stem {
            "none" => ("No items.", ": <T> = <K>()".to_owned()),
            "words" => ("The items as text.", "(xs: <T>): {xs}".into()),
            "number" => {
                let runs = family.variants.chunk_by(|one, next| one.number == next.number);
                let ends = runs.scan(0, |end, run| {
                    *end += run.len();
                    Some((*end, run[0].number))
                });
                let code = format!("(x: <E>) -> int = {}", number_by_place(&Vec::from_iter(ends)));
                ("The number that ink gives an item.", code)
            }
            "value" => (
                "The highest of the items' numbers, or 0.",
                format!("(xs: <T>) -> int = {}", filled("0", &self.number_code(family, "last(<S>)"))),
            ),
            "lowest" => (
                "The lowest of the items' numbers, or 0.",
                format!("(xs: <T>) -> int = {}", filled("0", &self.number_code(family, "first(<S>)"))),
            ),
            "limit" => (
                "Where a range ends that is given these items as its end.",
                format!("(xs: <T>) -> int = {}", filled(&i64::MAX.to_string(), "@value(xs)")),
            ),
            "first" => ("The first item, if any.", format!("(xs: <T>) -> <T> = {}", filled("xs", "<K>(first(xs))"))),
            "last" => ("The last item, if any.", format!("(xs: <T>) -> <T> = {}", filled("xs", "<K>(last(xs))"))),
            "random" => ("One item by chance, if any.", format!("(xs: <T>) -> <T> = {}", filled("xs", "<K>(random(xs))"))),
            "min" => (
                "The item with the lowest number; of several, the one that was added first.",
                "(xs: <T>) -> <T> = @first(common(xs, @between(xs, @lowest(xs), @lowest(xs))))".into(),
            ),
            "max" => (
                "The item with the highest number; of several, the one that was added first.",
                "(xs: <T>) -> <T> = @first(common(xs, @between(xs, @value(xs), @value(xs))))".into(),
            ),
            "has" => (
                "Whether `xs` has all of `ys`, which must be something.",
                "(xs: <T>, ys: <T>) -> bool = count(ys) > 0 and ys in xs".into(),
            ),
            "with" => ("The items of both, each once.", "(xs: <T>, ys: <T>) -> <T> = xs + (ys - xs)".into()),
            "same" => (
                "Whether they have the same items, in any order.",
                "(xs: <T>, ys: <T>) -> bool = xs in ys and ys in xs".into(),
            ),
            "above" => (
                "Whether all of `xs` have higher numbers than all of `ys`.",
                "(xs: <T>, ys: <T>) -> bool = count(xs) > 0 and (count(ys) == 0 or @lowest(xs) > @value(ys))".into(),
            ),
            "at_least" => (
                "Whether `xs` starts and ends no lower than `ys`.",
                "(xs: <T>, ys: <T>) -> bool = count(xs) > 0 and (count(ys) == 0 or @lowest(xs) >= @lowest(ys) and @value(xs) >= @value(ys))".into(),
            ),
            "between" => (
                "The items whose numbers are from `low` to `high`.",
                "(xs: <T>, low: int, high: int) -> <T> = @search(<S>, low, high, 0, count(xs) - 1)".into(),
            ),
            "range" => (
                "The same, with those of one number in the order in which they were added.",
                "(xs: <T>, low: int, high: int) -> <T> = @sorted(common(xs, @between(xs, low, high)))".into(),
            ),
            "search" => {
                let [lowest, highest] = ["from", "to"].map(|it| self.number_code(family, &format!("at(xs, {it})")));
                let stop = format!(" or {lowest} > high or {highest} < low");
                let code = by_halves(stem, "xs, low, high", &stop, "set()", "set(at(xs, from))");
                ("The same, among some of the items.", format!("(xs: set of <E>, low: int, high: int, from: int, to: int) -> set of <E> = {code}"))
            }
            "item" => (
                "The item that has a number, if any.",
                match family.counts_from.filter(|_| family.lists.len() == 1) {
                    Some(first) => format!(
                        "(n: int) -> <T> = if n < {first} or n > {} then <K>() else <K>(at(all(<E>), n - {first}))",
                        first + last as i64
                    ),
                    None => "(among: <T>, n: int) -> <T> = @first(@between(among, n, n))".into(),
                },
            ),
            "step" => (
                "Each item moved so many numbers along its own list. One that finds no item there is lost.",
                "(xs: <T>, by: int) -> <T> = @step_some(xs, by, 0, count(xs) - 1)".into(),
            ),
            "step_some" => {
                let number = self.number_code(family, "at(xs, from)");
                let among = match (family.lists.len(), family.counts_from) {
                    (1, Some(_)) => String::new(),
                    (1, None) => format!("{}, ", every(family.lists[0])),
                    _ => "@list_of(at(xs, from)), ".into(),
                };
                let code = by_halves(stem, "xs, by", "", "<K>()", &format!("@item({among}{number} + by)"));
                ("The same, for some of the items.", format!("(xs: <T>, by: int, from: int, to: int) -> <T> = {code}"))
            }
            "list_of" => {
                let term = |list, items| format!("(if x in {items} then {} else <K>())", every(list));
                ("All the items of the list that an item is from.", format!("(x: <E>) -> <T> = {}", each_list(&term)))
            }
            "all" => {
                let term = |list, items| format!("(if count(common(xs, {items})) > 0 then {} else set())", every(list));
                let code = match family.lists[..] {
                    [list] => filled("xs", &every(list)),
                    _ if family.keeps_order => filled("xs", "@all_some(xs, 0, count(xs) - 1)"),
                    _ => each_list(&term),
                };
                ("All the items of the lists that these are from.", format!("(xs: <T>) -> <T> = {code}"))
            }
            "all_some" => (
                "The same, for some of the items.",
                "(xs: <T>, from: int, to: int) -> <T> = if from == to then @list_of(at(xs, from)) else \
                 @with(@all_some(xs, from, (from + to) / 2), @all_some(xs, (from + to) / 2 + 1, to))".into(),
            ),
            "invert" => ("The other items of the lists that these are from.", "(xs: <T>) -> <T> = @all(xs) - xs".into()),
            "marks" => {
                let marks = Vec::from_iter(family.marks.iter().map(|it| family.in_full(it)));
                let comment = "What a value holds while it is empty, to remember which lists its items were from.";
                (comment, format!(": <T> = <K>({})", marks.join(", ")))
            }
            "keep" => {
                let term = |list, items| {
                    let mark = family.mark(list).unwrap_or_default();
                    format!("(if count(common(old, {items})) > 0 then <K>({mark}) else <K>())")
                };
                let code = format!("(old: <T>, xs: <T>) -> <T> = if count(xs) > 0 then xs else {}", each_list(&term));
                ("The items, or if there are none, the marks of the old value's lists.", code)
            }
            "sorted" => {
                // Twins stay in the order in which they were added.
                let groups = Vec::from_iter(family.variants.chunk_by(Variant::is_twin_of));
                let runs = groups.chunk_by(|one, next| one.len() == 1 && next.len() == 1);
                let terms = runs.map(|run| match run {
                    [twins] => format!("common(xs, {})", family.value_of(*twins)),
                    _ => format!("common({}, xs)", family.value_of(run.iter().copied().flatten())),
                });
                ("The items in the order of their numbers.", format!("(xs: <T>) -> <T> = {}", sum(&Vec::from_iter(terms))))
            }
            "pack" => (
                "The items as a text, for a variable that holds other things too.",
                format!(r#"(xs: <T>) -> any = "{PACKED}" + @pack_some(xs, 0, count(xs) - 1)"#),
            ),
            "pack_some" => {
                let one = r#"" " + text(from) + "=" + text(int(at(xs, from))) + ";""#;
                let code = by_halves(stem, "xs", "", r#""""#, one);
                ("The same, for some of the items.", format!("(xs: <T>, from: int, to: int) -> text = {code}"))
            }
            "unpack" => {
                let items = r#"@find(text(packed), "", all(<E>), 0, count(all(<E>)) - 1)"#;
                let code = match family.keeps_order {
                    true => format!("@in_order(text(packed), {items})"),
                    false => items.into(),
                };
                ("The items that such a text stands for.", format!("(packed: any) -> <T> = {code}"))
            }
            "find" => {
                let is_there = r#"contains(packed, mark + "=" + text(int(at(xs, from))) + ";")"#;
                let one = format!("(if {is_there} then <K>(at(xs, from)) else <K>())");
                let code = by_halves(stem, "packed, mark, xs", "", "<K>()", &one);
                ("Those of some items that it has after a mark.", format!("(packed: text, mark: text, xs: <T>, from: int, to: int) -> <T> = {code}"))
            }
            "in_order" => (
                "Its items in the order in which it has them.",
                "(packed: text, xs: <T>) -> <T> = @order_some(packed, xs, 0, count(xs) - 1)".into(),
            ),
            "order_some" => {
                let one = r#"@find(packed, " " + text(from), xs, 0, count(xs) - 1)"#;
                let code = by_halves(stem, "packed, xs", "", "<K>()", one);
                ("The same, for some of the items.", format!("(packed: text, xs: <T>, from: int, to: int) -> <T> = {code}"))
            }
            _ => {
                let list = Self::list_of_stem(stem);
                let is_meant = |it: &&Variant| Some(it.list) == list;
                let mut variants = Vec::from_iter(family.variants.iter().filter(is_meant));
                variants.sort_by_key(|it| it.index);
                ("All the items of one list.", format!(": <T> = {}", family.value_of(variants)))
            }
        };
        (comment, code)
    }

    fn number_code(&self, family: &Family, item: &str) -> String {
        self.number_of(family, crate::writer::Expr::name(item, crate::writer::Type::Any))
            .to_string()
    }
}
