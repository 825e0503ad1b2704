//! Which statements a `[for]` may play many times over.

use chinwag::view::{At, Destination, Linked, Pos, Statement};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::search::survey::plain_sections;

/// The sections that may run within a turn of a `[for]`.
#[derive(Default)]
pub(in crate::search) struct Repeated(FxHashSet<Pos>);

impl Repeated {
    pub fn of(story: &Linked, statements: &[Pos]) -> Self {
        // A value's section is `None`, which leads on to all that it may be.
        let any = Vec::from_iter(plain_sections(story).map(|it| Some(it.arrival().section.pos)));
        let (mut onward, mut pending) = (FxHashMap::from_iter([(None, any)]), Vec::new());
        for at in statements.iter().map(|&pos| story.at(pos)) {
            let target = match at.statement().exit() {
                Some(Destination::Fixed(target)) => Some(target.arrival().section.pos),
                Some(Destination::Computed(_)) => None,
                None => continue,
            };
            onward.entry(Some(at.root().pos)).or_default().push(target);
            let comes_back = !matches!(at.statement(), Statement::Jump(_));
            pending.extend((comes_back && at.lineage().any(At::repeats)).then_some(target));
        }
        let mut sections = FxHashSet::default();
        while let Some(section) = pending.pop() {
            sections.extend(section);
            pending.extend(onward.remove(&section).into_iter().flatten());
        }
        Self(sections)
    }

    pub fn holds(&self, statement: At) -> bool {
        statement.lineage().any(|it| it.repeats() || self.0.contains(&it.pos))
    }
}
