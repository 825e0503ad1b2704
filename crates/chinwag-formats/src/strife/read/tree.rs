//! From a text script to its blocks and keys. Only what the dialect knows is kept, so the tree is
//! never deeper than the format.

use std::iter::Peekable;

use chinwag_syntax::{Diagnostic, Span, closest};

use super::keys::{self, NAMESPACES, Scope};
use super::tokens::{Kind, Token, Tokens, unquote, whole_number};
use crate::strife::limits::Allowance;
use crate::strife::model::Dialect;
use crate::strife::report::{Report, quoted};

pub struct Tree {
    pub dialect: Dialect,
    /// The namespace's value, if there is one.
    pub namespace: Span,
    pub root: Block,
}

#[derive(Default)]
pub struct Block {
    pub name: &'static str,
    /// The word that opens it.
    pub span: Span,
    pub settings: Vec<Setting>,
    pub blocks: Vec<Block>,
}

pub struct Setting {
    pub name: &'static str,
    /// From the key to the end of the value.
    pub span: Span,
    pub value: Value,
}

pub enum Value {
    Number(i32),
    Text(String),
    Bool(bool),
    Other,
}

impl Block {
    pub fn get(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.name == name)
    }

    /// Where a key stands, or else where the block opens.
    pub fn span_of(&self, name: &str) -> Span {
        self.get(name).map_or(self.span, |setting| setting.span)
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Block> {
        self.blocks.iter().filter(move |block| block.name == name)
    }
}

/// A fault that the engine does not get past.
struct Stop {
    span: Span,
    cause: String,
    help: String,
}

fn stop<T>(span: Span, cause: impl Into<String>, help: impl Into<String>) -> Result<T, Stop> {
    Err(Stop { span, cause: cause.into(), help: help.into() })
}

struct Parser<'a> {
    text: &'a str,
    tokens: Peekable<Tokens<'a>>,
    dialect: Dialect,
    report: &'a mut Report,
    keys: &'a mut Allowance,
    /// The first block that was out of place, and how many messages came before it.
    first_stray: Option<(Stop, usize)>,
}

pub fn parse(report: &mut Report, keys: &mut Allowance) -> Option<Tree> {
    let file = report.file.clone();
    let (text, tokens) = (&file.text, Tokens::new(&file.text).peekable());
    let dialect = Dialect::Gzsdf;
    let mut parser = Parser { text, tokens, dialect, report, keys, first_stray: None };
    let fault = match parser.file() {
        Ok(tree) => return Some(tree),
        Err(fault) => fault,
    };
    // After a stray block the braces no longer match, and all that follows is only its effect.
    let (Stop { span, cause, help }, sound) = parser.first_stray.unwrap_or((fault, usize::MAX));
    report.diagnostics.truncate(sound);
    report.error(span, cause, help);
    None
}

impl<'a> Parser<'a> {
    fn file(&mut self) -> Result<Tree, Stop> {
        let namespace = self.namespace()?;
        let root = self.block(Scope::File, Block::default())?;
        Ok(Tree { dialect: self.dialect, namespace, root })
    }

    fn namespace(&mut self) -> Result<Span, Stop> {
        let text = self.text;
        let is_namespace = |it: &Token| text[it.span.range()].eq_ignore_ascii_case("namespace");
        let Some(key) = self.tokens.next_if(is_namespace) else {
            self.assume_namespace();
            return Ok(Span::default());
        };
        let help = "write `namespace = \"Strife\";`, or the same with \"ZDoom\" or \"GZDoom\"";
        if !self.eat('=') {
            return stop(key.span, "`namespace` needs an `=` after it", help);
        }
        let (Value::Text(name), span) = self.value(key.span)? else {
            return stop(key.span, "the namespace needs quotation marks", help);
        };
        let Some(&(_, dialect)) = NAMESPACES.iter().find(|it| it.0.eq_ignore_ascii_case(&name))
        else {
            let meant = closest(&name, NAMESPACES.map(|(name, _)| name));
            let help = meant.map_or(help.to_owned(), |meant| format!("did you mean \"{meant}\"?"));
            return stop(span, format!("{} is not a namespace for dialogue", quoted(&name)), help);
        };
        self.dialect = dialect;
        Ok(span)
    }

    /// Only USDF gives its actors as numbers. GZSDF can read all that the others have.
    fn assume_namespace(&mut self) {
        let Some(first) = self.tokens.peek().map(|token| token.span) else { return };
        let words = self.tokens.clone().map(|token| self.spelling(token));
        let actor = words.skip_while(|word| !word.eq_ignore_ascii_case("actor")).nth(2);
        let (name, dialect) =
            NAMESPACES[if actor.and_then(whole_number).is_some() { 0 } else { 2 }];
        self.dialect = dialect;
        let message = format!("the file opens with no namespace, so it is read as \"{name}\"");
        self.report.warn(first, message, format!("put `namespace = \"{name}\";` first"));
    }

