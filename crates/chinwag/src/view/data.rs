//! The `[#key: value]` attributes of statements, and the pairs in a tag.

use std::fmt;

use super::{At, Expr, Linked};
use crate::format::forms;
use crate::format::{Code, Datum, Node, OpCode, fingerprint};
use crate::value::{Noted, Value};

/// The key of the datum that names the folder of a line's recordings, in place of its module.
pub const RECORDED_IN: &str = "recorded_in";

/// Keys with their values. A key written alone has the value `true`.
///
/// A value with `{…}` is there only in a delivered line, choice or menu.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub(super) under: (&'a Code<'a>, &'a [Datum]),
    /// A reword's own data, which wins.
    pub(super) over: (&'a Code<'a>, &'a [Datum]),
    /// Whether [`RECORDED_IN`] is left out, so that a move changes nothing that a game is given.
    is_for_play: bool,
    /// What play has worked out.
    noted: Option<(&'a Linked<'a>, &'a [Noted])>,
}

impl<'a> Data<'a> {
    #[inline]
    pub(crate) fn of(code: &'a Code<'a>, detail: u32) -> Self {
        Self::listed(code, code.data.run(code.details.at(detail).data))
    }

    #[inline]
    pub(super) fn listed(code: &'a Code<'a>, data: &'a [Datum]) -> Self {
        Self { under: (code, data), over: (code, &[]), is_for_play: false, noted: None }
    }

    /// The same data, with what play has worked out for it.
    #[inline]
    pub(crate) fn with(self, story: &'a Linked<'a>, noted: &'a [Noted]) -> Self {
        Self { noted: Some((story, noted)), ..self }
    }

    /// The key under which play notes a value, among those of the text.
    pub(crate) fn note_key(key: &str) -> u32 {
        !fingerprint(key)
    }

    /// Whether it has no keys.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.under.1.is_empty() && self.over.1.is_empty() || self.iter().next().is_none()
    }

    /// Every key with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> + use<'a> {
        let noted = self.noted;
        self.written().filter_map(move |(key, code, datum)| {
            if datum.value.code() != OpCode::Fit {
                return Some((key, Value::constant(code, datum.value)));
            }
            let ((story, noted), wanted) = (noted?, Self::note_key(key));
            Some((key, story.value(&noted.iter().rfind(|it| it.key == wanted)?.value)))
        })
    }

    fn written(&self) -> impl Iterator<Item = (&'a str, &'a Code<'a>, &'a Datum)> + use<'a> {
        let each = |(code, data): (&'a Code<'a>, &'a [Datum])| {
            data.iter().map(move |datum| (code.text.at(datum.key), code, datum))
        };
        let Self { over, is_for_play, .. } = *self;
        each(self.under)
            .filter(move |it| each(over).all(|other| other.0 != it.0))
            .chain(each(over))
            .filter(move |it| !is_for_play || it.0 != RECORDED_IN)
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

    /// Whether any of its [data](Self::data) may be worked out.
    #[inline]
    pub(crate) fn has_live_data(self) -> bool {
        self.node.has(Node::LIVE_DATA)
            || self.is_overridden() && self.wording().node.has(Node::LIVE_DATA)
    }

    /// Each key of its [data](Self::data) whose value is worked out, with the expression.
    pub fn live_data(self) -> impl Iterator<Item = (&'a str, Expr<'a>)> {
        let data = self.data();
        data.written().filter(|it| it.2.value.code() == OpCode::Fit).map(move |(key, _, datum)| {
            let is_reworded = data.over.1.as_ptr_range().contains(&std::ptr::from_ref(datum));
            (key, if is_reworded { self.wording() } else { self }.expr(datum.value.a))
        })
    }

    /// The data that is written on it.
    #[inline]
    pub fn own_data(self) -> Data<'a> {
        Data::of(self.code, self.node.detail)
    }
}
