//! What a script asks of the host.

use std::fmt;

use crate::value::{Val, Value};
use crate::view::{Declared, Linked, Signature, SymbolKind, Type};

/// A command or query for the host. An `extern` is read by a query and set by a command.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub(crate) story: &'a Linked<'a>,
    pub(crate) global: u32,
    pub(crate) args: &'a [Val],
}

impl<'a> Call<'a> {
    fn declared(&self) -> Declared<'a> {
        self.story.global(self.global)
    }

    /// The name under which the script declares it.
    pub fn name(&self) -> &'a str {
        self.declared().name()
    }

    /// The arguments, in order.
    pub fn args(&self) -> impl ExactSizeIterator<Item = Value<'a>> + Clone + use<'a> {
        let story = self.story;
        self.args.iter().map(move |arg| story.value(arg))
    }

    /// One argument, counted from 0.
    pub fn arg(&self, index: usize) -> Option<Value<'a>> {
        self.args.get(index).map(|arg| self.story.value(arg))
    }

    /// The type that is declared for an argument.
    #[doc(hidden)]
    pub fn arg_type(&self, index: usize) -> Type<'a> {
        let signature = Signature::parse(self.declared().definition());
        // The last parameter may take the rest, and an extern is set to its own type.
        signature.parameters().take(index + 1).last().unwrap_or(signature.answer)
    }

    /// The type of the answer, if one is needed: `bool`, `int`, `float`, `text`, `speaker`, `any`,
    /// an enum's name, or `set of` or `list of` and one of those.
    pub fn returns(&self) -> Option<&'a str> {
        self.answer_type().map(|_| Signature::parse(self.declared().definition()).spelled_answer)
    }

    pub(crate) fn answer_type(&self) -> Option<Type<'a>> {
        let is_setting = self.declared().kind() == SymbolKind::Extern && !self.args.is_empty();
        Some(self.declared().ty()).filter(|&ty| ty != Type::Nothing && !is_setting)
    }

    /// Checks the host's answer.
    pub(crate) fn admit(&self, answer: Value) -> Result<Val, String> {
        let ty = self.answer_type().unwrap_or(Type::Nothing);
        self.story.admit_given(answer, ty).map_err(|why| format!("the answer to `{self}` {why}"))
    }

    /// If the answer is an enum, or a set or list of one, the texts that it may hold.
    pub fn variants(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let ty = self.answer_type().map(|ty| ty.item().unwrap_or(ty));
        self.story.variants(if let Some(Type::Enum(name)) = ty { name } else { "" })
    }

    /// The answer that the script suggests for when no game is attached.
    pub fn stand_in(&self) -> Option<Value<'a>> {
        self.answer_type().and(self.declared().value()?.spelled_out())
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
