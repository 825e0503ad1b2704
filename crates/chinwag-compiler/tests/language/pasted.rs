//! Arrows that are meant as jumps and those that are not, and tags as they are pasted.

use crate::harness::{check, play};

#[test]
fn an_arrow_before_a_place_is_refused() {
    let endings = [
        "→ mill",
        "=> mill",
        "–> mill",
        "－＞ mill",
        "\u{f0e0} mill",
        "- > mill",
        "➡\u{fe0f} mill",
        "-> mill.",
        "-> “mill”",
        "-> mill\u{200b}",
        "-> old mill",
        "-> mill if true",
        "-> mill (1)",
        "→ shop",
        "→ shop.hub",
        "→ topics/fair",
        "→ @mine",
        "→ END",
        "home. → mlil",
    ];
    for start in ["* Go", "Ida: Go"] {
        for ending in endings {
            check(&format!(
                "use topics/fair as shop\n{start} {ending} [once]\n//^ error: looks like a jump\n\
                 == mill\n: A. [@mine]\n== old_mill\n: B.\n--- file topics/fair\n== hub\n: C."
            ));
        }
    }
}

#[test]
fn other_arrows_are_text() {
    play(
        r"
        Ida: Dover → Calais
        Ida: Go → mill, then ask again.
        Ida: Start => end
        Ida: Go \→ mill
        Ida: Go \-> mill.
        Ida: Two \// three
        * Town → mill -> mill
        == mill
        --- play
        Ida: Dover → Calais
        Ida: Go → mill, then ask again.
        Ida: Start => end
        Ida: Go → mill
        Ida: Go -> mill.
        Ida: Two // three
        menu Town → mill
    ",
    );
}

#[test]
fn a_tag_is_the_same_however_it_was_typed() {
    play(
        "
        global clues: tags = \"red\u{a0} key, cle\u{301}\"
        var found = \"lan\u{ad}tern、king’s ring\u{200b}，E\u{301}PÉE\"
        set clues += found
        : {clues}
        : {\"red key, clé, lantern, king's ring, épée\" in clues}
        set clues -= \"CLÉ, red\u{3000}key\"
        : {clues}
        --- play
        : clé, king's ring, lantern, red key, épée
        : true
        : king's ring, lantern, épée
    ",
    );
}
