//! Divert targets among other values. An `any` holds one as the text that ink prints for it.

use std::collections::BTreeSet;

use chinwag_syntax::quote;

use super::Values;
use super::helpers::sum;
use crate::ink::model::{self, FlowKind, PlaceId};
use crate::writer::{Expr, Type, Writer};

const ADDRESS: &str = "ink_address";
const SECTION: &str = "ink_section";
const SECTIONS: &str = "ink_sections";

impl Values<'_> {
    pub(super) fn address_of(&self, section: Expr) -> Expr {
        Expr::call(self.place_helper(ADDRESS), [section], Type::Text)
    }

    pub(super) fn section_at(&self, address: Expr) -> Expr {
        Expr::call(self.place_helper(SECTION), [address], Type::Any)
    }

    fn place_helper(&self, name: &str) -> String {
        self.helpers.borrow_mut().name(name.into(), name).0
    }

    pub(super) fn address(&self, id: PlaceId) -> String {
        let (places, flows) = (&self.story.places, &self.story.flows);
        let flow = &flows[places[id].flow];
        let knot =
            if let FlowKind::Stitch(knot) = flow.kind { Some(flows[knot].place) } else { None };
        let path = knot.into_iter().chain([flow.place]).chain((id != flow.place).then_some(id));
        let names = Vec::from_iter(path.filter_map(|it| places[it].name.as_deref()));
        format!("DivertTargetValue({})", names.join("."))
    }

    pub(super) fn write_place_helpers(
        &self,
        out: &mut Writer,
        section: &mut dyn FnMut(PlaceId) -> Expr,
    ) {
        let known = [ADDRESS, SECTION].map(|it| self.helpers.borrow().known(it).map(str::to_owned));
        if known == [None, None] {
            return;
        }
        let places = self.inference.graph.exprs.iter().filter_map(|(_, expr)| match expr {
            model::Expr::Address(place) => Some(*place),
            _ => None,
        });
        let places = BTreeSet::from_iter(places).into_iter();
        let places =
            Vec::from_iter(places.map(|it| (section(it).to_string(), quote(&self.address(it)))));
        let total = |terms: Vec<String>, none: &str| {
            if terms.is_empty() { none.into() } else { sum(&terms) }
        };
        if let Some(name) = &known[0] {
            let terms = places.iter().map(|(section, text)| {
                format!(r#"(if ink_place == {section} then {text} else "")"#)
            });
            out.blank();
            out.comment("A section as text, for a variable that holds other things too.");
            out.row(format_args!(
                "global let {name}(ink_place: section) -> text = {}",
                total(terms.collect(), r#""""#)
            ));
        }
        if let Some(name) = &known[1] {
            let (all, sections) = (
                self.place_helper(SECTIONS),
                Vec::from_iter(places.iter().map(|it| it.0.as_str())),
            );
            let terms = places
                .iter()
                .zip(1..)
                .map(|((_, text), number)| format!("(if address == {text} then {number} else 0)"));
            out.blank();
            out.comment("The section that a text stands for.");
            out.row(format_args!(
                "global let {name}(address: any) -> section = at({all}, {} - 1)",
                total(terms.collect(), "0")
            ));
            out.row(format_args!(
                "global let {all}: list of section = list({})",
                sections.join(", ")
            ));
        }
    }
}
