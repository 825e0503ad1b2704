//! The rules of types: what converts, compares and adds up, and what to say when it does not.
//!
//! They know nothing of scripts or compiled code. The emitter asks them, and writes what they allow.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use chinwag::view::{Binary, Collective, Function, Type};

use crate::scope::Scope;

/// What is wrong, and what to do about it.
pub(crate) type Mistake = (String, Option<String>);

/// How a value of one type comes to be of another.
pub(crate) enum Conversion {
    /// It will do as it is.
    Needless,
    /// It is read as a list of tags.
    ToTags,
    /// Play makes it fit, or faults.
    Fit,
}

pub(crate) fn conversion(found: Type, wanted: Type, scope: &Scope) -> Result<Conversion, Mistake> {
    use Type::*;
    let help = match (found, wanted) {
        (Set(_) | List(_), Any) => Some("`count(…)` or `first(…)` gives one value".into()),
        _ if found == wanted || wanted.is_open() => return Ok(Conversion::Needless),
        (Unknown, _) | (Speaker, Text) => return Ok(Conversion::Needless),
        (Text | Any, Tags) => return Ok(Conversion::ToTags),
        (Int, Float) | (Any, Bool | Int | Float | Text | Speaker) => return Ok(Conversion::Fit),
        (Set(item), List(wanted)) if item == wanted => return Ok(Conversion::Fit),
        (Tags, List(_)) if wanted.item() == Some(Text) => return Ok(Conversion::Fit),
        (List(item), Set(wanted)) if item == wanted => {
            Some(format!("`common(all({item}), …)` makes a set of a list"))
        }
        (_, Set(_)) if wanted.item() == Some(found) => Some("write `set(…)` around it".into()),
        (_, List(_)) if wanted.item() == Some(found) => Some("write `list(…)` around it".into()),
        (Set(_) | List(_), _) | (_, Set(_) | List(_)) => None,
        (Float, Int) => {
            Some("use `round(…)`, `floor(…)` or `ceil(…)`, or declare it with `: float`".into())
        }
        (_, Text) => Some("`text(…)` turns a value into text".into()),
        (Text, Speaker) => Some("`speaker(…)` turns text into a speaker".into()),
        (Text, Section) => Some("write its name without quotes".into()),
        (_, Enum(name)) => {
            Some(format!("write one of: {}", Vec::from_iter(scope.variants_of(name)).join(", ")))
        }
        (_, Any | Bool | Int | Float | Speaker | Section | Tags | Nothing | Unknown) => None,
    };
    // A whole number would do too, so decimals are not asked for.
    let wanted = if wanted == Float { Float.base().described().into() } else { wanted.described() };
    Err((format!("this is {}, but {wanted} is needed", found.described()), help))
}

/// What to do about a word that names nothing, where a type is wanted.
pub(crate) fn way_to_write(word: &str, wanted: Type, scope: &Scope) -> String {
    use Type::*;
    match wanted {
        Enum(name) => {
            format!("a `{name}` is one of: {}", Vec::from_iter(scope.variants_of(name)).join(", "))
        }
        Text | Speaker => format!("if it is meant as it stands, put it in quotes: \"{word}\""),
        Bool => format!("declare it, as in `var {word} = false`"),
        Set(_) => format!("declare it, as in `var {word}: {wanted} = set()`"),
        List(_) => format!("declare it, as in `var {word}: {wanted} = list()`"),
        Any | Int | Float | Section | Tags | Nothing | Unknown => {
            format!("declare it, as in `var {word} = 0`")
        }
    }
}

/// Every word by which a `select` can choose from a type, unless they are without number.
pub(crate) fn cases<'a>(subject: Type, scope: &Scope<'a>) -> Option<Vec<&'a str>> {
    use Type::*;
    match subject {
        Enum(name) => Some(scope.variants_of(name).collect()),
        Bool => Some(vec!["true", "false"]),
        Any | Int | Float | Text | Speaker | Section | Tags | Nothing | Unknown => None,
        Set(_) | List(_) => None,
    }
}

/// Checks a condition, which is written as `source`.
pub(crate) fn condition(found: Type, source: &str) -> Result<(), Mistake> {
    if found == Type::Bool || found.is_open() {
        return Ok(());
    }
    let test = if found.is_number() { "> 0" } else { "== …" };
    let message = format!("a condition must be true or false, but this is {}", found.described());
    if found.item().is_some() {
        return Err((
            message,
            Some(format!("to ask if it has items, write `count({source}) > 0`")),
        ));
    }
    Err((message, Some(format!("compare it with something, as in `{source} {test}`"))))
}

