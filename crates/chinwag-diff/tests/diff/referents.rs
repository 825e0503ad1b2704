//! Rows that leave their state behind, and advice on uses. Each piece of advice is followed too.

use chinwag_diff::save_losses;

use crate::saves::{foretells, story, told};

const GIFT: &str = "--- t / do give(1) [once] [@vx3k27n2] / A: Hi. [@t4bfrslq]";
const TALK: &str = "== talk / call u [@h2d4204h] / A: Bye. [@mhxm732q]";

#[test]
fn a_copied_variable_starts_afresh() {
    let count = |n: &str| format!("== count / set {n} += 1 / A: Count {{{n}}}. [@vnwbtrjn]");
    let old = format!("var n = 0 / call count [@c] / {}", count("n"));
    let split = |left: &str, copy: &str, n: &str| {
        format!("{left}call b.count [@c] / --- b / {copy}{}", count(n))
    };
    let loss = "variable…now uses `b.n`…with `a.n`…rename or delete `a.n`…`[was a.n]`…write `a.n`";
    foretells(&old, &split("var n = 0 / ", "var n = 0 / ", "n"), &[loss]);
    foretells(&old, &split("", "var n = 0 [was a.n] / ", "n"), &[]);
    foretells(&old, &split("var n = 0 / ", "", "a.n"), &[]);
}

#[test]
fn a_variable_that_only_an_if_reads_is_followed() {
    let count = "== count / if n > 0 /     A: Many. [@vnwbtrjn]";
    let old = format!("var n = 0 / set n += 1 / call count [@c] / {count}");
    let new = format!("var n = 0 / set n += 1 / call b.count [@c] / --- b / var n = 0 / {count}");
    foretells(&old, &new, &["variable…now uses `b.n`"]);
}

#[test]
fn a_file_that_takes_the_name_of_another_takes_its_variables() {
    let (one, two) = ("var n = 0 / A: One {n}. [@xnwvp5g3]", "var n = 0 / A: Two {n}. [@bx1v34hc]");
    let old = format!("--- x / {one} / --- y / {two}");
    let losses = [
        "variable…now uses `y.n`…give it one that the old story did not have",
        "variable…now uses `z.n`…rename or delete `y.n`…`[was y.n]` on `z.n`",
    ];
    foretells(&old, &format!("--- y / {one} / --- z / {two}"), &losses);
    foretells(&old, &format!("--- w / {one} / --- z / {two}"), &[]);
    let (old, fresh) = (format!("--- x / {one}"), "--- x / var n = 0 / A: New {n}.");
    foretells(&old, &format!("{fresh} / --- y / {one}"), &["variable…now uses `y.n`…`[was x.n]`"]);
    let advised = one.replace("= 0", "= 0 [was x.n]");
    let fresh = "--- x / var m = 0 / A: New {m}.";
    foretells(&old, &format!("{fresh} / --- y / {advised}"), &[]);
}

#[test]
fn a_line_may_pass_between_variables_that_both_go_on() {
    let files = |x: &str, y: &str| {
        format!(
            "--- x / var n = 0 / A: X {{n}}. [@x] / == more / {x}end / \
             --- y / var n = 0 / A: Y {{n}}. [@y] / == more / {y}end"
        )
    };
    let line = "A: Some {n}. [@xnwvp5g3] / ";
    foretells(&files(line, ""), &files("", line), &[]);
}

#[test]
fn a_copied_use_starts_afresh() {
    let old = format!("use t as u / call talk [@c] / {TALK} / {GIFT}");
    let new = format!("use t as u / call b.talk [@c] / --- b / use t as u / {TALK} / {GIFT}");
    foretells(&old, &new, &["mark…now turns to `b.u`…name `a.u` in the row"]);
    foretells(&old, &new.replace("call u", "call a.u"), &[]);
    let keeps_nothing = |it: &str| story(&it.replace(" [once]", ""));
    let told = told(save_losses(&keeps_nothing(&old), &keeps_nothing(&new), false));
    assert!(told.iter().all(|it| !it.contains("now turns to")), "{told:#?}");
}

#[test]
fn a_use_goes_on_from_the_shared_copy_whose_place_it_takes() {
    let rest = format!("--- b / call t [@d] / {GIFT}");
    foretells(&format!("call t [@c] / {rest}"), &format!("use t as u / call u [@c] / {rest}"), &[]);
}

#[test]
fn a_section_that_is_left_to_forward_keeps_the_visits() {
    let hub = |was: &str| format!("== hub{was} / A: Visit {{visits(hub)}}. [@vbn2f80z]");
    let old = format!("-> hub / {}", hub(""));
    let new = format!("-> hub / == hub / -> b.hub / --- b / {}", hub(""));
    foretells(&old, &new, &["mark…goes by `b.hub`…rename or delete `a.hub`…`[was a.hub]`"]);
    let new = format!("-> door / == door / -> b.hub / --- b / {}", hub(" [was a.hub]"));
    foretells(&old, &new, &[]);
}

#[test]
fn was_is_advised_only_for_a_use_that_it_can_find() {
    let other = "--- c / use t as u / call u [@d]";
    let old = format!("use t as u / call talk [@c] / {TALK} / {other} / {GIFT}");
    let advice = |new: &str| {
        let told = told(save_losses(&story(&old), &story(new), false));
        let spent = told.iter().find(|it| it.contains("forgets that it has spent"));
        spent.unwrap_or_else(|| panic!("{told:#?}")).clone()
    };
    let undo = "keep `use t as u` in `a`";
    let inlined = old.replacen("use t as u / ", "", 1).replace("call u [@h2d4204h]", "A: Hi.");
    assert!(advice(&inlined).contains(undo));
    let moved = format!("call b.talk [@c] / --- b / use t as u / {TALK} / {other} / {GIFT}");
    let told = told(save_losses(&story(&old), &story(&moved), false));
    assert!(told.iter().all(|it| it.contains(undo)), "{told:#?}");
}

#[test]
fn was_is_advised_for_a_use_that_may_have_been_renamed() {
    let old = format!("use t as u / A: Hm. [@a] / {GIFT}");
    let new = |was: &str| format!("use t as v{was} / use t as w / A: Hm. [@a] / {GIFT}");
    let told = told(save_losses(&story(&old), &story(&new("")), false));
    assert!(!told.is_empty() && told.iter().all(|it| it.contains("`[was u]`")), "{told:#?}");
    foretells(&old, &new(" [was u]"), &[]);
}
