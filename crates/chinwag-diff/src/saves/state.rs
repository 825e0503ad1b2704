//! The variables and marks that a load cannot keep, and what would let it.

use chinwag::trial::Held;
use chinwag::view::{At, BaseType, Declared, Scope, Statement, SymbolKind, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{landing, written};
use super::pairing::Pairing;
use super::uses::advice_on_use;
use crate::loss::{Kind, Loss, quoted_old};
use crate::speakers::Speakers;
use crate::texts::{old_id_advice, quoted_text};

const ADVICE_ON_EACH: &str = "keep the row as it was, and write the one with `[for]` beside it";

pub fn losses(pairing: &Pairing) -> Vec<Loss> {
    let (old, mut told) = (pairing.old.story, FxHashSet::default());
    let (mut losses, mut newcomers) = (Vec::new(), None);
    for (held, note) in &pairing.carried.lost {
        let loss = match *held {
            Held::Variable(number) => variable(
                pairing,
                number,
                note,
                newcomers.get_or_insert_with(|| Newcomers::of(pairing)),
            ),
            Held::Mark(pos) => {
                let row = old.at(pos).pool_row().unwrap_or(old.at(pos));
                let what = match row.once() {
                    _ if row.pos != pos => "forgets which members were taken by",
                    Some(_) => "forgets that it has spent",
                    None if row.is_section() => "forgets its visits to",
                    None if note.contains("`pick`") => "forgets whether its `pick` has taken",
                    None => "forgets that it has seen",
                };
                let (help, new) = match pairing.found(row) {
                    Some(new) if new.is_each() && !row.is_each() => {
                        (ADVICE_ON_EACH.into(), Some(new))
                    }
                    _ => advice_on_row(pairing, row),
                };
                let message = format!("a save {what} {}", quoted_old(row));
                Loss::new(Kind::Mark, message, help).between(Some(row), new)
            }
            Held::Items(pos) => {
                let row = old.at(pos);
                let message = format!(
                    "a save forgets an item for which it has spent {}: {note}",
                    quoted_old(row)
                );
                let help = "keep the item's type, and put `[was]` on a value that was renamed";
                Loss::new(Kind::Mark, message, help).between(Some(row), pairing.found(row))
            }
            Held::Turns(pos) | Held::Branch(pos) => {
                turns(pairing, old.at(pos), matches!(held, Held::Branch(_)))
            }
            Held::Parameter(pos) => {
                let section = old.at(pos);
                let message = format!("in {}, the parameter {note}", quoted_old(section));
                Loss::new(Kind::Place, message, "keep its type, and the values of that type")
                    .between(Some(section), pairing.found(section))
            }
            Held::Other => Loss::new(Kind::Mark, note.clone(), "put `[was]` on what was renamed"),
        };
        // Each use of a module loses the same row.
        let value = note.split_once("` may be saved").map(|it| it.1);
        if told.insert((
            loss.kind,
            loss.old.clone(),
            loss.old.as_ref().map_or(Some(&**note), |_| value),
        )) {
            losses.push(loss);
        }
    }
    losses.extend(characters(pairing));
    losses.extend(members(pairing));
    losses
}

/// `text` holds a variety that is gone, or that has lost a branch.
fn turns(pairing: &Pairing, text: At, is_branch: bool) -> Loss {
    let what = if is_branch { "that it has shown a branch of" } else { "the turns of" };
    let message = format!("a save forgets {what} {} (old {})", quoted_text(text), text.location());
    let (help, new) = match (pairing.found(text), text.phrase()) {
        (Some(new), _) if is_branch => {
            let help = "keep the branch in its place, where it may have other words; add or \
                        move others in another update";
            (help.into(), Some(new))
        }
        (Some(new), _) => {
            let help = "keep the variety in this text or in a new phrase that it shows, with the \
                        words of one of its branches";
            (help.into(), Some(new))
        }
        (None, Some(phrase)) => {
            (format!("if the phrase was renamed, put `[was {}]` on it", phrase.name()), None)
        }
        (None, None) if text.is_reword() => {
            (format!("give `[@{}]` to the `reword` that takes its place", text.id()), None)
        }
        (None, None) => advice_on_row(pairing, text),
    };
    Loss::new(Kind::Mark, message, help).between(Some(text), new)
}

/// A load takes a member that it cannot find to have left its pool. Here its rows tell otherwise.
fn members(pairing: &Pairing) -> Vec<Loss> {
    let mut told = FxHashSet::default();
    let seats =
        pairing.old.statements.iter().filter(|&&it| it.is_seat() && pairing.found(it).is_none());
    let lost = seats.filter_map(|&seat| {
        let (row, member) = (seat.pool_row()?, landing(seat)?.root());
        let Statement::Pick { mode } = row.statement() else { return None };
        let is_remembered = mode.has_memory() || member.cooldown().is_some_and(|it| it > 0);
        let heir = pairing.new.story.at(pairing.heir(member)?);
        pairing.found(row)?.seat_for(heir).filter(|_| is_remembered && !seat.is_offer())?;
        let message =
            format!("a save forgets that a `pick` has taken {} from its pool", quoted_old(member));
        let help = advice_on_row(pairing, member).0;
        told.insert(member.pos)
            .then(|| Loss::new(Kind::Mark, message, help).between(Some(member), Some(heir)))
    });
    lost.collect()
}

/// A load cannot tell a character who was renamed from one whom the game no longer meets. Here the
/// lines tell: they have passed to a character who is new.
fn characters(pairing: &Pairing) -> Vec<Loss> {
    let (old, new) = (pairing.old.story, pairing.new.story);
    let is_personal = |scope| matches!(scope, Scope::Npc | Scope::Player);
    let holds_names = old.variables().any(|it| is_personal(it.scope) || it.ty == BaseType::Speaker)
        || pairing.old.statements.iter().filter_map(|it| it.once()).any(|it| is_personal(it.scope));
    let mut told = FxHashSet::default();
    let speakers = Speakers::of(&pairing.old.statements, &pairing.new.statements);
    let renamed = pairing.old.statements.iter().filter(|_| holds_names).filter_map(|&line| {
        let heir = pairing.found(line)?;
        let (was, now) = speakers.renamed(line, heir)?;
        if new.renamed_character(was).is_some() || !told.insert(was) {
            return None;
        }
        let message = format!(
            "a save knows `{was}` only by that name, so what it keeps for them is not found under `{now}`"
        );
        let help = match new.character(now) {
            Some(_) => format!("if this is the same character, put `[was {was}]` on it"),
            None => format!(
                "if this is the same character, write `character {now} [was {was}]`, and declare the other speakers too"
            ),
        };
        let old = Some(old.character(was).map_or_else(|| line.location(), Declared::location));
        let new = Some(new.character(now).map_or_else(|| heir.location(), Declared::location));
        Some(Loss { old, new, ..Loss::new(Kind::Variable, message, help) })
    });
    renamed.collect()
}

/// What to write so that a load finds a row again, and where.
pub fn advice_on_row<'s>(pairing: &Pairing<'_, 's>, row: At) -> (String, Option<At<'s>>) {
    let (twin, module) = (pairing.twin(row), row.instance().module_name());
    let is_here = |it: At| pairing.new.story.find_module(module) == Some(it.instance().module());
    let was = |section: At, heir: Option<At>| {
        let name = section.section().map_or("", |it| it.name());
        let owner = if heir.is_none_or(is_here) { String::new() } else { format!("{module}.") };
        format!("`[was {owner}{name}]`")
    };
    if let Some(advice) = advice_on_instance(pairing, row, twin) {
        return advice;
    }
    let help = match twin {
        Some(twin) if row.is_section() => {
            format!("if this is the same section, put {} on it", was(row, Some(twin)))
        }
        None if row.is_section() => format!("if it was renamed, put {} on it", was(row, None)),
        Some(twin) if twin.id() == row.id() && row.root().is_section() && !is_here(twin) => {
            let help = format!(
                "if this section has come from `{module}`, put {} on it",
                was(row.root(), Some(twin))
            );
            return (help, Some(twin.root()));
        }
        Some(twin) => old_id_advice(row, twin),
        None if row.id().is_empty() => "keep one of its choices, with the id that it has".into(),
        None if !row.is_remembered() => {
            format!("give `[@{}]` to the row that takes its place", row.id())
        }
        None => format!(
            "give `[@{}]` to the row that takes its place, or keep the row with `[if false]`",
            row.id()
        ),
    };
    (help, twin)
}

