//! The enums, functions, pools and rows of logic that were added, changed or removed.

use std::collections::VecDeque;

use chinwag::view::{
    At, Declared, Destination, Expr, Linked, PickMode, Place, Pos, RunOn, Statement, SymbolKind,
    Term, Type,
};
use chinwag::{Location, Story};
use rustc_hash::FxHashMap;

use crate::texts::Texts;
use chinwag_compiler::formula::{arguments, formula, text_row};

/// A piece of logic as one of the stories has it.
#[derive(Clone, Debug)]
pub struct Rule {
    /// Its row, with no attributes but `[for]`, `[runs on]`, the data that is worked out, and its odds.
    pub row: String,
    /// Where it is written.
    pub location: Location,
}

/// A piece of logic that differs between the stories.
#[derive(Clone, Debug)]
pub struct RuleChange {
    /// Absent if it was added.
    pub old: Option<Rule>,
    /// Absent if it was removed.
    pub new: Option<Rule>,
}

/// What a rule is about, by the names of the new story.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    /// A line, choice or `reword` that the new story has.
    Text(Pos),
    /// A module, unless it is the same for all; a section, if it is in one; and the start of a row.
    Named([String; 3]),
}

struct Fact {
    subject: Subject,
    /// What is compared. It leaves out the words of a line.
    logic: String,
    rule: Rule,
}

/// In the order of the new scripts, and then what was removed.
pub fn logic_changes(texts: &Texts, old: &Story, new: &Story) -> Vec<RuleChange> {
    let heirs = texts.old.iter().zip(&texts.heirs);
    let heirs =
        FxHashMap::from_iter(heirs.filter_map(|(old, at)| Some((old.pos, texts.new[(*at)?].pos))));
    let before = facts(old.linked(), new.linked(), |text| heirs.get(&text).copied());
    let mut sides = [before, facts(new.linked(), new.linked(), Some)];
    pair(&mut sides, |it| (it.subject.clone(), it.logic.clone()));
    // A declaration may have moved to another module, and a row with its section.
    pair(&mut sides, |it| match &it.subject {
        Subject::Named([_, section, _]) => (None, section.clone(), it.logic.clone()),
        Subject::Text(pos) => (Some(*pos), String::new(), it.logic.clone()),
    });
    let changed = pair(&mut sides, |it| it.subject.clone());
    let [removed, added] = sides.map(|facts| facts.into_iter().map(|it| it.rule));
    let changed = changed.into_iter().map(|[old, new]| (Some(old.rule), new.rule));
    let mut present = Vec::from_iter(changed.chain(added.map(|new| (None, new))));
    present.sort_by(|(_, a), (_, b)| {
        (&a.location.file, a.location.line).cmp(&(&b.location.file, b.location.line))
    });
    let present = present.into_iter().map(|(old, new)| RuleChange { old, new: Some(new) });
    present.chain(removed.map(|old| RuleChange { old: Some(old), new: None })).collect()
}

/// Takes out the facts that have a like on the other side, pairing them in order.
fn pair<K: Eq + std::hash::Hash>(
    sides: &mut [Vec<Fact>; 2],
    key: impl Fn(&Fact) -> K,
) -> Vec<[Fact; 2]> {
    let mut old = Vec::from_iter(std::mem::take(&mut sides[0]).into_iter().map(Some));
    let mut places = FxHashMap::<_, VecDeque<_>>::default();
    for (at, fact) in old.iter().flatten().enumerate() {
        places.entry(key(fact)).or_default().push_back(at);
    }
    let mut pairs = Vec::new();
    for new in std::mem::take(&mut sides[1]) {
        match places.get_mut(&key(&new)).and_then(|it| old[it.pop_front()?].take()) {
            Some(old) => pairs.push([old, new]),
            None => sides[1].push(new),
        }
    }
    sides[0].extend(old.into_iter().flatten());
    pairs
}

