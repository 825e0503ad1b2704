//! Saves of format 1, as bytes. Their structs did not begin with a count of their fields.

use Shape::*;

/// How a value lies in postcard's encoding.
enum Shape {
    /// A varint. A bool is one too.
    Number,
    Float,
    /// A length, and that many bytes.
    Text,
    /// A length, and that many of these in turn.
    List(&'static [Shape]),
    /// The number of an alternative, and then its values.
    OneOf(&'static [&'static [Shape]]),
    Struct(&'static [Shape]),
    /// Values that together are one field.
    Tuple(&'static [Shape]),
}

const MAYBE_TEXT: Shape = OneOf(&[&[], &[Text]]);
const TEXTS: Shape = List(&[Text]);
const COUNTS: Shape = List(&[Text, Number]);
const VALUE: Shape = OneOf(&[&[Number], &[Number], &[Float], &[Text], &[Text, Text]]);
const NAMED_VALUES: Shape = List(&[Text, VALUE]);
/// The lists of what was seen and spent follow all else.
const LATER: Shape = Tuple(&[]);

#[rustfmt::skip]
const RECORD: Shape = Struct(&[
    MAYBE_TEXT, MAYBE_TEXT, MAYBE_TEXT, NAMED_VALUES, LATER, LATER, Text, COUNTS, COUNTS,
]);
#[rustfmt::skip]
const LEVEL: Shape = Struct(&[
    Number, TEXTS, Number, TEXTS, TEXTS, MAYBE_TEXT, OneOf(&[&[], &[Number]]), NAMED_VALUES,
]);
#[rustfmt::skip]
const ENTRY: Shape = Struct(&[
    Text, TEXTS, Number, Text, List(&[Number, Number, Number]), List(&[Number, VALUE]), Number, Number,
]);
const CALL: Shape = Struct(&[Text, List(&[VALUE]), OneOf(&[&[], &[VALUE]])]);
#[rustfmt::skip]
const TALK: Shape = Struct(&[
    Text, Text, Text, List(&[RECORD]), List(&[LEVEL]), List(&[ENTRY]), TEXTS, MAYBE_TEXT,
    List(&[CALL]), OneOf(&[&[], &[CALL]]), COUNTS, MAYBE_TEXT,
]);
const CONTENTS: Shape = Struct(&[Tuple(&[Number, Number]), List(&[RECORD]), List(&[TALK])]);

pub(in crate::format) fn save(mut contents: &[u8]) -> Option<Vec<u8>> {
    let mut out = Vec::with_capacity(contents.len() * 9 / 8);
    copy(&[CONTENTS], &mut contents, &mut out)?;
    out.extend_from_slice(contents);
    Some(out)
}

fn copy(shapes: &[Shape], rest: &mut &[u8], out: &mut Vec<u8>) -> Option<()> {
    for shape in shapes {
        match *shape {
            Number => drop(copy_number(rest, out)?),
            Float => out.extend_from_slice(rest.split_off(..size_of::<f64>())?),
            Text => {
                let len = copy_number(rest, out)?.try_into().ok()?;
                out.extend_from_slice(rest.split_off(..len)?);
            }
            List(item) => (0..copy_number(rest, out)?).try_for_each(|_| copy(item, rest, out))?,
            OneOf(ways) => {
                copy(ways.get(usize::try_from(copy_number(rest, out)?).ok()?)?, rest, out)?
            }
            Struct(fields) => {
                out.push(fields.len() as u8);
                copy(fields, rest, out)?;
            }
            Tuple(values) => copy(values, rest, out)?,
        }
    }
    Some(())
}

fn copy_number(rest: &mut &[u8], out: &mut Vec<u8>) -> Option<u64> {
    let (number, after) = postcard::take_from_bytes(rest).ok()?;
    out.extend_from_slice(rest.split_off(..rest.len() - after.len())?);
    Some(number)
}
