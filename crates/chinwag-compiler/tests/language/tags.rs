//! The type `tags`.

use std::collections::BTreeSet;

use chinwag::World;

use crate::harness::{Project, check, play};

#[test]
fn tags_are_tested_added_and_removed_in_any_case() {
    play(
        r#"
        global clues: tags = "Rope,  knife, rope"
        var found = "ÉPÉE"
        : {clues}; {"ROPE" in clues}; {not "murder" in clues}; {"rop" in clues}; {"" in clues}
        set clues += "Murder"
        set clues += found
        set clues -= "KNIFE, absent"
        : {clues}; {"épée, murder" in clues}; {"knife, murder" in clues}
        set clues = found
        : {clues == "Épée"}; {clues - found == ""}
        --- play
        : knife, rope; true; true; false; false
        : murder, rope, épée; true; false
        : true; true
        end
    "#,
    );
}

#[test]
fn the_host_changes_tags_as_it_would_a_set() {
    let story = Project::of("global clues: tags = \"\"\nglobal gold = 1\n: Hello.").story();
    let (mut world, mut model, mut dice) = (World::new(&story, 0), BTreeSet::new(), 1u32);
    for step in 0..3000 {
        dice = dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let (number, is_set) = ((dice >> 20) % (3 + step / 30), dice >> 9 & 1 == 0);
        let tag = ["", "é", "a b", "+long_name_"][number as usize % 4].to_owned();
        let tag = format!("{tag}{}", number / 4);
        assert_eq!(world.has_tag("clues", &tag.to_uppercase()).unwrap(), model.contains(&tag));
        world.set_tag("clues", &tag.to_uppercase(), is_set).unwrap();
        _ = if is_set { model.insert(tag) } else { model.remove(&tag) };
        assert_eq!(world.tags("clues").unwrap(), Vec::from_iter(model.iter().cloned()));
    }
    let refusal = world.tags("gold").unwrap_err().to_string();
    assert_eq!(refusal, "`gold` is not a variable of type `tags`");
}

#[test]
fn only_text_goes_with_tags() {
    check(
        r#"
        global clues: tags = ""
        global plain = "a, b"
        set clues += 3
        //^ error: this is a whole number, but text is needed
        : Yes. [if "a" in plain]
        //^ error: `in` needs a set, a list or tags
        : Yes. [if clues < "a"]
        //^ error: neither more nor less
    "#,
    );
}
