//! Which parts of the language some stories have used.

mod prose;

use std::collections::BTreeSet;
use std::fmt::Debug;

use chinwag::Story;
use chinwag::view::*;

/// Rows that the view shows only by their effects.
const ROWS: &str = "phrase use patch reword replace before after extend guard redirect remove";

/// Names an enum's kinds. A new one must be listed, and is then missed until the stories use it.
macro_rules! kinds {
    ($all:ident, $name_of:ident, $enum:ident: $($kind:ident)*) => {
        const $all: &[&str] = &[$(stringify!($kind)),*];

        fn $name_of(value: &$enum) -> &'static str {
            match value { $($enum::$kind { .. } => stringify!($kind),)* }
        }
    };
}

kinds!(STATEMENTS, statement_kind, Statement:
    Section OnEnd Line Menu Choice Offer Pick If Else Jump Call Return End Set Do Inert);
kinds!(TERMS, term_kind, Term:
    Constant Read Local Npc Player Speaker Not And Or Binary Conditional Function Fit Ask Seen
    Visits Available Offered Section ShownName Datum Temp Argument Apply Collective Damaged);
kinds!(SOURCES, source_kind, Source: Variable Param Let Extern Phrase Unbound);
kinds!(PIECES, piece_kind, Piece: Literal Value List Number Open Close Form Variety Damaged);
kinds!(FORMS, form_kind, FormKind: Plural Ordinal Select);

/// A tally of stories, by which a test shows that they leave nothing out.
#[derive(Default)]
pub struct Features(BTreeSet<String>);

fn entry(group: &str, what: impl Debug) -> String {
    format!("{group} {what:?}").replace('"', "")
}

fn all(group: &str, kinds: impl IntoIterator<Item: Debug>) -> Vec<String> {
    kinds.into_iter().map(|kind| entry(group, kind)).collect()
}

impl Features {
    fn note(&mut self, group: &str, what: impl Debug) {
        self.0.insert(entry(group, what));
    }

    /// Takes in a story and the text of its scripts.
    pub fn add(&mut self, story: &Story, scripts: &str) {
        let words = scripts.lines().filter_map(|row| row.split_whitespace().next());
        words.for_each(|word| self.note("row", word));
        for instance in story.linked().instances() {
            self.note("role", instance.role());
            if let Some(parent) = instance.parent() {
                self.note("role within", (instance.role(), parent.role()));
            }
            for &kind in SymbolKind::ALL {
                instance.declarations(kind).for_each(|it| self.add_declaration(it));
            }
            instance.all_expressions().for_each(|expr| self.add_term(expr.term()));
            instance.written().for_each(|at| self.add_statement(at));
            instance.written().for_each(|at| self.add_prose(at.without_overrides()));
        }
    }

    fn add_declaration(&mut self, declared: Declared) {
        let kind = declared.kind();
        self.note("symbol", kind);
        self.note("grammar", declared.is_grammar());
        if declared.is_global() {
            self.note("global", kind);
        }
        if declared.is_function() {
            self.note("parameters", kind);
        }
        if kind == SymbolKind::Phrase {
            self.add_pieces(declared.statement().text().pieces());
        }
    }

    fn add_term(&mut self, term: Term) {
        self.note("term", term_kind(&term));
        if let Term::Binary { operator, .. } = term {
            self.note("binary", operator);
        } else if let Term::Function { function, .. } = term {
            self.note("function", function);
        } else if let Term::Collective { function, .. } = term {
            self.note("collective", function);
        } else if let Term::Apply { function, .. } = term {
            self.note("applied", source_kind(&function));
        } else if let Term::Temp(temp) = term {
            self.note("temp", temp.role());
        } else if let Term::Read { source, whose, ty } = term {
            self.note("source", source_kind(&source));
            self.note("type", ty);
            self.note("of", whose.is_some());
        }
    }

    fn add_pieces(&mut self, pieces: Pieces) {
        for piece in pieces {
            self.note("piece", piece_kind(&piece));
            if let Piece::Form(form) = piece {
                self.note("form", form_kind(&form.kind));
                self.note("offset", form.counted(&0.into()) != Ok(0.into()));
                form.cases().for_each(|case| self.add_pieces(case.pieces));
            } else if let Piece::Variety(variety) = piece {
                variety.branches().for_each(|branch| self.add_pieces(branch.pieces));
            } else if let Piece::Value(Hole { variants_of: Some(of), .. }) = piece
                && of.declared().variants().any(|it| of.shown_name(it).is_some())
            {
                self.note("shown", "name");
            }
        }
    }

