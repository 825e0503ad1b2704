//! The functions that do what `.wag` has no operator for. Only those in use are written.

use std::collections::HashMap;

use super::family::Family;
use super::shape::{Form, Lists};
use super::{Value, Values};
use crate::ink::model::Story;
use crate::writer::{Expr, Names, Type, Writer};

/// A comment, and a declaration from its parameters on. `$name` is another helper, and `@name`
/// one of the same enum. `<E>` is that enum, `<T>` the type of its values, `<K>` what makes one,
/// and `<S>` the value `xs` in the enum's order.
pub(super) type Template = (&'static str, String);

/// How the text begins that stands for a list in an `any`.
pub(super) const PACKED: &str = "(ink list)";

/// The terms added up, in brackets that keep the expression shallow.
pub(super) fn sum(terms: &[String]) -> String {
    if terms.len() <= 8 {
        return terms.join(" + ");
    }
    let (one, other) = terms.split_at(terms.len() / 2);
    format!("({}) + ({})", sum(one), sum(other))
}

fn general(stem: &str) -> Template {
    let (comment, code) = match stem {
        "fault" => {
            ("Stops the talk, where ink stops with an error.", "(cause: text) -> any = int(cause)")
        }
        "join" => ("Joins if either value is text.", "(a: any, b: any) -> any = a + b"),
        "is_text" => ("Whether a value is text.", "(x: any) -> bool = text(x) == x"),
        "is_int" => ("Whether a number is not a float.", "(x: any) -> bool = (x * 0 + 1) / 2 == 0"),
        "is_list" => {
            let code = format!(r#"(x: any) -> bool = contains(text(x), "{PACKED}")"#);
            return ("Whether a value is a text that stands for a list.", code);
        }
        "whole" => (
            "Makes an int of a whole float, as ink's arithmetic does.",
            "(x: any) -> any = if $is_text(x) or $is_int(x) or x != floor(x) then x else floor(x)",
        ),
        "floor" => (
            "Rounds down. A float stays a float.",
            "(x: any) -> any = if $is_int(x) then x + 0 else float(floor(x))",
        ),
        "ceil" => (
            "Rounds up. A float stays a float.",
            "(x: any) -> any = if $is_int(x) then x + 0 else float(ceil(x))",
        ),
        "divide" => (
            "Rounds down if both numbers are whole.",
            "(a: float, b: float) -> float = if a == floor(a) and b == floor(b) then floor(a / b) else a / b",
        ),
        "divide_any" => (
            "Rounds down unless one of the numbers is a float.",
            "(a: any, b: any) -> float = if $is_int(a) and $is_int(b) then floor(float(a) / b) else float(a) / b",
        ),
        "equal" => (
            "Compares as text if either value is text.",
            "(a: any, b: any) -> bool = if $is_text(a) or $is_text(b) then text(a) == text(b) else a == b",
        ),
        "add" => (
            "Joins if either value is text, with all of a float's decimals.",
            "(a: any, b: any) -> any = if $is_text(a) or $is_text(b) then $text(a) + $text(b) else a + b",
        ),
        "bound" => (
            "The end of a range, which only a whole number sets.",
            r#"(x: any, otherwise: int) -> int = if $is_text(x) or text(x) in list("true", "false") or x != floor(x) then otherwise else floor(x)"#,
        ),
        "text" => (
            "A value as ink prints it: a float has all its decimals.",
            r#"(x: any) -> text = if $is_text(x) or x == floor(x) then text(x) else if x < 0 then "-" + $text(-x) else $start_digits(x, (x - floor(x)) * pow(2, 59))"#,
        ),
        "start_digits" => (
            "The fraction is held in two ints of 59 bits, so that no digit is lost.",
            "(x: float, rest: float) -> text = $digits(x, floor(x), 0, floor(rest), floor((rest - floor(rest)) * pow(2, 59)))",
        ),
        "digits" => (
            "Adds decimals to `n` until they read as `x`.",
            r#"(x: float, n: int, decimals: int, high: int, low: int) -> text = if decimals == 36 or n >= pow(10, 16) or float(text($nearest(n, high, low)) + "e-" + text(decimals)) == x then $spell($nearest(n, high, low), decimals, $width($nearest(n, high, low))) else $next_digit(x, n, decimals, high * 10 + low * 10 / pow(2, 59), low * 10 % pow(2, 59))"#,
        ),
        "next_digit" => (
            "Moves one digit from the fraction to `n`.",
            "(x: float, n: int, decimals: int, high: int, low: int) -> text = $digits(x, n * 10 + high / pow(2, 59), decimals + 1, high % pow(2, 59), low)",
        ),
        "nearest" => (
            "Rounds `n` by the fraction that is left.",
            "(n: int, high: int, low: int) -> int = n + int(high > pow(2, 58) or high == pow(2, 58) and (low > 0 or n % 2 == 1))",
        ),
        "width" => (
            "How many digits follow the first.",
            "(n: int) -> int = if n < 10 then 0 else 1 + $width(n / 10)",
        ),
        "spell" => (
            "A tiny number has an exponent.",
            r#"(n: int, decimals: int, width: int) -> text = if decimals - width < 7 then $point(n, decimals) else (if width == 0 then text(n) else $point(n, width)) + "e-" + text(decimals - width)"#,
        ),
        "point" => (
            "The digits of `n`, with a point before the last so many.",
            r#"(n: int, decimals: int) -> text = if decimals == 0 then text(n) + "." else $point(n / 10, decimals - 1) + text(n % 10)"#,
        ),
        _ => unreachable!("no helper is called `{stem}`"),
    };
    (comment, code.to_owned())
}

pub(super) struct Helpers {
    /// Theirs, and all that the story's own names may become.
    names: Names,
    known: HashMap<String, String>,
    /// Each comment and declaration.
    rows: Vec<(String, String)>,
}

impl Helpers {
    pub fn new(story: &Story, taken: &Names) -> Self {
        let mut names = taken.clone();
        let variables = story.variables.iter().map(|it| &it.name);
        let places = story.places.iter().filter_map(|it| it.name.as_ref());
        let items = story.lists.iter().flat_map(|it| &it.items).map(|it| &it.0);
        let externals = story.externals.iter().map(|it| &it.name);
        for name in variables.chain(places).chain(items).chain(externals) {
            if !names.contains(name) {
                names.unique(name.clone());
            }
        }
        Helpers { names, known: HashMap::new(), rows: Vec::new() }
    }

    /// The name of what is known by this key, and whether it is still to be declared.
    pub fn name(&mut self, key: String, wanted: &str) -> (String, bool) {
        let is_new = !self.known.contains_key(&key);
        (self.known.entry(key).or_insert_with(|| self.names.fresh(wanted)).clone(), is_new)
    }

    /// The name of what is known by this key, if that is in use.
    pub fn known(&self, key: &str) -> Option<&str> {
        self.known.get(key).map(String::as_str)
    }

    pub fn write(&self, out: &mut Writer) {
        for (comment, row) in &self.rows {
            out.blank();
            out.comment(comment);
            out.row(row);
        }
    }
}

impl Values<'_> {
    /// A call of a helper that has nothing to do with any enum.
    pub(super) fn call(&self, stem: &str, args: impl Into<Vec<Expr>>, ty: Type) -> Expr {
        Expr::call(self.helper(None, stem), args, ty)
    }

    /// The name of a helper, which will now be written.
    pub(super) fn helper(&self, family: Option<&Family>, stem: &str) -> String {
        let owner = family.map(|it| it.name.as_str());
        let wanted = match Self::list_of_stem(stem) {
            Some(list) => format!("{}_items", self.families.list_names[list]),
            None => format!("{}_{stem}", owner.unwrap_or("ink")),
        };
        let (name, is_new) = self.helpers.borrow_mut().name(format!("{owner:?} {stem}"), &wanted);
        if is_new {
            let (comment, code) = match family {
                Some(family) => self.list_template(family, stem),
                None => general(stem),
            };
            let keyword = if stem == "words" { "phrase" } else { "let" };
            let row = format!("global {keyword} {name}{}", self.expanded(&code, family));
            self.helpers.borrow_mut().rows.push((comment.to_owned(), row));
        }
        name
    }

    fn expanded(&self, mut code: &str, family: Option<&Family>) -> String {
        let mut done = String::new();
        while let Some(start) = code.find(['$', '@']) {
            let rest = &code[start + 1..];
            let end =
                rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
            done += &code[..start];
            done += &self.helper(family.filter(|_| code[start..].starts_with('@')), &rest[..end]);
            code = &rest[end..];
        }
        done += code;
        let Some(family) = family else { return done };
        let sorted = if family.keeps_order { "common(all(<E>), xs)" } else { "xs" };
        let done = done.replace("<S>", sorted).replace("<T>", &family.ty());
        done.replace("<K>", family.maker()).replace("<E>", &family.name)
    }

    /// Makes a helper of an expression that reads its operands more than once, and calls it.
    pub(super) fn wrapped(
        &self,
        (stem, comment): (&str, &str),
        operands: Vec<Value>,
        body: impl FnOnce(Vec<Value>) -> Value,
    ) -> Value {
        let parameters = Vec::from_iter(operands.iter().zip(["ink_a", "ink_b", "ink_c"]));
        let spelled = parameters.iter().map(|(it, name)| format!("{name}: {}", self.spell(it.ty)));
        let spelled = Vec::from_iter(spelled).join(", ");
        let named =
            |(it, name): &(&Value, &str)| Value { expr: Expr::name(*name, Type::Any), ty: it.ty };
        let Value { expr, ty } = body(parameters.iter().map(named).collect());
        let code = format!("({spelled}) -> {} = {expr}", self.spell(ty));
        let mut helpers = self.helpers.borrow_mut();
        let (name, is_new) = helpers.name(code.clone(), &format!("ink_{stem}"));
        if is_new {
            helpers.rows.push((comment.to_owned(), format!("global let {name}{code}")));
        }
        drop(helpers);
        let args = operands.into_iter().map(|it| {
            let own = it.shape();
            // What is always empty takes the parameter's type.
            if own.form() == Form::Items && own.from == Lists::None {
                self.zero(it.ty)
            } else {
                it.expr
            }
        });
        Value { expr: Expr::call(name, Vec::from_iter(args), self.written_type(ty)), ty }
    }
}