/// The type as which two values are compared.
pub(crate) fn comparison<'a>(
    operator: Binary,
    left: Type<'a>,
    right: Type<'a>,
) -> Result<Type<'a>, Mistake> {
    let Some(ty) = left.join(right) else {
        let has_enum = matches!(left, Type::Enum(_)) || matches!(right, Type::Enum(_));
        let message = format!("{} cannot be compared with {}", left.described(), right.described());
        return Err((message, has_enum.then(|| "write an enum's variant without quotes".into())));
    };
    let is_ordered = ty.is_number() || ty.is_open() || matches!(ty, Type::Text | Type::Enum(_));
    if is_ordered || matches!(operator, Binary::Equal | Binary::NotEqual) {
        return Ok(ty);
    }
    let message = format!("{} is neither more nor less than another", ty.described());
    Err((message, Some("use `==` or `!=`".into())))
}

/// The type of a sum, product or the like.
pub(crate) fn arithmetic<'a>(
    operator: Binary,
    left: Type<'a>,
    right: Type<'a>,
) -> Result<Type<'a>, Mistake> {
    let joins = |ty| ty == Type::Text && operator == Binary::Add;
    let fits = |ty: Type<'a>| ty.is_number() || ty.is_open() || joins(ty);
    left.join(right).filter(|_| fits(left) && fits(right)).ok_or_else(|| {
        let help = match [left, right].contains(&Type::Speaker) {
            true => "a speaker's name is `….name`",
            false => "`text(…)` turns a value into text",
        };
        let help = (joins(left) || joins(right)).then(|| help.into());
        let (left, right) = (left.described(), right.described());
        (format!("this cannot be worked out from {left} and {right}"), help)
    })
}

/// The type of an `if` with two results. They may differ where any value is wanted.
pub(crate) fn either<'a>(a: Type<'a>, b: Type<'a>, wanted: Type) -> Result<Type<'a>, Mistake> {
    a.join(b).or((wanted == Type::Any).then_some(Type::Any)).ok_or_else(|| {
        let message = format!("one result is {} and the other is {}", a.described(), b.described());
        (message, Some("make them the same type".into()))
    })
}

/// What a built-in function takes and gives.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// So many numbers, giving one of the same kind.
    Numbers(usize),
    /// Two or more numbers.
    Extreme,
    /// So many of one type, giving another.
    Fixed(usize, Type<'static>, Type<'static>),
}

pub(crate) const FUNCTIONS: [(&str, Function, Shape); 19] = [
    ("random", Function::Random, Shape::Fixed(2, Type::Int, Type::Int)),
    ("min", Function::Min, Shape::Extreme),
    ("max", Function::Max, Shape::Extreme),
    ("abs", Function::Abs, Shape::Numbers(1)),
    ("clamp", Function::Clamp, Shape::Numbers(3)),
    ("pow", Function::Pow, Shape::Numbers(2)),
    ("floor", Function::Floor, Shape::Fixed(1, Type::Float, Type::Int)),
    ("ceil", Function::Ceil, Shape::Fixed(1, Type::Float, Type::Int)),
    ("round", Function::Round, Shape::Fixed(1, Type::Float, Type::Int)),
    ("sqrt", Function::Sqrt, Shape::Fixed(1, Type::Float, Type::Float)),
    ("int", Function::Int, Shape::Fixed(1, Type::Any, Type::Int)),
    ("float", Function::Float, Shape::Fixed(1, Type::Any, Type::Float)),
    ("text", Function::Text, Shape::Fixed(1, Type::Any, Type::Text)),
    ("bool", Function::Bool, Shape::Fixed(1, Type::Any, Type::Bool)),
    ("speaker", Function::Text, Shape::Fixed(1, Type::Text, Type::Speaker)),
    ("bit_and", Function::BitAnd, Shape::Fixed(2, Type::Int, Type::Int)),
    ("bit_or", Function::BitOr, Shape::Fixed(2, Type::Int, Type::Int)),
    ("bit_xor", Function::BitXor, Shape::Fixed(2, Type::Int, Type::Int)),
    ("contains", Function::Contains, Shape::Fixed(2, Type::Text, Type::Bool)),
];

/// The functions of sets and lists, each with how many values it takes, if that is fixed.
pub(crate) const COLLECTIVES: [(&str, Collective, Option<usize>); 9] = [
    ("set", Collective::Set, None),
    ("list", Collective::List, None),
    ("all", Collective::All, Some(1)),
    ("range", Collective::Range, Some(2)),
    ("count", Collective::Count, Some(1)),
    ("first", Collective::First, Some(1)),
    ("last", Collective::Last, Some(1)),
    ("at", Collective::At, Some(2)),
    ("common", Collective::Common, Some(2)),
];

pub(crate) fn built_in_functions<'a>() -> impl Iterator<Item = &'a str> {
    let names = FUNCTIONS.iter().map(|it| it.0).chain(COLLECTIVES.iter().map(|it| it.0));
    names.chain(["seen", "visits", "available", "offered"])
}