/// `heir` gives what a text has become in `today`.
fn facts<'s>(
    story: &'s Linked<'s>,
    today: &'s Linked<'s>,
    heir: impl Fn(Pos) -> Option<Pos>,
) -> Vec<Fact> {
    let mut facts = Vec::new();
    for instance in story.instances().take(story.module_count() as usize) {
        let home = today.find_module(instance.module_name());
        let module = home.map_or(instance.module_name(), |it| today.module_name(it));
        let kinds = [SymbolKind::Enum, SymbolKind::Let, SymbolKind::Phrase, SymbolKind::Section];
        let name_today = |it| name_in(today, it);
        for declared in kinds.into_iter().flat_map(|kind| instance.declarations(kind)) {
            let Some((keyword, logic)) = declaration(declared) else { continue };
            // Each module that needs an enum may declare it.
            let first = story.find_enum(declared.name()).map(|it| it.declared().instance.index);
            if declared.kind() == SymbolKind::Enum && first != Some(instance.index) {
                continue;
            }
            let owner = if declared.is_global() { "" } else { module };
            let subject = Subject::Named([owner, &name_today(declared), keyword].map(Into::into));
            let row = format!("{keyword} {}{logic}", declared.name());
            let logic = [keyword, &logic].concat();
            facts.push(Fact { subject, logic, rule: Rule { row, location: declared.location() } });
        }
        for pool in instance.declarations(SymbolKind::Pool) {
            // Each module that needs a pool may declare it.
            let first = story.find_global(SymbolKind::Pool, pool.name()).map(|it| story.global(it));
            if first.is_some_and(|it| it.instance.index == instance.index) {
                let rule = Rule { row: format!("pool {}", pool.name()), location: pool.location() };
                let subject = Subject::Named(["", pool.name(), "pool"].map(Into::into));
                facts.push(Fact { subject, logic: String::new(), rule });
            }
        }
        for row in instance.written().map(At::without_overrides) {
            let ((rest, is_logic), attributes) = (rest(row, today), attributes(row));
            if !is_logic && attributes.is_empty() {
                continue;
            }
            let (head, logic) = (head(row, today), rest + &attributes);
            let section = row.written_root().section().map(name_today).unwrap_or_default();
            let text = (row.has_text() || row.is_reword()).then(|| heir(row.pos)).flatten();
            let named = || Subject::Named([module, &section, &head].map(Into::into));
            let rule = Rule { row: [&*head, &logic].concat(), location: row.location() };
            let logic = if text.is_some() { logic } else { rule.row.clone() };
            facts.push(Fact { subject: text.map_or_else(named, Subject::Text), logic, rule });
        }
    }
    facts
}

/// A section's name after any renaming in its module, or else a declaration's own.
fn name_in(today: &Linked, declared: Declared) -> String {
    let home = today.find_module(declared.instance.module_name());
    let found = home.and_then(|it| today.find_declared(it, declared.kind(), declared.name()));
    let found = found.filter(|it| it.kind() == SymbolKind::Section);
    found.map_or(declared.name(), |it| it.name()).into()
}

/// A row with no arguments. A section is named so that moving or renaming it changes nothing.
fn plainly(row: At, today: &Linked) -> String {
    let statement = row.statement();
    if let Some(Destination::Fixed(target)) = statement.exit()
        && let Some(section) = target.section()
    {
        let sign = if matches!(statement, Statement::Jump(_)) { "->" } else { row.summary().0 };
        return format!("{sign} {}", name_in(today, section));
    }
    row.to_string()
}

/// Its keyword and what follows its name, if it is logic.
fn declaration(declared: Declared) -> Option<(&'static str, String)> {
    let names = Vec::from_iter(declared.parameters().map(|it| it.0));
    let typed = Vec::from_iter(declared.parameters().map(|(name, ty)| format!("{name}: {ty}")));
    let takes = if typed.is_empty() { String::new() } else { format!("({})", typed.join(", ")) };
    let (kind, is_global) = (declared.kind(), declared.is_global());
    if kind == SymbolKind::Enum {
        Some(("enum", format!(": {}", Vec::from_iter(declared.variants()).join(", "))))
    } else if kind == SymbolKind::Let {
        let value = declared.value()?;
        let ty = match declared.is_function() {
            true => format!("({}) -> {}", typed.join(", "), declared.ty()),
            false => conversion(value, declared.ty()),
        };
        let logic = format!("{ty} = {}", formula(value, &names));
        Some((if is_global { "global let" } else { "let" }, logic))
    } else if kind == SymbolKind::Phrase {
        declared
            .is_function()
            .then_some((if is_global { "global phrase" } else { "phrase" }, takes))
    } else {
        let gives = declared.definition().contains("->") && declared.ty() != Type::Nothing;
        gives.then(|| ("==", format!("{takes} -> {}", declared.ty())))
    }
}