    fn block(&mut self, scope: Scope, mut block: Block) -> Result<Block, Stop> {
        loop {
            let Some(word) = self.next()? else {
                return if scope == Scope::File { Ok(block) } else { self.unclosed(block.span) };
            };
            match word.kind {
                Kind::Word => {}
                Kind::Mark('}') if scope != Scope::File => return Ok(block),
                Kind::Mark('}') => {
                    let help = "remove it, or look above for a `}` too many";
                    return stop(word.span, "this `}` closes no block", help);
                }
                _ => return self.unexpected(word, "a key or a block should start here"),
            }
            self.keys.spend(1).or_else(|cause| stop(word.span, cause, "import less at once"))?;
            let is_block = self.eat('{');
            if !is_block && !self.eat('=') {
                let odd = self
                    .tokens
                    .next_if(|it| matches!(it.kind, Kind::Mark(mark) if !mark.is_ascii()));
                return self.unexpected(
                    odd.unwrap_or(word),
                    "a key needs `=` after it, and a block needs `{`",
                );
            }
            let (typed, dialect) = (self.spelling(word), self.dialect);
            let misfit = || keys::misfit(typed, is_block, scope, dialect);
            match keys::find(typed, is_block, scope, dialect).map(|key| (key.name, key.opens)) {
                Some((name, Some(inner))) => {
                    let opened = Block { name, span: word.span, ..Block::default() };
                    block.blocks.push(self.block(inner, opened)?);
                }
                Some((name, None)) => {
                    let (value, span) = self.value(word.span)?;
                    self.set(&mut block, Setting { name, span: word.span.to(span), value });
                }
                None if is_block => {
                    let (cause, help) = misfit();
                    self.skip_stray(Stop { span: word.span, cause, help }, scope)?;
                    return Ok(block);
                }
                None => {
                    self.value(word.span)?;
                    // Looking for a close name is slow, and in vain if the message is left out.
                    let (cause, help) =
                        if self.report.is_full() { Default::default() } else { misfit() };
                    self.report.ignored(word.span, &cause, help);
                }
            }
        }
    }

    /// The engine skips a block that it does not know, and lets its `}` close the block around it
    /// too. So a file loads only if that one lacks a `}` of its own.
    fn skip_stray(&mut self, stray: Stop, scope: Scope) -> Result<(), Stop> {
        if scope == Scope::File {
            return Err(stray);
        }
        let (span, told) = (stray.span, self.report.diagnostics.len());
        self.report.ignored(span, &stray.cause, &stray.help);
        self.first_stray.get_or_insert((stray, told));
        let mut depth = 1_usize;
        while depth > 0 {
            match self.next()?.map(|token| token.kind) {
                Some(Kind::Mark('{')) => depth += 1,
                Some(Kind::Mark('}')) => depth -= 1,
                Some(_) => {}
                None => return self.unclosed(span),
            }
        }
        Ok(())
    }

    fn set(&mut self, block: &mut Block, setting: Setting) {
        let name = setting.name;
        if name != "include"
            && let Some(at) = block.settings.iter().position(|earlier| earlier.name == name)
        {
            let earlier = self.report.place(block.settings.remove(at).span);
            let message = format!("`{name}` is given twice, and only this one counts");
            let warning = Diagnostic::warning(self.report.place(setting.span), message);
            self.report.add(warning.with_related(earlier, "this one is overwritten"));
        }
        block.settings.push(setting);
    }

    /// What follows an `=`, with its `;`.
    fn value(&mut self, key: Span) -> Result<(Value, Span), Stop> {
        let is_negative = !self.eat('+') && self.eat('-');
        let is_value = |token: &Token| !matches!(token.kind, Kind::Mark(';' | '{' | '}'));
        let Some(token) = self.next()?.filter(is_value) else {
            return stop(key, "this key has no value after its `=`", "give it one, or remove it");
        };
        let word = self.spelling(token);
        if !self.eat(';') {
            return self.unexpected(token, "a `;` is missing after this value");
        }
        let value = match token.kind {
            Kind::Text => Value::Text(unquote(word)),
            _ if word.eq_ignore_ascii_case("true") => Value::Bool(true),
            _ if word.eq_ignore_ascii_case("false") => Value::Bool(false),
            _ => whole_number(word)
                .and_then(|number| i32::try_from(if is_negative { -number } else { number }).ok())
                .map_or(Value::Other, Value::Number),
        };
        Ok((value, token.span))
    }

    fn next(&mut self) -> Result<Option<Token>, Stop> {
        match self.tokens.next() {
            Some(Token { kind: Kind::UnclosedText, span }) => {
                stop(span, "this text is never closed", "end it with `\"`")
            }
            Some(Token { kind: Kind::UnclosedComment, span }) => {
                stop(span, "this comment is never closed", "end it with `*/`")
            }
            token => Ok(token),
        }
    }

    fn eat(&mut self, mark: char) -> bool {
        self.tokens.next_if(|token| token.kind == Kind::Mark(mark)).is_some()
    }

    fn spelling(&self, token: Token) -> &'a str {
        &self.text[token.span.range()]
    }

    fn unclosed<T>(&self, opening: Span) -> Result<T, Stop> {
        let cause = format!("this {} is never closed", quoted(&self.text[opening.range()]));
        stop(opening, cause, "add its `}`; if the file ends early, it may have been cut short")
    }

    fn unexpected<T>(&self, token: Token, cause: &str) -> Result<T, Stop> {
        match token.kind {
            Kind::Mark('“' | '”' | '„' | '‘' | '’' | '\'') => {
                stop(token.span, "this quotation mark does not open a text", "use a straight `\"`")
            }
            Kind::Mark(mark) if mark.is_whitespace() || mark == '\u{feff}' => {
                let cause = format!("there is an invisible character here, U+{:04X}", mark as u32);
                stop(token.span, cause, "replace it with an ordinary space")
            }
            Kind::Text if self.spelling(token).contains('\n') => {
                let opening = Span { start: token.span.start, end: token.span.start + 1 };
                let cause = "this text runs over several lines, and has no `;` after it";
                stop(opening, cause, "its closing `\"` may be missing")
            }
            _ => {
                let help = "a row looks like `text = \"Hello\";`, with `\\\"` for a `\"` in a text";
                stop(token.span, cause, help)
            }
        }
    }
}
