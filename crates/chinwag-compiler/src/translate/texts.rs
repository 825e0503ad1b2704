//! Lists what there is to translate.

use chinwag::view::{SymbolKind, forms};
use chinwag_syntax::{
    AttributeKind, Constant, Override, Part, Place, Row, RowKind, ShownName, Span, Speaker, Tree,
    escape_text, unguarded,
};
use rustc_hash::FxHashSet;

use super::CHARACTER;
use super::spacing::leading_blanks;
use crate::Compiler;
use crate::script::Script;

/// What a translatable text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    /// Something said or narrated.
    Line,
    /// Something that the player can pick.
    Choice,
    /// New words for another module's line or choice.
    Reword,
    /// A `phrase`.
    Phrase,
    /// The name under which a variant is shown.
    Variant,
    /// The name under which a speaker is shown.
    Character,
}

/// One piece of a project that a translator is given.
#[derive(Clone, Debug)]
pub struct Text {
    /// `module@id`, `module@:phrase`, `module@:Enum.variant` or `character:Name`.
    pub key: String,
    /// The module that it is written in.
    pub module: String,
    /// What it is.
    pub kind: TextKind,
    /// As typed in the script, with escapes, braces and markup, and without attributes.
    pub source: String,
    /// Whether it follows a `+`. Its `source` is then without the blanks that it begins with.
    pub continues: bool,
    /// A line's `[#direction]`, as it is written.
    pub direction: Option<String>,
    /// Who says a line, as written. `None` for narration, a `+` row and every other kind.
    pub speaker: Option<String>,
    /// The lines of its `///` note, and then what a translator cannot tell from its words.
    pub notes: Vec<String>,
    /// Its row.
    pub place: Place,
    /// The line or choice that leads to it in its section, as `Speaker: text`, `: text` `+ text` or `* text`.
    pub before: Option<String>,
}

impl Compiler {
    /// Every translatable text of the game, or of a mod, as of the last build: by module, and in
    /// source order. A speaker that is not declared is listed ahead of its first line.
    pub fn texts(&self, mod_name: Option<&str>) -> Vec<Text> {
        let declarations = self.visible_modules(mod_name).flat_map(|(_, it)| it.declarations());
        let characters = declarations.filter(|it| it.kind() == SymbolKind::Character);
        let declared = FxHashSet::from_iter(characters.map(|it| forms::composed(it.name())));
        let (mut texts, mut named) = (Vec::new(), FxHashSet::default());
        let own = self.visible_modules(mod_name).filter(|(is_own, _)| *is_own);
        let modules: rustc_hash::FxHashMap<_, _> = own.map(|(_, it)| (it.name(), it)).collect();
        // Of an enum's declarations, the linker takes the first, and the game's before a mod's.
        let mut homes = rustc_hash::FxHashMap::default();
        for (is_own, module) in self.visible_modules(mod_name) {
            for declared in module.declarations().filter(|it| it.kind() == SymbolKind::Enum) {
                let home = homes.entry(declared.name()).or_insert((is_own, module.name()));
                *home = (is_own, module.name()).min(*home);
            }
        }
        for script in self.scripts(mod_name) {
            let (tree, typed) = (&script.tree, script.source.file.text.as_str());
            let module = modules.get(script.source.module.as_str());
            // For each open block: where it ends, and the last thing said on the way to here.
            let mut blocks: Vec<(usize, Option<&Row>)> = vec![(usize::MAX, None)];
            for (index, row) in tree.rows.iter().enumerate().filter(|(_, row)| !row.broken) {
                while blocks.pop_if(|block| block.0 <= index).is_some() {}
                let before = blocks.last().and_then(|block| block.1);
                let mut list_name = |name: &str, shown: &str, notes| {
                    if named.insert(forms::composed(name).into_owned()) && !shown.trim().is_empty()
                    {
                        texts.push(Text {
                            key: [CHARACTER, name].concat(),
                            module: script.source.module.clone(),
                            kind: TextKind::Character,
                            source: unguarded(&escape_text(shown)).into(),
                            continues: false,
                            direction: None,
                            speaker: None,
                            notes,
                            place: script.source.place(row.span),
                            before: None,
                        });
                    }
                };
                let notes = || Vec::from_iter(row.note_lines(typed).map(str::to_owned));
                match row.kind {
                    RowKind::Character(character) => {
                        let (name, shown) = (tree[character].name, tree[character].display);
                        list_name(&name.value(typed), &shown.unwrap_or(name).value(typed), notes());
                    }
                    RowKind::Line { speaker: Speaker::Named(name), .. }
                        if !declared.contains(&*forms::composed(&name.value(typed))) =>
                    {
                        let id = row.id(typed);
                        let fixed = module.zip(id).and_then(|(it, id)| it.fixed_speaker(&id));
                        fixed.into_iter().for_each(|name| list_name(name, name, Vec::new()));
                    }
                    RowKind::Enum { name, shown, .. }
                        if homes.get(script.name(name))
                            == Some(&(true, &*script.source.module)) =>
                    {
                        texts.extend(
                            tree[shown].iter().map(|it| variant(script, name, it, notes())),
                        );
                    }
                    _ => {}
                }
                if let Some((kind, id, source)) = words_of(script, row) {
                    let is_played = matches!(kind, TextKind::Line | TextKind::Choice);
                    texts.push(Text {
                        key: format!("{}@{id}", script.source.module),
                        module: script.source.module.clone(),
                        kind,
                        source: unguarded(&source[leading_blanks(source).len()..]).into(),
                        continues: tree.piece_start(row, typed).is_some(),
                        direction: direction_of(typed, tree, row),
                        speaker: speaker_of(typed, tree, row),
                        notes: notes().into_iter().chain(parameters(script, row)).collect(),
                        place: script.source.place(row.span),
                        before: before.filter(|_| is_played).and_then(|row| quoted(script, row)),
                    });
                }
                let inner = match row.kind {
                    RowKind::Line { .. } if words_of(script, row).is_none() => before,
                    RowKind::Line { .. } => {
                        blocks.last_mut().into_iter().for_each(|block| block.1 = Some(row));
                        Some(row)
                    }
                    RowKind::Choice { .. } => Some(row),
                    RowKind::Section { .. } => None,
                    kind if kind.is_declaration() => None,
                    _ => before,
                };
                blocks.push((row.end as usize, inner));
            }
        }
        texts
    }
}

