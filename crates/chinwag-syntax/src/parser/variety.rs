//! Wordings that take turns: `{cycle {Morning} {You again}}`.

use chinwag::view::{MAX_BRANCHES, MAX_VARIETIES, VARIETY_MODES};

use super::Parser;
use super::text::Context;
use crate::tree::*;
use crate::{Span, scan};

impl Parser<'_> {
    /// The rest of a variety, if one follows the brace. Its keyword may be a name too.
    pub(super) fn variety(&mut self, open: Span, outer: Context) -> Option<Ref<Variety>> {
        let word = self.next_word();
        let &(_, mode) = VARIETY_MODES.iter().find(|it| it.0 == word)?;
        scan::trim_start(&self.ahead()[word.len()..]).starts_with('{').then_some(())?;
        let (keyword, inner) = (self.take(word.len()), self.within_form(open, outer));
        let branches = self.list(|parser| {
            while !parser.failed && !parser.eat("}") {
                if scan::is_tail(parser.rest()) {
                    parser.unclosed(open);
                } else if parser.sees("|") || parser.sees(",") {
                    let help = format!("write only blanks: `{{{word} {{Hello}} {{Hi}}}}`");
                    parser.fail(parser.next_token(), "nothing stands between two branches", &help);
                }
                let branch = parser.case_text(inner);
                parser.gather(branch);
            }
        });
        let span = self.since(open.start as usize);
        self.varieties_on_line += 1;
        if branches.len() > MAX_BRANCHES {
            let message = format!("this `{word}` has more than {MAX_BRANCHES} branches");
            self.fail(keyword, message, &format!("make them lines under `pick {word}`"));
        } else if self.varieties_on_line > MAX_VARIETIES {
            let message = format!("this text varies in more than {MAX_VARIETIES} places");
            self.fail(keyword, message, "split it into several lines");
        } else if branches.len() == 1 && !self.is_alone {
            let help = match mode {
                PickMode::Sequence => "to show it only the first time, add an empty one: `{}`",
                _ => "add another, which may be empty: `{}`",
            };
            self.report(span, format!("this `{word}` has only one branch"), help);
        }
        Some(self.add(Variety { mode, span, keyword, branches }))
    }
}
