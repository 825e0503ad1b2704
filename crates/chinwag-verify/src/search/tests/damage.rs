//! Compiled files that are damaged, though their checksum is right.

use fastrand::Rng;

use super::*;

const HEADER: usize = 20;

fn damaged(whole: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    for _ in 0..rng.usize(1..=4) {
        // The link tables come last, and are small.
        let from = if rng.bool() { HEADER } else { bytes.len() * 7 / 8 };
        let at = rng.usize(from..bytes.len() - 4);
        match rng.u8(..5) {
            0 => bytes[at] = rng.u8(..),
            1 => bytes[at] ^= 1 << rng.u8(..8),
            2 => bytes[at..at + 4].fill(0xFF),
            3 => bytes[at..at + 4].fill(0),
            _ => bytes[at] = rng.u8(..30),
        }
    }
    let checksum = crc32fast::hash(&bytes[HEADER..]);
    bytes[HEADER - 4..HEADER].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn damaged_files_are_refused_or_searched() {
    let (mut refused, mut searched) = (0, 0);
    for seed in 0..20 * effort() {
        let Some(story) = compile(stories::story(seed)).story else { continue };
        let (whole, mut rng) = (story.to_bytes(), Rng::with_seed(seed));
        for _ in 0..25 {
            let Ok(story) = Story::from_bytes(damaged(&whole, &mut rng)) else { continue };
            let options =
                Options { time: Duration::from_millis(20), threads: 1, ..Options::default() };
            let Ok(report) = verify(&story, &options, &|_| {}) else {
                refused += 1;
                continue;
            };
            report.findings.iter().take(1).for_each(|it| _ = it.path.to_test(&story));
            searched += 1;
        }
    }
    println!("{refused} refused, {searched} searched");
    assert!(refused >= 20 && searched >= 100, "{refused} refused, {searched} searched");
}
