//! An `.adlg` file as it is written: a header, circles, modules and arrows.

use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Place, SourceFile, Span};

use super::lexer::{Lexer, Token};
use crate::Input;
use crate::scan::with_plain_line_ends;

/// The editor puts every node on a grid, and the order of followers depends on it.
const GRID: i32 = 20;
const MAX_UNKNOWN_WORDS_REPORTED: usize = 10;

pub struct File {
    pub source: Arc<SourceFile>,
    pub note: Field,
    pub imports: Field,
    pub opening_code: Field,
    pub closing_code: Field,
    pub methods: Field,
    pub circles: Vec<Circle>,
    pub modules: Vec<Module>,
    pub arrows: Vec<Arrow>,
}

/// A text of the file, empty if it is absent.
#[derive(Default)]
pub struct Field {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Player,
    Npc,
    Narrator,
}

pub type Position = (i32, i32);

pub struct Circle {
    pub span: Span,
    pub id: u32,
    pub role: Role,
    pub position: Position,
    pub loops: bool,
    pub text: Field,
    pub note: Field,
    pub speaker: Field,
    pub condition: Field,
    pub code: Field,
}

/// Another dialogue, as a node of this one.
pub struct Module {
    pub span: Span,
    pub id: u32,
    pub path: String,
    pub position: Position,
}

pub struct Arrow {
    pub span: Span,
    pub from: End,
    pub to: End,
}

/// The node at one end of an arrow.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct End {
    /// The id of the module that holds the node, unless this file does.
    pub module: Option<u32>,
    pub node: u32,
}

impl Field {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

impl Module {
    /// The name of the Chinwag module that the other dialogue becomes.
    pub fn stem(&self) -> &str {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }
}

impl File {
    /// Reads a file. If it cannot, the last of the diagnostics says why.
    pub fn read(input: &Input, diagnostics: &mut Vec<Diagnostic>) -> Option<File> {
        let (text, ..) = encoding_rs::WINDOWS_1252.decode(&input.bytes);
        let source = SourceFile::new(&input.path, text);
        let mut reader =
            Reader { lexer: Lexer::new(&source.text), source: &source, warnings: Vec::new() };
        let file = reader.file();
        diagnostics.append(&mut reader.warnings);
        file.map_err(|error| diagnostics.push(*error)).ok()
    }

    pub fn place(&self, span: Span) -> Place {
        Place::new(&self.source, span)
    }