    fn add_statement(&mut self, at: At) {
        let kind_of = |at: At| statement_kind(&at.statement());
        let (statement, kind, rules) = (at.statement(), kind_of(at), at.choice_rules(at));
        self.note("statement", kind);
        at.parent().into_iter().for_each(|parent| self.note("within", (kind, kind_of(parent))));
        at.own_once().into_iter().for_each(|once| self.note("once", (once.scope, once.when_shown)));
        statement.text().into_iter().for_each(|text| self.add_pieces(text.pieces()));
        let place = statement.written_place().and_then(Expr::place);
        let around = || at.lineage().skip(1);
        let attributes = [
            ("for", at.is_each()),
            ("for if", at.is_each() && at.condition().is_some()),
            ("for once", at.is_each() && at.once().is_some()),
            ("within for", around().any(At::is_each)),
            ("nested for", at.is_each() && around().any(At::is_each)),
            ("keeps", place.is_some()),
            ("keeps in temp", matches!(place, Some(Place::Temp(_)))),
            ("gives", matches!(statement, Statement::Return { value: Some(_) })),
            ("passes", matches!(statement, Statement::Offer { args, .. } if args.count() > 0)),
            ("live data", at.live_data().next().is_some()),
            ("if", at.condition().is_some()),
            ("once", at.own_once().is_some()),
            ("needs", rules.needs[1].is_some()),
            ("say", rules.say.is_some()),
            ("priority", at.priority() != 0),
            ("fallback", at.is_fallback()),
            ("group", at.is_group() && at.children().count() > 1),
        ];
        attributes.iter().filter(|it| it.1).for_each(|it| self.note(it.0, kind));
        if let Statement::Pick { mode } = statement {
            self.note("pick", mode);
        }
        match statement.exit() {
            Some(Destination::Fixed(target)) => self.note(&format!("{kind} to"), kind_of(target)),
            Some(Destination::Computed(_)) => self.note("computed", kind),
            None => {}
        }
    }

    /// The kinds of row, term, operator, type and so on that no story has had.
    pub fn missing_kinds(&self) -> BTreeSet<String> {
        let mut wanted = [
            all("row", ROWS.split(' ')),
            all("computed", ["Jump", "Call"]),
            all("of", [true]),
            all("offset", [true]),
            all("role", Role::ALL),
            all("symbol", SymbolKind::ALL),
            all("binary", Binary::ALL),
            all("function", Function::ALL),
            all("collective", Collective::ALL),
            all("applied", ["Let", "Phrase"]),
            all("parameters", [SymbolKind::Let, SymbolKind::Phrase]),
            all("global", [SymbolKind::Let, SymbolKind::Phrase]),
            all("shown", ["name"]),
            all("temp", [TempRole::Declared, TempRole::Item]),
            all("keeps", ["Call"]),
            all("keeps in temp", ["Set", "Do", "Call"]),
            all("gives", ["Return"]),
            all("passes", ["Offer"]),
            all("live data", ["Line", "Choice", "Menu"]),
            all("for", ["Line", "Choice"]),
            all("for once", ["Line", "Choice"]),
            all("type", BaseType::ALL),
            all("pick", PickMode::ALL),
            all("statement", STATEMENTS),
            all("term", TERMS),
            all("source", SOURCES),
            all("piece", PIECES),
            all("form", FORMS),
            all("role within", [(Role::Used, Role::Used), (Role::Layer, Role::Used)]),
            all("once", Scope::ALL.iter().flat_map(|scope| [(scope, false), (scope, true)])),
            all("within", [("Offer", "Menu"), ("Pick", "Menu"), ("Choice", "Pick")]),
        ]
        .concat();
        wanted.retain(|it| !["Damaged", "Unbound", "Nothing"].iter().any(|no| it.ends_with(no)));
        wanted.into_iter().filter(|it| !self.0.contains(it)).collect()
    }

    /// Those, and each statement that has not stood in some block or had some attribute.
    pub fn missing(&self) -> BTreeSet<String> {
        let mut wanted = Vec::from_iter(self.missing_kinds());
        for holder in "Section OnEnd Line Choice If Else Pick".split(' ') {
            let held = "Line Set Do Jump Call Return End If Pick Menu".split(' ');
            let pairs = held.map(|kind| (kind, holder)).filter(|&pair| pair != ("Menu", "Pick"));
            wanted.extend(all("within", pairs));
        }
        for (group, kinds) in [
            ("if", "Section Line Choice Menu Offer Pick Jump Call Set Do Return End"),
            ("once", "Section Line Choice Menu Offer Pick If Jump Call Set"),
            ("needs", "Choice Menu"),
            ("say", "Choice Menu"),
            ("fallback", "Choice Menu"),
            ("priority", "Section Line Choice"),
            ("Jump to", "Section Line Choice Offer Pick If Call"),
            ("group", "If"),
            ("for", "Pick If Jump Call Set Do Return End"),
            ("for if", "Line Choice"),
            ("nested for", "Line"),
            ("within for", "Line Menu Pick Jump Call Set Return"),
        ] {
            wanted.extend(all(group, kinds.split(' ')));
        }
        wanted.into_iter().filter(|it| !self.0.contains(it)).collect()
    }
}
