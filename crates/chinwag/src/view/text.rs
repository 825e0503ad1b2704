//! The texts of lines, choices and phrases, in the script's words or a translation's.

use super::{At, Data, Declared, Enumeration, Expr, Term, Variety};
use crate::format::{
    Access, BaseType, Binary, Blank, BlankOrigin, Code, Collective, Item, Joint, NONE, Node,
    OpCode, Part, PartKind, Pos, Run, Table, forms, plural_category,
};
use crate::value::{Value, is_true};

/// The words of a line, choice or phrase.
#[derive(Clone, Copy)]
pub struct Text<'s> {
    /// Stands for the statement or `reword` that holds the script's words. Its `op` is their
    /// first part.
    source: Expr<'s>,
    code: &'s Code<'s>,
    /// What a translation has in place of expressions.
    blanks: Option<&'s Table<'s, Blank>>,
    /// A place in the pool, or with a length of [`NONE`] the first part.
    body: Run,
}

/// One piece of a text.
#[derive(Clone)]
pub enum Piece<'s> {
    /// Words that are shown as they are.
    Literal(&'s str),
    /// `{value}` or `{value, number}`.
    Value(Hole<'s>),
    /// `{items, list, and}`.
    List(Listing<'s>),
    /// The `#` of the nearest plural or ordinal.
    Number,
    /// A tag opens. One that closes itself is followed at once by its [`Piece::Close`].
    Open {
        /// For [`Text::tag_at`].
        part: u32,
    },
    /// The innermost tag closes.
    Close,
    /// A `plural`, `selectordinal`, `select` or `if`.
    Form(Form<'s>),
    /// A `sequence`, `cycle`, `shuffle` or `random`.
    Variety(Variety<'s>),
    /// It cannot be read, and is a fault in play.
    Damaged,
}

/// A value that a text shows or chooses by.
#[derive(Clone, Copy)]
pub struct Hole<'s> {
    /// Where it comes from.
    pub origin: Origin<'s>,
    /// What is taken from it.
    pub aspect: Aspect<'s>,
    /// The enum, if the value is a variant or holds some. Those are shown by their shown names.
    pub variants_of: Option<Enumeration<'s>>,
    /// Whether it is written `{n, number}`: see [`At::numerals`].
    pub is_grouped: bool,
    /// The script's own part, or those of the script that a translation's blank stands for.
    parts: (u32, &'s [Item]),
}

/// A set or list in prose.
#[derive(Clone, Copy)]
pub struct Listing<'s> {
    text: Text<'s>,
    index: u32,
}

/// Where a [`Hole`] gets its value.
#[derive(Clone, Copy)]
pub enum Origin<'s> {
    /// An expression of the script's text. If that shows a speaker, it is the speaker.
    Script(Expr<'s>),
    /// Whoever says the line, named by a translation of its own accord.
    Speaker,
    /// The player, likewise.
    Player,
    /// The npc, likewise.
    Npc,
    /// A `[#grammar]` global, likewise. See [`Declared::global_source`].
    Grammar(Declared<'s>),
}

/// What a [`Hole`] takes from its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect<'s> {
    /// The value itself.
    Whole,
    /// A speaker's shown name.
    Name,
    /// One of a speaker's data, which a translation asks for.
    Datum {
        /// Its key.
        key: &'s str,
        /// What it is held as.
        ty: BaseType,
    },
}

/// A wording that is chosen by a value.
#[derive(Clone, Copy)]
pub struct Form<'s> {
    text: Text<'s>,
    index: u32,
    /// Never past the end of what holds it, so that even damaged cases cannot overlap.
    end: u32,
    /// How it chooses.
    pub kind: FormKind,
}

/// How a [`Form`] chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormKind {
    /// By a number's plural category.
    Plural,
    /// By a number's ordinal category.
    Ordinal,
    /// By the value itself, or by whether it holds: see [`Form::is_if`].
    Select,
}

/// One wording of a [`Form`] or [`Variety`].
#[derive(Clone)]
pub struct Case<'s> {
    /// What it matches: the number of `=2`, or else a word. A variety's are "1", "2" and so on.
    pub key: Value<'s>,
    /// For [`Text::case_at`].
    pub part: u32,
    /// Its wording.
    pub pieces: Pieces<'s>,
}

