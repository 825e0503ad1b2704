//! Values, to and from Godot's.

use chinwag::{Data, Error, Value};
use godot::prelude::*;

pub fn variant(value: &Value) -> Variant {
    match value {
        Value::Bool(value) => value.to_variant(),
        Value::Int(value) => value.to_variant(),
        Value::Float(value) => value.to_variant(),
        Value::Text(text) => GString::from(&**text).to_variant(),
    }
}

pub fn value(variant: &Variant) -> Result<Value<'static>, Error> {
    Ok(match variant.get_type() {
        VariantType::BOOL => Value::Bool(variant.to()),
        VariantType::INT => Value::Int(variant.to()),
        VariantType::FLOAT => Value::Float(variant.to()),
        VariantType::STRING | VariantType::STRING_NAME => variant.stringify().to_string().into(),
        _ => {
            let message = format!("a script takes a bool, int, float or String, not {variant}");
            return Err(Error::Refused(message));
        }
    })
}

pub fn table<'a>(entries: impl IntoIterator<Item = (impl AsRef<str>, Value<'a>)>) -> VarDictionary {
    let mut table = VarDictionary::new();
    for (key, value) in entries {
        table.set(&GString::from(key.as_ref()).to_variant(), &variant(&value));
    }
    table
}

pub fn data(data: Data) -> VarDictionary {
    table(data.iter())
}

pub fn strings(texts: impl IntoIterator<Item = impl AsRef<str>>) -> PackedStringArray {
    texts.into_iter().map(|text| GString::from(text.as_ref())).collect()
}

/// The bytes that a variant holds. Any other value gives none, which no reader accepts.
pub fn bytes(variant: &Variant) -> Vec<u8> {
    variant.try_to::<PackedByteArray>().map(|bytes| bytes.to_vec()).unwrap_or_default()
}
