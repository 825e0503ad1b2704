//! Words that reach the player by a way that no translation can follow.
//!
//! Values are followed back from each `{…}` and speaker, through variables, temps, lists, arguments
//! and results, to where they are written. Play's order is ignored, and each holder is visited once.

use chinwag::Story;
use chinwag::view::{
    Aspect, At, BaseType, Binary, Collective, Declared, Expr, Exprs, Function, Instance, Piece,
    Statement, SymbolKind, Term,
};
use chinwag_syntax::{Diagnostic, Place, Span, quote};
use rustc_hash::{FxHashMap, FxHashSet};

use super::mentions::{Named, Spot, imported, named, spot};
use super::{declarations, rows, words_of};
use crate::Compiler;

/// Something that a value is put in, and later read from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder<'a> {
    /// A variable, `let` or param.
    Named(Named<'a>),
    /// A section, and the number of its parameter.
    Argument(Spot, u32),
    /// A `temp` or an item, by its module and its number there.
    Temp(u32, u32),
    /// What a section returns.
    Result(Spot),
    /// A `let` or phrase, and the number of its parameter.
    Given(Callee, u32),
    /// A key of characters' data.
    Datum(&'a str),
}

/// A `let` or phrase, by its module and its number there.
type Callee = (u32, u32);

fn callee(declared: Declared) -> Callee {
    (declared.instance.module(), declared.index)
}

/// A value, and where it is written.
#[derive(Clone, Copy)]
struct Written<'a> {
    module: Instance<'a>,
    line: u32,
    /// Absent for a character's data.
    expr: Option<Expr<'a>>,
    /// Present if it is a literal text.
    words: Option<&'a str>,
    /// The `let` or phrase that it is in.
    within: Option<Callee>,
}

impl<'a> Written<'a> {
    fn new(module: Instance<'a>, line: u32, expr: Expr<'a>) -> Self {
        Self { module, line, expr: None, words: None, within: None }.part(expr)
    }

    fn part(self, expr: Expr<'a>) -> Self {
        Self { expr: Some(expr), words: expr.literal().and_then(words_of), ..self }
    }

    fn row(self) -> (u32, u32) {
        (self.module.index, self.line)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shown {
    Whole,
    AsName,
    AsDatum,
}

impl Compiler {
    /// A warning for each string and name that the story shows untranslated in every
    /// language. They cover the scripts of one mod if that is named, and never imported code.
    pub fn untranslatable(&self, story: &Story, only_mod: Option<&str>) -> Vec<Diagnostic> {
        let mut flow = Flow::default();
        for module in story.linked().shared_copies() {
            flow.add_declarations(module);
            rows(module).for_each(|at| flow.add_row(at));
        }
        let place = |at: Written| {
            let script = self.linted_script(at.module, only_mod)?;
            Some(Place::at_line(&script.source.file, at.line))
        };
        let (mut warnings, mut told) = (Vec::new(), FxHashSet::default());
        while let Some((value, shown, text)) = flow.wanted.pop() {
            flow.follow(value, shown, text);
            let Some(row) = place(value) else { continue };
            let Some(warning) = flow.warning(value, shown, row) else { continue };
            if told.insert((value.row(), warning.message.clone())) {
                let is_apart = text.row() != value.row();
                let related = place(text).filter(|_| is_apart).map(|it| (it, "shown here".into()));
                warnings.push(Diagnostic { related: Vec::from_iter(related), ..warning });
            }
        }
        crate::compiler::sort_by_place(&mut warnings);
        warnings
    }
}

#[derive(Default)]
struct Flow<'a> {
    put_in: FxHashMap<Holder<'a>, Vec<Written<'a>>>,
    /// Yet to be followed: a value, how it is shown, and the text that shows it.
    wanted: Vec<(Written<'a>, Shown, Written<'a>)>,
    /// The holders that take what others hold.
    passed_from: FxHashMap<Holder<'a>, Vec<Holder<'a>>>,
    /// How each holder has been found to be shown, and by which text first.
    followed: FxHashMap<Holder<'a>, Vec<(Shown, Written<'a>)>>,
    /// The calls of functions whose arguments have been put in.
    applied: FxHashSet<((u32, u32), Option<Callee>)>,
    /// The speakers whose names a translator is given.
    listed: FxHashSet<&'a str>,
}

impl<'a> Flow<'a> {
    fn put(&mut self, holder: Option<Holder<'a>>, value: Written<'a>) {
        let Some(holder) = holder else { return };
        self.put_in.entry(holder).or_default().push(value);
        let ways = self.followed.get(&holder).into_iter().flatten();
        self.wanted.extend(ways.map(|&(shown, text)| (value, shown, text)));
    }