/// A markup tag.
#[derive(Clone, Debug)]
pub struct Tag<'s> {
    /// Its name.
    pub name: &'s str,
    /// The value straight after the name.
    pub value: Option<Value<'s>>,
    /// Its `key=value` pairs.
    pub attributes: Data<'s>,
}

/// The pieces of a text or case, without those inside its forms.
#[derive(Clone, Copy)]
pub struct Pieces<'s> {
    text: Text<'s>,
    next: u32,
    end: u32,
}

impl<'s> At<'s> {
    /// The words of a line, choice, phrase or `reword`, in the source language. Where a `reword`
    /// lies on it, they are that one's.
    #[inline]
    pub fn text(self) -> Text<'s> {
        self.wording().own_text()
    }

    /// As [`Self::text`], whatever `reword` lies on it.
    #[inline]
    pub fn own_text(self) -> Text<'s> {
        let len = if self.node.has(Node::RICH) { NONE } else { self.node.len.into() };
        let body = Run { start: self.node.a, len };
        Text { source: self.expr(body.start), code: self.code, blanks: None, body }
    }
}

impl<'s> Text<'s> {
    /// The statement or `reword` in which the script's words stand.
    #[inline]
    pub fn holder(self) -> At<'s> {
        self.source.statement()
    }

    #[inline]
    pub(crate) fn holder_pos(self) -> Pos {
        self.source.pos
    }

    /// A hash of the script's words as they were typed, which changes when they do.
    pub fn fingerprint(self) -> u32 {
        self.source.code.wording(*self.holder().node)
    }

    /// As [`Self::fingerprint`], but the same for `{trust}` and `{voss.trust}`. A translation fits
    /// for as long as either stays the same.
    pub fn gist(self) -> u32 {
        self.source.code.gist(*self.holder().node)
    }

    /// The same text in the story's language, if it has a translation that is not stale.
    #[inline]
    pub fn translated(self) -> Option<Self> {
        let translation = self.source.story.translation.as_ref()?;
        let fit = translation.of(self.source.instance.module, self.source.pos.node)?;
        let book = translation.books.get(fit.book as usize)?;
        Some(Self { code: &book.code, blanks: Some(&book.index.blanks), body: fit.text, ..self })
    }

    /// Its words, if it has no values, forms or markup.
    #[inline]
    pub fn plain(self) -> Option<&'s str> {
        (self.body.len != NONE).then(|| self.code.text.at(self.body))
    }

    /// Its pieces. A plain text is one literal.
    #[inline]
    pub fn pieces(self) -> Pieces<'s> {
        if self.body.len != NONE {
            return Pieces { text: self, next: 0, end: 1 };
        }
        self.between(self.body.start, self.part(self.body.start).a)
    }

    /// Every form, at any depth.
    pub fn forms(self) -> impl Iterator<Item = Form<'s>> {
        self.pieces().forms()
    }

    /// Every variety, at any depth.
    pub fn varieties(self) -> impl Iterator<Item = Variety<'s>> {
        self.pieces().varieties()
    }

    /// Every expression of the script that it shows or chooses by, at any depth.
    pub fn expressions(self) -> impl Iterator<Item = Expr<'s>> {
        let holes = self.pieces().all_parts().filter(move |&index| self.part(index).has_value());
        holes.filter_map(move |index| self.hole(index).expr())
    }

    /// The tag that a [`Piece::Open`] opens.
    pub fn tag_at(self, part: u32) -> Option<Tag<'s>> {
        let open = self.numbered(part, PartKind::Open)?;
        let (tag, attributes) = self.code.data.run(open.run()).split_first()?;
        let has_value = tag.value.code() == OpCode::Constant;
        Some(Tag {
            name: self.code.text.at(tag.key),
            value: has_value.then(|| Value::constant(self.code, tag.value)),
            attributes: Data::listed(self.code, attributes),
        })
    }

    /// The word of a `select`'s case or the number of a variety's branch, by its [`Case::part`].
    pub fn case_at(self, part: u32) -> Option<&'s str> {
        Some(self.code.constant_text(self.numbered(part, PartKind::Case)?.a))
    }

    /// The [`Case::part`] of the innermost case or branch that holds a part.
    pub(super) fn case_around(self, index: u32) -> Option<u32> {
        let holds = |part: Part| part.kind() == PartKind::Case && part.b > index;
        let case = (self.body.start..index).rfind(|&it| holds(self.part(it)))?;
        Some(case - self.body.start)
    }

    /// Whether one of its holes shows a set or a list.
    pub fn shows_many(self, hole: Hole) -> bool {
        if let Some(Term::Argument { ty, .. }) = hole.expr().map(Expr::term) {
            return ty.is_collection();
        }
        let part = self.source.code.parts.at(self.source.op.wrapping_add(hole.parts.0));
        part.kind() == PartKind::List
            || part.kind() == PartKind::Value && BaseType::from_byte(part.b as u8).is_collection()
    }

    /// Parts are numbered from their text's first, so that a save's marks fit any build.
    fn numbered(self, part: u32, kind: PartKind) -> Option<Part> {
        let found = self.part(self.body.start.wrapping_add(part));
        (self.body.len == NONE && found.kind() == kind).then_some(found)
    }

    #[inline]
    pub(super) fn part(self, index: u32) -> Part {
        self.code.parts.at(index)
    }

    #[inline]
    fn between(self, opening: u32, end: u32) -> Pieces<'s> {
        let end = end.min(self.code.parts.len() as u32);
        Pieces { text: self, next: opening.saturating_add(1), end }
    }

    #[inline]
    fn hole(self, index: u32) -> Hole<'s> {
        let of_op = |op: u32, parts| {
            let expr = self.source.with(op);
            let is_name = expr.record().code() == OpCode::Name;
            let (expr, aspect) = if is_name {
                (expr.with(expr.record().a), Aspect::Name)
            } else {
                (expr, Aspect::Whole)
            };
            let (expr, variants_of) = expr.behind_shown();
            Hole { origin: Origin::Script(expr), aspect, variants_of, is_grouped: false, parts }
        };
        let of_script = |part: u32, others| {
            of_op(self.source.code.parts.at(self.source.op.wrapping_add(part)).a, (part, others))
        };
        let Some(blanks) = self.blanks else { return of_script(index - self.body.start, &[]) };
        let blank = blanks.at(self.part(index).a);
        let own = |origin| Hole {
            origin,
            aspect: Aspect::Whole,
            variants_of: None,
            is_grouped: false,
            parts: (0, &[]),
        };
        let hole = match BlankOrigin::from_byte(blank.origin) {
            BlankOrigin::Speaker => own(Origin::Speaker),
            BlankOrigin::Player => own(Origin::Player),
            BlankOrigin::Npc => own(Origin::Npc),
            BlankOrigin::Parameter => of_op(self.parameter(blank.parts), (0, &[])),
            BlankOrigin::Grammar => match self.grammar(blank.parts) {
                Some(it) => Hole { variants_of: it.variant_of(), ..own(Origin::Grammar(it)) },
                None => own(Origin::Script(self.source.with(NONE))),
            },
            BlankOrigin::Source => match self.code.items(blank.parts).split_first() {
                Some((first, others)) => of_script(first.value, others),
                None => own(Origin::Script(self.source.with(NONE))),
            },
        };
        let aspect = match Access::from_byte(blank.access) {
            Access::Itself => Aspect::Whole,
            Access::Name => Aspect::Name,
            Access::Datum => Aspect::Datum {
                key: self.code.text.at(blank.key),
                ty: BaseType::from_byte(blank.ty),
            },
        };
        Hole { aspect, ..hole }
    }

    /// The varieties of the script's text that one of this text's stands for, by their parts.
    pub(super) fn source_varieties(self, index: u32) -> impl Iterator<Item = (u32, Variety<'s>)> {
        let blank = self.blanks.map(|blanks| blanks.at(self.part(index).as_variety().1));
        let listed = blank.map_or(&[][..], |blank| self.code.items(blank.parts));
        let own = blank.is_none().then(|| index - self.body.start);
        let source = self.holder().text();
        own.into_iter().chain(listed.iter().map(|it| it.value)).filter_map(move |part| {
            Some((part, source.variety(source.body.start.wrapping_add(part), NONE)?))
        })
    }

    #[inline]
    fn variety(self, index: u32, limit: u32) -> Option<Variety<'s>> {
        let part = Some(self.part(index)).filter(|it| it.kind() == PartKind::Variety)?;
        let end = part.b.min(limit).min(self.code.parts.len() as u32);
        (end > index + 1).then_some(Variety { text: self, index, end, mode: part.as_variety().0 })
    }

    /// The cases that lie from one part up to another.
    pub(super) fn cases(self, first: u32, end: u32) -> impl Iterator<Item = Case<'s>> + Clone {
        let next =
            move |&case: &u32| Some(self.part(case).b).filter(|&next| case < next && next < end);
        std::iter::successors(Some(first).filter(|&first| first < end), next).map(move |index| {
            Case {
                key: Value::constant(self.code, self.code.ops.at(self.part(index).a)),
                part: index - self.body.start,
                pieces: self.between(index, self.part(index).b.min(end)),
            }
        })
    }

    /// The global that a translation names, unless it is gone or has another type now.
    #[cold]
    fn grammar(self, list: u32) -> Option<Declared<'s>> {
        let [name, ty] = self.code.items(list) else { return None };
        let found = self.source.story.find_grammar(self.code.constant_text(name.value))?;
        (u32::from(found.symbol().ty) == ty.value && !found.is_function()).then_some(found)
    }

    /// The expression that reads a parameter of its phrase.
    #[cold]
    fn parameter(self, key: u32) -> u32 {
        let (pairs, _) = self.source.code.items(self.holder().detail().operand).as_chunks();
        pairs.iter().find(|[own, _]| own.value == key).map_or(NONE, |[_, op]| op.value)
    }

    #[inline]
    fn form(self, index: u32, limit: u32) -> Option<Form<'s>> {
        let kind = match self.part(index).kind() {
            PartKind::Plural => FormKind::Plural,
            PartKind::Ordinal => FormKind::Ordinal,
            PartKind::Select | PartKind::If => FormKind::Select,
            PartKind::Start
            | PartKind::Literal
            | PartKind::Value
            | PartKind::Open
            | PartKind::Close
            | PartKind::Offset
            | PartKind::Case
            | PartKind::List
            | PartKind::Variety
            | PartKind::Grouped
            | PartKind::Number => return None,
        };
        let end = self.part(index).b.min(limit);
        (end > index).then_some(Form { text: self, index, end, kind })
    }
}