/// The same, where the module or use that held the row is gone.
fn advice_on_instance<'s>(
    pairing: &Pairing<'_, 's>,
    row: At,
    twin: Option<At<'s>>,
) -> Option<(String, Option<At<'s>>)> {
    let story = pairing.new.story;
    let gone =
        row.instance().lineage().filter(|it| story.find_instance(&it.path()).is_none()).last()?;
    let help = match gone.made_by() {
        Some(used) => advice_on_use(pairing, used),
        None if twin.is_some_and(|it| it.id() != row.id() && written(it) != written(row)) => {
            return None;
        }
        None => format!(
            "if the module `{0}` was renamed, put `[was {0}]` on its first row",
            gone.module_name()
        ),
    };
    Some((help, twin))
}

/// The new story's variables that no old one has become, by their type and `per`.
struct Newcomers<'s>(FxHashMap<(String, u8), Vec<Declared<'s>>>);

fn likeness(declared: Declared) -> (String, u8) {
    (declared.ty().to_string(), declared.scope() as u8)
}

impl<'s> Newcomers<'s> {
    /// How many are weighed.
    const MOST: usize = 200;

    fn of(pairing: &Pairing<'_, 's>) -> Self {
        let story = pairing.new.story;
        let heirs = FxHashSet::from_iter(pairing.carried.variables.iter().flatten().copied());
        let (mut all, mut known) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        for variable in story.variables().filter(|it| !heirs.contains(&it.index)) {
            let declared = story.declaration_of(variable.index);
            if known.insert((declared.instance.module(), declared.index)) {
                all.entry(likeness(declared)).or_default().push(declared);
            }
        }
        Self(all)
    }

