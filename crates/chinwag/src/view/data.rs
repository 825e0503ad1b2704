//! The `[#key: value]` attributes of statements, and the pairs in a tag.

use std::fmt;

use super::At;
use crate::format::forms;
use crate::format::{Code, Datum};
use crate::value::Value;

/// The key of the datum that names the folder of a line's recordings, in place of its module.
pub const RECORDED_IN: &str = "recorded_in";

/// Keys with constant values. A key written alone has the value `true`.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub(super) under: (&'a Code<'a>, &'a [Datum]),
    /// A reword's own data, which wins.
    pub(super) over: (&'a Code<'a>, &'a [Datum]),
    /// Whether [`RECORDED_IN`] is left out, so that a move changes nothing that a game is given.
    is_for_play: bool,
}

impl<'a> Data<'a> {
    #[inline]
    pub(crate) fn of(code: &'a Code<'a>, detail: u32) -> Self {
        Self::listed(code, code.data.run(code.details.at(detail).data))
    }

    #[inline]
    pub(super) fn listed(code: &'a Code<'a>, data: &'a [Datum]) -> Self {
        Self { under: (code, data), over: (code, &[]), is_for_play: false }
    }

    /// Whether it has no keys.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.under.1.is_empty() && self.over.1.is_empty() || self.iter().next().is_none()
    }

    /// Every key with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> + use<'a> {
        let pairs = |(code, data): (&'a Code<'a>, &'a [Datum])| {
            data.iter()
                .map(move |datum| (code.text.at(datum.key), Value::constant(code, datum.value)))
        };
        let Self { over, is_for_play, .. } = *self;
        pairs(self.under)
            .filter(move |(key, _)| pairs(over).all(|other| other.0 != *key))
            .chain(pairs(over))
            .filter(move |(key, _)| !is_for_play || *key != RECORDED_IN)
    }

    /// The value of one key.
    #[inline]
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        if self.under.1.is_empty() && self.over.1.is_empty() {
            return None;
        }
        self.iter().find(|pair| forms::same(pair.0, key)).map(|pair| pair.1)
    }
}

impl fmt::Debug for Data<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_map().entries(self.iter()).finish()
    }
}

impl<'a> At<'a> {
    /// A statement's data, with that of its `reword` laid over it.
    #[inline]
    pub fn data(self) -> Data<'a> {
        Data { over: self.wording().own_data().under, is_for_play: true, ..self.own_data() }
    }

    /// The data that is written on it.
    #[inline]
    pub fn own_data(self) -> Data<'a> {
        Data::of(self.code, self.node.detail)
    }
}