impl<'s> Case<'s> {
    /// What it adds to a voice key.
    pub fn word(&self) -> &'s str {
        self.pieces.text.case_at(self.part).unwrap_or_default()
    }
}

impl<'s> Pieces<'s> {
    fn all_parts(self) -> std::ops::Range<u32> {
        if self.text.body.len == NONE { self.next..self.end } else { 0..0 }
    }

    /// Every form among them, at any depth.
    pub fn forms(self) -> impl Iterator<Item = Form<'s>> {
        self.all_parts().filter_map(move |index| self.text.form(index, self.end))
    }

    /// Every variety among them, at any depth.
    pub fn varieties(self) -> impl Iterator<Item = Variety<'s>> {
        self.all_parts().filter_map(move |index| self.text.variety(index, self.end))
    }

    /// Every piece among them, at any depth.
    pub fn throughout(self) -> impl Iterator<Item = Piece<'s>> {
        let heads = (self.next..self.end).filter(move |&index| {
            self.text.body.len != NONE
                || !matches!(self.text.part(index).kind(), PartKind::Case | PartKind::Offset)
        });
        heads.filter_map(move |next| Pieces { next, ..self }.next())
    }
}

impl<'s> Iterator for Pieces<'s> {
    type Item = Piece<'s>;

    #[inline]
    fn next(&mut self) -> Option<Piece<'s>> {
        let (text, index) = (self.text, Some(self.next).filter(|&next| next < self.end)?);
        self.next += 1;
        if let Some(plain) = text.plain() {
            return Some(Piece::Literal(plain));
        }
        let part = text.part(index);
        Some(match part.kind() {
            PartKind::Literal => Piece::Literal(text.code.text.at(part.run())),
            PartKind::Value => Piece::Value(text.hole(index)),
            PartKind::Grouped => Piece::Value(Hole { is_grouped: true, ..text.hole(index) }),
            PartKind::List => Piece::List(Listing { text, index }),
            PartKind::Number => Piece::Number,
            PartKind::Open => Piece::Open { part: index - text.body.start },
            PartKind::Close => Piece::Close,
            PartKind::Variety => {
                self.next = self.next.max(part.b);
                text.variety(index, self.end).map_or(Piece::Damaged, Piece::Variety)
            }
            PartKind::Plural | PartKind::Ordinal | PartKind::Select | PartKind::If => {
                self.next = self.next.max(part.b);
                text.form(index, self.end).map_or(Piece::Damaged, Piece::Form)
            }
            PartKind::Start | PartKind::Offset | PartKind::Case => Piece::Damaged,
        })
    }
}

