//! The places that Yarn's editors give nodes.

use crate::writer::layout_file;
use crate::yarn::flow::{Flow, Role};

/// A card shows a node's lines, so it takes about twice the room that Yarn's editors do.
const SCALE: f64 = 2.0;

/// The layout of each module that has a node with a position.
pub fn files(flow: &Flow) -> impl Iterator<Item = (String, String)> {
    let mut cards = vec![Vec::new(); flow.modules.len()];
    for section in &flow.sections {
        if let Role::Node(node) = section.role
            && let Some([x, y]) = node.position.map(|it| it.map(|it| (it * SCALE).round() as i32))
        {
            cards[section.module].push((section.name.clone(), (x, y)));
        }
    }
    // A header that was only copied from node to node tells less than the editor's own layout.
    let placed = flow.modules.iter().zip(cards).filter(|(_, cards)| {
        cards.len() == 1 || cards.windows(2).any(|pair| pair[0].1 != pair[1].1)
    });
    placed.map(|(module, cards)| layout_file(module, cards))
}
