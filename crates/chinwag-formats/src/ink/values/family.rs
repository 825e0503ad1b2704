//! The enums: one for each group of `LIST`s whose items meet.

use std::collections::{HashMap, HashSet};

use chinwag_syntax::quote;

use super::graph::Groups;
use super::infer::Inference;
use super::rules::Operation;
use super::shape::{Lists, MARKED, SEVERAL, Shape};
use crate::ink::model::{Builtin, Expr, ListId};
use crate::writer::{Names, legal_name};

/// The words of types and the functions of collections, which nothing else may be called.
const RESERVED: [&str; 10] =
    ["list", "section", "tags", "all", "range", "count", "first", "last", "at", "common"];

pub(super) struct Variant {
    pub list: ListId,
    /// Its place in that list.
    pub index: usize,
    pub number: i64,
    name: String,
    /// ink's name for it.
    shown: String,
    /// No other enum has its name, nor has anything else.
    is_unique: bool,
}

#[derive(Default)]
pub(super) struct Family {
    pub name: String,
    pub lists: Vec<ListId>,
    /// In the order in which ink prints them.
    pub variants: Vec<Variant>,
    /// The variant that an emptied value holds for each of `lists`, if any value needs that.
    pub marks: Vec<String>,
    /// Of two items with one number, ink prefers the one that was added first. Where that can be
    /// told, values are lists in that order, and not sets.
    pub keeps_order: bool,
    /// The first number, if each of the rest is one more.
    pub counts_from: Option<i64>,
    /// Whether two items have one number.
    pub has_ties: bool,
    /// Whether two of one list have.
    pub has_twins: bool,
    pub has_renamed_items: bool,
}

impl Family {
    /// The word that makes a value, and names its type.
    pub fn maker(&self) -> &'static str {
        if self.keeps_order { "list" } else { "set" }
    }

    pub fn ty(&self) -> String {
        format!("{} of {}", self.maker(), self.name)
    }

    pub fn spell(&self, variant: &Variant) -> String {
        if variant.is_unique { variant.name.clone() } else { self.in_full(&variant.name) }
    }

    pub fn in_full(&self, variant: &str) -> String {
        format!("{}.{variant}", self.name)
    }

    /// A value of these variants, spelled so that no parameter can hide one.
    pub fn value_of<'v>(&self, variants: impl IntoIterator<Item = &'v Variant>) -> String {
        let names = Vec::from_iter(variants.into_iter().map(|it| self.in_full(&it.name)));
        format!("{}({})", self.maker(), names.join(", "))
    }

    pub fn mark(&self, list: ListId) -> Option<String> {
        Some(self.in_full(self.marks.get(self.lists.binary_search(&list).ok()?)?))
    }

    /// Sorts the variants, and notes how they are numbered.
    fn order(&mut self, list_names: &[String]) {
        self.variants.sort_by_cached_key(|it| (it.number, sorting_key(&list_names[it.list])));
        let pairs = || self.variants.windows(2);
        let is_counting = pairs().all(|it| it[0].number.checked_add(1) == Some(it[1].number));
        self.counts_from = self.variants.first().map(|it| it.number).filter(|_| is_counting);
        self.has_ties = pairs().any(|it| it[0].number == it[1].number);
        self.has_twins = pairs().any(|it| it[0].is_twin_of(&it[1]));
        self.keeps_order = self.has_twins;
    }

    pub fn declaration(&self) -> String {
        let variants = self.variants.iter().map(|it| match it.name == it.shown {
            true => it.name.clone(),
            false => format!("{} {}", it.name, quote(&it.shown)),
        });
        let all = Vec::from_iter(variants.chain(self.marks.iter().cloned()));
        format!("enum {}: {}", self.name, all.join(", "))
    }
}

impl Variant {
    pub fn is_twin_of(&self, other: &Variant) -> bool {
        (self.list, self.number) == (other.list, other.number)
    }
}

pub(super) struct Families {
    /// A story with no `LIST` has one too, for its empty lists.
    pub all: Vec<Family>,
    pub list_names: Vec<String>,
    of_list: Vec<usize>,
    places: HashMap<(ListId, usize), usize>,
}

impl Families {
    pub fn of(inference: &Inference, names: &mut Names) -> Self {
        let story = inference.graph.story;
        let stand_in = [("nothing".to_owned(), 1)];
        let mut lists = Vec::from_iter(
            story
                .lists
                .iter()
                .map(|it| (story.variables[it.variable].name.as_str(), &it.items[..])),
        );
        if lists.is_empty() {
            lists.push(("Item", &stand_in));
        }
        let (mut all, mut of_list) = (Vec::<Family>::new(), Vec::new());
        for (list, leader) in meetings(inference, lists.len()).into_iter().enumerate() {
            of_list.push(if leader == list { all.len() } else { of_list[leader] });
            all.extend((leader == list).then(Family::default));
            let family = &mut all[of_list[list]];
            family.lists.push(list);
            for (index, (name, number)) in lists[list].1.iter().enumerate() {
                let (number, shown, name) = (*number, name.clone(), legal_name(name));
                family.variants.push(Variant {
                    list,
                    index,
                    number,
                    name,
                    shown,
                    is_unique: false,
                });
            }
        }
        let list_names = Vec::from_iter(lists.iter().map(|it| it.0.to_owned()));
        let mut places = HashMap::new();
        for family in &mut all {
            family.order(&list_names);
            places
                .extend(family.variants.iter().zip(0..).map(|(it, at)| ((it.list, it.index), at)));
        }

        let mut families = Families { all, list_names, of_list, places };
        families.note_uses(inference);
        families.name(names, !story.lists.is_empty());
        families
    }

