//! Functions and commands: Yarn's own, and the game's.

use chinwag_syntax::Place;

use super::Translator;
use super::rounding::Rounding;
use super::values::{chain, converted, joined, number, spelled};
use crate::writer::{Expr, Names, Op, Type, can_name_command};
use crate::yarn::flow::Role;
use crate::yarn::model::{self, Part};
use crate::yarn::types::builtins;
use crate::yarn::warning;

/// Takes the whole text of a command whose name Chinwag cannot keep.
const BY_TEXT: &str = "run_command";
const RANDOM_STEPS: i64 = 1_000_000;

fn random(low: Expr, high: Expr) -> Expr {
    Expr::call("random", [converted(low, Type::Int), converted(high, Type::Int)], Type::Int)
}

fn random_fraction() -> Expr {
    let step = random(Expr::Int(0), Expr::Int(RANDOM_STEPS - 1));
    step.binary(Op::Divide, Expr::Float(RANDOM_STEPS as f64))
}

/// One of Yarn's functions on values, if Chinwag can say it. Some read their first argument
/// twice, which `is_steady` must allow.
fn builtin(
    name: &str,
    args: &[Expr],
    rounding: &Rounding,
    is_steady: impl Fn() -> bool,
) -> Option<Expr> {
    let nearest = |value| rounding.nearest(value);
    let arg = |index: usize| args[index].clone();
    let whole = |name: &str, value: Expr| Expr::call(name, [value], Type::Int);
    Some(match (name, args) {
        ("random", _) => random_fraction(),
        ("dice", _) => random(Expr::Int(1), nearest(arg(0))),
        ("random_range", _) => random(arg(0), arg(1)),
        ("random_range_float", [Expr::Int(_) | Expr::Float(_) | Expr::Name(..), _])
            if is_steady() =>
        {
            let width = arg(1).binary(Op::Subtract, arg(0));
            arg(0).binary(Op::Add, random_fraction().binary(Op::Multiply, width))
        }
        ("round", _) => nearest(arg(0)),
        ("floor" | "ceil" | "int", _) => whole(name, arg(0)),
        ("inc", _) => whole("floor", arg(0)).binary(Op::Add, Expr::Int(1)),
        ("dec", _) => whole("ceil", arg(0)).binary(Op::Subtract, Expr::Int(1)),
        ("decimal", _) => arg(0).binary(Op::Remainder, Expr::Float(1.0)),
        ("round_places", &[_, Expr::Int(places @ 0..=15)]) => {
            let scale = Expr::Float(10f64.powi(places as i32));
            nearest(arg(0).binary(Op::Multiply, scale.clone())).binary(Op::Divide, scale)
        }
        ("min" | "max", [one, other]) => Expr::call(name, args, one.ty().join(other.ty())),
        ("string" | "format_invariant", _) => spelled(arg(0)),
        ("number", [value]) if value.ty().is_number() => arg(0),
        ("number", [value]) if value.ty() == Type::Bool => {
            Expr::choose(arg(0), Expr::Int(1), Expr::Int(0))
        }
        ("number", _) => converted(arg(0), Type::Float),
        ("bool", [value]) if value.ty().is_number() => arg(0).truthy(),
        ("bool", [value]) if value.ty() == Type::Text => {
            let capital = arg(0).binary(Op::Equal, Expr::text("True"));
            let is_plain = matches!(value, Expr::Name(..) | Expr::Text(_)) && is_steady();
            is_plain
                .then(|| arg(0).binary(Op::Equal, Expr::text("true")).binary(Op::Or, capital))?
        }
        ("bool", _) => converted(arg(0), Type::Bool),
        _ => return None,
    })
}

