//! A LANGUAGE lump of `[enu default]` headings and `KEY = "text";` rows.

use chinwag_syntax::Span;

use super::{DEFAULT, EVERY, Loader, codes, unescape};
use crate::scan::{leading, with_plain_line_ends};
use crate::strife::detect::is_named_plainly;
use crate::strife::read::tokens::{Kind, Token, Tokens, decode};
use crate::strife::report::quoted;

/// The marks that end a word.
const MARKS: &str = "{}|=/`~!@#$%^&*()[]\\?-+;:<>,.\"";

/// The languages of the rows under a heading.
#[derive(Default)]
struct Heading {
    codes: Vec<String>,
    /// The first language that it names, even if `default` then takes its place.
    named: Option<String>,
}

struct Parser<'a, 'l> {
    text: &'a str,
    tokens: Tokens<'a>,
    loader: &'a mut Loader<'l>,
}

pub fn read(loader: &mut Loader) {
    let file = loader.report.file.clone();
    let tokens = Tokens::with_words(&file.text, is_blank, |rest| {
        leading(rest, |letter| !is_blank(letter) && !MARKS.contains(letter)).len()
    });
    Parser { text: &file.text, tokens, loader }.file();
}

/// A no-break space would otherwise be part of a key, and its text be lost unseen.
fn is_blank(letter: char) -> bool {
    letter <= ' ' || letter.is_whitespace()
}

/// Each step gives nothing at a fault that stops the engine, which it has reported.
impl<'a> Parser<'a, '_> {
    fn file(&mut self) -> Option<()> {
        let first = self.tokens.next()?;
        if first.kind != Kind::Mark('[') || !self.resembles_lump() {
            let cause =
                "this is named as a LANGUAGE lump but is not written as one, so it is left out";
            let help = "one has `[enu default]` and then `KEY = \"text\";` rows, or is a sheet that \
                opens with `default,Identifier`";
            self.loader.report.warn(first.span, cause, help);
            return None;
        }
        let mut heading = self.heading(first)?;
        loop {
            match self.tokens.next()? {
                open @ Token { kind: Kind::Mark('['), .. } => heading = self.heading(open)?,
                Token { kind: Kind::UnclosedComment, .. } => return None,
                first => self.row(first, &heading)?,
            }
        }
    }

    /// JSON and INI files open with `[` too, and may show any one sign of a lump. A lump with a
    /// fault may lack any one.
    fn resembles_lump(&self) -> bool {
        let code = self.tokens.clone().next().map(|it| self.code(it)).unwrap_or_default();
        let names_language = [DEFAULT, EVERY, "~"].contains(&&*code) || codes::is_code(&code);
        let has_row = self.text.split('"').skip(1).any(|it| it.trim_start().starts_with(';'));
        let signs = [names_language, has_row, is_named_plainly(&self.loader.extra.path)];
        signs.into_iter().filter(|&sign| sign).count() >= 2
    }

    fn code(&self, token: Token) -> String {
        self.spelling(token).trim_matches('"').to_ascii_lowercase()
    }

    fn heading(&mut self, open: Token) -> Option<Heading> {
        let mut heading = Heading::default();
        loop {
            let token = self.next(open, "]")?;
            let code = self.code(token);
            match &*code {
                "]" if !heading.codes.is_empty() => return Some(heading),
                "~" => {}
                DEFAULT | EVERY => heading.codes = vec![code],
                _ if codes::is_code(&code) => {
                    heading.named.get_or_insert_with(|| code.clone());
                    if heading.codes != [DEFAULT] && heading.codes != [EVERY] {
                        heading.codes.push(code);
                    }
                }
                _ => {
                    let cause = format!("{} is not a language", quoted(self.spelling(token)));
                    let help = "write codes of two or three letters, as in `[enu default]`";
                    return self.stop(token.span, cause, help);
                }
            }
        }
    }

    fn row(&mut self, first: Token, heading: &Heading) -> Option<()> {
        let (mut key, mut game) = (first, "");
        if first.kind == Kind::Mark('$') {
            self.expect(first, "ifgame")?;
            self.expect(first, "(")?;
            let name = self.next(first, ")")?;
            game = self.spelling(name).trim_matches('"');
            self.expect(name, ")")?;
            key = self.next(first, ";")?;
        }
        self.expect(key, "=")?;
        let (mut piece, mut bytes) = (self.next(key, ";")?, Vec::new());
        // The first piece is text even if it is a `;`.
        loop {
            bytes.extend(self.piece(piece)?);
            piece = self.next(key, ";")?;
            match piece.kind {
                Kind::Mark(';') => break,
                Kind::Mark('=') => {
                    let cause = format!("{} runs on into the next row", quoted(self.spelling(key)));
                    self.loader.report.warn(key.span, cause, "end its text with a `;`");
                }
                _ => {}
            }
        }
        if heading.codes == [DEFAULT] {
            self.loader.count_default(heading.named.as_deref());
        }
        let (name, place) =
            (self.spelling(key).trim_matches('"'), self.loader.report.place(key.span));
        self.loader.define(name, &heading.codes, game, Some(decode(&bytes)), place)
    }

    fn piece(&mut self, token: Token) -> Option<Vec<u8>> {
        let spelling = self.spelling(token);
        if token.kind != Kind::Text {
            if spelling.starts_with(['“', '”', '„', '«']) {
                let cause = "only `\"` opens a text, so this mark is shown and the blanks are lost";
                self.loader.report.warn(
                    token.span,
                    cause,
                    "put the text in straight quotation marks",
                );
            }
            return Some(unescape(spelling));
        }
        let inner = with_plain_line_ends(&spelling[1..spelling.len() - 1]);
        if inner.replace("\\\n", "").contains('\n') {
            let start = token.span.start as usize;
            return self.unclosed(Span::new(start, start + 1));
        }
        Some(unescape(&inner.replace("\\\"", "\"").replace("\\\n", "\n")))
    }

    /// The next token of what `opening` starts, and which `closing` should end.
    fn next(&mut self, opening: Token, closing: &str) -> Option<Token> {
        match self.tokens.next() {
            Some(Token { kind: Kind::UnclosedText, span }) => self.unclosed(span),
            Some(token) if token.kind != Kind::UnclosedComment => Some(token),
            _ => {
                let cause = format!("the file ends before the `{closing}` that this needs");
                self.stop(opening.span, cause, "add it; the file may also be cut short")
            }
        }
    }

    fn expect(&mut self, after: Token, wanted: &str) -> Option<()> {
        let token = self.next(after, wanted)?;
        if self.spelling(token).eq_ignore_ascii_case(wanted) {
            return Some(());
        }
        let cause = format!("{} needs `{wanted}` after it", quoted(self.spelling(after)));
        self.stop(after.span, cause, "a row is written `KEY = \"text\";`")
    }

    fn unclosed<T>(&mut self, span: Span) -> Option<T> {
        let help = "close it with `\"`; for a line break, write `\\n`";
        self.stop(span, "this text is not closed on its line".into(), help)
    }

    fn stop<T>(&mut self, span: Span, cause: String, help: &str) -> Option<T> {
        self.loader.report.error(span, cause, help);
        None
    }

    fn spelling(&self, token: Token) -> &'a str {
        &self.text[token.span.range()]
    }
}
