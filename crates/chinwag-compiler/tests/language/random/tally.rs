//! Whether some stories use functions, temps, collections and `[for]` in every way, and words
//! that vary, and pools.

use std::collections::BTreeSet;

use chinwag::Story;
use chinwag::view::*;
use chinwag_drafts::Features;

const FORMS: &str = "let, phrase, global let, global phrase, argument, temp, item, kept call, \
    returned value, offer with values, repeated row, choice for each, once for each, live data, \
    listing, shown name";

/// The forms that no statement which can play, and no function, holds.
pub fn logic_left_out(stories: impl IntoIterator<Item = Story>) -> Vec<String> {
    // A text takes `Shown` for itself, so it is no expression of a statement's.
    let collectives =
        Collective::ALL.iter().filter(|&&it| it != Collective::Shown).map(|it| format!("{it:?}"));
    let mut left = BTreeSet::from_iter(FORMS.split(", ").map(String::from).chain(collectives));
    for story in stories {
        let mut met = |form: &str| _ = left.remove(form);
        for instance in story.linked().instances() {
            let lets = instance.declarations(SymbolKind::Let).filter_map(|it| it.value());
            let mut pending = Vec::from_iter(lets);
            for row in instance.written().filter(|it| it.is_live()) {
                forms_of(row).for_each(&mut met);
                pending.extend(row.expressions());
            }
            while let Some(expr) = pending.pop() {
                pending.extend(expr.operands());
                met(&form_of(expr));
            }
        }
    }
    Vec::from_iter(left)
}

/// The ways of varying a text, continuing a line or taking from a pool that none of them has.
pub fn prose_left_out(stories: impl IntoIterator<Item = Story>) -> Vec<String> {
    let mut features = Features::default();
    stories.into_iter().for_each(|story| features.add(&story, ""));
    Vec::from_iter(features.missing_prose())
}

fn forms_of(row: At) -> impl Iterator<Item = &'static str> {
    let statement = row.statement();
    let lists = |text: Text| text.pieces().any(|piece| matches!(piece, Piece::List(_)));
    let forms = [
        ("kept call", row.kept_result().is_some()),
        ("returned value", matches!(statement, Statement::Return { value: Some(_) })),
        ("offer with values", row.offered().is_some_and(|it| it.args.count() > 0)),
        ("repeated row", row.repeats()),
        ("choice for each", row.is_each() && row.is_choice()),
        ("once for each", row.is_each() && row.once().is_some()),
        ("live data", row.live_data().next().is_some()),
        ("listing", statement.text().is_some_and(lists)),
        (
            "shown name",
            row.story.globals().any(|it| it.kind() == SymbolKind::Enum && has_shown_name(it)),
        ),
    ];
    forms.into_iter().filter_map(|(form, holds)| holds.then_some(form))
}

fn has_shown_name(declared: Declared) -> bool {
    let variants = declared.instance.story.find_enum(declared.name()).unwrap();
    declared.variants().any(|variant| variants.shown_name(variant).is_some())
}

fn form_of(expr: Expr) -> String {
    let function = |it: Declared| {
        format!("{}{}", if it.is_global() { "global " } else { "" }, it.kind().word())
    };
    match expr.term() {
        Term::Apply { function: Source::Let { declared, .. }, .. } => function(declared),
        Term::Apply { function: Source::Phrase(phrase), .. }
        | Term::Read { source: Source::Phrase(phrase), .. } => function(phrase.phrase().unwrap()),
        Term::Argument { .. } => "argument".into(),
        Term::Temp(temp) if temp.role() == TempRole::Item => "item".into(),
        Term::Temp(_) => "temp".into(),
        Term::Collective { function, .. } => format!("{function:?}"),
        _ => String::new(),
    }
}
