use chinwag_formats::strife::model::{Dialect, Item, Layout, Rules};
use chinwag_formats::{Format, strife};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{SHOP, assert_holds, compiled, input, read, read_clean};

fn decompiled(bytes: &[u8]) -> String {
    strife::decompile(&input("SCRIPT01", bytes)).0.unwrap()
}

fn number(values: impl Strategy<Value = i32> + 'static) -> BoxedStrategy<Vec<u8>> {
    values.prop_map(|value| value.to_le_bytes().to_vec()).boxed()
}

fn field(size: usize, most: usize) -> BoxedStrategy<Vec<u8>> {
    let letters = vec(prop_oneof![20 => b' '..=b'~', 1 => Just(b'\n'), 1 => Just(0xe9)], 0..=most);
    letters.prop_map(move |text| [&text[..], &vec![0; size - text.len()]].concat()).boxed()
}

fn joined(parts: Vec<BoxedStrategy<Vec<u8>>>) -> BoxedStrategy<Vec<u8>> {
    parts.prop_map(|parts| parts.concat()).boxed()
}

/// Laid out here a second time, so that the property does not rest on the crate's own offsets.
fn page(layout: Layout) -> BoxedStrategy<Vec<u8>> {
    let item = || number(prop_oneof![Just(0), Just(-1), -9..344]);
    let need = || number(prop_oneof![Just(-1), 1..344]);
    let mut parts = vec![number(0..3), item()];
    if layout == Layout::Retail {
        parts.extend([item(), item(), item(), number(-2..9)]);
        parts.extend([field(16, 15), field(8, 8), field(8, 8)]);
    } else {
        parts.extend([number(0..200), field(16, 15)]);
    }
    parts.push(field(320, 319));
    for _ in 0..5 {
        let mut choice = vec![item(), need(), need(), need(), item(), item(), item()];
        choice.extend([field(32, 31), field(80, 79), number(-9..9), number(any::<i32>())]);
        choice.push(field(80, 79));
        let empty = [&[0; 4][..], &[0xff; 12], &[0; 212]].concat();
        parts.push(prop_oneof![joined(choice), Just(empty)].boxed());
    }
    joined(parts)
}

fn lump() -> impl Strategy<Value = (Layout, Vec<Vec<u8>>)> {
    let layouts = prop_oneof![Just(Layout::Retail), Just(Layout::Teaser)];
    layouts.prop_flat_map(|layout| (Just(layout), vec(page(layout), 1..5)))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1996),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn binary_to_text_and_back_gives_the_same_pages((layout, pages) in lump()) {
        let bytes = pages.concat();
        prop_assert_eq!(compiled(&decompiled(&bytes), layout), bytes);
    }
}

#[test]
fn text_to_binary_and_back_gives_the_same_text() {
    let shop = SHOP.replace("\r\n", "\n");
    assert_eq!(decompiled(&compiled(&shop, Layout::Retail)), shop);
}

#[test]
fn a_lump_is_known_by_any_name_and_placed_in_its_decompiled_text() {
    let bytes = compiled(SHOP, Layout::Retail);
    assert_eq!(Format::of("shop.bin", &bytes), Some(Format::Strife));
    let script = read_clean(&[input("shop.bin", bytes)]).remove(0);
    assert_eq!((script.dialect, script.rules), (Dialect::Binary(Layout::Retail), Rules::Vanilla));
    assert!(script.includes.is_empty());
    let pages = &script.conversations[0].pages;
    assert_eq!(pages[0].choices[0].give, Some(Item::Number(125)));
    let place = &pages[1].place;
    let row = &place.file.text[place.file.line_span(place.line()).range()];
    assert_eq!(
        (&*place.file.path, row.trim()),
        ("shop.bin (decompiled)", "page // 2, at byte 1516")
    );
}

#[test]
fn a_teaser_voice_is_a_number() {
    let text = "conversation { actor = 3; page { dialog = \"Hm.\"; voice = \"VOC12\"; } }";
    let bytes = compiled(text, Layout::Teaser);
    assert_eq!((bytes.len(), bytes[8]), (1488, 12));
    let script = read_clean(&[input("SCRIPT01", bytes)]).remove(0);
    assert_eq!(script.dialect, Dialect::Binary(Layout::Teaser));
    assert_eq!(script.conversations[0].pages[0].voice, "VOC12");
}

#[test]
fn damage_is_named() {
    let mut bytes = compiled(SHOP, Layout::Retail);
    let told = read(&[input("SCRIPT01", &bytes[..2000])]).1;
    assert_holds(&told, "error: SCRIPT01: page 2 of this binary lump has only 484 of its 1516");
    bytes[24..40].fill(b'Q');
    let told = read(&[input("SCRIPT01", bytes)]).1;
    assert_holds(&told, "warning: SCRIPT01: a `name` in the page at byte 0 fills its field");
}
