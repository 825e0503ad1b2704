//! Names are equal in any Unicode normal form.

use chinwag::{Cast, World};
use chinwag_compiler::{Source, compile};

use crate::harness::play;

/// Each `§` is an `é`, in one form or the other.
const CASE: &str = r#"
    use caf§(pr§ = 2) as §tal
        reword @entr§e: Salut, {Zo§.r§le}.
    enum Th§: ferm§, ouvert
    global §tat: Th§ = Th§.ferm§
    global qui: speaker = Zo§
    var §cus = 1 per npc
    character Zo§ "Z" [#r§le: chef]
    phrase cl§: a key
    set §cus of Zo§ += 4
    call §tal
    call r§p(3)
    -> @arriv§e
    == r§p(n§: int)
    Zo§: {n§} {cl§} {§tal.pr§} {§cus of qui} {qui == Zo§} {§tat, select, ferm§ {shut} other {open}}
    == fin
    : {seen(§tal@entr§e)} {visits(r§p)} {"§" == "§"} [@arriv§e]
    --- file café
    param pr§ = 1
    : Hi. [@entr§e]
    --- play
    : Salut, chef.
    Z: 3 a key 2 5 true shut
    : true 1 true
    > set §tat = "ferm§"
    > get main.§tal.pr§ = 2
    end
"#;

#[test]
fn each_mention_may_be_in_either_form() {
    for seed in 0..24u64 {
        let mut bits = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_sub(1);
        let spell = |c: char| match c {
            '§' => {
                bits = bits.rotate_left(1);
                ["é", "e\u{301}"][bits as usize % 2].to_owned()
            }
            _ => c.into(),
        };
        play(&CASE.chars().map(spell).collect::<String>());
    }
}

#[test]
fn a_game_may_name_an_npc_in_either_form() {
    let story = compile(vec![Source::new("a", "global 값 = 0 per npc\n: Hi.")]).story.unwrap();
    let (mut world, cast) = (World::new(&story, 0), |npc| Cast { npc, player: "P" });
    world.set_for("\u{1100}\u{1161}\u{11b9}", 7, cast("か\u{3099}")).unwrap();
    assert_eq!(world.get_for("값", cast("が")), Ok(7.into()));
}