    pub fn line(&self, span: Span) -> u32 {
        self.source.line_of(span.start)
    }
}

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

struct Reader<'a> {
    lexer: Lexer<'a>,
    source: &'a Arc<SourceFile>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn file(&mut self) -> Result<File> {
        let mut file = File {
            source: self.source.clone(),
            note: Field::default(),
            imports: Field::default(),
            opening_code: Field::default(),
            closing_code: Field::default(),
            methods: Field::default(),
            circles: Vec::new(),
            modules: Vec::new(),
            arrows: Vec::new(),
        };
        while let Some((word, span)) = self.keyword()? {
            match word {
                "Circle" => file.circles.push(self.circle(span, file.circles.len() as u32)?),
                "Module" => file.modules.push(self.module(span)?),
                "Arrow" => self.arrow(span, &mut file.arrows)?,
                "Note" => file.note = self.text(word)?,
                "Inc" => file.imports = self.text(word)?,
                "Ctor" => file.opening_code = self.text(word)?,
                "Dtor" => file.closing_code = self.text(word)?,
                "Func" => file.methods = self.text(word)?,
                "Proj" | "Name" | "NPC" => _ = self.text(word)?,
                "Id" | "Race" | "Gender" => _ = self.number::<i64>(word)?,
                "End" => {
                    return Err(self.error(span, "this `End` closes no Circle, Arrow or Module"));
                }
                _ => self.skip(span),
            }
        }
        if file.circles.is_empty() && file.modules.is_empty() {
            let cause = "this is no Adonthell dialogue: it has no `Circle`";
            return Err(self.error(Span::default(), cause));
        }
        Ok(file)
    }

    fn circle(&mut self, span: Span, rank: u32) -> Result<Circle> {
        let (mut id, mut kind, mut position, mut loops) = (rank, None, (0, 0), false);
        let [mut text, mut note, mut speaker, mut condition, mut code] = Default::default();
        while let Some((word, at)) = self.field(span)? {
            match word {
                "Type" => kind = Some(self.number::<i64>(word)?),
                "Id" => id = self.number(word)?,
                "Loop" => loops = self.number::<i64>(word)? != 0,
                "Pos" => position = self.position()?,
                "Text" => text = self.text(word)?,
                "Note" => note = self.text(word)?,
                "NPC" => speaker = self.text(word)?,
                "Cond" => condition = self.text(word)?,
                "Vars" => code = self.text(word)?,
                "Act" => _ = self.text(word)?,
                _ => self.skip(at),
            }
        }
        let role = match kind {
            Some(1) => Role::Player,
            Some(2) => Role::Npc,
            Some(5) => Role::Narrator,
            _ => {
                let cause = "this Circle needs `Type` 1 (the player), 2 (an NPC) or 5 (narration)";
                return Err(self.error(span, cause));
            }
        };
        Ok(Circle { span, id, role, position, loops, text, note, speaker, condition, code })
    }

    fn module(&mut self, span: Span) -> Result<Module> {
        let (Token::Word(path) | Token::Text(path), _) = self.lexer.path() else {
            return Err(self.error(span, "`Module` must be followed by the path of a file"));
        };
        let (mut id, mut position) = (None, (0, 0));
        while let Some((word, at)) = self.field(span)? {
            match word {
                "Id" => id = Some(self.number(word)?),
                "Pos" => position = self.position()?,
                _ => self.skip(at),
            }
        }
        let id = id.ok_or_else(|| self.error(span, "this Module has no `Id`"))?;
        Ok(Module { span, id, path: path.replace('\\', "/"), position })
    }

    fn arrow(&mut self, span: Span, arrows: &mut Vec<Arrow>) -> Result<()> {
        let (mut module, mut sources, mut to) = (None, Vec::new(), None);
        while let Some((word, at)) = self.field(span)? {
            match word {
                "Type" => _ = self.number::<i64>(word)?,
                "Module" => module = Some(self.number(word)?).filter(|&id| id != 0),
                "Prev" | "Link" => {
                    sources.push(End { module: module.take(), node: self.number(word)? });
                }
                "Next" => to = Some(End { module: module.take(), node: self.number(word)? }),
                _ => self.skip(at),
            }
        }
        let Some(to) = to.filter(|_| !sources.is_empty()) else {
            return Err(self.error(span, "this Arrow needs both `Prev` and `Next`"));
        };
        arrows.extend(sources.into_iter().map(|from| Arrow { span, from, to }));
        Ok(())
    }

    /// The next word, or none at the end of the file.
    fn keyword(&mut self) -> Result<Option<(&'a str, Span)>> {
        loop {
            match self.token()? {
                (Token::Word(word), span) => return Ok(Some((word, span))),
                (Token::End, _) => return Ok(None),
                (_, span) => self.skip(span),
            }
        }
    }

    /// The next word of the node that opens at `node`, or none at its `End`.
    fn field(&mut self, node: Span) -> Result<Option<(&'a str, Span)>> {
        match self.keyword()? {
            Some(("End", _)) => Ok(None),
            None | Some(("Circle" | "Arrow", _)) => {
                let kind = &self.source.text[node.range()];
                Err(self.error(node, format!("this {kind} has no `End`")))
            }
            field => Ok(field),
        }
    }

    fn text(&mut self, keyword: &str) -> Result<Field> {
        match self.token()? {
            (Token::Text(text), span) => Ok(Field { text: with_plain_line_ends(text), span }),
            (_, span) => {
                Err(self
                    .error(span, format!("`{keyword}` must be followed by a text between two §")))
            }
        }
    }

    fn number<T: std::str::FromStr>(&mut self, keyword: &str) -> Result<T> {
        let (token, span) = self.token()?;
        let number = if let Token::Word(word) = token { word.parse().ok() } else { None };
        number
            .ok_or_else(|| self.error(span, format!("this is not a number that `{keyword}` takes")))
    }

    fn position(&mut self) -> Result<Position> {
        let (x, y): Position = (self.number("Pos")?, self.number("Pos")?);
        Ok((x / GRID * GRID, y / GRID * GRID))
    }

    fn token(&mut self) -> Result<(Token<'a>, Span)> {
        match self.lexer.next() {
            (Token::Unclosed, span) => Err(self.error(span, "this text has no closing §")),
            // The first half of a § in UTF-8. Reading on would garble every text.
            (Token::Word(word), span) if word.ends_with('Â') => {
                let cause = "this file was saved as UTF-8, but Adonthell dialogues are Latin-1";
                let help = "save it again as Latin-1 (ISO 8859-1)";
                Err(self.error(span, cause).with_help(help).into())
            }
            token => Ok(token),
        }
    }

    fn skip(&mut self, span: Span) {
        if self.warnings.len() < MAX_UNKNOWN_WORDS_REPORTED {
            let cause = "this means nothing here in an Adonthell dialogue, and is skipped";
            self.warnings.push(Diagnostic::warning(Place::new(self.source, span), cause));
        }
    }

    fn error(&self, span: Span, cause: impl Into<String>) -> Box<Diagnostic> {
        Diagnostic::error(Place::new(self.source, span), cause).into()
    }
}
