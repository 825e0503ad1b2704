//! Telling what kind of row this is; statements, overrides and targets.

use super::text::Prose;
use super::{Parser, slip};
use crate::Span;
use crate::scan::{self, OVERRIDE_KEYWORDS, ROW_KEYWORDS};
use crate::tree::*;

const PICK_MODES: &[(&str, PickMode)] = &[
    ("first", PickMode::First),
    ("random", PickMode::Random),
    ("sequence", PickMode::Sequence),
    ("cycle", PickMode::Cycle),
    ("shuffle", PickMode::Shuffle),
    ("best", PickMode::Best),
    ("rarest", PickMode::Rarest),
    ("specific", PickMode::Specific),
];

impl Parser<'_> {
    pub(super) fn row_kind(&mut self) -> RowKind {
        if self.blocks.holds_overrides() {
            return self.override_row().unwrap_or(RowKind::Invalid);
        }
        let start = self.at;
        match self.rest().as_bytes()[0] {
            b'*' => self.choice(),
            b'|' => self.ditto_line(),
            b'+' => self.piece(),
            b'-' if self.eat("->") => {
                self.target_with_args().map_or(RowKind::Invalid, RowKind::Jump)
            }
            b'a'..=b'z' if ROW_KEYWORDS.contains(&self.next_word()) => {
                self.keyword_row().unwrap_or(RowKind::Invalid)
            }
            b't' if scan::opens_temp(self.rest()) => {
                self.temp().map_or(RowKind::Invalid, RowKind::Set)
            }
            b'p' if scan::after_word_and_name(self.rest(), "pool").is_some_and(scan::is_tail) => {
                self.take("pool".len());
                self.new_name(false).map_or(RowKind::Invalid, RowKind::Pool)
            }
            _ => match self.speaker() {
                speaker if self.refuses_speaker(speaker, start) => RowKind::Invalid,
                speaker if self.eat(":") => self.spoken(speaker, false, Span::default()),
                speaker if let Some(direction) = self.direction() => {
                    self.spoken(speaker, false, direction)
                }
                _ => self.unknown_row(start),
            },
        }
    }

    fn spoken(&mut self, speaker: Speaker, is_ditto: bool, direction: Span) -> RowKind {
        RowKind::Line { speaker, is_ditto, direction, text: self.row_text(Prose::Line) }
    }

    fn piece(&mut self) -> RowKind {
        let plus = self.take(1);
        if ["+ ", " + "].iter().any(|more| self.rest().starts_with(more)) {
            let help = "a choice starts with `*`, and is nested by indenting it; \
                to add a plus to a line, write `{\"+\"}`";
            self.fail(plus, "a piece of a line starts with just one `+`", help);
        }
        let (speaker, text) = (Speaker::Last, self.rest_as_text(Prose::Piece));
        RowKind::Line { speaker, is_ditto: false, direction: Span::default(), text }
    }

    fn ditto_line(&mut self) -> RowKind {
        let bar = self.take(1);
        let speaker = self.blocks.speaker().unwrap_or_else(|| {
            let message = "`|` continues a line, but no line comes before it in this block";
            self.report(bar, message, "name the speaker: `Name: text`");
            Speaker::Narrator
        });
        self.spoken(speaker, true, Span::default())
    }

    fn choice(&mut self) -> RowKind {
        let star = self.take(1);
        let text = self.row_text(Prose::Choice);
        self.check_choice(star);
        let target = if self.eat("->") { self.target_with_args() } else { None };
        RowKind::Choice { text, target }
    }

    fn keyword_row(&mut self) -> Option<RowKind> {
        let keyword = self.next_word();
        let span = self.take(keyword.len());
        if self.sees(":") && self.ahead().len() > 1 {
            let message = format!("`{keyword}` is a keyword, so it cannot be a speaker as it is");
            self.fail(span, message, &format!("put it in quotes: `\"{keyword}\": text`"));
            return None;
        }
        Some(match keyword {
            "set" => RowKind::Set(self.assignment()?),
            "do" => RowKind::Do(self.command()?),
            "call" => RowKind::Call(self.target_with_args()?),
            // A section may be called `from`.
            "offer" if scan::after_word_and_name(self.ahead(), "from").is_some() => {
                self.eat_word("from");
                RowKind::OfferFrom(self.pool_name())
            }
            "offer" => RowKind::Offer(self.named_target()?),
            "return" => RowKind::Return((!scan::is_tail(self.rest())).then(|| self.expr())),
            "end" => RowKind::End { outcome: self.outcome() },
            "if" => RowKind::If(self.expr()),
            "else" if self.eat_word("if") => RowKind::ElseIf(self.expr()),
            "else" => RowKind::Else,
            "pick" => self.pick(),
            "menu" => RowKind::Menu,
            _ => self.declaration(keyword)?,
        })
    }

    fn pick(&mut self) -> RowKind {
        if self.next_word() == "from" {
            let help = "say how it chooses, as in `pick specific from barks`";
            self.expected("a mode", help);
        }
        let mode = self.one_of(PICK_MODES).unwrap_or(PickMode::First);
        if self.eat_word("from") {
            return RowKind::PickFrom { mode, pool: self.pool_name() };
        }
        RowKind::Pick(mode)
    }

    pub(super) fn pool_name(&mut self) -> Span {
        self.name("the name of a pool")
    }

    fn outcome(&mut self) -> Option<Str> {
        if self.next_word() == "if" {
            let span = self.next_token();
            self.fail(span, "`if` cannot follow `end`", "a block ends where its indentation does; to end the talk on a condition, write `end [if condition]`");
        }
        let len = scan::path_len(self.ahead());
        (len > 0 || self.sees("\"")).then(|| self.quoted_or(len, "an outcome"))
    }

    fn assignment(&mut self) -> Option<Ref<Assignment>> {
        let name = self.dotted_name("the name of a variable").non_empty()?;
        let of = self.eat_word("of").then(|| self.operand());
        let op = if self.eat("+=") {
            AssignOp::Add
        } else if self.eat("-=") {
            AssignOp::Subtract
        } else {
            if self.sees("==") || !self.eat("=") {
                self.expected("`=`, `+=` or `-=`", "for example: `set gold = 1`");
            }
            AssignOp::Set
        };
        let value = self.assigned(op)?;
        Some(self.add(Assignment { is_temp: false, ty: None, name, of, op, value }))
    }

    fn temp(&mut self) -> Option<Ref<Assignment>> {
        self.take("temp".len());
        let name = self.new_name(false)?;
        let ty = if self.eat(":") { self.type_name() } else { None };
        self.expect("=", "");
        let (op, value) = (AssignOp::Set, self.assigned(AssignOp::Set)?);
        Some(self.add(Assignment { is_temp: true, ty, name, of: None, op, value }))
    }

    fn assigned(&mut self, op: AssignOp) -> Option<Assigned> {
        Some(if op == AssignOp::Set && self.eat_word("do") {
            Assigned::Answer(self.command()?)
        } else if op == AssignOp::Set && self.sees_call() && self.eat_word("call") {
            Assigned::Result(self.named_target()?)
        } else {
            Assigned::Value(self.expr())
        })
    }

    /// Whether `call` and a section come next. A variable may have that name too.
    pub(super) fn sees_call(&self) -> bool {
        let rest = self.ahead().strip_prefix("call").filter(|it| it.starts_with(scan::is_blank));
        rest.map(scan::trim_start).is_some_and(|rest| {
            rest.starts_with(scan::is_name_start) && !scan::is_connective(scan::word(rest))
        })
    }

    fn command(&mut self) -> Option<Call> {
        let name = self.dotted_name("the name of a command").non_empty()?;
        if !self.sees("(") {
            self.expected("`(`", "a command always has brackets: `do wave()`");
        }
        Some(Call { name, args: self.bracketed(Self::expr) })
    }

    fn override_row(&mut self) -> Option<RowKind> {
        let keyword = self.next_word();
        if !OVERRIDE_KEYWORDS.contains(&keyword) {
            let known = || OVERRIDE_KEYWORDS.iter().copied();
            let mut help = crate::did_you_mean(keyword, known()).unwrap_or_default();
            if help.is_empty() {
                help = format!("an override starts with {}", slip::either(known()));
            }
            let row = Span::new(self.at, self.end);
            self.fail(row, "only overrides can stand directly under `use` or `patch`", &help);
            return None;
        }
        self.take(keyword.len());
        let place = self.place()?;
        let borrowed = self.params();
        if let Some(&Param { name, .. }) = self.tree[borrowed].iter().find(|it| it.rest) {
            self.report(name, "a borrowed name holds one value", "remove the `...`");
        }
        let target = self.add(Target { borrowed, ..place });
        let action = match keyword {
            "reword" if self.eat("+") => Override::Reword(self.rest_as_text(Prose::Reword)),
            "reword" => {
                self.expect(":", "for example: `reword @greeting: Well met.`");
                Override::Reword(self.row_text(Prose::Reword))
            }
            "redirect" => {
                self.expect("->", "for example: `redirect @leave -> shop`");
                Override::Redirect(self.target_with_args()?)
            }
            "replace" => Override::Replace,
            "before" => Override::Before,
            "after" => Override::After,
            "extend" => Override::Extend,
            "guard" => Override::Guard,
            _ => Override::Remove,
        };
        Some(RowKind::Override { target, action })
    }

    pub(super) fn target(&mut self) -> Option<Ref<Target>> {
        self.place().map(|target| self.add(target))
    }

    pub(super) fn target_with_args(&mut self) -> Option<Ref<Target>> {
        let start = self.next_start();
        if self.eat("{") {
            let value = Some(self.expr());
            self.expect("}", "");
            let (span, path) = (self.since(start), Span::new(start, start));
            return Some(self.add(Target { span, path, value, ..Target::default() }));
        }
        self.named_target()
    }

    fn named_target(&mut self) -> Option<Ref<Target>> {
        let place = self.place()?;
        let args = self.bracketed(Self::expr);
        Some(self.add(Target { span: self.since(place.span.start as usize), args, ..place }))
    }

    fn place(&mut self) -> Option<Target> {
        let path = self.take(scan::path_len(self.ahead()));
        let id = if self.rest().starts_with('@') { Some(self.id()?) } else { None };
        if path.is_empty() && id.is_none() {
            self.expected("the name of a section, or an `@id`", "");
            return None;
        }
        let span = self.since(path.start as usize);
        Some(Target { span, path, id, ..Target::default() })
    }

    /// `@id`, giving the part after the `@`.
    pub(super) fn id(&mut self) -> Option<Span> {
        self.take(1);
        let len = scan::word(self.rest()).len();
        self.take_some(len, "an id straight after `@`").non_empty()
    }
}
