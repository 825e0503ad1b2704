//! How tables lie in a file, with room for more of them and for more fields in their records.
//!
//! A set begins with how many tables it has, and the length and record size of each. So a file
//! from before a table was added has it empty, and one from before a field was added has it zero.

use std::ops::{Deref, Range};
use std::sync::Arc;

use bytemuck::Pod;

use super::Run;

/// No record grows to more than this many times its first size, so no file swells more when read.
const MOST_GROWTH: usize = 4;

/// Part of a buffer that several modules may share.
#[derive(Clone)]
pub(crate) struct Bytes {
    buffer: Arc<dyn AsRef<[u8]> + Send + Sync>,
    range: Range<usize>,
}

impl Bytes {
    pub fn new(buffer: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self { range: 0..buffer.as_ref().len(), buffer: Arc::new(buffer) }
    }

    pub fn get(&self) -> &[u8] {
        (*self.buffer).as_ref().get(self.range.clone()).unwrap_or_default()
    }

    /// Its last `len` bytes.
    pub fn tail(&self, len: usize) -> Self {
        Self { buffer: self.buffer.clone(), range: self.range.end - len..self.range.end }
    }

    /// The blocks that it consists of.
    pub fn blocks(&self) -> Option<Vec<Self>> {
        let (mut rest, mut blocks) = (self.get(), Vec::new());
        while !rest.is_empty() {
            let len = take_block(&mut rest)?.len();
            let end = self.range.end - rest.len();
            blocks.push(Self { buffer: self.buffer.clone(), range: end - len..end });
        }
        Some(blocks)
    }

    /// This set with records of the given sizes. It is copied only if some were shorter.
    pub fn widened(self, sizes: &[usize]) -> Option<Self> {
        if tables_in(self.get())?.zip(sizes).all(|(table, &size)| table.1 == size) {
            return Some(self);
        }
        let mut wide = Vec::new();
        for ((records, old), &new) in tables_in(self.get())?.zip(sizes) {
            let padding = new.checked_sub(old).filter(|_| old * MOST_GROWTH >= new)?;
            let padded = |record: &[u8]| [record, &vec![0; padding]].concat();
            wide.push((Vec::from_iter(records?.chunks(old).flat_map(padded)), new));
        }
        let mut out = Vec::new();
        write_set(&mut out, &Vec::from_iter(wide.iter().map(|table| (&table.0[..], table.1))));
        Some(Self::new(out))
    }
}

/// Takes a length and that many bytes off the front.
pub(crate) fn take_block<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (len, rest) = bytes.split_first_chunk()?;
    let (block, rest) = rest.split_at_checked(u32::from_le_bytes(*len) as usize)?;
    *bytes = rest;
    Some(block)
}

/// Appends a length, and then the bytes that `write` appends.
pub(crate) fn put_block(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len() + size_of::<u32>();
    out.resize(start, 0);
    write(out);
    let len = (out.len() - start) as u32;
    out[start - size_of::<u32>()..start].copy_from_slice(&len.to_le_bytes());
}

/// Appends a set, given each table's bytes and the size of its records. The list of tables comes
/// first, so that opening a set touches little of its memory.
pub(super) fn write_set(out: &mut Vec<u8>, tables: &[(&[u8], usize)]) {
    let list = tables.iter().flat_map(|&(bytes, size)| [bytes.len(), size]);
    put_block(out, |out| out.extend(list.flat_map(|number| (number as u32).to_le_bytes())));
    tables.iter().for_each(|(bytes, _)| out.extend_from_slice(bytes));
}

/// Each table's bytes, unless the set is cut short, and the size of its records.
pub(super) fn tables_in(mut set: &[u8]) -> Option<impl Iterator<Item = (Option<&[u8]>, usize)>> {
    let (list, _) = take_block(&mut set)?.as_chunks().0.as_chunks();
    let number = |bytes| u32::from_le_bytes(bytes) as usize;
    Some(list.iter().map(move |&[len, size]| (set.split_off(..number(len)), number(size))))
}

/// Records, read in place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Table<'a, T>(pub(super) &'a [T]);