impl<'s> Expr<'s> {
    /// What a text shows, and the enum if that is a variant or holds some.
    #[inline]
    fn behind_shown(self) -> (Self, Option<Enumeration<'s>>) {
        if self.is_collective()
            && let Term::Collective { function: Collective::Shown, of, mut args } = self.term()
        {
            return (args.next().unwrap_or(self), of);
        }
        (self, None)
    }
}

impl<'s> Listing<'s> {
    /// The set or list.
    pub fn items(self) -> Hole<'s> {
        self.text.hole(self.index)
    }

    /// Whether it is a list of all, or of alternatives.
    pub fn joint(self) -> Joint {
        Joint::from_byte(self.text.part(self.index).b as u8)
    }

    /// Adds some items to a text, with the script's words between them. If `is_translated`, the
    /// words are those of the story's language, whether or not this text has a translation.
    pub fn join(self, items: &[String], is_translated: bool, out: &mut String) {
        let books = self.text.source.story.translation.as_ref().filter(|_| is_translated);
        let closest = books.and_then(|it| it.books.last()).map(|book| &book.code);
        // A file of format 1 has none.
        let code = closest.filter(|it| !it.list_patterns.is_empty()).unwrap_or(self.text.code);
        let (joint, count) = (self.joint(), items.len());
        let pattern = |next: usize| {
            let place = match next {
                _ if count == 2 => 0,
                1 => 1,
                _ if next + 1 < count => 2,
                _ => 3,
            };
            code.list_patterns.at(joint as u32 * 4 + place)
        };
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                let change = code.list_changes.iter().find(|it| {
                    let range = code.text.at(it.from)..code.text.at(it.until);
                    index + 1 == count && it.joint == joint as u8 && range.contains(&&**item)
                });
                out.push_str(code.text.at(change.map_or(pattern(index).between, |it| it.between)));
            }
            out.push_str(item);
        }
        (1..count).rev().for_each(|next| out.push_str(code.text.at(pattern(next).after)));
    }
}

