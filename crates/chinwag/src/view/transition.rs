//! Raw access for the tools that are not yet on the view.

#![allow(missing_docs)]

use super::{At, Linked};
use crate::format::*;

impl<'a> Linked<'a> {
    pub fn code_of(&self, instance: u32) -> &Code<'a> {
        self.code(self.instance_record(instance).module)
    }
    pub fn symbol(&self, declared: Declared) -> Symbol {
        self.code_of(declared.instance).symbols.at(declared.symbol)
    }
    pub fn symbol_name(&self, declared: Declared) -> &'a str {
        self.code_of(declared.instance).symbol_name(declared.symbol)
    }
    pub fn signature(&self, declared: Declared) -> &'a str {
        self.code_of(declared.instance).text.at(self.symbol(declared).signature)
    }
    pub fn roots(&'a self, instance: u32) -> Vec<u32> {
        self.instance(instance).roots().into_iter().map(|root| root.pos.node).collect()
    }
    pub fn instance_path(&'a self, instance: u32) -> std::borrow::Cow<'a, str> {
        self.instance(instance).path()
    }
    pub fn used_instance(&'a self, user: u32, symbol: u32) -> u32 {
        self.instance(user).declaration(symbol).used().index
    }
    pub fn variable_binding(&self, variable: u32) -> Binding {
        Binding::variable(variable, self.symbol(self.links.variables.at(variable)))
    }
}

impl<'s> At<'s> {
    pub fn kind(self) -> NodeKind {
        self.node.kind()
    }
    pub fn computed_way(self) -> Option<Self> {
        Some(self.redirect().unwrap_or(self)).filter(|way| way.node.has(Node::COMPUTED))
    }
    pub fn target(self) -> Self {
        let jump = self.redirect().unwrap_or(self);
        if jump.node.has(Node::COMPUTED) { jump.go(Pos::NONE) } else { jump.resolve(jump.node.a) }
    }
    pub fn translated(self) -> Option<(&'s Code<'s>, &'s Phrasebook<'s>, Run)> {
        let translation = self.story.translation.as_ref()?;
        let fit = translation.of(self.instance.module, self.pos.node)?;
        let book = translation.books.get(fit.book as usize)?;
        Some((&book.code, &book.index, fit.text))
    }
}

impl<'a> Linked<'a> {
    pub fn constant_binding(&self, owner: u32, name: &str) -> Option<Binding> {
        let (instance, code) = (self.instance_record(owner), self.code_of(owner));
        let derived = code
            .find_symbol(SymbolKind::Let, name)
            .map(|symbol| Binding::new(BindingKind::Derived, owner, symbol));
        let param = || {
            let param = code.symbols.at(code.find_symbol(SymbolKind::Param, name)?);
            let user = (instance.role() == Role::Used).then(|| self.code_of(instance.parent));
            Some(Binding::param(owner, *instance, user, name, param))
        };
        derived.or_else(param).filter(|_| instance.plays_sections())
    }

    pub fn binding_named(&'a self, name: &str) -> Result<Binding, crate::Error> {
        match self.find_value(name)? {
            super::Source::Variable(variable) => Ok(self.variable_binding(variable.index)),
            _ => Ok(Binding::default()),
        }
    }
}