/// The type of a `let` or temp, if its value is converted to it. A formula does not show that.
fn conversion(value: Expr, ty: Type) -> String {
    if matches!(value.term(), Term::Fit { .. }) { format!(": {ty}") } else { String::new() }
}

/// The start of a row, which tells it from the others of its section.
fn head(row: At, today: &Linked) -> String {
    let statement = row.statement();
    match statement.written_place().map(|it| (it, it.place())) {
        Some((_, Some(Place::Temp(temp)))) if temp.declared_at().pos == row.pos => {
            format!("temp {}", temp.name())
        }
        Some((place, _)) => format!("set {}", formula(place, &[])),
        None if matches!(statement, Statement::Return { .. }) => "return".into(),
        None if row.is_if() => "if".into(),
        None if row.is_pick() => if pick_mode(row).is_empty() { "offer" } else { "pick" }.into(),
        None if let Some(section) = row.section() => format!("== {}", name_in(today, section)),
        None if row.is_reword() => format!("reword {}", text_row(row)),
        None if row.has_text() => text_row(row),
        None => plainly(row, today),
    }
}

/// What follows that up to the attributes, and whether it is logic that is listed by itself.
fn rest(row: At, today: &Linked) -> (String, bool) {
    use Statement::*;
    let place = row.statement().written_place();
    let is_temp = matches!(place.and_then(|it| it.place()), Some(Place::Temp(_)));
    let is = if place.is_some() { " = " } else { "" };
    match row.statement() {
        Set { place, value } => {
            let ty = match place.place() {
                Some(Place::Temp(temp)) if temp.declared_at().pos == row.pos => {
                    conversion(value, temp.ty())
                }
                _ => String::new(),
            };
            (format!("{ty} = {}", formula(value, &[])), is_temp)
        }
        Do { call, .. } => {
            let sent =
                if place.is_some() { format!("do {}", row.summary().1) } else { String::new() };
            (format!("{is}{sent}({})", arguments(call.args)), is_temp)
        }
        Call(way) | Jump(way) => {
            let called = if place.is_some() { plainly(row, today) } else { String::new() };
            (format!("{is}{called}({})", arguments(way.args())), place.is_some())
        }
        Return { value: Some(value) } => (format!(" {}", formula(value, &[])), true),
        Offer { args, .. } => (format!("({})", arguments(args)), args.count() > 0),
        If => {
            (row.condition().map(|it| format!(" {}", formula(it, &[]))).unwrap_or_default(), false)
        }
        Pick { .. } => {
            let from = row.pool().map(|it| format!(" from {}", it.declared().name()));
            (pick_mode(row) + from.as_deref().unwrap_or(""), from.is_some())
        }
        Section | OnEnd | Line { .. } | Menu | Choice { .. } | Else => Default::default(),
        Return { .. } | End { .. } | Inert => Default::default(),
    }
}

/// With a blank before it. An `offer from` has none.
fn pick_mode(row: At) -> String {
    let Statement::Pick { mode } = row.statement() else { return String::new() };
    if mode == PickMode::Every { String::new() } else { format!(" {mode:?}").to_lowercase() }
}

/// What decides how often a `pick` takes a row, if that is a pool's member or has odds of its own.
fn odds(row: At) -> String {
    let mut odds =
        String::from_iter(row.pools().map(|it| format!(" [in {}]", it.declared().name())));
    odds.extend(row.cooldown().map(|it| format!(" [cooldown {it}]")));
    odds.extend(row.weight().map(|it| format!(" [weight {it}]")));
    if !odds.is_empty() {
        let condition = row.condition().filter(|_| !row.is_if());
        odds.extend(condition.map(|it| format!(" [if {}]", formula(it, &[]))));
        odds.extend((row.priority() != 0).then(|| format!(" [priority {}]", row.priority())));
    }
    odds
}

fn attributes(row: At) -> String {
    let each =
        row.each().map(|it| format!(" [for {} in {}]", it.item.name(), formula(it.items, &[])));
    let data =
        row.live_data().map(|(key, value)| format!(" [#{key}: {{{}}}]", formula(value, &[])));
    let runs_on = row.runs_on().map(|how| match how {
        RunOn::Spaced => " [runs on]".into(),
        RunOn::Tight => " [runs on tight]".into(),
    });
    each.into_iter().chain(data).chain(runs_on).chain([odds(row)]).collect()
}
