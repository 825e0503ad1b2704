//! Uses that have taken the place of shared copies. Each goes on from where that had got to.

use super::{Finder, only};
use crate::view::census::SECTION;
use crate::view::{At, Instance, Role};

#[derive(Clone, Copy)]
pub(in crate::save) struct Detour<'r> {
    shared: Instance<'r>,
    used: Instance<'r>,
}

impl<'r> Detour<'r> {
    /// For the shared copy or an instance under it, the same under the use.
    pub fn take(self, instance: Instance) -> Option<Instance<'r>> {
        instance.lineage().last().filter(|top| top.index == self.shared.index)?;
        let (story, path) = (self.used.story, instance.path());
        let path = [&self.used.path(), path.strip_prefix(&*self.shared.path())?].concat();
        story.find_instance(&path).map(|index| story.instance(index))
    }
}

impl<'r> Finder<'r> {
    pub fn all_detours(&self) -> &[Detour<'r>] {
        self.known.all_detours.get_or_init(|| {
            let uses = self.story.instances().filter(|it| it.role() == Role::Used);
            match &self.contents.story {
                Some(outline)
                    if outline.modules.packed() == self.story.census().modules.packed() =>
                {
                    Vec::new()
                }
                Some(_) => uses.filter_map(|used| self.outlined_detour(used)).collect(),
                None => uses.filter_map(|used| self.played_detour(used)).collect(),
            }
        })
    }

    /// The use is new, in a module that named the shared copy, or else when none names that any more.
    fn outlined_detour(&self, used: Instance<'r>) -> Option<Detour<'r>> {
        let (former, user, alias) = (self.former(), used.parent()?, used.made_by()?.name());
        let shared = used.shared();
        let name = self.former_name(shared).filter(|_| shared.role() == Role::Shared)?;
        let is_new = |alias: &str| match self.former_name(user.shared()) {
            Some(user) => !former.had_use(user, alias),
            None => !former.was_used_as(name, alias),
        };
        if former.namers_of(name).is_empty() || !is_new(alias) {
            return None;
        }
        let links = user.links().into_iter().filter(|link| link.1.index == shared.index);
        only(links.filter(|link| link.0.is_empty() || is_new(link.0)))?;
        let is_user =
            |namer: &&str| self.heir(namer).is_some_and(|it| it.module() == user.module());
        let is_heir =
            !self.standing(shared.index).is_named || former.namers_of(name).iter().any(is_user);
        is_heir.then_some(Detour { shared, used })
    }

    /// What a module was called in the save's story, if that had it.
    fn former_name(&self, module: Instance<'r>) -> Option<&'r str> {
        let prints = &self.former().prints;
        let all = || {
            let found = prints.keys().filter_map(|&it| Some((self.story.find_module(it)?, it)));
            found.collect()
        };
        let renamed = || self.known.former_names.get_or_init(all).get(&module.index);
        prints.get_key_value(module.module_name()).map(|it| it.0).or_else(renamed).copied()
    }

    /// With no outline: a call into the use has played, and yet only the shared copy has.
    fn played_detour(&self, used: Instance<'r>) -> Option<Detour<'r>> {
        let (former, shared) = (self.former(), used.shared());
        let is_unknown = shared.role() == Role::Shared && self.saved_path(used).is_none();
        let path = self.saved_path(shared).filter(|_| is_unknown)?;
        let sites = || used.roots().into_iter().flat_map(|root| self.routes().ways_in(root));
        let has_played = |site: &At, id: &str| {
            let is_unique = || {
                self.homes_of(id).len() == 1 && self.copies_of(site.instance().module()).len() == 1
            };
            self.saved_path(site.instance()).is_some_and(|path| former.has_played(path, id))
                || former.has_played_anywhere(id) && is_unique()
        };
        let has_variables = || {
            let variables = self.story.variables_of(Some(used.index));
            variables.map(|it| self.story.variable(it)).any(|it| it.scope.is_for_all())
        };
        // No talk starts at a section that has parameters, so if one has played, a way there has gone.
        let is_closed =
            |&it: &At| it.parameters().count() > 0 && self.routes().ways_in(it).is_empty();
        // A use that was there has its variables in the save.
        let is_heir = || {
            let is_only =
                only(self.copies_of(shared.index).iter().filter(|it| it.role() == Role::Used));
            let user = used.parent().is_some_and(|user| self.saved_path(user).is_some());
            let mut closed = shared.roots().into_iter().filter(is_closed);
            let mut is_new = || has_variables() || closed.any(|it| self.had_played(it));
            user && is_only.is_some() && !self.standing(shared.index).is_named && is_new()
        };
        // An open menu names what its offers bring in, and so would have named the use.
        let is_open = |site: &At| {
            let items = self.contents.talks.iter().flat_map(|talk| &talk.hidden);
            let mut same =
                items.filter_map(|it| it.rsplit_once('@')).filter(|it| it.1 == site.id());
            same.any(|(path, id)| self.statement(path, id).is_some_and(|it| it.pos == site.pos))
        };
        if sites().any(|site| has_played(site, site.id()) || is_open(site)) || is_heir() {
            return Some(Detour { shared, used });
        }
        // The jump of a choice is named for the choice, and a talk may have stopped between the two.
        let is_chosen =
            |site: &At| site.id().strip_prefix('>').is_some_and(|it| has_played(site, it));
        let has_entered = former.keys_of(path).any(|key| key.starts_with(SECTION));
        (has_entered && !self.standing(shared.index).is_named && sites().any(is_chosen)).then(|| {
            self.doubts.borrow_mut().push(format!(
                "the use `{}` is taken to go on from `{}`, but a save of 0.1 cannot tell that it is new",
                used.path(),
                shared.path()
            ));
            Detour { shared, used }
        })
    }

    /// The detours from some instances, and those that all play must take.
    pub fn detours_from(&self, users: &[u32]) -> Vec<Detour<'r>> {
        let all = self.all_detours();
        let is_only_way = |detour: &Detour| {
            let ways = all.iter().filter(|it| it.shared.index == detour.shared.index);
            let way = only(ways.filter(|it| !self.is_idle(it.used)));
            way.is_some_and(|it| it.used.index == detour.used.index)
                && !self.standing(detour.shared.index).is_named
        };
        let is_from =
            |it: &Detour| it.used.parent().is_some_and(|user| users.contains(&user.index));
        all.iter().copied().filter(|it| is_from(it) || is_only_way(it)).collect()
    }

    /// The instance in which play now is, where it was in this one.
    pub fn detoured(&self, instance: Instance<'r>) -> Instance<'r> {
        let next = |&it: &Instance<'r>| self.detours.iter().find_map(|detour| detour.take(it));
        let way = std::iter::successors(Some(instance), next).take(self.detours.len() + 1);
        way.last().unwrap_or(instance)
    }
}
