//! Structs that can gain fields. Postcard knows a field only by its place, so in bytes each of these
//! is a list, whose length tells a later release which fields the save has.

use serde::de::Visitor;
use serde::{Deserializer, forward_to_deserialize_any};

macro_rules! growable {
    ($($(#[$doc:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
        #[serde(remote = "Self", default, deny_unknown_fields)]
        pub(super) struct $name<'a> { $($(#[$note])* pub $field: $ty,)* }

        impl serde::Serialize for $name<'_> {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeSeq;
                if out.is_human_readable() {
                    return Self::serialize(self, out);
                }
                let mut fields = out.serialize_seq(Some([$(stringify!($field)),*].len()))?;
                $(fields.serialize_element(&self.$field)?;)*
                fields.end()
            }
        }

        impl<'de: 'a, 'a> serde::Deserialize<'de> for $name<'a> {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                if input.is_human_readable() {
                    return Self::deserialize(input);
                }
                Self::deserialize($crate::save::growable::AsList(input))
            }
        }
    )*};
}
pub(super) use growable;

/// Gives a list to whoever asks for a struct.
pub(super) struct AsList<D>(pub D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for AsList<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_seq(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

#[cfg(test)]
mod tests {
    growable! {
        Old { name: &'a str, }
        New { name: &'a str, added: Vec<u32>, }
    }

    #[test]
    fn a_struct_from_before_a_field_was_added_has_its_default() {
        let mut buffer = [0; 32];
        let bytes =
            postcard::to_slice(&[Old { name: "a" }, Old { name: "b" }], &mut buffer).unwrap();
        let read: [New; 2] = postcard::from_bytes(bytes).unwrap();
        assert_eq!(read.map(|new| (new.name, new.added.len())), [("a", 0), ("b", 0)]);
    }
}