impl<'a, T: Pod> Table<'a, T> {
    /// A record, or a zeroed one past the end.
    #[inline]
    pub fn at(self, index: u32) -> T {
        self.0.get(index as usize).copied().unwrap_or_else(T::zeroed)
    }

    #[inline]
    pub fn run(self, run: Run) -> &'a [T] {
        self.0.get(run.range()).unwrap_or_default()
    }

    pub fn all(self) -> &'a [T] {
        self.0
    }
}

impl<T> Deref for Table<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0
    }
}

/// All of a set's text, end to end.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pool<'a>(pub(super) &'a str);

impl<'a> Pool<'a> {
    #[inline]
    pub fn at(self, run: Run) -> &'a str {
        self.0.get(run.range()).unwrap_or_default()
    }
}

/// Declares a set of tables, and its builder. Add a table only at the end.
macro_rules! table_set {
    ($(#[$doc:meta])* $name:ident, $builder:ident { $($(#[$note:meta])* $field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name<'a> {
            pub text: Pool<'a>,
            $($(#[$note])* pub $field: Table<'a, $ty>,)*
        }

        impl<'a> $name<'a> {
            pub(crate) const SIZES: &'static [usize] = &[1, $(size_of::<$ty>(),)*];

            /// Reads a set that has been [widened](Bytes::widened) to [`Self::SIZES`].
            pub(crate) fn read(bytes: &'a [u8]) -> Option<Self> {
                let mut tables = tables_in(bytes)?;
                let mut next = || tables.next().map_or(Some(&[][..]), |table| table.0);
                Some(Self {
                    text: Pool(simdutf8::basic::from_utf8(next()?).ok()?),
                    $($field: Table(bytemuck::try_cast_slice(next()?).ok()?),)*
                })
            }

            pub(crate) fn write(&self, out: &mut Vec<u8>) {
                write_set(out, &Vec::from_iter(self.tables().zip(Self::SIZES.iter().copied())));
            }

            pub(crate) fn byte_len(&self) -> usize {
                self.tables().map(|table| 8 + table.len()).sum::<usize>() + 4
            }

            fn tables(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
                [self.text.0.as_bytes(), $(bytemuck::cast_slice(self.$field.0),)*].into_iter()
            }
        }

        #[doc = concat!("The tables of [`", stringify!($name), "`], while they are being written.")]
        #[derive(Clone, Debug, Default)]
        pub struct $builder {
            pub text: String,
            $(pub $field: Vec<$ty>,)*
        }

        impl $builder {
            pub fn add_text(&mut self, text: &str) -> Run {
                let start = self.text.len();
                self.text.push_str(text);
                Run::new(start, self.text.len())
            }

            pub fn view(&self) -> $name<'_> {
                $name { text: Pool(&self.text), $($field: Table(&self.$field),)* }
            }

            #[allow(dead_code, reason = "only a set that is kept needs it")]
            pub fn shrink_to_fit(&mut self) {
                self.text.shrink_to_fit();
                $(self.$field.shrink_to_fit();)*
            }
        }
    };
}
pub(super) use table_set;

#[cfg(test)]
#[expect(dead_code, reason = "the macro writes more than the test needs")]
mod tests {
    use super::*;
    use crate::format::records;

    records! {
        Short { a: u16, }
        Long { a: u16, added: u32, }
    }
    table_set! {
        Old, OldBuilder { rows: Short, }
    }
    table_set! {
        New, NewBuilder { rows: Long, added: Short, }
    }

    #[test]
    fn a_set_from_before_a_field_and_a_table_were_added_has_them_zero_and_empty() {
        let old = OldBuilder { text: "kept".into(), rows: vec![Short { a: 7 }, Short { a: 9 }] };
        let mut bytes = Vec::new();
        old.view().write(&mut bytes);
        assert_eq!(bytes.len(), old.view().byte_len());
        let widened = Bytes::new(bytes).widened(New::SIZES).unwrap();
        let new = New::read(widened.get()).unwrap();
        assert_eq!(new.rows.all(), [Long { a: 7, added: 0 }, Long { a: 9, added: 0 }]);
        assert_eq!((new.text.0, new.added.len()), ("kept", 0));
        assert!(widened.widened(Old::SIZES).is_none());
    }
}
