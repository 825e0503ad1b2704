//! What a unit's state says of its translation.

/// Written on a stale translation. Poedit and Weblate show it as needing work, which they do not
/// for the `needs-review-…` states, and change it when the translator is done.
pub const STALE: &str = "needs-adaptation";
pub const TRANSLATED: &str = "translated";
pub const REMOVED: &str = "x-removed";

/// The states of versions 1.2 and 2 in which a translator has finished.
const FINISHED: [&str; 4] = [TRANSLATED, "reviewed", "signed-off", "final"];

/// `detail` is version 1.2's `state-qualifier`, or version 2's `subState`. A unit's `approved` has
/// no say: Poedit leaves `yes` on what it marks as needing work, and Weblate writes `no` on what
/// is done.
pub fn is_draft(state: &str, detail: &str) -> bool {
    if detail == "poedit:fuzzy" || detail.starts_with("rejected-") {
        return true;
    }
    match state {
        // Many tools write no state, so only a sign that a machine made the text counts against it.
        "" => detail.ends_with("-suggestion") || ["fuzzy-match", "leveraged-mt"].contains(&detail),
        state => state != REMOVED && !FINISHED.contains(&state),
    }
}