impl Translator<'_> {
    pub(super) fn function(
        &mut self,
        call: &model::Expr,
        name: &str,
        args: &[model::Expr],
    ) -> Expr {
        if builtins::asks_about_node(name)
            && let Some(title) = args[0].fixed_text()
        {
            return self.about_node(name, &title, &call.place);
        }
        let (first, types) = (args.first(), self.types);
        let is_steady = || !first.is_some_and(|it| types.holds_chance(it));
        let args: Vec<_> = args.iter().map(|arg| self.raw(arg)).collect();
        if let Some(value) = builtin(name, &args, &self.symbols.rounding, is_steady) {
            return value;
        } else if builtins::signature(name).is_some() {
            let cause =
                format!("Chinwag cannot work out this `{name}`, so the game must answer it");
            self.log.push(warning(&call.place, cause));
        }
        let key = ("query", self.function_name(name, Names::query, &call.place));
        let answer = self.game_call(key, args, self.types.of_expr(call), &call.place);
        if builtins::gives_whole_number(name) { converted(answer, Type::Int) } else { answer }
    }

    pub(super) fn function_name(
        &mut self,
        old: &str,
        take: fn(&mut Names, &str) -> String,
        place: &Place,
    ) -> String {
        let name = self.symbols.functions.entry(old.to_owned()).or_insert_with(|| {
            let name = take(&mut self.symbols.function_names, old);
            if name != old {
                self.log.push(warning(place, format!("`{old}` is renamed to `{name}`")));
            }
            name
        });
        name.clone()
    }

    pub(super) fn about_node(&mut self, question: &str, title: &str, place: &Place) -> Expr {
        let counts = question == "visited_count";
        let nothing = if counts { Expr::Int(0) } else { Expr::Bool(false) };
        let Some(index) = self.flow.find(title, self.module) else {
            self.log.push(warning(place, format!("there is no node `{title}`")));
            return nothing;
        };
        let ask =
            |name: &str, section, ty| Expr::call(name, [Expr::name(self.target(section), ty)], ty);
        let about = &self.flow.sections[index];
        if question == "has_any_content" {
            let members = about.members.iter().map(|&it| ask("available", it, Type::Bool));
            let is_group = matches!(about.role, Role::Group);
            return chain(members.collect(), Op::Or).unwrap_or(Expr::Bool(!is_group));
        }
        // Yarn counts a visit when the node is left, and Chinwag when it is entered.
        let is_inside =
            index == self.section || self.flow.sections[self.section].group == Some(index);
        let under_way = self.symbols.counters.get(&index).map(|name| Expr::name(name, Type::Int));
        let visits = ask("visits", index, Type::Int);
        match under_way.or(is_inside.then_some(Expr::Int(1))) {
            _ if about.is_untracked => nothing,
            Some(open) => visits.binary(if counts { Op::Subtract } else { Op::Greater }, open),
            None if counts => visits,
            None => ask("seen", index, Type::Bool),
        }
    }

    /// `<<call f()>>`, which is there for its effect.
    pub(super) fn call_for_effect(
        &mut self,
        name: &str,
        args: &[model::Expr],
        place: &Place,
    ) -> Expr {
        let args = args.iter().map(|arg| self.raw(arg)).collect();
        let mut own = name.to_owned();
        if self.types.queries.contains(name) {
            own = format!("call_{name}");
            let cause = format!("`{name}` is a query elsewhere, so this is the command `{own}`");
            self.log.push(warning(place, cause));
        }
        let key = ("command", self.function_name(&own, Names::command, place));
        self.game_call(key, args, None, place)
    }

    pub(super) fn command(
        &mut self,
        words: &[Vec<Part>],
        values: &[model::Expr],
        place: &Place,
    ) -> Expr {
        let values: Vec<_> = values.iter().map(|value| self.raw(value)).collect();
        let argument = |word: &[Part]| match word {
            [Part::Value(index)] => values[*index].clone(),
            [Part::Words(word)] => literal(word),
            _ => joined(word, &values),
        };
        let is_kept = |name: &str| can_name_command(name) && !self.types.queries.contains(name);
        let (name, args) = match &words[0][..] {
            [Part::Words(name)] if is_kept(name) => {
                (&**name, words[1..].iter().flat_map(|it| arguments(it)).map(argument).collect())
            }
            _ => {
                let name = joined(&words[0], &values).to_string();
                if self.commands_by_text.insert(name.clone()) {
                    let cause = format!(
                        "{name} is a function too, or cannot be a command's name, so `{BY_TEXT}` gets each use as text"
                    );
                    self.log.push(warning(place, cause));
                }
                (BY_TEXT, vec![joined(&as_written(words), &values)])
            }
        };
        self.game_call(("command", name.to_owned()), args, None, place)
    }
}

fn is_quote(part: &Part) -> bool {
    matches!(part, Part::Words(words) if words.is_empty())
}

/// A closing quote ends an argument, even with no blank after it.
fn arguments(word: &[Part]) -> impl Iterator<Item = &[Part]> {
    let mut is_quoted = false;
    word.split_inclusive(move |part| {
        is_quoted ^= is_quote(part);
        is_quote(part) && !is_quoted
    })
}

/// A command's words with their quotes and escapes, for the game to split.
fn as_written(words: &[Vec<Part>]) -> Vec<Part> {
    let (blank, mut is_quoted) = (Part::Words(" ".into()), false);
    let parts = words.iter().flat_map(|word| [&blank].into_iter().chain(word)).skip(1);
    let written = |part: &Part| match part {
        _ if is_quote(part) => {
            is_quoted = !is_quoted;
            Part::Words("\"".into())
        }
        Part::Words(words) if is_quoted => {
            Part::Words(words.replace('\\', "\\\\").replace('"', "\\\""))
        }
        _ => part.clone(),
    };
    parts.map(written).collect()
}

/// A word is a number or bool only if that keeps its spelling: `007` and `+1` stay text.
fn literal(word: &str) -> Expr {
    let float = word.parse().ok().filter(|it: &f64| it.abs() < 1e15);
    let readings = [word.parse().ok().map(Expr::Bool), float.map(number), float.map(Expr::Float)];
    let same = readings.into_iter().flatten().find(|value| value.to_string() == word);
    same.unwrap_or(Expr::text(word))
}
