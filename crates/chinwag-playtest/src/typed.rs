//! Values as a person types them.

use chinwag::{Call, Error, Value};
use chinwag_verify::testing::read_scalar;

/// Hands a typed value to `take`. If that wants text, then `007` and `true` are text too.
pub fn give_typed<T>(
    typed: &str,
    mut take: impl FnMut(Value) -> Result<T, Error>,
) -> Result<T, Error> {
    take(parse_value(typed)).or_else(|refusal| take(typed.into()).map_err(|_| refusal))
}

/// `true`, `false`, a number, `"quoted text"`, or else the text as it stands.
fn parse_value(typed: &str) -> Value<'_> {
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
        Some("bool") => vec!["true".into(), "false".into()],
        _ => call.variants().map(str::to_owned).collect(),
    }
}