fn variant(script: &Script, of: Span, name: &ShownName, mut notes: Vec<String>) -> Text {
    let typed = script.source.file.text.as_str();
    let (of, variant) = (&typed[of.range()], &typed[name.variant.range()]);
    notes.push(format!(
        "How the {of} `{variant}` is shown. It goes into other texts as it is, alone or in a list."
    ));
    Text {
        key: format!("{}@:{of}.{variant}", script.source.module),
        module: script.source.module.clone(),
        kind: TextKind::Variant,
        source: unguarded(&escape_text(&name.shown.value(typed))).into(),
        continues: false,
        direction: None,
        speaker: None,
        notes,
        place: script.source.place(name.shown.span),
        before: None,
    }
}

/// A note of what a phrase is given.
fn parameters(script: &Script, row: &Row) -> Option<String> {
    let RowKind::Phrase { params: Some(params), .. } = row.kind else { return None };
    let typed = |span: Span| &script.source.file.text[span.range()];
    let each =
        script.tree[params].iter().map(|it| format!("`{}` ({})", typed(it.name), typed(it.ty)));
    (!params.is_empty()).then(|| format!("It is given {}.", Vec::from_iter(each).join(", ")))
}

/// A row's kind of text, its id and its words. An empty piece has none.
fn words_of<'a>(script: &'a Script, row: &Row) -> Option<(TextKind, String, &'a str)> {
    let (tree, typed) = (&script.tree, script.source.file.text.as_str());
    let id = || row.id(typed).map(|id| id.to_string());
    let (kind, id, text) = match row.kind {
        RowKind::Line { text, .. } => (TextKind::Line, id()?, text),
        RowKind::Choice { text, .. } => (TextKind::Choice, id()?, text),
        RowKind::Override { action: Override::Reword(text), .. } => (TextKind::Reword, id()?, text),
        RowKind::Phrase { name, text, .. } => {
            (TextKind::Phrase, [":", &typed[name.range()]].concat(), text)
        }
        _ => return None,
    };
    let (first, last) = (tree[text].first()?, tree[text].last()?);
    let Span { start, end } = first.span(tree).to(last.span(tree));
    let (mut start, mut end) = (start as usize, end as usize);
    // A value's span leaves out its braces.
    if let Part::Value(_) = first {
        start = typed[..start].rfind('{')?;
    }
    if let Part::Value(_) = last {
        end += typed[end..].find('}')? + 1;
    }
    let words = &typed[start..end];
    (words != r#"{""}"# || tree.piece_start(row, typed).is_none()).then_some((kind, id, words))
}

fn speaker_of(typed: &str, tree: &Tree, row: &Row) -> Option<String> {
    match row.kind {
        RowKind::Line { speaker: Speaker::Named(name), .. } => Some(name.value(typed).into()),
        RowKind::Line { speaker: Speaker::Value(value), .. } => {
            Some(format!("{{{}}}", &typed[tree[value].span.range()]))
        }
        _ => None,
    }
}

fn direction_of(typed: &str, tree: &Tree, row: &Row) -> Option<String> {
    let stated = tree[row.attributes].iter().find_map(|it| match it.kind {
        AttributeKind::Data(pair) if &typed[pair.key.range()] == "direction" => Some(pair.value),
        _ => None,
    });
    match (row.kind, stated) {
        (_, Some(Constant::Text(words))) => Some(words.value(typed).into()),
        (RowKind::Line { direction, .. }, _) => Some(typed[direction.non_empty()?.range()].into()),
        _ => None,
    }
}

fn quoted(script: &Script, row: &Row) -> Option<String> {
    let (kind, _, words) = words_of(script, row)?;
    let speaker = speaker_of(&script.source.file.text, &script.tree, row).unwrap_or_default();
    Some(if kind == TextKind::Choice {
        format!("* {words}")
    } else if matches!(row.kind, RowKind::Line { speaker: Speaker::Last, .. }) {
        format!("+{words}")
    } else {
        format!("{speaker}: {words}")
    })
}
