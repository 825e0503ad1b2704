//! The values that are tried for an answer of the game, or for a variable that it changes.

use chinwag::Value;
use chinwag::view::{Declared, Linked, Type};

use super::cells::Cell;
use super::reads::number;
use super::survey::{Survey, plain_sections};

/// Every subset of up to so many items is tried.
const MAX_COMBINED: usize = 8;
/// A sample of lists has at most so many of one item, and none that is longer than this.
const MAX_SAMPLED: usize = 128;

#[derive(Clone, Debug)]
pub(super) struct Domain {
    pub values: Vec<Value<'static>>,
    /// Whether every other value plays as one of these does.
    pub is_exact: bool,
}

/// `cells` is where the value arrives, then where it is copied to.
pub(super) fn domain(survey: &Survey, declared: Declared, cells: &[Cell]) -> Domain {
    let (story, ty) = (declared.instance.story, declared.ty());
    let mut domain = match ty.item() {
        Some(item) => collections(survey, declared, item, cells),
        None => single_values(story, survey, ty, cells),
    };
    drop_repeats(&mut domain.values);
    if !cells.iter().any(|&cell| survey.is_relevant(cell)) {
        domain.values.truncate(1);
        domain.is_exact = true;
    }
    domain
}

fn drop_repeats(values: &mut Vec<Value>) {
    let mut known = rustc_hash::FxHashSet::default();
    values.retain(|value| known.insert(format!("{value:?}")));
}

fn single_values(story: &Linked, survey: &Survey, ty: Type, cells: &[Cell]) -> Domain {
    let usage = || cells.iter().map(|&cell| survey.usage(cell));
    let constants = || usage().flat_map(|usage| &usage.constants);
    let mut is_exact = usage().all(|usage| !usage.is_opaque && !usage.rises && !usage.falls);
    let mut numbers: Vec<f64> = constants().filter_map(number).chain([0.0]).collect();
    if !is_exact {
        numbers.extend([2.0, 5.0, 10.0, 100.0, 1000.0]);
    }
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    is_exact &= numbers.iter().all(|number| number.abs() < 1e15);
    let near = |it: &f64| {
        let (floor, ceil) = (it.floor() as i64, it.ceil() as i64);
        [floor, floor.saturating_add(1), ceil.saturating_sub(1)]
    };
    let ints = numbers.iter().flat_map(near).map(Value::Int);
    let between = numbers.windows(2).map(|pair| pair[0] / 2.0 + pair[1] / 2.0);
    let beyond = [numbers[0] - 1.0, numbers[numbers.len() - 1] + 1.0];
    let floats = numbers.iter().copied().chain(between).chain(beyond).map(Value::Float);
    let longest =
        constants().filter_map(|constant| Some(constant.as_text()?.len())).max().unwrap_or(0);
    let others = ["".into(), ("other".to_owned() + &".".repeat(longest.saturating_sub(4))).into()];
    let texts = constants().filter(|constant| constant.as_text().is_some()).cloned().chain(others);
    let bools = [false, true].map(Value::Bool);

    let (values, is_exact) = match ty {
        Type::Bool => (bools.into(), true),
        Type::Enum(name) => (story.variants(name).map(|it| it.to_owned().into()).collect(), true),
        Type::Section => {
            (plain_sections(story).map(|it| story.section_name(it.pos).into()).collect(), true)
        }
        Type::Int => (ints.collect(), is_exact),
        Type::Float => (floats.collect(), is_exact),
        Type::Any => (bools.into_iter().chain(ints).chain(floats).chain(texts).collect(), is_exact),
        Type::Text | Type::Speaker => (texts.collect(), is_exact),
        Type::Tags | Type::Set(_) | Type::List(_) | Type::Nothing | Type::Unknown => {
            (texts.collect(), false)
        }
    };
    Domain { values, is_exact }
}

fn subsets(items: &[Value<'static>]) -> Vec<Value<'static>> {
    let subset = |bits: usize| {
        (0..items.len()).filter(|at| bits >> at & 1 == 1).map(|at| items[at].clone()).collect()
    };
    (0..1 << items.len()).map(subset).collect()
}

/// If scripts only ask whether it holds certain items, no others make a difference.
fn collections(survey: &Survey, declared: Declared, item: Type, cells: &[Cell]) -> Domain {
    let story = declared.instance.story;
    let constants = || cells.iter().flat_map(|&cell| &survey.usage(cell).constants);
    let fits = |value: &Value| declared.admit(&[value.clone()].into()).is_ok();
    let mut named = Vec::from_iter(constants().filter(|it| fits(it)).cloned());
    drop_repeats(&mut named);
    let mut items = single_values(story, survey, item, &[cells, &survey.items].concat()).values;
    drop_repeats(&mut items);
    let is_opaque = cells.iter().any(|&cell| survey.usage(cell).is_opaque);
    let is_set = matches!(declared.ty(), Type::Set(_));
    let telling = if is_opaque { is_set.then_some(&items) } else { Some(&named) };
    if let Some(telling) = telling.filter(|it| it.len() <= MAX_COMBINED) {
        return Domain { values: subsets(telling), is_exact: true };
    }

    let mut values = subsets(&named[..named.len().min(MAX_COMBINED / 2)]);
    values.extend(declared.value().and_then(|it| Some(it.spelled_out()?.into_owned())));
    let singles = named.iter().chain(&items).take(MAX_SAMPLED);
    values.extend(singles.map(|item| Value::from([item.clone()])));
    let without = |gone: &Value| named.iter().filter(|it| *it != gone).cloned().collect::<Value>();
    values.extend(named.iter().take(MAX_SAMPLED).map(without));
    values.push(named.clone().into());
    let counts = constants().filter_map(|it| usize::try_from(it.as_int()?).ok());
    let counts = counts.filter(|&it| it < MAX_SAMPLED).flat_map(|it| [it, it + 1]);
    for count in counts.chain([2, items.len().min(if is_set { usize::MAX } else { 3 })]) {
        values.push(items.iter().cycle().take(count).cloned().collect());
    }
    Domain { values, is_exact: false }
}
