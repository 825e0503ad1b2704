//! The engine's functions that Chinwag can do itself.

use crate::writer::Type;
use crate::yack::model::{Code, Part, Variable, Words};

/// A call: as native code where there is an equivalent, or else to the host.
pub fn call(name: String, mut args: Vec<Code>) -> Code {
    let native = match (name.as_str(), args.as_mut_slice()) {
        ("yackChoices", []) => Some(Code::SlotsFilled),
        ("random", bounds @ [Code::Int(_), Code::Int(_)]) => {
            Some(Code::Builtin("random", bounds.to_vec(), Type::Int))
        }
        // Every text is translated, so `TR` has nothing to do.
        ("TR", [text]) => {
            if let Code::Text(words) = text {
                words.take_caret();
            }
            args.pop()
        }
        ("format", [pattern, values @ ..]) => format(pattern, values),
        // A macro, whose argument is a name and has no value.
        ("SOUNDID", [sound @ Code::Variable(Variable::Path(_))]) => {
            if let Code::Variable(name) = sound {
                *sound = Code::text(name.name());
            }
            None
        }
        _ => None,
    };
    native.unwrap_or(Code::Call(name, args))
}

fn format(pattern: &Code, values: &[Code]) -> Option<Code> {
    let is_either = |code: &Code| matches!(code, Code::Either(_));
    match pattern {
        // Both branches get the values, so those may not branch in turn.
        Code::Either(parts) if !values.iter().any(|value| value.holds(is_either)) => {
            let [test, then, otherwise] = &**parts;
            let parts = [test.clone(), format(then, values)?, format(otherwise, values)?];
            Some(Code::Either(parts.into()))
        }
        Code::Text(Words { number, .. }) => {
            let words = Words { number: number.clone(), ..Words::default() };
            fill(words, pattern.plain()?, values).map(Code::Text)
        }
        _ => None,
    }
}

fn fill(mut words: Words, mut pattern: &str, values: &[Code]) -> Option<Words> {
    let mut values = values.iter().cloned();
    while let Some((plain, rest)) = pattern.split_once('%') {
        words.parts.push(Part::Plain(plain.to_owned()));
        let (letter, rest) = rest.split_at_checked(1)?;
        words.push(match letter {
            "%" => Code::text("%"),
            "s" => values.next()?,
            "d" | "i" => Code::Builtin("int", vec![values.next()?], Type::Int),
            _ => return None,
        });
        pattern = rest;
    }
    words.parts.push(Part::Plain(pattern.to_owned()));
    Some(words)
}
