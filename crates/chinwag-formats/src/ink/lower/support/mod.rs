//! The module that does what ink's runtime does and the language does not. A story gets only the
//! parts that it needs, and most need none.

use std::collections::{BTreeMap, BTreeSet};

use super::names::Naming;
use crate::ink::values::{Ty, Values};
use crate::writer::{Writer, legal_name};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Tags,
    Nothing,
    Lines,
    Quotes,
    Stack,
    Choices,
}

pub const GLOBALS: [&str; 2] = ["ink_choice_count", "ink_goes_onward"];

#[derive(Default)]
pub struct Support {
    parts: BTreeSet<Part>,
    /// The types that are kept on stacks, by the names of the stacks.
    stacks: BTreeMap<String, Ty>,
}

impl Support {
    pub fn include(&mut self, part: Part) {
        self.parts.insert(part);
        self.parts.extend((part == Part::Choices).then_some(Part::Stack));
    }

    pub fn section(&mut self, naming: &Naming, part: Part, name: &str) -> String {
        self.include(part);
        format!("{}.{name}", naming.support)
    }

    pub fn track(&mut self, naming: &Naming, name: &str) -> String {
        format!("call {}", self.section(naming, Part::Lines, name))
    }

    pub fn stack(&mut self, values: &Values, ty: Ty) -> String {
        let name = legal_name(&values.spell(ty)).trim_end_matches('_').to_owned();
        self.stacks.entry(name.clone()).or_insert(ty);
        name
    }

    pub fn write(mut self, values: &Values, helpers: Writer) -> Writer {
        let mut out = Writer::new();
        if self.parts.is_empty() && helpers.is_empty() {
            return out;
        }
        out.at(1).comment("What the imported story needs of ink's own behaviour.");
        out.blank();
        out.append(helpers);
        for part in self.parts.clone() {
            let text = match part {
                Part::Tags => {
                    "// A tag that has no line of its own.\ncommand ink.tag(key: text, value: text)\n".into()
                }
                Part::Nothing => {
                    "// For a branch or a label that has no row of its own.\n== nothing\n".into()
                }
                Part::Lines => include_str!("lines.wag").into(),
                Part::Quotes => include_str!("quotes.wag").into(),
                Part::Choices => include_str!("choices.wag").into(),
                Part::Stack => include_str!("stack.wag").to_owned() + &self.stacks(values),
            };
            out.at(1).blank();
            text.lines().for_each(|row| if row.is_empty() { out.blank() } else { out.row(row) });
        }
        out
    }

    /// For each type: a stack, what is about to go on it, and copies of it end to end.
    fn stacks(&mut self, values: &Values) -> String {
        self.stacks.extend([("section".into(), Ty::Section), ("int".into(), Ty::Int)]);
        let has_copies = self.parts.contains(&Part::Choices);
        let mut text = String::new();
        let [mut tunnel, mut copy, mut restore, mut drop] = [const { String::new() }; 4];
        for (name, &ty) in &self.stacks {
            let (whole, is_collection) = (values.spell(ty), values.is_collection(ty));
            let item =
                if is_collection { whole.rsplit(' ').next().unwrap_or_default() } else { &whole };
            let [stack, kept, copies, ends] =
                ["stack", "kept", "copies", "ends"].map(|it| format!("ink_{name}_{it}"));
            text += &format!(
                "\nvar {stack}: list of {item} = list() per talk\nvar {kept}: list of {item} = list() per talk\n"
            );
            if has_copies {
                text += &format!(
                    "var {copies}: list of {item} = list() per talk\nvar {ends}: list of int = list(0) per talk\n"
                );
            }
            text += &format!("\n== keep_{name}(value: {whole})\nset {kept} += value\n");
            let take = format!("first({stack})");
            text += &if is_collection {
                format!(
                    "set ink_int_kept += count(value)\n\n== take_{name} -> {whole}\ntemp value: {whole} = {}\ntemp length = call take_int\n\
                     if true [for n in range(1, length)]\n    set value += {take}\n    set {stack} -= {take}\nreturn value\n",
                    values.zero(ty)
                )
            } else {
                format!(
                    "\n== take_{name} -> {whole}\ntemp value = {take}\nset {stack} -= value\nreturn value\n"
                )
            };
            let top = if ty == Ty::Section { "list(next) + " } else { "" };
            tunnel += &format!("set {stack} = {top}{kept} + {stack}\nset {kept} = list()\n");
            copy += &format!(
                "set {copies} += {top}{kept} + {stack}\nset {kept} = list()\nset {ends} += count({copies})\n"
            );
            restore += &format!(
                "set {stack} = list()\nset {stack} += at({copies}, n) [for n in range(at({ends}, copy), at({ends}, copy + 1) - 1)]\n"
            );
            drop += &format!("set {copies} = list()\nset {ends} = list(0)\n");
        }
        text += &format!("\n== tunnel(next: section)\n{tunnel}");
        if has_copies {
            text += &format!(
                "\n== copy_stacks(next: section) -> int\n{copy}return count(ink_int_ends) - 2\n\n\
                 == restore_stacks(copy: int)\n{restore}\n== drop_copies\n{drop}"
            );
        }
        text
    }
}
