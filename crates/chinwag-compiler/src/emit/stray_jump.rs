//! Texts that end with what was meant as a jump. Only names tell `Go → mill` from `Dover → Calais`.

use chinwag::format::{SymbolKind, forms};
use chinwag_syntax::{Part, Span, StrayJump, Text};

use super::Emitter;
use super::target::Lookup;

impl Emitter<'_, '_> {
    pub(super) fn check_stray_jump(&mut self, text: Text, is_choice: bool) {
        let Some(&Part::Literal { span, .. }) = self.tree[text].last() else { return };
        let words = &self.text[span.range()];
        let Some(jump) = StrayJump::in_text(words) else { return };
        let target = &*forms::composed(&jump.target);
        let is_evident = jump.stands_apart && (is_choice || target.starts_with(char::is_lowercase));
        if !is_evident && !self.is_place(target) {
            return;
        }
        let fix = match is_choice {
            true => format!("end the text with just `-> {target}`, typed with a hyphen and `>`"),
            false => format!("put `-> {target}` on a line of its own"),
        };
        let arrow = &words[jump.arrow.clone()];
        self.error(
            Span { start: span.start + jump.arrow.start as u32, ..span },
            "this looks like a jump, but it would be shown to the player",
            format!("to jump, {fix}; if the arrow is part of the text, write `\\{arrow}`"),
        );
    }

    fn is_place(&self, target: &str) -> bool {
        let is_owner = |path| !matches!(self.find_owner(path), Lookup::Missing);
        let (path, id) = target.split_once('@').unwrap_or((target, ""));
        matches!(target, "END" | "DONE")
            || path.is_empty() && self.rows_by_id.get_or_init(|| self.index_rows()).contains_key(id)
            || self.interface.find(SymbolKind::Section, target).is_some()
            || is_owner(path)
            || path.rsplit_once('.').is_some_and(|(owner, _)| is_owner(owner))
    }
}
