//! Values, to and from Godot's.

use chinwag::view::Type;
use chinwag::{Data, Error, Value};
use godot::prelude::*;

const ARRAYS: [VariantType; 7] = [
    VariantType::ARRAY,
    VariantType::PACKED_BYTE_ARRAY,
    VariantType::PACKED_INT32_ARRAY,
    VariantType::PACKED_INT64_ARRAY,
    VariantType::PACKED_FLOAT32_ARRAY,
    VariantType::PACKED_FLOAT64_ARRAY,
    VariantType::PACKED_STRING_ARRAY,
];

pub fn variant(value: &Value) -> Variant {
    match value {
        Value::Bool(value) => value.to_variant(),
        Value::Int(value) => value.to_variant(),
        Value::Float(value) => value.to_variant(),
        Value::Text(text) => GString::from(&**text).to_variant(),
        Value::List(items) => items.iter().map(variant).collect::<VarArray>().to_variant(),
    }
}

/// As [`variant`], but a set or list is a typed array, as a parameter such as `Array[String]` needs.
pub fn argument(value: &Value, ty: Type) -> Variant {
    let Some((items, item)) = value.as_list().zip(ty.item()) else { return variant(value) };
    let items = items.iter();
    match item {
        Type::Bool => Array::from_iter(items.filter_map(Value::as_bool)).to_variant(),
        Type::Int => Array::from_iter(items.filter_map(Value::as_int)).to_variant(),
        Type::Float => Array::from_iter(items.filter_map(Value::as_float)).to_variant(),
        Type::Text | Type::Speaker | Type::Section | Type::Tags | Type::Enum(_) => {
            Array::from_iter(items.filter_map(Value::as_text).map(GString::from)).to_variant()
        }
        Type::Any | Type::Set(_) | Type::List(_) | Type::Nothing | Type::Unknown => variant(value),
    }
}

pub fn value(variant: &Variant) -> Result<Value<'static>, Error> {
    if !ARRAYS.contains(&variant.get_type()) {
        return single(variant).ok_or_else(|| {
            Error::Refused(format!(
                "a script takes a bool, int, float, String or Array, not {variant}"
            ))
        });
    }
    let item = |index: i64| {
        let item = variant.call("get", &[index.to_variant()]);
        single(&item).ok_or_else(|| {
            Error::Refused(format!(
                "an array's items must be bool, int, float or String, but it has {item} at index {index}"
            ))
        })
    };
    (0..variant.call("size", &[]).to()).map(item).collect()
}

/// A value that a list can hold.
fn single(variant: &Variant) -> Option<Value<'static>> {
    Some(match variant.get_type() {
        VariantType::BOOL => Value::Bool(variant.to()),
        VariantType::INT => Value::Int(variant.to()),
        VariantType::FLOAT => Value::Float(variant.to()),
        VariantType::STRING | VariantType::STRING_NAME => variant.stringify().to_string().into(),
        _ => return None,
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
