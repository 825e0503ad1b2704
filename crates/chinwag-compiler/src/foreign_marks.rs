//! Marks that mean something to ink or Yarn Spinner, and are only prose here.

/// Advice on a run of prose, as it is typed.
pub(crate) fn advice(typed: &str) -> Option<&'static str> {
    let has = |mark: &str| typed.match_indices(mark).any(|it| !typed[..it.0].ends_with('\\'));
    if has("#line:") {
        Some("give a line its id as `[@abc123]`; to show this, write `\\#`")
    } else if has("[/") && typed.contains(']') {
        Some("write markup as `<wave>…</wave>`; to show this, write `\\[`")
    } else if typed.starts_with("<>") || typed.ends_with("<>") && !typed.ends_with("\\<>") {
        Some("to join two rows, start the second with `+`; to show this, write `\\<`")
    } else {
        None
    }
}
