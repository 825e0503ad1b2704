//! What a script asks of the host.

use std::fmt;

use crate::Value;
use crate::format::*;
use crate::linked::Linked;
use crate::value::Val;

/// A command or query for the host. An `extern` is read by a query and set by a command.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub(crate) story: &'a Linked<'a>,
    pub(crate) global: u32,
    pub(crate) args: &'a [Val],
}

impl<'a> Call<'a> {
    fn declared(&self) -> Declared {
        self.story.links.globals.at(self.global)
    }

    /// The name under which the script declares it.
    pub fn name(&self) -> &'a str {
        self.story.symbol_name(self.declared())
    }

    /// The arguments, in order.
    pub fn args(&self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone + use<'a> {
        let story = self.story;
        self.args.iter().map(move |arg| story.value(arg))
    }

    /// One argument, counted from 0.
    pub fn arg(&self, index: usize) -> Option<Value<'a>> {
        self.args().nth(index)
    }

    /// The type of the answer, if one is needed: `bool`, `int`, `float`, `text`, `speaker`, `any`
    /// or an enum's name.
    pub fn returns(&self) -> Option<&'a str> {
        let is_extern = self.story.symbol(self.declared()).kind() == SymbolKind::Extern;
        let answer = split_signature(self.story.signature(self.declared())).1;
        (!answer.is_empty() && (self.args.is_empty() || !is_extern)).then_some(answer)
    }

    /// If the answer is an enum, the texts that it may be.
    pub fn variants(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.story.variants(self.returns().unwrap_or_default())
    }

    /// The answer that the script suggests for when no game is attached.
    pub fn stand_in(&self) -> Option<Value<'a>> {
        let code = self.story.code_of(self.declared().instance);
        let op = code.ops.at(self.story.symbol(self.declared()).value);
        (op.code() == OpCode::Constant && self.returns().is_some())
            .then(|| Value::constant(code, op))
    }
}

/// As a script would spell it: `give("ale", 2)`.
impl fmt::Display for Call<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let args: Vec<_> = self.args().map(|arg| arg.spelled()).collect();
        write!(out, "{}({})", self.name(), args.join(", "))
    }
}

impl fmt::Debug for Call<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
