//! Brings typing into a file that may have changed since it was read.
//!
//! Unlike a version control system's, this merge takes changes to neighbouring lines as separate,
//! since in a dialogue they are, and leaves a conflict as comments, so that the story still plays.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

const MARK: char = '\u{feff}';
const NOTICE: &str = "// Conflict: this was typed in the editor while the lines above changed.";
/// After this long a comparison gets coarser, but is still right.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Merged {
    pub text: String,
    /// The line of the first notice, counted from 1.
    pub conflict: Option<usize>,
}

/// Without the byte-order mark and carriage returns, as the text pane holds it.
pub fn as_typed(text: &str) -> String {
    text.strip_prefix(MARK).unwrap_or(text).replace("\r\n", "\n")
}

#[derive(Clone, Copy)]
enum Side {
    Disk,
    Typed,
}

/// Lines of the base, and how many stand in their place.
struct Hunk {
    side: Side,
    base: Range<usize>,
    len: usize,
}

fn hunks(side: Side, base: &[&str], changed: &[&str]) -> Vec<Hunk> {
    let deadline = Some(Instant::now() + PATIENCE);
    let steps = capture_diff_slices_deadline(Algorithm::Myers, base, changed, deadline);
    let is_kept = |step: &similar::DiffOp| step.tag() == DiffTag::Equal;
    let (mut hunks, mut at) = (Vec::new(), 0);
    for run in steps.chunk_by(|a, b| is_kept(a) == is_kept(b)) {
        let start = at;
        at += run.iter().map(|step| step.old_range().len()).sum::<usize>();
        if !is_kept(&run[0]) {
            let len = run.iter().map(|step| step.new_range().len()).sum();
            hunks.push(Hunk { side, base: start..at, len });
        }
    }
    hunks
}

/// Gives `on_disk` with the changes from `base` to `typed`. Its other lines keep their bytes.
pub fn merge(base: &str, typed: &str, on_disk: &str) -> Merged {
    let ending = if on_disk.contains("\r\n") { "\r\n" } else { "\n" };
    let body = on_disk.strip_prefix(MARK).unwrap_or(on_disk);
    // With one more ending, the last line is like any other.
    let (ended, plain) = ([body, ending].concat(), as_typed(on_disk));
    let raw: Vec<_> = ended.split_inclusive('\n').collect();
    let [base, disk, typed] = [base, &plain, typed].map(|text| Vec::from_iter(text.split('\n')));

    let mut all = hunks(Side::Disk, &base, &disk);
    all.extend(hunks(Side::Typed, &base, &typed));
    all.sort_by_key(|hunk| (hunk.base.start, hunk.base.end));

    let (mut text, mut conflict) = (on_disk[..on_disk.len() - body.len()].to_owned(), None);
    let (mut done, mut on_each_side) = (0, [0, 0]);
    let mut all = all.into_iter().peekable();
    while let Some(first) = all.next() {
        let (mut span, mut cluster) = (first.base.clone(), vec![first]);
        while let Some(hunk) = all.next_if(|it| it.base.start < span.end || it.base == span) {
            span.end = span.end.max(hunk.base.end);
            cluster.push(hunk);
        }
        let starts = on_each_side.map(|at| at + span.start - done);
        text.extend(raw[on_each_side[0]..starts[0]].iter().copied());
        (done, on_each_side) = (span.end, starts.map(|at| at + span.len()));
        for Hunk { side, base, len } in &cluster {
            on_each_side[*side as usize] = on_each_side[*side as usize] + len - base.len();
        }
        let (theirs, ours) = (starts[0]..on_each_side[0], &typed[starts[1]..on_each_side[1]]);
        if disk[theirs.clone()] == base[span.clone()] {
            text.extend(ours.iter().flat_map(|line| [*line, ending]));
            continue;
        }
        text.extend(raw[theirs.clone()].iter().copied());
        // New rows at one place do not clash, unless they are two states of the same row.
        let is_akin = |a: &str, b: &str| !a.is_empty() && b.starts_with(a);
        let has_kin =
            |a: &&str| disk[theirs.clone()].iter().any(|b| is_akin(a, b) || is_akin(b, a));
        if span.is_empty() && *ours != disk[theirs.clone()] && !ours.iter().any(has_kin) {
            text.extend(ours.iter().flat_map(|line| [*line, ending]));
        } else if *ours != base[span] && *ours != disk[theirs] {
            conflict.get_or_insert_with(|| text.matches('\n').count() + 1);
            text.extend([NOTICE, ending]);
            let ours = if ours.is_empty() { &["(they were deleted)"] } else { ours };
            text.extend(ours.iter().flat_map(|line| ["// ", line, ending]));
        }
    }
    text.extend(raw[on_each_side[0]..].iter().copied());
    let kept = text.strip_suffix(ending).or(text.strip_suffix('\n')).unwrap_or(&text).len();
    text.truncate(kept);
    Merged { text, conflict }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_lines_merge_and_keep_their_bytes() {
        let merged = merge("a\nb\nc\nd", "a\nB\nc\nd\ne", "\u{feff}a\nb\r\nC\r\nd");
        assert_eq!((&*merged.text, merged.conflict), ("\u{feff}a\nB\r\nC\r\nd\r\ne", None));
    }

    #[test]
    fn a_conflict_keeps_both() {
        let merged = merge("a\nb\n", "a\nmine\n", "a\ntheirs\n");
        assert_eq!(merged.text, format!("a\ntheirs\n{NOTICE}\n// mine\n"));
        assert_eq!(merged.conflict, Some(3));
    }

    #[test]
    fn rows_added_at_one_place_both_stand() {
        assert_eq!(merge("a\n", "a\nmine\n", "a\ntheirs\n").text, "a\ntheirs\nmine\n");
        assert_eq!(merge("a\n", "a\nmine\n", "a\nmi\n").conflict, Some(3));
    }

    #[test]
    fn no_new_line_of_either_side_is_lost() {
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..3000 {
            let base: Vec<_> = (0..random.usize(..8)).map(|_| random.u8(..4).to_string()).collect();
            let [typed, disk] = ["typed", "disk"].map(|side| {
                let mut lines = base.clone();
                for edit in 0..random.usize(..4) {
                    let at = random.usize(..=lines.len());
                    let end = random.usize(at..=lines.len().min(at + 2));
                    lines.splice(at..end, random.bool().then(|| format!("{side}{edit}")));
                }
                lines.join("\n")
            });
            let base = base.join("\n");
            assert_eq!(merge(&base, &typed, &base).text, typed);
            assert_eq!(merge(&base, &base, &disk).text, disk);
            assert_eq!(merge(&base, &disk, &disk).text, disk);
            let merged = merge(&base, &typed, &disk).text;
            for line in disk.lines().filter(|line| line.starts_with("disk")) {
                assert!(merged.lines().any(|kept| kept == line), "{merged}");
            }
            for line in typed.lines().filter(|line| line.starts_with("typed")) {
                assert!(merged.contains(line), "{merged}");
            }
        }
    }
}
