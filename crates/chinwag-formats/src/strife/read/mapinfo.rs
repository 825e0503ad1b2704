//! What MAPINFO says of dialogue: its `gameinfo`'s `AddDialogues` and `Dialogue`.

use chinwag_syntax::{Diagnostic, Place, Span};

use super::library::{Home, Library};
use super::tokens::{Kind, Token, Tokens, decode_file, source_file, unquote};
use crate::scan::leading;
use crate::strife::detect::{MAPINFO, ZMAPINFO, is_named_plainly};
use crate::strife::limits::MAX_INCLUDE_DEPTH;
use crate::strife::report::{Report, quoted, remark};

/// The words that may stand outside a MAPINFO's braces.
const OPENINGS: &str = "adddefaultmap automap automap_overlay clearepisodes clearskills cluster \
    clusterdef conversationids damagetype defaultmap doomednums episode gamedefaults gameinfo \
    include intermission map skill spawnnums";

/// A script that MAPINFO names.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub place: Place,
    /// Whether the key is `Dialogue`, which is for the maps that have no script.
    pub is_fallback: bool,
}

/// The scripts that a pack names, in order.
pub fn read(library: &mut Library, pack: usize, diagnostics: &mut Vec<Diagnostic>) -> Vec<Named> {
    let (extras, home) = (&library.packs[pack].extras, library.packs[pack].home.clone());
    let named = extras.iter().filter(|extra| [MAPINFO, ZMAPINFO].contains(&&*extra.name));
    let (extras, others): (Vec<_>, Vec<_>) = named.partition(|it| is_lump(&it.path, &it.bytes));
    diagnostics.extend(others.iter().map(|other| {
        let cause = "this is named as a MAPINFO lump but is not written as one, so it is left out";
        remark(&other.path, cause).with_help("one opens with a word such as `gameinfo` or `map`")
    }));
    let wanted = if extras.iter().any(|it| it.name == ZMAPINFO) { ZMAPINFO } else { MAPINFO };
    let lumps = extras.iter().filter(|extra| extra.name == wanted);
    let lumps = Vec::from_iter(lumps.map(|extra| (extra.path.clone(), extra.bytes.clone())));
    let mut reader = Reader { library, home, open: Vec::new(), named: Vec::new(), diagnostics };
    lumps.iter().for_each(|(path, bytes)| reader.lump(path, bytes));
    reader.named
}

/// Tells a MAPINFO from notes, data or code of the same name.
fn is_lump(path: &str, bytes: &[u8]) -> bool {
    // Hexen's form has comments that open with `;`.
    let text = decode_file(bytes);
    let rows = text.split_inclusive(['\n', '\r']).filter(|row| !row.trim_start().starts_with(';'));
    let text = String::from_iter(rows).to_ascii_lowercase();
    let words = || Tokens::new(&text).map(|token| &text[token.span.range()]);
    words().next().is_none_or(|first| OPENINGS.split(' ').any(|word| word == first))
        || (is_named_plainly(path)
            && words().zip(words().skip(1)).any(|it| it == ("gameinfo", "{")))
}

struct Reader<'a, 'l> {
    library: &'a mut Library<'l>,
    home: Home,
    /// The files that are being read, each included by the one before.
    open: Vec<String>,
    named: Vec<Named>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_, '_> {
    /// The rest of MAPINFO is the game's affair, so it is only skimmed for its braces.
    fn lump(&mut self, path: &str, bytes: &[u8]) {
        self.open.push(path.to_owned());
        let file = source_file(path, bytes, self.diagnostics);
        let mut report = Report::new(file.clone(), false);
        let (mut tokens, mut depth, mut is_gameinfo) =
            (Tokens::new(&file.text).peekable(), 0, false);
        while let Some(token) = tokens.next() {
            let is = |word: &str| file.text[token.span.range()].eq_ignore_ascii_case(word);
            let mut take = |kind| tokens.next_if(|next: &Token| next.kind == kind);
            if is("{") {
                depth += 1;
            } else if is("}") {
                depth = usize::saturating_sub(depth, 1);
                is_gameinfo &= depth > 0;
            } else if depth == 0 && is("gameinfo") {
                is_gameinfo = true;
            } else if depth == 0 && is("include") {
                if let Some(Token { span, .. }) = take(Kind::Text) {
                    let name = &file.text[span.range()];
                    self.include(name.trim_matches('"'), span, &mut report);
                } else if let Some(Token { span, .. }) = take(Kind::Word) {
                    let name = leading(&file.text[span.start as usize..], |letter| letter > ' ');
                    self.include(name, span, &mut report);
                }
            } else if is_gameinfo && depth == 1 && (is("adddialogues") || is("dialogue")) {
                let mut before = take(Kind::Mark('='));
                loop {
                    let Some(Token { span, .. }) = before.and_then(|_| take(Kind::Text)) else {
                        let help = "write `AddDialogues = \"name\", \"another\"`";
                        report.error(token.span, "this needs a name in quotation marks", help);
                        break;
                    };
                    if let Err(cause) = self.library.budget.includes.spend(1) {
                        report.error(span, cause, "import less at once");
                        break;
                    }
                    let (name, place) = (unquote(&file.text[span.range()]), report.place(span));
                    self.named.push(Named { name, place, is_fallback: is("dialogue") });
                    before = take(Kind::Mark(','));
                    if before.is_none() {
                        break;
                    }
                }
            }
        }
        self.diagnostics.extend(report.finish());
        self.open.pop();
    }

    fn include(&mut self, name: &str, span: Span, report: &mut Report) {
        let (shown, budget) = (quoted(name), &self.library.budget);
        // The limit has been reported, where it was reached.
        if report.has_errors() || budget.extras.is_spent() || budget.script_bytes.is_spent() {
            return;
        }
        let cause = match self.library.file(&self.home, name) {
            Ok(Some((path, _))) if self.open.contains(&path) => "it leads back here".to_owned(),
            Ok(Some(_)) if self.open.len() > MAX_INCLUDE_DEPTH => {
                format!("includes go deeper than the limit of {MAX_INCLUDE_DEPTH}")
            }
            Ok(Some((path, bytes))) => return self.lump(&path, &bytes),
            Ok(None) => {
                let help = "any dialogue that it adds to the maps is not added; give the whole mod";
                return report.warn(span, format!("{shown} was not found"), help);
            }
            Err(cause) => cause,
        };
        report.error(span, format!("{shown} cannot be included: {cause}"), "remove this row");
    }
}
