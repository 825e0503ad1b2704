//! Tells a move from a twin, for a save that has no outline of its story.
//!
//! Format 1 came with stamps that were derived from a row's words and its section's name, so like
//! rows in two modules had one id. The one that is left may have been there all along.

use super::{Finder, Keyed, MOST_ROWS};
use crate::format::stamps;
use crate::save::routes::with_block;
use crate::view::census::{SECTION, VARIABLE};
use crate::view::{At, Instance, SymbolKind};

impl<'r> Finder<'r> {
    /// Whether the save cannot tell what another module had. A use that is gone has only new heirs.
    fn may_meet_twins(&self, path: &str) -> bool {
        let former = self.former();
        let was_a_use = || former.parent_of(path).is_some() && self.present(path).is_none();
        !former.is_outlined && !path.is_empty() && !was_a_use()
    }

    /// Whether an instance had entered a section of the name that this one has or had.
    fn had_entered(&self, path: &str, root: At) -> bool {
        let mut names =
            root.section().into_iter().flat_map(|it| it.former_names().chain([it.name()]));
        names.any(|name| self.former().mentions(path, &[SECTION, name].concat()))
    }

    /// Whether it is in a namesake of the saved section that opens with a line that was never said,
    /// or has the twin of a row that has stayed.
    pub(super) fn is_twin(&self, path: &str, found: Keyed<'r>) -> bool {
        let Some(root) = found.statement().map(At::written_root) else { return false };
        let is_old = |it: &At| stamps::mark_in(it.id().as_bytes()).is_none();
        let is_unsaid = |it: At| {
            let former = self.former();
            it.is_line()
                && it.is_certain()
                && !former.has_played_anywhere(it.id())
                && !former.mentions(path, it.id())
        };
        let opener = || {
            let rows = root.children().take(MOST_ROWS).take_while(|it| !it.statement().leaves());
            rows.filter(is_old).find(|it| it.is_line())
        };
        let has_other_twin = || {
            let Some(own) = self.present(path) else { return false };
            let mut rows = with_block(root).take(MOST_ROWS).filter(|it| it.has_text());
            rows.any(|it| stamps::is_derived(it.id()) && Keyed::find(own, it.id()).is_some())
        };
        self.may_meet_twins(path)
            && self.had_entered(path, root)
            && (opener().is_some_and(is_unsaid) || has_other_twin())
    }

    /// Whether the save shows that a module did not always have a key.
    pub(super) fn has_surely_moved(&self, path: &str, key: &str, found: Keyed<'r>) -> bool {
        if !self.may_meet_twins(path) || self.has_new_variable(found.instance(), key) {
            return true;
        }
        let (former, module) = (self.former(), found.instance());
        let own = self.present(path);
        let is_tied = own.is_some() && self.is_tied(path, module);
        let root = found.statement().map(At::written_root);
        let Some((root, section)) = root.and_then(|it| Some((it, it.section()?))) else {
            return is_tied;
        };
        let name = [SECTION, section.name()].concat();
        let has_namesake = own.is_some_and(|own| Keyed::find(own, &name).is_some());
        let is_derived = stamps::is_derived(key.trim_start_matches('>'));
        // A call that has played would have entered it, had it been there.
        let is_called = || {
            let mut sites = self.routes().ways_in(root).iter();
            !former.mentions(module.module_name(), &name)
                && sites.any(|site| former.has_played(&site.instance().path(), site.id()))
        };
        is_derived && !has_namesake && !self.had_entered(path, root)
            || is_tied && !(is_derived && has_namesake)
            || is_called()
    }

    /// A save has every variable of the playthrough, so a module with one that it lacks is new.
    pub(super) fn has_new_variable(&self, module: Instance, key: &str) -> bool {
        let lasting = module.declarations(SymbolKind::Var).filter(|it| it.scope().is_for_all());
        let mut keys = lasting.map(|it| [VARIABLE, it.name()].concat());
        let is_known = self.former().knows(module.module_name());
        module.plays_sections() && keys.any(|it| !is_known || it == key)
    }

    /// Has a note made, the first time that a key is followed to what may be its twin.
    pub(super) fn doubt(&self, path: &str, key: &str, found: Keyed<'r>) {
        let module = found.instance();
        if !self.may_meet_twins(path)
            || self.company(path).sure.contains(&module.index)
            || !self.known.doubted.borrow_mut().insert((path.into(), module.index))
        {
            return;
        }
        let key = match key.strip_prefix(SECTION).or(key.strip_prefix(VARIABLE)) {
            Some(name) => name.to_owned(),
            None => format!("@{}", key.trim_start_matches('>')),
        };
        self.doubts.borrow_mut().push(format!(
            "`{key}` is taken to have moved from `{path}` to `{}`, but a save of 0.1 cannot tell \
             whether that had its own; `[was]` would settle it",
            module.module_name()
        ));
    }
}
