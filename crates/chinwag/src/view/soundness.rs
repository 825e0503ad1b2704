//! Checks a whole story's tables. Play checks each index as it reads it, but a search reads all of
//! them, and numbers its own tables by them.

use rustc_hash::FxHashSet;

use super::{At, Linked};
use crate::error::Error;
use crate::format::{Binding, BindingKind, Code, Drawing, Node, NodeKind, Pos, Splice};

impl<'s> Linked<'s> {
    /// Refuses a story whose statements are no tree, or that numbers something which it lacks.
    pub fn check_soundness(&'s self) -> Result<(), Error> {
        let cause = if !self.codes.iter().all(blocks_nest) {
            "its blocks overlap"
        } else if !instances_fit(self) || !links_fit(self) {
            "it refers to parts that it does not have"
        } else if !is_tree(self) {
            "it has a statement in two places"
        } else {
            return Ok(());
        };
        Err(Error::Damaged(format!("this compiled file is damaged: {cause}")))
    }
}

fn blocks_nest(code: &Code) -> bool {
    let mut ends = vec![code.nodes.len() as u32];
    (0..).zip(code.nodes.iter()).all(|(index, node)| {
        while ends.pop_if(|end| *end <= index).is_some() {}
        let fits = ends.last().is_some_and(|&outer| index < node.end && node.end <= outer);
        ends.push(node.end);
        fits
    })
}

fn instances_fit(story: &Linked) -> bool {
    let (instances, modules) = (story.links.instances, story.module_count());
    let nodes: usize = instances.iter().map(|it| story.code(it.module).nodes.len()).sum();
    let totals = story.links.totals.at(0);
    (0..modules).all(|module| story.instance_record(module).module == module)
        && instances.iter().all(|instance| instance.module < modules)
        && totals.sections.max(totals.mark_words) as usize <= nodes
}

fn links_fit(story: &Linked) -> bool {
    let links = &story.links;
    let exists = |pos: Pos| (pos.node as usize) < story.instance(pos.instance).code().nodes.len();
    let binding_fits = |binding: &Binding| match binding.kind() {
        BindingKind::Cell | BindingKind::Stored => (binding.a as usize) < links.variables.len(),
        BindingKind::Host => (binding.a as usize) < links.globals.len(),
        BindingKind::Temp => (binding.b as usize) < story.instance(binding.a).code().temps.len(),
        BindingKind::Local
        | BindingKind::Constant
        | BindingKind::Derived
        | BindingKind::Node
        | BindingKind::Unbound => true,
    };
    let splice_fits = |splice: &Splice| exists(splice.wording) && exists(splice.identity);
    let is_member = |&pos: &Pos| exists(pos) && story.at(pos).is_plain_section();
    let drawing_fits = |(index, it): (u32, &Drawing)| {
        let row = story.instance(it.module).at(it.seat.parent);
        let is_leap = matches!(it.seat.kind(), NodeKind::Call | NodeKind::Offer);
        let flags = Node::IMPLIED | Node::LAST;
        let seat =
            Node { kind: it.seat.kind, flags, parent: row.pos.node, a: index, ..Node::DAMAGED };
        let is_own = |seat: At| seat.is_seat() && seat.node.a == index;
        row.is_pick() && is_leap && it.seat == seat && row.children().all(is_own)
    };
    links.pooled.iter().all(is_member)
        && (0..).zip(links.drawings.iter()).all(drawing_fits)
        && links.bindings.iter().all(binding_fits)
        && links.splices.iter().all(splice_fits)
}

fn is_tree(story: &Linked) -> bool {
    let mut met = FxHashSet::default();
    let playing = story.instances().filter(|it| it.plays_sections());
    let mut pending = Vec::from_iter(playing.flat_map(|it| it.roots()));
    while let Some(statement) = pending.pop() {
        if !met.insert(statement.pos) {
            return false;
        }
        pending.extend(statement.children());
    }
    true
}