    /// The family of the first of these that has one. What is always empty suits any.
    pub fn among(&self, shapes: impl IntoIterator<Item = Shape>) -> &Family {
        self.of_list(shapes.into_iter().find_map(|it| it.from.some()).unwrap_or(0))
    }

    pub fn of_list(&self, list: ListId) -> &Family {
        &self.all[self.of_list[list]]
    }

    /// Where an item stands in its enum.
    pub fn place(&self, item: (ListId, usize)) -> usize {
        self.places[&item]
    }

    fn note_uses(&mut self, inference: &Inference) {
        let mut shapes = inference.shapes.clone();
        for (_, expr) in &inference.graph.exprs {
            shapes.push(inference.shape(expr));
            if let Some(Operation::Builtin(Builtin::ListMin | Builtin::ListMax)) =
                Operation::of(expr)
                && let [operand @ Shape { from: Lists::Many(list), .. }] =
                    inference.operands(expr)[..]
            {
                let family = &mut self.all[self.of_list[list]];
                family.keeps_order |= operand.may(SEVERAL) && family.has_ties;
            }
        }
        for list in shapes.iter().filter(|it| it.may(MARKED)).filter_map(|it| it.from.some()) {
            let family = &mut self.all[self.of_list[list]];
            if family.marks.is_empty() {
                let mark = |&list: &ListId| format!("no_{}", self.list_names[list]);
                family.marks = family.lists.iter().map(mark).collect();
            }
        }
    }

    fn name(&mut self, names: &mut Names, is_needed: bool) {
        let mut enums = Names::new();
        for word in RESERVED {
            enums.unique(word.into());
            if is_needed && !names.contains(word) {
                names.unique(word.into());
            }
        }
        let mut uses = HashMap::<String, usize>::new();
        for family in &mut self.all {
            let lists = Vec::from_iter(family.lists.iter().map(|&it| self.list_names[it].as_str()));
            family.name =
                enums.fresh(&if lists.len() <= 2 { lists.join("_") } else { "Item".into() });
            let (mut taken, mut seen, mut shared) = (Names::new(), HashSet::new(), HashSet::new());
            for variant in family.variants.iter().filter(|it| !seen.insert(it.name.clone())) {
                shared.insert(variant.name.clone());
            }
            for variant in &mut family.variants {
                variant.name = match shared.contains(&variant.name) {
                    true => {
                        taken.fresh(&format!("{}_{}", self.list_names[variant.list], variant.shown))
                    }
                    false => taken.fresh(&variant.shown),
                };
                *uses.entry(variant.name.clone()).or_default() += 1;
            }
            family.has_renamed_items = family.variants.iter().any(|it| it.name != it.shown);
            for mark in &mut family.marks {
                *mark = taken.fresh(mark);
                *uses.entry(mark.clone()).or_default() += 1;
            }
        }
        for variant in self.all.iter_mut().flat_map(|it| &mut it.variants).filter(|_| is_needed) {
            variant.is_unique = uses[&variant.name] == 1 && !names.contains(&variant.name);
            if variant.is_unique {
                names.unique(variant.name.clone());
            }
        }
    }
}

/// For each list, the first of those whose items it meets in a variable or an operation.
fn meetings(inference: &Inference, count: usize) -> Vec<ListId> {
    let mut groups = Groups::new(count);
    let mut meet = |lists: Vec<ListId>| lists.windows(2).for_each(|it| groups.merge(it[0], it[1]));
    let lists_of = |shapes: Vec<Shape>| shapes.iter().filter_map(|it| it.from.some()).collect();
    for (slot, sources) in inference.graph.sources.iter().enumerate() {
        let given = sources.iter().map(|&source| match source.expr() {
            Some(expr) => inference.shape(expr),
            None => inference.given(slot, source),
        });
        meet(lists_of(given.collect()));
    }
    for (operation, operands) in inference.operations() {
        use crate::ink::model::Operator::{And, Or};
        if matches!(operation, Operation::Binary(operator) if operator != And && operator != Or) {
            meet(lists_of(operands.iter().map(|it| inference.shape(it)).collect()));
        }
    }
    for (_, expr) in &inference.graph.exprs {
        if let Expr::Items(items) = expr {
            meet(items.iter().map(|it| it.0).collect());
        }
    }
    groups.leaders()
}

/// As a dictionary sorts: `_` first, and small letters before capitals only if all else is equal.
fn sorting_key(name: &str) -> (String, Vec<bool>) {
    (name.to_lowercase().replace('_', " "), name.chars().map(char::is_uppercase).collect())
}
