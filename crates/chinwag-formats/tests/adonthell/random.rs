//! Random graphs play as the game's rules say that they should.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::model::{self, Graph};
use crate::{adlg, common, latin1};

const TESTS: &[&str] = &[
    "dock.a == 1",
    "dock.a",
    "not self.b",
    "dock.a & 1 == 0 and the_npc.c < 2",
    "self.b or dock.a",
    "the_player.d != 0 or self.b > 0",
    "Old Tam.c and self.b",
];
const CODE: &[&str] = &[
    "dock.a = dock.a + 1 & 3",
    "self.b = 1 - self.b",
    "the_npc.c += 1",
    "x = dock.a⏎dock.a = self.b⏎the_player.d = x",
    "if dock.a > 1:⏎  dock.a = 0⏎elif self.b:⏎  Old Tam.c = self.b == 1⏎else:⏎  the_npc.wave (1)",
];

#[derive(Clone, Debug)]
struct Node {
    is_reply: bool,
    fields: String,
    /// Followers, of which those that differ in kind from the first are left out.
    followers: Vec<Index>,
    /// Another node, whose followers this one has instead.
    copies: Option<Index>,
}

fn node() -> impl Strategy<Value = Node> {
    let condition = prop_oneof![
        4 => Just(String::new()),
        3 => select(TESTS).prop_map(|test| format!("§Cond if {test}:")),
        3 => select(TESTS).prop_map(|test| format!("§Cond elif {test}:")),
        1 => Just("§Cond else:".to_owned()),
    ];
    let code = prop::option::weighted(0.4, select(CODE));
    let fields = (condition, code, prop::bool::weighted(0.25), 0..8).prop_map(
        |(condition, code, loops, x)| {
            let code = code.map(|code| format!("§Vars {code}")).unwrap_or_default();
            format!("{condition} {code} §Loop {} §Pos {} 0", u8::from(loops), x * 20)
        },
    );
    let followers = prop::collection::vec(any::<Index>(), 0..7);
    (any::<bool>(), fields, followers, prop::option::weighted(0.15, any::<Index>())).prop_map(
        |(is_reply, fields, followers, copies)| Node { is_reply, fields, followers, copies },
    )
}

/// A tree, in which node `n` follows `parents[n]`, with a share of the nodes' other arrows.
fn rows(nodes: &[(Node, Index)], density: usize) -> String {
    let mut followers = vec![Vec::new(); nodes.len()];
    for (at, (_, parent)) in nodes.iter().enumerate().skip(1) {
        followers[at - 1 - parent.index(at.min(4))].push(at);
    }
    for (at, (node, _)) in nodes.iter().enumerate() {
        if at % density == 0 {
            followers[at].extend(node.followers.iter().map(|it| 1 + it.index(nodes.len() - 1)));
        }
        if let Some(other) = node.copies {
            followers[at] = followers[other.index(nodes.len())].clone();
        }
    }
    for list in &mut followers {
        let is_reply = list.first().map(|&first| nodes[first].0.is_reply);
        list.retain(|&it| Some(nodes[it].0.is_reply) == is_reply);
        list.sort();
        list.dedup();
    }
    let row = |(at, (node, _)): (usize, &(Node, Index))| {
        // The first nodes must all be of one kind.
        let is_reply = node.is_reply && followers.iter().any(|list| list.contains(&at));
        let arrows: String = followers[at].iter().map(|to| format!(" §> {to}")).collect();
        format!("{} Node {at}. {}{arrows}\n", if is_reply { "you" } else { "npc" }, node.fields)
    };
    nodes.iter().enumerate().map(row).collect()
}

proptest! {
    #![proptest_config(common::seeded(300))]

    #[test]
    fn an_import_plays_as_its_graph(
        nodes in prop::collection::vec((node(), any::<Index>()), 2..30),
        density in 1..6usize,
    ) {
        let input = latin1("ferry.adlg", &adlg(&rows(&nodes, density)));
        let graph = Graph::read(&input.bytes);
        let imported = chinwag_formats::import(&[input]);
        model::assert_says_each_node_once(&graph, &imported.sources[0].file.text);
        model::assert_agrees(&graph, &common::story(&imported), "ferry", 30);
    }
}
