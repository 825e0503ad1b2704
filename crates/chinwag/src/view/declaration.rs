//! What modules declare: variables, sections, characters and the rest.

use std::ops::Deref;

use super::{At, Data, Expr, Instance, Signature, Type};
use crate::error::Location;
use crate::format::module::Module;
use crate::format::{Code, NONE, Node, OpCode, Scope, Symbol, SymbolKind, split_list};

/// A declaration as its module has it, whether or not that is linked into a story.
#[derive(Clone, Copy)]
pub struct Declaration<'s> {
    pub(super) code: &'s Code<'s>,
    /// Its place among its module's declarations, which are sorted by kind and then by name.
    pub index: u32,
}

impl Module {
    /// Its declarations, sorted by kind and then by name.
    pub fn declarations(&self) -> impl Iterator<Item = Declaration<'_>> {
        let code = self.code();
        (0..code.symbols.len() as u32).map(move |index| Declaration { code, index })
    }

    /// The ids of the statements that a world remembers, which are those that others can name.
    pub fn remembered_ids(&self) -> impl Iterator<Item = &str> {
        let nodes = (0..).zip(self.code().nodes.iter());
        nodes.filter(|(_, node)| node.has(Node::TRACKED)).map(|(index, _)| self.code().id(index))
    }

    /// One of its [declarations](Self::declarations), by its number.
    #[doc(hidden)]
    pub fn declaration(&self, index: u32) -> Option<Declaration<'_>> {
        let code = self.code();
        ((index as usize) < code.symbols.len()).then_some(Declaration { code, index })
    }

    /// Who says the line with this id, unless that is a value.
    pub fn fixed_speaker(&self, id: &str) -> Option<&str> {
        let code = self.code();
        let speaker = code.details.at(code.nodes.at(self.find_id(id.as_bytes())?).detail).operand;
        (code.ops.at(speaker).code() == OpCode::Constant).then(|| code.constant_text(speaker))
    }

    /// The names that `[was]` gives it.
    pub fn former_names(&self) -> impl Iterator<Item = &str> {
        self.code().text.at(self.code().header().was).lines().filter(|it| !it.contains('@'))
    }

    /// The module and id that each statement's `[was]` gives, with the id that it has now.
    #[doc(hidden)]
    pub fn former_keys(&self) -> impl Iterator<Item = ((&str, &str), &str)> {
        self.code().text.at(self.code().header().was).lines().filter_map(|line| {
            let (old, new) = line.rsplit_once(' ')?;
            let (module, id) = old.split_once('@')?;
            Some(((if module.is_empty() { self.name() } else { module }, id), new))
        })
    }
}

impl<'s> Declaration<'s> {
    #[inline]
    pub(super) fn symbol(self) -> Symbol {
        self.code.symbols.at(self.index)
    }

    /// The keyword that declares it.
    #[inline]
    pub fn kind(self) -> SymbolKind {
        self.symbol().kind()
    }

    /// Its own name, with no module's before it.
    #[inline]
    pub fn name(self) -> &'s str {
        self.code.symbol_name(self.index)
    }

    /// The names that `[was]` gives it.
    pub fn former_names(self) -> impl Iterator<Item = &'s str> {
        self.code.text.at(self.symbol().was).lines()
    }

    /// All that other modules are compiled against, as one text that the linker compares: a
    /// [`Signature`], an enum's variants, a character's shown name, or a use's module.
    #[inline]
    pub fn definition(self) -> &'s str {
        self.code.text.at(self.symbol().signature)
    }

    /// The type of a value, or of what a function, section, query or command gives.
    pub fn ty(self) -> Type<'s> {
        Signature::parse(self.definition()).answer
    }

    /// The name and type of each parameter of a section, function, query or command.
    pub fn parameters(self) -> impl Iterator<Item = (&'s str, Type<'s>)> {
        let names = split_list(self.code.text.at(self.symbol().parameters));
        names.zip(Signature::parse(self.definition()).parameters())
    }

    /// An enum's variants, in order.
    pub fn variants(self) -> impl Iterator<Item = &'s str> {
        split_list(if self.kind() == SymbolKind::Enum { self.definition() } else { "" })
    }

    /// The line on which it is written.
    pub fn line(self) -> u32 {
        self.symbol().line
    }

    /// For whom a variable is kept.
    pub fn scope(self) -> Scope {
        self.symbol().scope()
    }

    /// A character's data.
    pub fn data(self) -> Data<'s> {
        let is_character = self.kind() == SymbolKind::Character;
        Data::of(self.code, if is_character { self.symbol().value } else { NONE })
    }

    /// Whether it is visible in every module.
    pub fn is_global(self) -> bool {
        self.symbol().is_global()
    }

    /// Whether it is marked `[#grammar]`, so that any translation may choose by it.
    pub fn is_grammar(self) -> bool {
        self.symbol().is_grammar != 0
    }

    /// Whether it is a `let` or phrase that is called with brackets.
    pub fn is_function(self) -> bool {
        matches!(self.kind(), SymbolKind::Let | SymbolKind::Phrase)
            && self.definition().starts_with('(')
    }

    /// Whether it is a param with no default.
    pub fn is_required(self) -> bool {
        self.kind() == SymbolKind::Param && self.symbol().value == NONE
    }

    /// Whether it is the section at which a talk with its module starts.
    pub fn is_start(self) -> bool {
        self.kind() == SymbolKind::Section && self.symbol().value == self.code.header().start
    }
}

/// A declaration in one instance of its module.
#[derive(Clone, Copy)]
pub struct Declared<'s> {
    /// For what is visible everywhere, the shared copy of the first module to declare it.
    pub instance: Instance<'s>,
    pub(super) declaration: Declaration<'s>,
}

impl<'s> Deref for Declared<'s> {
    type Target = Declaration<'s>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.declaration
    }
}

impl<'s> Declared<'s> {
    /// A variable's first value, a `let`'s definition, a param's default, or a stand-in.
    #[inline]
    pub fn value(self) -> Option<Expr<'s>> {
        use SymbolKind::*;
        match self.kind() {
            Global | Extern | Query | Command | Var | Let | Param => {
                self.instance.at(0).optional_expr(self.symbol().value)
            }
            Enum | Character | Phrase | Section | Use | Pool => None,
        }
    }

    /// The section, phrase or `use` itself.
    #[inline]
    pub fn statement(self) -> At<'s> {
        self.instance.at(self.symbol().value)
    }

    /// The instance that a `use` makes.
    pub fn used(self) -> Instance<'s> {
        let place = self.index.wrapping_sub(self.code.symbols_of(SymbolKind::Use).start);
        self.instance.story.instance(self.instance.record().first_use.wrapping_add(place))
    }

    /// Where it is written.
    pub fn location(self) -> Location {
        self.instance.story.location_in(self.instance.module(), self.symbol().line)
    }
}
