//! The two shapes of id that `chinwag fmt` writes.
//!
//! A *derived* id comes from a row's section and words alone, so two branches can give it to
//! different rows. A *fresh* stamp is partly random. Its other part is a mark of the module and the
//! id that the row had until then, by which a save or mod that knows the row by that id finds it.

use super::fingerprint;

/// With no vowels an id spells no word.
pub const ALPHABET: &[u8; 30] = b"bcdfghjklmnpqrstvwxz0123456789";
/// How many of [`ALPHABET`] are letters. A derived id begins with one, and a fresh stamp with a digit.
pub const LETTERS: u64 = 20;
/// The length of a stamp, which is the most that a module holds in place.
pub const LEN: usize = 8;

const RADIX: u64 = ALPHABET.len() as u64;
/// How many stamps share a mark. More would make marks likelier to agree by chance.
const DRAWS: u64 = 9000;
const MARKS: u64 = (RADIX - LETTERS) * RADIX.pow(LEN as u32 - 1) / DRAWS;

/// Whether an id looks derived, as `pbm0czmz` and its twin `pbm0czmz_2` do.
pub fn is_derived(id: &str) -> bool {
    let (base, twin) = id.split_once('_').unwrap_or((id, "2"));
    base.len() == LEN
        && base.starts_with(|first: char| first.is_ascii_lowercase())
        && base.bytes().all(|it| ALPHABET.contains(&it))
        && twin.parse::<u32>().is_ok()
}

/// Whether an id has either shape, and so is no name that a writer chose.
pub fn is_stamp(id: &str) -> bool {
    is_derived(id) || mark_in(id.as_bytes()).is_some()
}

/// What each fresh stamp holds of a row that had this id in this module.
pub fn mark(module: &str, former_id: &str) -> u32 {
    (u64::from(fingerprint(&[module, "@", former_id].concat())) % MARKS) as u32
}

/// The [`mark`] in an id, if that is a fresh stamp.
pub fn mark_in(id: &[u8]) -> Option<u32> {
    let (first, rest) = id.split_first().filter(|it| id.len() == LEN && it.0.is_ascii_digit())?;
    let number = rest.iter().try_fold(u64::from(first - b'0'), |number, byte| {
        Some(number * RADIX + ALPHABET.iter().position(|it| it == byte)? as u64)
    })?;
    rest.iter().any(u8::is_ascii_lowercase).then_some((number % MARKS) as u32)
}

/// Every stamp with a mark, starting from the one that `chance` picks. Each has a letter, so that
/// no spreadsheet takes it for a number.
pub fn with_mark(mark: u32, chance: u64) -> impl Iterator<Item = String> {
    let spelled = move |step| {
        let mut number = (chance % DRAWS + step) % DRAWS * MARKS + u64::from(mark);
        let mut bytes = [0; LEN];
        for byte in bytes[1..].iter_mut().rev() {
            *byte = ALPHABET[(number % RADIX) as usize];
            number /= RADIX;
        }
        bytes[0] = b'0' + number as u8;
        String::from_iter(bytes.map(char::from))
    };
    (0..DRAWS).map(spelled).filter(|it| mark_in(it.as_bytes()).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Scripts hold stamps, so a change here loses what was saved before they were stamped.
    #[test]
    fn a_stamp_gives_back_its_mark() {
        let mark = mark("inn", "pbm0czmz");
        assert_eq!(mark, 2851825);
        let stamps = std::collections::BTreeSet::from_iter(with_mark(mark, 77));
        assert!(stamps.len() > 8900);
        assert!(stamps.iter().all(|it| mark_in(it.as_bytes()) == Some(mark) && !is_derived(it)));
    }

    #[test]
    fn names_are_no_stamps() {
        for id in ["hello", "greeting", "12345678", "1stvisit", "pbm0czmz_", "pbm0czmz_x", ""] {
            assert!(!is_stamp(id), "{id}");
        }
        assert!(["pbm0czmz", "pbm0czmz_12", "3bm0czmz"].into_iter().all(is_stamp));
    }
}
