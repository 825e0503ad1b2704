//! Values as a person types them.

use chinwag::{Call, Error, Value};
use chinwag_verify::testing::read_scalar;

/// Hands a typed value to `take`. If that wants text, then `007` and `true` are text too.
pub fn give_typed<T>(
    typed: &str,
    mut take: impl FnMut(Value) -> Result<T, Error>,
) -> Result<T, Error> {
    take(parse_value(typed)).or_else(|refusal| {
        let mut others = [Some(typed.into()), read_plainly(typed)].into_iter().flatten();
        others.find_map(|value| take(value).ok()).ok_or(refusal)
    })
}

/// The zero of each script whose digits a keyboard is likely to type.
const ZEROS: &str = "٠۰߀०০੦૦୦௦౦೦൦๐໐༠၀០０";

/// `yes`, `no`, or a number with a decimal comma or another script's digits.
fn read_plainly(typed: &str) -> Option<Value<'static>> {
    let latin = |letter: char| {
        let digit = |zero| char::from_digit((letter as u32).checked_sub(zero as u32)?, 10);
        match letter {
            '٫' => '.',
            '−' => '-',
            _ => ZEROS.chars().find_map(digit).unwrap_or(letter),
        }
    };
    let word: String = typed.to_lowercase().chars().map(latin).collect();
    match (word.as_str(), word.split_once(',')) {
        ("yes" | "y", _) => Some(true.into()),
        ("no" | "n", _) => Some(false.into()),
        // To some this is one and a half, and to others fifteen hundred.
        (_, Some((whole, fraction))) if fraction.len() == 3 && whole != "0" => None,
        _ => read_scalar(&word.replace(',', ".")),
    }
}

/// `true`, `false`, a number, `"quoted text"`, or else the text as it stands.
pub(crate) fn parse_value(typed: &str) -> Value<'_> {
    read_scalar(typed)
        .or_else(|| serde_json::from_str::<String>(typed).ok().map(Value::from))
        .unwrap_or(typed.into())
}

/// A value as it would be typed.
pub fn as_typed(value: &Value) -> String {
    value
        .as_text()
        .map_or_else(|| value.to_string(), |text| serde_json::Value::from(text).to_string())
}

/// The answers to a call, if they are few enough to list.
pub fn answers_to(call: Call) -> Vec<String> {
    match call.returns() {
        Some("bool") => vec!["yes".into(), "no".into()],
        _ => call.variants().map(str::to_owned).collect(),
    }
}
