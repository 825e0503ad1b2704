//! Which rows take which attributes.

use crate::{AttributeKind, Override, RowKind, Tree, VariableKind};

pub fn has_id(row: &RowKind) -> bool {
    row.is_statement() || matches!(row, RowKind::Override { action: Override::Reword(_), .. })
}

/// Whether `{…}` in a row's data is worked out. Other data is read with no talk.
pub fn works_out_data(row: Option<&RowKind>) -> bool {
    use RowKind::*;
    matches!(
        row,
        Some(Line { .. } | Choice { .. } | Menu)
            | Some(Override { action: self::Override::Reword(_), .. })
    )
}

/// Where `[for]` belongs, if not on this row.
fn misplaced_for(
    tree: &Tree,
    row: Option<&RowKind>,
    parent: Option<&RowKind>,
) -> Option<&'static str> {
    use RowKind::*;
    Some(match row {
        Some(Else | ElseIf(_)) => "put `[for]` on the `if`, which repeats with all its branches",
        Some(Menu | Offer(_) | OfferFrom(_)) => "put `[for]` on a choice",
        Some(&Set(it)) if tree[it].is_temp => "declare it first, and repeat a `set`",
        Some(row) if !row.is_statement() => "`[for]` is for statements",
        None => "`[for]` is for statements",
        Some(_) if matches!(parent, Some(Pick(_))) => {
            "a `pick` takes one row; for one item by chance, write `random(items)`"
        }
        Some(_) => return None,
    })
}

/// Whether `[was]` has any effect on a row. `None` is the module.
fn takes_was(tree: &Tree, row: Option<&RowKind>) -> bool {
    match row {
        None | Some(RowKind::Section { .. } | RowKind::Use(_) | RowKind::Pool(_)) => true,
        Some(RowKind::Character(_) | RowKind::Enum { .. } | RowKind::Phrase { .. }) => true,
        Some(&RowKind::Variable(it)) => {
            matches!(tree[it].kind, VariableKind::Global | VariableKind::Var)
        }
        Some(row) => has_id(row),
    }
}

/// Where an attribute belongs, if not on this row. A `row` of `None` is the module.
pub fn misfit(
    tree: &Tree,
    attribute: &AttributeKind,
    row: Option<&RowKind>,
    parent: Option<&RowKind>,
) -> Option<&'static str> {
    use RowKind::*;
    let is = |test: fn(&RowKind) -> bool| row.is_some_and(test);
    let action = |row: Option<&RowKind>| match row {
        Some(&Override { action, .. }) => Some(action),
        _ => None,
    };
    let is_reword = matches!(action(row), Some(self::Override::Reword(_)));
    let is_statement = is(RowKind::is_statement);
    let is_section = is(|row| matches!(row, Section { .. }));
    let is_choice = is(|row| matches!(row, Choice { .. } | Menu));
    // What an override inserts may land in a pick.
    let may_be_picked =
        is_section || is_statement && matches!(parent, Some(Pick(_) | Override { .. } | Invalid));
    let (fits, home) = match attribute {
        AttributeKind::If(_) => (
            is_statement || is_section || matches!(action(row), Some(self::Override::Guard)),
            "`[if]` is for statements, sections and `guard`",
        ),
        AttributeKind::Once { shown: false, .. } => {
            (is_statement || is_section, "`[once]` is for statements and sections")
        }
        AttributeKind::Once { .. } => (is_choice, "`[once shown]` is for choices; try `[once]`"),
        AttributeKind::Needs(_) => (is_choice, "`[needs]` is for choices; try `[if]`"),
        AttributeKind::Fallback => (is_choice, "`[fallback]` is for choices"),
        AttributeKind::Say(_) => (is_choice, "`[say]` is for choices"),
        AttributeKind::RunsOn { .. } if is_reword => {
            (false, "a reworded line runs on if it did before; to change that, `replace` it")
        }
        AttributeKind::RunsOn { .. } => (
            is(|row| matches!(row, Line { .. } | Choice { .. })),
            "`[runs on]` is for lines, `+` rows and `[say]` choices",
        ),
        AttributeKind::Priority(_) => (
            may_be_picked,
            "`[priority]` is for sections, and for what stands directly under a `pick`",
        ),
        AttributeKind::Cooldown(_) | AttributeKind::Weight(_) => (
            may_be_picked && !is(|row| matches!(row, Else | ElseIf(_) | Menu)),
            "`[cooldown]` and `[weight]` are for sections, and for what a `pick` takes",
        ),
        AttributeKind::In(_) => (is_section, "only a section can be in a pool"),
        AttributeKind::Data(_) => (
            is_choice
                || is_section
                || is_reword
                || matches!(row, Some(&Variable(it)) if tree[it].is_visible_everywhere())
                || row.is_none_or(|row| matches!(row, Line { .. } | Character(_))),
            "data is for lines, choices, menus, sections, characters and modules, and `[#grammar]` for a `global` or `extern`",
        ),
        AttributeKind::Id(_) | AttributeKind::FormerId(_) => {
            (is(has_id), "an id is for statements and `reword`")
        }
        AttributeKind::Was(_) => (
            takes_was(tree, row),
            "`[was]` is for what a save knows by name: a module, use, section, `var`, `global`, phrase, character, variant, pool or id",
        ),
        AttributeKind::For { .. } => return misplaced_for(tree, row, parent),
        AttributeKind::Over(_) => (
            is_reword || matches!(action(row), Some(self::Override::Replace)),
            "`[over]` is for `reword` and `replace`",
        ),
    };
    (!fits).then_some(home)
}
