//! What a name means in an expression, or before a line's colon.

use chinwag::format::{Import, OpCode, Root, Scope as Per, SymbolKind, forms};
use chinwag::view::Type;
use chinwag_syntax::{Call, ExprId, ExprKind, Span, Str, is_keyword};

use super::target::{Lookup, Owner};
use super::{Emitter, Meaning, Typed};
use crate::interface::speaker_name;
use crate::scope::DeclId;
use crate::typing;

const DECLARING_WORDS: [&str; 9] =
    ["global", "var", "let", "param", "query", "command", "extern", "enum", "phrase"];

const MOST_USES_SEARCHED: usize = 50;

/// A declared value, and the way to it.
pub(super) struct Found {
    pub id: DeclId,
    /// Absent for what is visible everywhere.
    owner: Option<Owner>,
}

impl<'a> Emitter<'_, 'a> {
    /// A variable, `let`, param, phrase or extern, of this module or another.
    pub(super) fn find_value(&self, path: &str) -> Lookup<Found> {
        let (home, scope) = (self.home(), self.scope);
        let found_in = |owner: Owner, index| {
            let id = DeclId { module: owner.module, index };
            Lookup::Found(Found { id, owner: Some(owner).filter(|_| !scope.decl(id).is_global()) })
        };
        if let Some(index) = self.interface.find_value(path) {
            return found_in(home, index);
        }
        if let Some(id) = scope.global(SymbolKind::Global, path) {
            return Lookup::Found(Found { id, owner: None });
        }
        let Some((prefix, name)) = path.rsplit_once('.') else { return Lookup::Missing };
        self.find_owner(prefix).and_then(|owner| {
            match self.consult(owner.module).find_value(name) {
                Some(index) => found_in(owner, index),
                None => Lookup::Missing,
            }
        })
    }

    pub(super) fn import_global(&mut self, id: DeclId) -> u32 {
        self.import_value(&Found { id, owner: None })
    }

    pub(super) fn import_value(&mut self, found: &Found) -> u32 {
        let decl = self.scope.decl(found.id);
        let import = match &found.owner {
            Some(owner) => self.import_from(owner),
            None => Import { root: Root::Global as u8, line: self.line, ..Import::default() },
        };
        // Play looks variants up by name, so an enum may gain some.
        let signature = if decl.kind == SymbolKind::Enum {
            "".into()
        } else {
            self.scope.signature_of(found.id)
        };
        let (name, signature) = (self.out.text(&decl.name), self.out.text(&signature));
        self.out.import(Import { kind: decl.kind as u8, name, signature, ..import })
    }

    pub(super) fn read(&mut self, found: &Found) -> Typed<'a> {
        self.reads.push(found.id);
        let (import, ty) = (self.import_value(found), self.scope.type_of(found.id));
        self.typed(OpCode::Read, ty.base() as u8, import, 0, ty)
    }

    /// A name that has a value whatever is expected of it. Nothing is reported if it has none.
    fn try_value(&mut self, span: Span) -> Option<Typed<'a>> {
        let path = self.source(span);
        if let Some(known) = self.local(path).or_else(|| self.known_names.get(path).copied()) {
            self.note_read(span, known.op);
            return Some(known);
        }
        let typed = match (path, self.find_value(path)) {
            ("player", _) => self.typed(OpCode::Player, 0, 0, 0, Type::Speaker),
            ("npc", _) => self.typed(OpCode::Npc, 0, 0, 0, Type::Speaker),
            ("speaker", _) if self.has_speaker => {
                return Some(self.typed(OpCode::Speaker, 0, 0, 0, Type::Speaker));
            }
            ("speaker", _) => {
                return Some(self.error(
                    span,
                    "`speaker` only means someone in the text of a line or choice",
                    (),
                ));
            }
            (_, Lookup::Found(found)) if self.scope.decl(found.id).is_function() => {
                let message = format!("`{path}` is a function, so it needs brackets");
                return Some(self.error(
                    span,
                    message,
                    format!("write `{path}({})`", self.scope.decl(found.id).parameters),
                ));
            }
            (_, Lookup::Found(found)) => self.read(&found),
            (_, Lookup::Missing) => return None,
            (_, Lookup::Refused(refusal)) => return Some(self.refuse(span, refusal)),
        };
        self.known_names.insert(path, typed);
        self.note_read(span, typed.op);
        Some(typed)
    }

    /// Whether an expression's meaning depends on the type that is expected of it.
    pub(super) fn is_bare_word(&self, expr: ExprId) -> bool {
        let kind = self.tree[expr].kind;
        let ExprKind::Path(span) = kind else {
            let is_empty = |call: Call| {
                call.args.is_empty() && ["set", "list"].contains(&self.source(call.name))
            };
            return matches!(kind, ExprKind::Words(_) | ExprKind::Text(_))
                || matches!(kind, ExprKind::Call(call) if is_empty(call));
        };
        let path = self.source(span);
        let is_owner = |(owner, _)| matches!(self.find_owner(owner), Lookup::Found(_));
        !self.known_names.contains_key(path)
            && self.find_local(path).is_none()
            && !is_keyword(path)
            && path.rsplit_once('.').is_none_or(is_owner)
            && matches!(self.find_value(path), Lookup::Missing)
    }

    /// Where a section is wanted, whether a name means a value. One of another type gives way to
    /// a section of that name.
    pub(super) fn holds_section(&self, name: Span) -> bool {
        let path = self.source(name);
        let local = self.find_local(path).map(|local| local.ty);
        let ty = local.or_else(|| match self.find_value(path) {
            Lookup::Found(found) => Some(self.scope.type_of(found.id)),
            Lookup::Missing | Lookup::Refused(_) => None,
        });
        ty.is_some_and(|ty| {
            ty == Type::Section || self.interface.find(SymbolKind::Section, path).is_none()
        })
    }

    pub(super) fn value_named(&mut self, span: Span, hint: Type<'a>) -> Typed<'a> {
        let path = self.source(span);
        if let Some(value) = self.try_value(span).or_else(|| self.variant(span, hint)) {
            return value;
        }
        if let Some(character) = self.character(path) {
            self.note_global(SymbolKind::Character, span);
            return character;
        }
        if let Some((object, _)) = path.rsplit_once('.') {
            let (object_span, key) = self.split_path(span, 1);
            let character = self.character(object);
            self.note_global(SymbolKind::Character, object_span);
            if let Some(object) = self.try_value(object_span).or(character) {
                let speaker = self.convert(object, Type::Speaker, object_span);
                return self.field(speaker, key);
            }
        }
        if hint == Type::Speaker && !starts_in_lower_case(path) {
            return self.literal_speaker(Str { span, quoted: false });
        }
        self.unknown_value(span, hint)
    }

    fn variant(&mut self, span: Span, hint: Type<'a>) -> Option<Typed<'a>> {
        let path = self.source(span);
        let (named_enum, variant) =
            path.split_once('.').map_or((None, path), |(name, variant)| (Some(name), variant));
        let enums = self.scope.enums_with(variant);
        let name = match (named_enum, hint, enums) {
            (Some(name), ..) => *enums.iter().find(|&&other| other == name)?,
            (_, Type::Enum(name), _) if enums.contains(&name) => name,
            (_, _, []) => return None,
            (_, _, [only]) => only,
            (_, _, [first, second, ..]) => {
                let message = format!("both `{first}` and `{second}` have a `{variant}`");
                return Some(self.error(
                    span,
                    message,
                    format!("write `{first}.{variant}` or `{second}.{variant}`"),
                ));
            }
        };
        self.note_variant(span, name);
        Some(self.constant(variant.into(), Type::Enum(name)))
    }

    pub(super) fn unknown_value(&mut self, span: Span, hint: Type<'a>) -> Typed<'a> {
        let (path, scope) = (self.source(span), self.scope);
        if let Some((prefix, name)) = path.rsplit_once('.')
            && let Lookup::Found(owner) = self.find_owner(prefix)
        {
            let other = self.consult(owner.module);
            let help = scope.suggest(name, other.values().iter().map(|decl| decl.name.as_str()));
            return self.error(
                span,
                format!("the module `{}` has no variable or param `{name}`", other.module),
                help,
            );
        }
        let own = self.interface.values().iter().map(|decl| decl.name.as_str());
        let known = own
            .chain(self.locals.iter().map(|local| local.name))
            .chain(scope.global_names(SymbolKind::Global));
        let known =
            known.chain(scope.variant_names()).chain(scope.global_names(SymbolKind::Character));
        let help = self
            .suggest_alias(path)
            .or_else(|| scope.suggest(path, known.chain(["true", "false", "player", "npc"])))
            .or_else(|| {
                let query = scope.global(SymbolKind::Query, path);
                query.map(|_| format!("it needs brackets: `{path}(…)`"))
            });
        let help = match (help, self.suggest_borrowing(path, hint)) {
            (Some(help), Some(borrowing)) if help.ends_with('?') => {
                format!("{help} Or, {borrowing}")
            }
            (help, borrowing) => {
                help.or(borrowing).unwrap_or_else(|| typing::way_to_write(path, hint, scope))
            }
        };
        self.error(span, format!("nothing is named `{path}`"), help)
    }

    /// `trust of Erek`
    pub(super) fn variable_of(&mut self, variable: Span, who: ExprId) -> Typed<'a> {
        let who = self.expect(who, Type::Speaker);
        match self.find_value(self.source(variable)) {
            Lookup::Found(found)
                if matches!(self.scope.decl(found.id).scope, Per::Npc | Per::Player) =>
            {
                self.reads.push(found.id);
                let (import, ty) = (self.import_value(&found), self.scope.type_of(found.id));
                self.note_meaning(variable, Meaning::Import(import));
                self.typed(OpCode::ReadOf, ty.base() as u8, import, who, ty)
            }
            Lookup::Found(_) => {
                let message = format!("`{}` is the same for everyone", self.source(variable));
                self.error(
                    variable,
                    message,
                    "`of` needs a variable that is declared `per npc` or `per player`",
                )
            }
            Lookup::Missing => self.unknown_value(variable, Type::Unknown),
            Lookup::Refused(refusal) => self.refuse(variable, refusal),
        }
    }

    /// A speaker's display name, or some of their data.
    pub(super) fn field(&mut self, speaker: u32, name: Span) -> Typed<'a> {
        let key = self.source(name);
        if key == "name" {
            return self.typed(OpCode::Name, 0, speaker, 0, Type::Text);
        }
        let Some(&ty) = self.scope.fields.get(key) else {
            let help = self.scope.suggest(key, self.scope.fields.keys().copied().chain(["name"]));
            let help = help
                .unwrap_or_else(|| format!("give it to one, as in `character Mara [#{key}: …]`"));
            return self.error(name, format!("no character has a `{key}`"), help);
        };
        self.note(|notes| notes.field(name, false));
        let key = self.out.constant(key);
        self.typed(OpCode::Field, ty.base() as u8, speaker, key, ty)
    }

    /// The name before a line's colon.
    pub(super) fn line_speaker(&mut self, name: Str) -> u32 {
        let (typed, written) = (&self.text[name.span.range()], self.source(name.span));
        if let Some(&known) = self.known_speakers.get(typed).filter(|_| self.locals.is_empty()) {
            return known;
        }
        let errors = self.diagnostics.len();
        let is_character = self.scope.global(SymbolKind::Character, written).is_some();
        let speaker = match self.try_value(name.span) {
            Some(value) if matches!(value.ty, Type::Speaker | Type::Unknown) => value,
            Some(value) if starts_in_lower_case(written) && !is_character => {
                let help = (value.ty == Type::Text)
                    .then(|| format!("to have it name the speaker, write `{{{written}}}:`"));
                self.error(
                    name.span,
                    format!("`{written}` is {}, not a speaker", value.ty.described()),
                    help,
                )
            }
            _ => self.literal_speaker(name),
        };
        if self.locals.is_empty() && self.diagnostics.len() == errors && self.trace.is_none() {
            self.known_speakers.insert(typed, speaker.op);
        }
        speaker.op
    }

    /// A declared speaker, spelled as in the declaration.
    fn character(&mut self, name: &str) -> Option<Typed<'a>> {
        let declared = self.scope.decl(self.scope.global(SymbolKind::Character, name)?);
        Some(self.constant(declared.spelling.as_str().into(), Type::Speaker))
    }

    /// A speaker who is named outright.
    pub(super) fn literal_speaker(&mut self, written: Str) -> Typed<'a> {
        let (name, scope) = (speaker_name(written, self.text), self.scope);
        self.note_meaning(written.span, Meaning::Speaker);
        let is_suspect = scope.has_characters || !written.quoted && starts_in_lower_case(&name);
        if let Some(character) = self.character(&forms::composed(&name)) {
            return character;
        } else if !is_suspect {
            return self.constant((*name).into(), Type::Speaker);
        }
        let values = self.interface.values().iter().map(|decl| decl.name.as_str());
        let similar = scope.suggest(
            &name,
            scope.global_names(SymbolKind::Character).chain(values).chain(["player", "npc"]),
        );
        let keyword = || scope.suggest(name.split_once(' ')?.0, DECLARING_WORDS);
        let borrowing =
            || self.suggest_borrowing(&name, Type::Speaker).filter(|_| starts_in_lower_case(&name));
        let help = self
            .suggest_alias(&name)
            .or(similar)
            .or_else(borrowing)
            .or_else(keyword)
            .unwrap_or_else(|| match scope.has_characters {
                true => format!("declare them with `character {}`", self.source(written.span)),
                false => {
                    format!(
                        "start a speaker's name with a capital, or put it in quotes: \"{name}\""
                    )
                }
            });
        self.error(written.span, format!("`{name}` is not a known speaker"), help)
    }

    /// For a name that belongs to a used or patched module, how to reach it.
    fn suggest_alias(&self, name: &str) -> Option<String> {
        let has = |module: usize| self.consult(module).find_value(name).is_some();
        let patched = self.patching.as_ref().filter(|patch| has(patch.module));
        if let Some(patch) = patched.filter(|patch| patch.alias.is_none()) {
            return Some(format!("write `patch {} as it`, and `it.{name}` here", patch.name));
        }
        let uses = self.interface.of_kind(SymbolKind::Use).iter().take(MOST_USES_SEARCHED);
        let mut uses =
            uses.filter(|used| self.scope.module(self.module, &used.signature).is_some_and(has));
        let alias = patched.and_then(|patch| patch.alias).or_else(|| Some(&uses.next()?.name))?;
        Some(format!("did you mean `{alias}.{name}`?"))
    }

    /// Forgets names that mean something else inside a patch.
    pub(super) fn forget_names(&mut self) {
        self.known_names.clear();
        self.known_speakers.clear();
    }
}

fn starts_in_lower_case(name: &str) -> bool {
    name.starts_with(char::is_lowercase)
}
