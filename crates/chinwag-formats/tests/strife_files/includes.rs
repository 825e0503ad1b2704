use chinwag_formats::strife::model::{Layout, Script, load_order};

use crate::{SHOP, assert_holds, compiled, input, read, read_clean, saying};

/// What the first page of each conversation says, in the order of loading.
pub fn said(scripts: &[Script], script: usize) -> Vec<&str> {
    let order = load_order(scripts, script).into_iter();
    order.map(|(script, at)| &*scripts[script].conversations[at].pages[0].dialog).collect()
}

#[test]
fn an_include_is_a_lump_name_or_a_path_in_any_case() {
    let scripts = read_clean(&[
        input("mod/maps/a.txt", saying("Own.", &["journal0", "talk\\\\INN.txt", "SCRIPT02"])),
        input("mod/Journal01.txt", saying("Journal.", &[])),
        input("mod/Talk/inn.txt", saying("Inn.", &[])),
        input("mod/script02.lmp", compiled(SHOP, Layout::Retail)),
    ]);
    assert_eq!(said(&scripts, 0), ["Journal.", "Inn.", "Patches, ten apiece.", "Own."]);
}

#[test]
fn a_missing_include_is_a_warning_and_a_way_out_is_an_error() {
    let told = |name| read(&[input("mod/a.txt", saying("Hi.", &[name]))]).1;
    assert_holds(&told("GONE"), "mod/a.txt:2:1: warning: no dialogue called `GONE` was found");
    for name in ["../b.txt", "/b.txt", "C:b.txt", "talk/../../b.txt"] {
        assert_holds(&told(name), "cannot be included: it leads out of the folder or archive");
    }
}

#[test]
fn a_cycle_is_an_error() {
    let told = read(&[input("A", saying("A", &["B"])), input("B", saying("B", &["A"]))]).1;
    assert_holds(&told, "B:2:1: error: `A` leads back to this file");
}

#[test]
fn a_file_is_read_once_however_often_it_is_included() {
    let chain = |length: usize| {
        Vec::from_iter((0..length).map(|at| {
            let next = format!("F{}", at + 1);
            let includes = vec![&*next; if at + 1 < length { 10 } else { 0 }];
            input(&format!("F{at}"), saying("Hi.", &includes))
        }))
    };
    assert_eq!(load_order(&read_clean(&chain(33)), 0).len(), 33);
    let mut too_long = chain(34);
    for _ in 0..2 {
        assert_holds(&read(&too_long).1, "includes go deeper than the limit of 32");
        too_long.reverse();
    }
}

#[test]
fn sharing_cannot_multiply_without_bound() {
    let shared = saying("Hi.", &[]) + &"conversation { id = 2; }".repeat(1_000);
    let users = (0..100).map(|at| input(&format!("F{at}"), saying("Hi.", &["SHARED"])));
    let told = read(&Vec::from_iter(users.chain([input("SHARED", shared)]))).1;
    assert_holds(&told, "more than the limit of 100000 conversations");
}

#[test]
fn only_vanilla_and_binary_scripts_load_script00_unasked() {
    let lump = compiled(SHOP, Layout::Retail);
    let scripts = read_clean(&[
        input("SCRIPT00", &lump),
        input("SCRIPT01", &lump),
        input("SCRIPT02.txt", SHOP),
        input("DIALOG03", saying("Hi.", &[])),
    ]);
    let common = Vec::from_iter(scripts.iter().map(|script| script.common));
    assert_eq!(common, [None, Some(0), Some(0), None]);
}
