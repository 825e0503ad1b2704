//! The parameters, temps and items that an override takes from its target.

use rustc_hash::FxHashMap;

use super::Linker;
use crate::format::NodeKind::*;
use crate::format::*;
use crate::view::{Signature, Type};

#[derive(Default)]
pub(super) struct Loans {
    /// By instance and import.
    bindings: FxHashMap<Pos, Binding>,
    /// By override. One that changes what it added sees all that it sees.
    viewpoints: FxHashMap<Pos, Viewpoint>,
}

impl Loans {
    pub fn binding(&self, instance: u32, import: u32) -> Option<Binding> {
        self.bindings.get(&Pos { instance, node: import }).copied()
    }
}

/// Where an override's rows stand among those that are written around its target.
#[derive(Clone, Copy)]
struct Viewpoint {
    at: Pos,
    /// It sees the temps that are declared before this node.
    horizon: u32,
    /// Whether it is outside any `[for]` of the target's own.
    is_beside: bool,
}

/// What a name means at some place.
struct Lent<'a> {
    binding: Binding,
    ty: Type<'a>,
    is_item: bool,
}

impl<'a> Linker<'a> {
    /// Binds all that an override borrows, or else tells what is wrong with its target.
    pub(super) fn borrow(&mut self, by: Pos, target: Pos) -> Result<(), String> {
        let (code, kind) = (self.code_at(by), self.node(by).kind());
        let menu = if kind == Extend { self.end_of_first_menu(target) } else { None };
        let at = menu.unwrap_or(target);
        // A `replace` may set a temp whose row it takes away.
        let is_past = matches!(kind, After | Replace | Redirect) && self.node(at).kind() != Section;
        let horizon = if is_past { self.node(at).end } else { at.node };
        let view = Viewpoint { at, horizon, is_beside: matches!(kind, Before | After | Replace) };
        self.loans.viewpoints.insert(by, view);

        let own = code.details.at(self.node(by).detail).operand;
        let mut number = own;
        loop {
            number = number.wrapping_add(1);
            let import = code.imports.at(number);
            if import.overridden < Import::BORROWED {
                return Ok(());
            }
            let (name, wanted) = (code.text.at(import.name), code.text.at(import.signature));
            let Some(Lent { binding, ty, is_item }) = self.look_up(view, name) else {
                return Err(match self.look_up(Viewpoint { is_beside: false, ..view }, name) {
                    Some(_) => format!(
                        "has its item `{name}` only within itself; override a row in its block"
                    ),
                    None => format!("sees no parameter, `temp` or item `{name}` to borrow"),
                });
            };
            if !forms::same(&ty.spelling(), wanted) {
                return Err(format!("has `{name}: {ty}`, which is borrowed as `{name}: {wanted}`"));
            } else if is_item && import.overridden == Import::BORROWED_AND_SET {
                return Err(format!("has `{name}` as the item of a `[for]`, so it cannot be set"));
            }
            let lender = Binding::new(BindingKind::Node, target.instance, target.node);
            self.loans.bindings.insert(by.at(own), lender);
            self.loans.bindings.insert(by.at(number), binding);
        }
    }

    fn look_up(&self, mut view: Viewpoint, name: &str) -> Option<Lent<'a>> {
        for _ in 0..self.longest_walk {
            let (at, code) = (view.at, self.code_at(view.at));
            let root = code.written_root(at.node);
            // The section or override whose block it is written in.
            let mut top = at.node;
            let is_tie = matches!(code.nodes.at(root).kind(), Use | Patch);
            while top != root && !(is_tie && code.nodes.at(top).parent == root) {
                top = code.nodes.at(top).parent;
            }
            let temps = code.temps.all();
            let first = temps.partition_point(|temp| temp.node < top);
            let last = view.horizon.max(at.node.saturating_add(1));
            let nearby = (first as u32..).zip(&temps[first..]).take_while(|it| it.1.node < last);
            for (index, temp) in nearby.filter(|it| forms::same(code.text.at(it.1.name), name)) {
                let (role, node) = (TempRole::from_byte(temp.role), temp.node);
                let is_visible = match role {
                    TempRole::Declared => node < view.horizon,
                    TempRole::Item if node == at.node => !view.is_beside,
                    TempRole::Item => (node..code.nodes.at(node).end).contains(&{ at.node }),
                    TempRole::Rest => false,
                };
                if is_visible {
                    let binding = Binding::new(BindingKind::Temp, at.instance, index);
                    let ty = Type::named(code.text.at(temp.ty));
                    return Some(Lent { binding, ty, is_item: role == TempRole::Item });
                }
            }
            if code.nodes.at(top).kind() == Section {
                let section = code.section_symbol(code.nodes.at(top));
                let types = Signature::parse(code.text.at(section.signature)).parameters();
                let mut all = (0..).zip(split_list(code.text.at(section.parameters)).zip(types));
                let (index, (_, ty)) = all.find(|it| forms::same(it.1.0, name))?;
                let binding = Binding::new(BindingKind::Local, at.instance, index);
                return Some(Lent { binding, ty, is_item: false });
            }
            view = *self.loans.viewpoints.get(&at.at(top))?;
        }
        None
    }
}
