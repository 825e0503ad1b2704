//! Checks a story's tables before a search. The runtime checks each index as it reads it, but a
//! search reads all of them, and numbers its own tables by them.

use chinwag::Error;
use chinwag::format::*;
use chinwag::view::Linked;
use rustc_hash::FxHashSet;

pub(super) fn check(story: &Linked) -> Result<(), Error> {
    let damaged = |cause| Err(Error::Damaged(format!("this compiled file is damaged: {cause}")));
    if !(0..story.module_count()).all(|module| blocks_nest(story.code(module))) {
        damaged("its blocks overlap")
    } else if !instances_fit(story) || !links_fit(story) {
        damaged("it refers to parts that it does not have")
    } else if !is_tree(story) {
        damaged("it has a statement in two places")
    } else {
        Ok(())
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
    let exists = |pos: Pos| (pos.node as usize) < story.code_of(pos.instance).nodes.len();
    let binding_fits = |binding: &Binding| {
        let count = match binding.kind() {
            BindingKind::Cell | BindingKind::Stored => links.variables.len(),
            BindingKind::Host => links.globals.len(),
            _ => return true,
        };
        (binding.a as usize) < count
    };
    let splice_fits = |splice: &Splice| exists(splice.wording) && exists(splice.identity);
    links.bindings.iter().all(binding_fits) && links.splices.iter().all(splice_fits)
}

fn is_tree(story: &Linked) -> bool {
    let mut met = FxHashSet::default();
    let instances = (0..).zip(story.links.instances.iter()).filter(|it| it.1.plays_sections());
    let roots =
        |(instance, _)| story.roots(instance).into_iter().map(move |node| Pos { instance, node });
    let mut pending: Vec<Pos> = instances.flat_map(roots).collect();
    while let Some(pos) = pending.pop() {
        if !met.insert(pos) {
            return false;
        }
        pending.extend(story.at(pos).children().map(|child| child.pos));
    }
    true
}