    fn follow_holder(&mut self, holder: Holder<'a>, shown: Shown, text: Written<'a>) {
        let mut waiting = vec![holder];
        while let Some(holder) = waiting.pop() {
            let ways = self.followed.entry(holder).or_default();
            if ways.iter().all(|way| way.0 != shown) {
                ways.push((shown, text));
                let values = self.put_in.get(&holder).into_iter().flatten();
                self.wanted.extend(values.map(|&value| (value, shown, text)));
                waiting.extend(self.passed_from.get(&holder).into_iter().flatten());
            }
        }
    }

    fn add_declarations(&mut self, module: Instance<'a>) {
        for declared in declarations(module) {
            let (kind, name, line) = (declared.kind(), declared.name(), declared.line());
            if let Some(value) = declared.value().filter(|_| holds_value(kind)) {
                let holder = Holder::Named(named(module, kind, name));
                let within = Some(callee(declared));
                self.put(Some(holder), Written { within, ..Written::new(module, line, value) });
            }
            self.listed.extend((kind == SymbolKind::Character).then_some(name));
            for (key, value) in declared.data().iter() {
                let value =
                    Written { module, line, expr: None, words: words_of(value), within: None };
                self.put(Some(Holder::Datum(key)), value);
            }
        }
        for tie in module.ties() {
            let other = module.module_named(tie.module);
            for (name, _, value) in tie.arguments() {
                let holder = other.map(|it| Holder::Named(named(it, SymbolKind::Param, name)));
                self.put(holder, Written::new(module, tie.at.line(), value));
            }
        }
    }

    fn add_row(&mut self, at: At<'a>) {
        use Statement::*;
        let within = at.phrase().map(callee);
        let written = |expr| Written { within, ..Written::new(at.instance(), at.line(), expr) };
        if let Some(each) = at.each() {
            self.put(
                Some(Holder::Temp(at.instance().module(), each.item.key().node)),
                written(each.items),
            );
        }
        let own_result = || Holder::Result(spot(at.written_root()));
        match at.statement() {
            Set { place, value } => self.put(holder_of(place), written(value)),
            Jump(way) => self.add_exit(at, way.args(), Some(own_result())),
            Offer { args, .. } => self.add_exit(at, args, Some(own_result())),
            Call(way) => self.add_exit(at, way.args(), way.result_to().and_then(holder_of)),
            Return { value: Some(value) } => self.put(Some(own_result()), written(value)),
            Line { speaker: Some(speaker), .. } => match speaker.literal() {
                Some(name) => self.listed.extend(words_of(name)),
                None => self.wanted.push((written(speaker), Shown::AsName, written(speaker))),
            },
            Section | OnEnd | Line { .. } | Menu | Choice { .. } => {}
            Pick { .. } | If | Else | Return { .. } | End { .. } | Do { .. } | Inert => {}
        }
        if at.has_text() || at.is_phrase() || at.is_reword() {
            for piece in at.text().pieces().throughout() {
                let hole = match piece {
                    Piece::Value(hole) => hole,
                    Piece::List(listing) => listing.items(),
                    Piece::Literal(_) | Piece::Number | Piece::Form(_) | Piece::Variety(_) => {
                        continue;
                    }
                    Piece::Open { .. } | Piece::Close | Piece::Damaged => continue,
                };
                let shown = if hole.aspect == Aspect::Name { Shown::AsName } else { Shown::Whole };
                self.wanted.extend(hole.expr().map(written).map(|value| (value, shown, value)));
            }
        }
    }

    /// `taker` gets what the section at the far end returns.
    fn add_exit(&mut self, at: At<'a>, args: Exprs<'a>, taker: Option<Holder<'a>>) {
        let Some(section) = at.written_target().map(|it| spot(it.written_root())) else { return };
        for (number, value) in (0..).zip(args) {
            let value = Written::new(at.instance(), at.line(), value);
            self.put(Some(Holder::Argument(section, number)), value);
        }
        if let Some(taker) = taker {
            self.passed_from.entry(taker).or_default().push(Holder::Result(section));
        }
    }

