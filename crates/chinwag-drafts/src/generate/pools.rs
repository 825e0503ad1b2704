//! Makes up pools, the rows that take from them, and the odds of a `pick`'s children.
//!
//! The members are the last sections, and take from no pool themselves, so talks end.

use super::Writer;
use crate::draft::{Key, Row};

const MODES: [&str; 9] =
    ["first", "random", "random", "sequence", "cycle", "shuffle", "best", "rarest", "specific"];

const GATES: [&str; 7] = [
    "",
    " [cooldown 1]",
    " [cooldown 2] [weight 3]",
    " [weight 2] [if ask(§)]",
    " [if mood == calm and not paid]",
    " [if npc == Tib] [priority 1]",
    " [once per npc]",
];

impl Writer {
    pub(super) fn add_members(&mut self, homes: &[Key]) {
        for (index, pools) in
            ["barks", "barks", "barks] [in topics", "topics"].into_iter().enumerate()
        {
            let (home, gate) = (homes[(index + 1) % 2], self.prose_roll(GATES.len()));
            let section = self.draft.add_section(home, Vec::new());
            section.gate =
                format!(" [in {pools}]{}", GATES[gate].replace('§', &section.key.to_string()));
        }
    }

    /// The rows of the section that is being written, if it is a member.
    pub(super) fn member_rows(&mut self) -> Option<Vec<Row>> {
        let section = Some(&self.draft.sections[self.section]).filter(|it| it.is_member())?;
        let is_offered = section.is_offered();
        Some(vec![self.line(), if is_offered { self.menu(2) } else { self.statement(2) }])
    }

    fn may_draw(&mut self, sides: usize) -> bool {
        !self.draft.sections[self.section].is_member() && self.prose_in(sides)
    }

    pub(super) fn pick_from(&mut self) -> Option<Row> {
        self.may_draw(6).then(|| {
            let mode = MODES[self.prose_roll(MODES.len())];
            let pool = if self.prose_in(12) { "unused" } else { "barks" };
            let row = self.draft.row(format!("pick {mode} from {pool}")).stamped();
            self.gated(row)
        })
    }

    pub(super) fn offer_from(&mut self) -> Option<Row> {
        self.may_draw(5).then(|| {
            let row = self.draft.row("offer from topics").stamped();
            self.gated(row)
        })
    }

    /// Now and then gives a child of a `pick` a cooldown or a weight.
    pub(super) fn with_odds(&mut self, mut child: Row, mode: &str) -> Row {
        if mode == "random" && self.prose_in(2) {
            child.attributes += &format!(" [weight {}]", 1 + self.prose_roll(3));
        }
        if !self.prose_in(5) {
            return child;
        }
        child.attributes += &format!(" [cooldown {}]", 1 + self.prose_roll(2));
        child.stamped()
    }
}
