//! Tells which of the rows that have one stamp are pasted copies.
//!
//! Chinwag 0.1 gave one derived id to equal rows of different scripts, and either may have changed
//! since. So between scripts, a row with a derived id is a copy only if it is known to be newer.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use chinwag::view::stamps::{is_derived, mark, mark_in};
use rustc_hash::FxHashSet;

use super::{Project, Site};
use crate::parser::parse_unstamped;
use crate::tree::ids::{Id, RowId};
use crate::{Diagnostic, RowKind, Span, Tree};

/// How many identical rows of a section are tried as the one that a stamp was made for.
const TWINS: u32 = 16;
/// A copied script may have hundreds of rows in doubt.
const DOUBTS_SHOWN: usize = 10;

pub(super) struct Pasted {
    /// Of its stamp.
    pub span: Span,
    /// The id that its new stamp is to answer to.
    pub former_id: String,
}

/// The rows that have one stamp, in order.
struct Group<'a> {
    id: &'a str,
    /// Those that are not known to be copies.
    kept: Vec<Site>,
    copies: Vec<Site>,
    /// The scripts in which something stored goes by the stamp.
    stored_in: Vec<usize>,
    /// Whether a change of stamp could break what goes unseen here.
    is_fixed: bool,
}

struct Search<'a> {
    project: &'a Project<'a>,
    /// Each script as it would read with no ids, and where its sections start.
    readings: Vec<OnceCell<(Tree, Vec<usize>)>>,
}

/// The copies in each script, and warnings about what is left in doubt between scripts. What is
/// left within one is a syntax error.
pub(super) fn find(project: &Project) -> (Vec<Vec<Pasted>>, Vec<Diagnostic>) {
    let search = Search { project, readings: vec![OnceCell::new(); project.scripts.len()] };
    let mut sites = BTreeMap::new();
    for &(id, site) in &project.repeats {
        let first = project.written[id];
        sites.entry(first).or_insert_with(|| (id, vec![first])).1.push(site);
    }
    let mut groups = Vec::from_iter(sites.into_values().map(|(id, all)| search.judge(id, all)));
    search.follow_neighbours(&mut groups);

    let mut copies = Vec::from_iter(project.scripts.iter().map(|_| Vec::new()));
    for group in &groups {
        let mut holding = FxHashSet::from_iter(group.kept.iter().map(|site| site.0));
        for &site in &group.copies {
            // Two scripts can each have derived it, and then saves know the row by it.
            let was_own = is_derived(group.id) && holding.insert(site.0);
            let former_id = match search.derived(site).filter(|_| !was_own) {
                Some((base, twin)) => Id::derived(base, twin).to_string(),
                None => group.id.to_owned(),
            };
            copies[site.0].push(Pasted { span: search.span(site), former_id });
        }
    }
    let mut doubtful = groups.iter().filter_map(|group| search.doubt(group));
    let mut doubts = Vec::from_iter(doubtful.by_ref().take(DOUBTS_SHOWN));
    if let (more @ 1.., Some(last)) = (doubtful.count(), doubts.last_mut()) {
        last.message += &format!("; the same goes for {more} more");
    }
    (copies, doubts)
}

impl Group<'_> {
    fn is_stored_in(&self, script: usize) -> bool {
        self.stored_in.binary_search(&script).is_ok()
    }

    /// Takes the rows among `rivals` to be copies, unless they pass a test that one of them passes.
    fn keep(&mut self, rivals: impl Fn(Site) -> bool, passes: impl Fn(Site) -> bool) -> bool {
        let tells = !self.is_fixed && self.kept.iter().any(|&it| rivals(it) && passes(it));
        self.copies.extend(self.kept.extract_if(.., |it| tells && rivals(*it) && !passes(*it)));
        tells
    }
}