    /// The one that is most like a variable which is gone, if one stands out.
    fn likeliest(&self, gone: Declared) -> Option<Declared<'s>> {
        let first = |it: Declared| it.value().map(|value| value.to_string());
        let score = |it: Declared| {
            let is_here = it.instance.module_name() == gone.instance.module_name();
            (
                it.name() == gone.name(),
                is_here,
                is_here && it.line() == gone.line(),
                first(it) == first(gone),
            )
        };
        let alike = || self.0.get(&likeness(gone)).into_iter().flatten().take(Self::MOST).copied();
        let best = alike().map(score).max()?;
        let mut equals = alike().filter(|&it| score(it) == best);
        equals.next().filter(|_| equals.next().is_none())
    }
}

fn per(scope: Scope) -> &'static str {
    match scope {
        Scope::Playthrough | Scope::Game => "with no `per`",
        Scope::Talk => "`per talk`",
        Scope::Npc => "`per npc`",
        Scope::Player => "`per player`",
    }
}

fn variable(pairing: &Pairing, number: u32, note: &str, newcomers: &Newcomers) -> Loss {
    let (old, new) = (pairing.old.story, pairing.new.story);
    let (was, name) = (old.declaration_of(number), old.variable_name(number));
    let heir = pairing.carried.variables[number as usize].map(|it| new.declaration_of(it));
    let lost = format!("a save loses the value of `{name}`");
    let (message, help, now) = match heir {
        Some(now) if now.scope() != was.scope() => (
            format!(
                "{lost}, which was declared {} and now is {}",
                per(was.scope()),
                per(now.scope())
            ),
            "keep it as it was beside a new variable, and `set` that one from it".into(),
            Some(now),
        ),
        Some(now) if note.contains("may be saved") => {
            let value = note.split(['"', '`']).nth(3).unwrap_or("…");
            let items = was.ty().item().zip(now.ty().item());
            let (was_ty, now_ty) = items.unwrap_or((was.ty(), now.ty()));
            let (help, at) = match now_ty {
                Type::Enum(name) if matches!(was_ty, Type::Enum(_)) => (
                    format!(
                        "keep the variant, or if it was renamed, put `[was {value} as new_name]` on the enum"
                    ),
                    new.find_global(SymbolKind::Enum, name).map(|it| new.global(it)),
                ),
                ty if ty == Type::Section && ty == was_ty => (
                    format!("if the section was renamed or moved, put `[was {value}]` on it"),
                    None,
                ),
                Type::Any
                | Type::Bool
                | Type::Int
                | Type::Float
                | Type::Text
                | Type::Speaker
                | Type::Section
                | Type::Tags
                | Type::Enum(_)
                | Type::Set(_)
                | Type::List(_)
                | Type::Nothing
                | Type::Unknown => (
                    format!("keep its type `{}`, and use a new variable for the new one", was.ty()),
                    None,
                ),
            };
            let fate =
                if items.is_some() { "lose that item" } else { "have its first value again" };
            (format!("{note}, so it may {fate}"), help, at.or(Some(now)))
        }
        Some(now) => (
            format!("{lost}, since several variables have become this one"),
            "keep them apart, and work out the one from them with `let`".into(),
            Some(now),
        ),
        None => {
            let now = newcomers.likeliest(was);
            let module = was.instance.module_name();
            let is_here = |it: Declared| {
                it.kind() == was.kind()
                    && (it.kind() == SymbolKind::Global
                        || new.find_module(module) == Some(it.instance.module()))
            };
            let is_bare = was.kind() == SymbolKind::Global || now.is_none_or(is_here);
            let former =
                if is_bare { was.name().to_owned() } else { format!("{module}.{}", was.name()) };
            let of_instance = advice_on_instance(pairing, was.instance.at(0), None);
            let help = match (of_instance.filter(|_| was.kind() == SymbolKind::Var), now) {
                (Some((help, _)), _) if was.instance.parent().is_some() || now.is_none() => help,
                (_, Some(now)) => {
                    format!("if `{}` is the same variable, put `[was {former}]` on it", now.name())
                }
                (_, None) => format!(
                    "if it was renamed, put `[was {former}]` on it; or else keep its declaration"
                ),
            };
            (format!("{lost}, which the story no longer has"), help, now)
        }
    };
    let (old, new) = (Some(was.location()), now.map(Declared::location));
    Loss { old, new, ..Loss::new(Kind::Variable, message, help) }
}
