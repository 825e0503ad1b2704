//! Braces in text: values, and the forms that choose a wording by one.

use super::text::Context;
use super::{Parser, first_repeat};
use crate::tree::*;
use crate::{Span, scan};

const MOST_NESTING: usize = 20;

const KINDS: &[(&str, FormKind)] = &[
    ("plural", FormKind::Plural),
    ("selectordinal", FormKind::Ordinal),
    ("select", FormKind::Select),
];

const CATEGORIES: &[(&str, CaseKey)] = &[
    ("zero", CaseKey::Category(PluralCategory::Zero)),
    ("one", CaseKey::Category(PluralCategory::One)),
    ("two", CaseKey::Category(PluralCategory::Two)),
    ("few", CaseKey::Category(PluralCategory::Few)),
    ("many", CaseKey::Category(PluralCategory::Many)),
    ("other", CaseKey::Other),
];

impl Parser<'_> {
    pub(super) fn braces(&mut self, context: Context) -> Part {
        let (open, errors) = (self.take(1), self.tree.errors.len());
        let part = match self.variety(open, context) {
            Some(variety) => Part::Variety(variety),
            None if self.sees_if_form() => self.closed_if_form(open, context),
            None => self.value_or_form(open, context),
        };
        if self.tree.errors.len() > errors {
            self.explain_foreign_braces(open, errors);
        }
        part
    }

    /// An expression holds no brace but in quotes, so the first one tells.
    fn sees_if_form(&self) -> bool {
        let mut code = if self.next_word() == "if" { self.ahead() } else { "" };
        while let Some(at) = code.find(['{', '}', ',', '(', '"']) {
            code = match code.as_bytes()[at] {
                b'"' => scan::string_len(&code[at..]).map_or("", |len| &code[at + len..]),
                b'(' => super::text::after_brackets(&code[at..], '(', ')').unwrap_or_default(),
                sign => return sign == b'{',
            };
        }
        false
    }

    fn closed_if_form(&mut self, open: Span, context: Context) -> Part {
        let form = self.if_form(open, context);
        if scan::is_tail(self.rest()) {
            self.unclosed(open);
        }
        self.expect("}", "for example: `{if wet {soaked} else {well}}`");
        Part::Form(self.add(Form { span: self.since(open.start as usize), ..form }))
    }

    fn if_form(&mut self, open: Span, outer: Context) -> Form {
        let (inner, keyword) = (self.within_form(open, outer), self.take("if".len()));
        let subject = self.expr();
        let holds = Case { key: CaseKey::Holds, key_span: keyword, text: self.case_text(inner) };
        let key_span = self.take(if self.next_word() == "else" { "else".len() } else { 0 });
        let text = if key_span.is_empty() {
            Text::default()
        } else if self.next_word() == "if" {
            let form = self.if_form(open, inner);
            let form = Part::Form(self.add(form));
            self.list(|parser| parser.gather(form))
        } else {
            self.case_text(inner)
        };
        let cases = [holds, Case { key: CaseKey::Other, key_span, text }];
        let cases = self.list(|parser| cases.into_iter().for_each(|case| parser.gather(case)));
        let span = self.since(keyword.start as usize);
        Form { kind: FormKind::Select, span, subject, offset: 0, cases }
    }

    fn value_or_form(&mut self, open: Span, context: Context) -> Part {
        const LITERAL_BRACE: &str = "if the brace is part of the text, write `\\{`";
        if self.ahead().is_empty() || self.sees("}") {
            self.expected("a value", LITERAL_BRACE);
        }
        let subject = self.expr();
        if self.eat(",") {
            if self.eat_word("list") {
                return Part::List(self.listing(open, subject));
            } else if self.eat_word("number") {
                self.expect("}", "`number` takes no style; to round, write `{round(n), number}`");
                let span = self.since(open.start as usize);
                return Part::Grouped(self.add(Grouped { span, value: subject }));
            }
            return Part::Form(self.form(open, subject, context));
        }
        self.expect("}", LITERAL_BRACE);
        Part::Value(subject)
    }

    fn listing(&mut self, open: Span, items: ExprId) -> Ref<Listing> {
        const EXAMPLE: &str = "for example: `{bag, list, and}`";
        self.expect(",", EXAMPLE);
        let joint = self.one_of(&[("and", Joint::And), ("or", Joint::Or)]).unwrap_or(Joint::And);
        self.expect("}", EXAMPLE);
        self.add(Listing { span: self.since(open.start as usize), items, joint })
    }

    pub(super) fn within_form(&mut self, open: Span, outer: Context) -> Context {
        if outer.forms == MOST_NESTING {
            let message =
                format!("the forms of this text are nested more than {MOST_NESTING} deep");
            self.fail(open, message, "split the text into several lines or phrases");
        }
        Context { forms: outer.forms + 1, ..outer }
    }

    fn form(&mut self, open: Span, subject: ExprId, outer: Context) -> Ref<Form> {
        let inner = self.within_form(open, outer);
        let kind = self.one_of(KINDS).unwrap_or(FormKind::Select);
        self.expect(",", "for example: `{n, plural, one {# coin} other {# coins}}`");
        let counts = kind != FormKind::Select;
        let mut offset = 0;
        if counts && self.eat_word("offset") {
            self.expect(":", "for example: `offset:1`");
            offset = self.integer();
        }
        let inner = Context { has_count: outer.has_count || counts, ..inner };
        let cases = self.list(|parser| {
            while !parser.failed && !parser.eat("}") {
                if scan::is_tail(parser.rest()) {
                    parser.unclosed(open);
                }
                let case = parser.case(counts, inner);
                parser.gather(case);
            }
        });
        let span = self.since(open.start as usize);
        self.check_cases(span, cases);
        self.add(Form { kind, span, subject, offset, cases })
    }

    pub(super) fn unclosed(&mut self, open: Span) {
        self.fail(open, "this `{` is never closed", "add a `}` where it ends");
    }

    fn case(&mut self, counts: bool, context: Context) -> Case {
        let start = self.next_start();
        let key = if counts && self.eat("=") {
            CaseKey::Exact(self.integer())
        } else if counts {
            self.one_of(CATEGORIES).unwrap_or(CaseKey::Other)
        } else if self.eat_word("other") {
            CaseKey::Other
        } else {
            let sign = usize::from(self.sees("-"));
            let len = sign + scan::path_len(&self.ahead()[sign..]);
            CaseKey::Word(self.quoted_or(len, "a case, such as `other {text}`"))
        };
        Case { key, key_span: self.since(start), text: self.case_text(context) }
    }

    /// `{text}`
    pub(super) fn case_text(&mut self, context: Context) -> Text {
        let open = self.next_token();
        self.expect("{", "each wording has its own braces: `{text}`");
        let text = self.parts(context);
        if !self.eat("}") {
            self.unclosed(open);
        }
        text
    }

    fn check_cases(&mut self, form: Span, cases: List<Case>) {
        let cases = &self.tree[cases];
        let repeat = first_repeat(cases, |case| {
            Some(match case.key {
                CaseKey::Exact(number) => (Some(number), "".into()),
                CaseKey::Word(word) => (None, scan::composed(&word.value(self.text)).into_owned()),
                _ => (None, self.written(case.key_span).into()),
            })
        });
        if let Some(span) = repeat.map(|case| case.key_span) {
            self.report(
                span,
                format!("the case {} is given twice", self.shown(span)),
                "remove one",
            );
        } else if !cases.iter().any(|case| matches!(case.key, CaseKey::Other)) {
            let help = "add `other {text}`, which is said when no other case fits";
            self.fail(form, "this form has no `other` case", help);
        }
    }
}