impl<'s> Hole<'s> {
    /// Its expression, unless a translation names it of its own accord.
    pub fn expr(self) -> Option<Expr<'s>> {
        if let Origin::Script(expr) = self.origin { Some(expr) } else { None }
    }

    /// The parts of the script's text that have this value. Play notes values under these numbers.
    #[inline]
    pub(crate) fn parts(self) -> impl Iterator<Item = u32> + Clone {
        [self.parts.0].into_iter().chain(self.parts.1.iter().map(|item| item.value))
    }
}

impl<'s> Form<'s> {
    /// The value that chooses.
    #[inline]
    pub fn subject(self) -> Hole<'s> {
        self.text.hole(self.index)
    }

    fn offset(self) -> Option<u32> {
        Some(self.text.part(self.index + 1))
            .filter(|it| it.kind() == PartKind::Offset)
            .map(|it| it.a)
    }

    /// Its cases, as they are written.
    pub fn cases(self) -> impl Iterator<Item = Case<'s>> + Clone {
        self.text.cases(self.index + 1 + u32::from(self.offset().is_some()), self.end)
    }

    /// Whether it is written `{if c {…} else {…}}`. Its cases are then `true` and `other`.
    pub fn is_if(self) -> bool {
        self.text.part(self.index).kind() == PartKind::If
    }

    /// Whether a variety or an `if` stands in one of its cases, at any depth.
    pub fn holds_branches(self) -> bool {
        let is_branched =
            |it| matches!(self.text.part(it).kind(), PartKind::Variety | PartKind::If);
        (self.index + 1..self.end).any(is_branched)
    }

    /// What `#` stands for in a plural or ordinal with this value; or the cause of a fault.
    pub fn counted(self, value: &Value) -> Result<Value<'static>, String> {
        Binary::Subtract.apply(value, &Value::Int(self.offset().unwrap_or(0).into()))
    }

    /// The case for a value: an exact number's, or else its word's or category's, or else `other`.
    /// `shown` is the value as a line would show it, or for a plural or ordinal, the count.
    /// There is none if it is damaged, or is a translation's that knows its enum by other names.
    pub fn case_for(self, value: &Value, shown: &str) -> Option<Case<'s>> {
        let rules = &self.text.code.plural_ranges;
        let word = match self.kind {
            FormKind::Select if self.is_if() => {
                return self.cases().nth(usize::from(!is_true(value)));
            }
            FormKind::Select => shown,
            FormKind::Plural => plural_category(rules, false, shown),
            FormKind::Ordinal => plural_category(rules, true, shown),
        };
        let number = value.as_float();
        let find = |matches: &dyn Fn(&Value) -> bool| self.cases().find(|case| matches(&case.key));
        find(&|key| number.is_some() && key.as_float() == number)
            .or_else(|| find(&|key| key.as_text().is_some_and(|key| forms::same(key, word))))
            .or_else(|| self.remaining_case(word))
    }

    /// The case for a word that none has. A language file may be older than a variant's name.
    fn remaining_case(self, word: &str) -> Option<Case<'s>> {
        let subject = self.text.blanks.map(|_| self.subject());
        let of = subject.filter(|it| matches!(it.origin, Origin::Grammar(_)));
        let (of, mut other, mut is_lost) = (of.and_then(|it| it.variants_of), None, false);
        for case in self.cases() {
            match (case.key.as_text(), of) {
                (Some("other"), _) => other = Some(case),
                (Some(key), Some(of))
                    if of.place(key).is_some_and(|it| Some(it) == of.place(word)) =>
                {
                    return Some(case);
                }
                (Some(key), Some(of)) => is_lost |= of.place(key).is_none(),
                _ => {}
            }
        }
        other.filter(|_| !is_lost)
    }
}