    /// Adds what a value is made from to what is wanted.
    fn follow(&mut self, value: Written<'a>, shown: Shown, text: Written<'a>) {
        let Some(expr) = value.expr else { return };
        let mut want = |parts: &[Expr<'a>], shown| {
            self.wanted.extend(parts.iter().map(|&part| (value.part(part), shown, text)));
        };
        match expr.term() {
            Term::Conditional { then, otherwise, .. } => want(&[then, otherwise], shown),
            Term::ShownName(speaker) => want(&[speaker], Shown::AsName),
            Term::Fit { value, ty } if holds_words(ty) => want(&[value], shown),
            Term::Function { function: Function::Text, .. } => want(&expr.operands(), shown),
            Term::Binary { operator: Binary::Add, left, right } if shown != Shown::AsName => {
                want(&[left, right], shown);
            }
            Term::Read { .. } | Term::Local { .. } | Term::Temp(_) | Term::Datum { .. } => {
                let Some(holder) = holder_of(expr) else { return };
                let is_datum = matches!(holder, Holder::Datum(_)) && shown != Shown::AsName;
                self.follow_holder(holder, if is_datum { Shown::AsDatum } else { shown }, text);
            }
            Term::Argument { index, ty } => {
                let Some(within) = value.within.filter(|_| holds_words(ty)) else { return };
                self.follow_holder(Holder::Given(within, index), shown, text);
            }
            // Only a call whose value is shown counts: another may be for the game.
            Term::Apply { args, .. } => {
                let Some(declared) = expr.import().and_then(|it| it.declared()) else { return };
                if self.applied.insert((expr.key(), value.within)) {
                    for (index, arg) in (0..).zip(args) {
                        self.put(Some(Holder::Given(callee(declared), index)), value.part(arg));
                    }
                }
                if declared.kind() == SymbolKind::Let && holds_words(declared.ty().base()) {
                    let own = named(declared.instance, declared.kind(), declared.name());
                    self.follow_holder(Holder::Named(own), shown, text);
                }
            }
            Term::Collective { function, args, .. } => {
                use Collective::*;
                let sources = match function {
                    List | Add => usize::MAX,
                    First | Last | At | Random | Common | Remove => 1,
                    Set | All | Range | Count | Within | Equal | Place | Variant | Shown => 0,
                };
                want(&Vec::from_iter(args.take(sources)), shown);
            }
            // None of these passes on a script's words.
            Term::Constant(_) | Term::Npc | Term::Player | Term::Speaker | Term::Not(_) => {}
            Term::And(..) | Term::Or(..) | Term::Binary { .. } | Term::Function { .. } => {}
            Term::Fit { .. } | Term::Ask(_) | Term::Seen(_) | Term::Visits(_) => {}
            Term::Available(_) | Term::Offered | Term::Section(_) | Term::Damaged => {}
        }
    }

    fn warning(&self, at: Written, shown: Shown, row: Place) -> Option<Diagnostic> {
        let words = at.words.filter(|words| words.contains(char::is_alphabetic))?;
        let quoted = quote(words).to_string();
        let found = row.file.text[row.span.range()].find(&quoted).map(|offset| {
            let start = row.span.start as usize + offset;
            Place::new(&row.file, Span::new(start, start + quoted.len()))
        });
        let (place, what, help) = match shown {
            Shown::AsName if self.listed.contains(words) => return None,
            Shown::AsName => {
                let help = format!("declare the speakers, as in `character {quoted}`");
                (found.unwrap_or(row), "name", help)
            }
            Shown::AsDatum => {
                let help = format!(
                    "write the words in the line, and let the data choose them: \
                     `{{…, select, {quoted} {{{words}}} other {{…}}}}`"
                );
                (found.unwrap_or(row), "data", help)
            }
            // What is not in quotes is a variant or a speaker, by which a translation can `select`.
            Shown::Whole => {
                let help = format!(
                    "declare `phrase some_name: {words}` and use its name; or write the words in \
                     the line, as in `{{if condition {{{words}}} else {{…}}}}`"
                );
                (found?, "string", help)
            }
        };
        let message =
            format!("the {what} {quoted} is shown to the player, but cannot be translated");
        Some(Diagnostic::warning(place, message).with_help(help))
    }
}

fn holds_value(kind: SymbolKind) -> bool {
    matches!(kind, SymbolKind::Global | SymbolKind::Var | SymbolKind::Let | SymbolKind::Param)
}

fn holds_words(ty: BaseType) -> bool {
    use BaseType::*;
    match ty {
        Text | Speaker | Any | List => true,
        Bool | Int | Float | Enum | Nothing | Section | Tags | Set => false,
    }
}

/// What an expression reads, if that can hold words.
fn holder_of(expr: Expr<'_>) -> Option<Holder<'_>> {
    let (holder, ty) = if let Term::Read { ty, .. } = expr.term() {
        (Holder::Named(imported(expr.import()?)?), ty)
    } else if let Term::Local { index, ty } = expr.term() {
        (Holder::Argument(spot(expr.section()), index), ty)
    } else if let Term::Temp(temp) = expr.term() {
        (Holder::Temp(temp.declared_at().instance().module(), temp.key().node), temp.ty().base())
    } else if let Term::Datum { key, ty, .. } = expr.term() {
        (Holder::Datum(key), ty)
    } else {
        return None;
    };
    holds_words(ty).then_some(holder)
}