impl<'a> Search<'a> {
    fn judge(&self, id: &'a str, kept: Vec<Site>) -> Group<'a> {
        let project = self.project;
        let mut scripts = Vec::from_iter(kept.iter().map(|site| site.0));
        scripts.dedup();
        let is_spread = scripts.len() > 1;
        let owners = Vec::from_iter(is_spread.then(|| project.holders(id)).into_iter().flatten());
        let owners = FxHashSet::from_iter(owners.into_iter().map(|(_, owner)| owner));
        let is_stored =
            |script: &usize| owners.contains(&Some(&*project.scripts[*script].0.module));
        let stored_in = Vec::from_iter(scripts.iter().copied().filter(is_stored));
        let is_foreign = |&script: &usize| project.scripts[script].0.origin.is_some();
        let is_fixed = project.is_mentioned(id)
            || scripts.iter().any(is_foreign)
            || is_spread && project.stored().is_partial
            // It is stored under another name, which may be that of any of them.
            || is_derived(id) && owners.contains(&None) && stored_in.len() < scripts.len();
        let mut group = Group { id, kept, copies: Vec::new(), stored_in, is_fixed };

        let at_home =
            FxHashSet::from_iter(group.kept.iter().copied().filter(|&it| self.is_home(it, id)));
        if is_spread && is_derived(id) {
            let is_listed = |&it: &usize| self.listed_in(it).is_some_and(|ids| ids.contains(id));
            // If it has left a module, the row that seems new may be that one.
            if scripts.iter().any(is_listed) && owners.len() == group.stored_in.len() {
                group.keep(|_| true, |site| is_stored(&site.0));
            }
        } else if !group.keep(|_| true, |site| is_stored(&site.0)) {
            group.keep(|_| true, |site| at_home.contains(&site));
        }
        let crowded = group.kept.chunk_by(|a, b| a.0 == b.0).filter(|rows| rows.len() > 1);
        for rows in Vec::from_iter(crowded.map(<[_]>::to_vec)) {
            let is_rival = |site: Site| site.0 == rows[0].0;
            if rows.windows(2).all(|pair| self.is_doubled(pair[0], pair[1])) {
                group.keep(is_rival, |site| site == rows[0]);
            } else {
                group.keep(is_rival, |site| at_home.contains(&site));
            }
        }
        group
    }

    /// Rows are pasted in runs, so where others of two sections were told apart, these go alike.
    fn follow_neighbours(&self, groups: &mut [Group]) {
        let mut pastes = FxHashSet::default();
        for group in groups.iter() {
            if let [original] = group.kept[..] {
                pastes.extend(
                    group.copies.iter().map(|&it| [original, it].map(|it| self.section(it))),
                );
            }
        }
        for group in groups.iter_mut().filter(|group| group.stored_in.len() < 2) {
            let [one, other] = group.kept[..] else { continue };
            let may_be_old = one.0 != other.0 && is_derived(group.id);
            let is_pasted = |from: Site, to: Site| {
                pastes.contains(&[self.section(from), self.section(to)])
                    && (!may_be_old || self.is_newer(to.0, from.0) && !group.is_stored_in(to.0))
            };
            match (is_pasted(one, other), is_pasted(other, one)) {
                (true, false) => _ = group.keep(|_| true, |site| site == one),
                (false, true) => _ = group.keep(|_| true, |site| site == other),
                _ => {}
            }
        }
    }

    fn doubt(&self, group: &Group) -> Option<Diagnostic> {
        let (&first, &last) = group.kept.first().zip(group.kept.last())?;
        if first.0 == last.0 || is_derived(group.id) {
            return None;
        }
        let place = |site: Site| self.project.scripts[site.0].0.place(self.span(site));
        let (here, there) = (place(last), place(first));
        let message = format!(
            "the stamp `@{}` is also on line {} of {}, and nothing tells which is a copy",
            group.id,
            there.line(),
            there.file.path
        );
        let help =
            "both still work; delete the stamp of the newer row, and run `chinwag fmt` again";
        Some(
            Diagnostic::warning(here, message).with_help(help).with_related(there, "the other row"),
        )
    }

    fn listed_in(&self, script: usize) -> Option<&FxHashSet<String>> {
        self.project.stored().listed_in(&self.project.scripts[script].0.module)
    }

    /// Whether a script has been made since the texts of another were listed.
    fn is_newer(&self, script: usize, than: usize) -> bool {
        self.listed_in(script).is_none() && self.listed_in(than).is_some()
    }

    /// Whether a stamp was made for a row with these words, in this section.
    fn is_home(&self, site: Site, id: &str) -> bool {
        let Some((base, _)) = self.derived(site) else { return false };
        let Some(held) = mark_in(id.as_bytes()) else { return id.as_bytes().starts_with(&base) };
        let module = &self.project.scripts[site.0].0.module;
        (1..=TWINS).any(|twin| mark(module, &Id::derived(base, twin)) == held)
    }

    /// Whether a row is followed at once by its double, so that it cannot matter which came first.
    fn is_doubled(&self, (script, above): Site, (_, below): Site) -> bool {
        let (source, tree) = self.project.scripts[script];
        let block = |first: usize| {
            let whole = tree.rows[first].span.to(tree.rows[tree.rows[first].end as usize - 1].span);
            let line = source.file.line_span(tree.rows[first].line);
            &source.file.text[line.start as usize..whole.end as usize]
        };
        tree.rows[above].end as usize == below && block(above) == block(below)
    }

    fn reading(&self, script: usize) -> &(Tree, Vec<usize>) {
        self.readings[script].get_or_init(|| {
            let tree = parse_unstamped(&self.project.scripts[script].0.file.text);
            let is_header = |&row: &usize| matches!(tree.rows[row].kind, RowKind::Section { .. });
            let headers = (0..tree.rows.len()).filter(is_header).collect();
            (tree, headers)
        })
    }

    fn derived(&self, (script, row): Site) -> Option<([u8; 8], u32)> {
        let RowId::Derived { base, twin } = self.reading(script).0.rows[row].id else {
            return None;
        };
        Some((base, twin))
    }

    fn section(&self, (script, row): Site) -> Site {
        (script, self.reading(script).1.partition_point(|&header| header < row))
    }

    fn span(&self, (script, row): Site) -> Span {
        let row = &self.project.scripts[script].1.rows[row];
        if let RowId::Explicit(span) = row.id { span } else { row.span }
    }
}
