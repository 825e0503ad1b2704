//! Seeded mutations of sound files. Whatever comes of them, it is never a panic or a long wait.

use std::time::{Duration, Instant};

use chinwag_formats::strife::model::Layout;
use chinwag_formats::strife::{self, Slot};
use fastrand::Rng;

use crate::{INN, SHOP, compiled, input, map_wad, pk3, saying, wad};

#[rustfmt::skip]
const SPLICES: &[&[u8]] = &[
    b"{", b"}", b"\"", b"\\", b";", b"=", b"/*", b"-", b"\0", b"\xff\xfe", b"\xc3", b"\r", b"\\x",
    b"\\777", b"0x", b"2147483647", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\0\0\0\x80",
    b"\x01\0\0\0", b"choice {", b"page {}", b"include = \"SCRIPT01\";", b"nextpage = -2147483648;",
    b"link = 1;", b"TEXTMAP\0",
];

fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng, keeps_length: bool) {
    let length = bytes.len();
    for _ in 0..rng.usize(1..5) {
        let at = rng.usize(..=bytes.len());
        let end = bytes.len().min(at + rng.usize(..40));
        let new = match rng.u8(..4) {
            0 => vec![rng.u8(..)],
            1 => bytes[at..end].repeat(2),
            2 => Vec::new(),
            _ => SPLICES[rng.usize(..SPLICES.len())].to_vec(),
        };
        let end = if keeps_length || rng.bool() { bytes.len().min(at + new.len()) } else { end };
        bytes.splice(at..end, new);
    }
    if keeps_length {
        bytes.truncate(if rng.u8(..20) == 0 { rng.usize(..=length) } else { length });
    }
}

fn damaged(sample: impl Into<Vec<u8>>, rng: &mut Rng, keeps_length: bool) -> Vec<u8> {
    let mut bytes = sample.into();
    mutate(&mut bytes, rng, keeps_length);
    bytes
}

fn text(rng: &mut Rng) {
    let file = input("SCRIPT01", damaged(if rng.bool() { SHOP } else { INN }, rng, false));
    if let (Some(lump), _) = strife::compile(&file, Layout::Retail) {
        let (text, _) = strife::decompile(&input("SCRIPT01", lump));
        compiled(&text.expect("what was compiled can be read"), Layout::Retail);
    }
    import(file);
}

fn binary(rng: &mut Rng) {
    let teaser = "conversation { actor = 3; page { dialog = \"Hm.\"; choice { text = \"Oh\"; } } }";
    let (text, layout) = if rng.bool() { (SHOP, Layout::Retail) } else { (teaser, Layout::Teaser) };
    let file = input("SCRIPT01", damaged(compiled(text, layout), rng, true));
    if let (Some(text), _) = strife::decompile(&file) {
        strife::compile(&input("a.usdf", text), layout);
    }
    import(file);
}

fn archive(rng: &mut Rng) {
    let map = map_wad("MAP01", &saying("Hi.", &["talk/inn.txt", "SCRIPT01"]));
    let bytes = match rng.u8(..4) {
        0 => damaged(map, rng, true),
        1 => damaged(wad(&[("SCRIPT01", &compiled(SHOP, Layout::Retail)), ("A", b"")]), rng, true),
        2 => pk3(&[("maps/a.wad", &damaged(map, rng, true)), ("talk/inn.txt", INN.as_bytes())]),
        _ => damaged(pk3(&[("maps/a.wad", &map), ("talk/inn.txt", INN.as_bytes())]), rng, true),
    };
    let file = input("mod.pk3", bytes);
    let slot = if rng.bool() { Slot::Map("MAP01".into()) } else { Slot::of_file("DIALOG01") };
    strife::pack(Some(&file), &[(slot, input("inn", INN))], Layout::Retail);
    import(file);
}

fn extras(rng: &mut Rng) {
    const SCRIPT: &str = r#"namespace = "ZDoom"; conversation { id = 1; page { name = "$A";
        dialog = "$B"; goodbye = "$A"; choice { text = "$B"; log = "$A"; yesmessage = "$B";
        displaycost = true; cost { item = "Coin"; amount = 1; } } } }"#;
    const SAMPLES: [(&str, &str); 4] = [
        (
            "LANGUAGE.1",
            r#"[enu default] A = "\cgA @[x]" "\x41"; B = "$$A"; [de] $ifgame(doom) A = "Ä";"#,
        ),
        (
            "LANGUAGE.2",
            "default,Identifier,Filter,de fr\n\"B, \"\"b\"\"\",B,,ß\n,,,\nfor %u,TXT_TRADE",
        ),
        ("LMACROS", "name,note,m,f,n,o\nx,,he,she,they,it\n"),
        (
            "MAPINFO",
            "include LMACROS gameinfo { AddDialogues = \"DIALOG01\", \"b\" Dialogue = \"a\" }",
        ),
    ];
    let mut files = SAMPLES.map(|(name, text)| (name, text.as_bytes().to_vec()));
    mutate(&mut rng.choice(&mut files).unwrap().1, rng, false);
    let mut files = Vec::from_iter(files.iter().map(|(name, bytes)| (*name, &bytes[..])));
    files.push(("DIALOG01", SCRIPT.as_bytes()));
    import(input("mod.pk3", pk3(&files)));
}

/// What imports with no error must compile with none.
fn import(file: chinwag_formats::Input) {
    let imported = chinwag_formats::import(&[file]);
    let mut told = crate::shown(&imported.diagnostics);
    if !imported.has_errors() {
        let scripts: String = imported.sources.iter().map(|it| it.file.text.as_str()).collect();
        let build = chinwag_compiler::compile(imported.sources);
        told += &crate::shown(&build.diagnostics);
        assert!(build.story.is_some() || scripts.is_empty(), "{told}{scripts}");
    }
}

/// Tries seeds from 0 while `goes_on`, and fails at the end with those that failed.
fn fuzz(case: fn(&mut Rng), goes_on: impl Fn(u64) -> bool) {
    const PATIENCE: Duration = Duration::from_secs(30);
    let (mut failed, mut seed) = (Vec::new(), 0);
    while goes_on(seed) {
        let start = Instant::now();
        let ran = std::panic::catch_unwind(|| case(&mut Rng::with_seed(seed)));
        failed.extend((ran.is_err() || start.elapsed() > PATIENCE).then_some(seed));
        seed += 1;
    }
    println!("{seed} cases");
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

fn fuzz_for_ten_minutes(case: fn(&mut Rng)) {
    let start = Instant::now();
    fuzz(case, |_| start.elapsed() < Duration::from_secs(600));
}

#[test]
fn damaged_files_are_read_or_refused() {
    for case in [text, binary, archive, extras] {
        fuzz(case, |seed| seed < 150);
    }
}

#[test]
#[ignore = "takes ten minutes"]
fn fuzz_text() {
    fuzz_for_ten_minutes(text);
}

#[test]
#[ignore = "takes ten minutes"]
fn fuzz_binary() {
    fuzz_for_ten_minutes(binary);
}

#[test]
#[ignore = "takes ten minutes"]
fn fuzz_archives() {
    fuzz_for_ten_minutes(archive);
}

#[test]
#[ignore = "takes ten minutes"]
fn fuzz_language_and_mapinfo() {
    fuzz_for_ten_minutes(extras);
}
