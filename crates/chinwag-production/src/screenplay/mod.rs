//! The story as a screenplay. Each use of a module is a part, each section a scene, and each
//! statement a numbered row. The numbers do not depend on the layout, so all copies agree.

mod abridge;
mod cast;
mod flow;
mod fountain;
mod glossary;
mod html;
mod model;
mod order;
mod prose;
mod routes;
mod rows;
mod speech;
mod terms;

use chinwag::Story;
use chinwag::view::{At, Instance, Pos, SymbolKind};
use chinwag_compiler::Notes;
use rustc_hash::{FxHashMap, FxHashSet};

use cast::Company;
pub use model::Screenplay;
use model::{Number, Part, Place, Scene};
use prose::{Link, Prose, prose, spaced};
use routes::Routes;
use terms::Teller;

/// A scene lists no more of the rows that lead to it.
const MOST_WAYS_IN: usize = 8;

/// What goes into a screenplay.
#[derive(Clone, Copy, Default)]
pub struct Layout<'l> {
    /// For its first page.
    pub title: &'l str,
    /// The tag of the scripts' own language, or empty if that is unknown.
    pub source_language: &'l str,
    /// Keeps only the scenes in which this character may speak, each in full.
    pub character: Option<&'l str>,
    /// Writes out every use of a module, however many there are.
    pub is_full: bool,
}

impl Screenplay {
    /// In the story's language. If the character never speaks, it fails with those who do.
    pub fn of(story: &Story, notes: &Notes, layout: Layout) -> Result<Self, Vec<String>> {
        let order = order::reading_order(story);
        let mut company = Company::new(story, layout.character);
        let mut parts = parts(story, &order, notes, &mut company);
        let (mut cast, actor) = (company.roles(notes), company.actor());
        if layout.character.is_some() && actor.is_none() {
            return Err(cast.into_iter().map(|role| role.name).collect());
        }
        let places = places(&parts);
        if actor.is_some() {
            let is_theirs = |scene: &Scene| scene.rows.iter().any(|row| row.is_marked);
            parts.iter_mut().for_each(|part| part.scenes.retain(is_theirs));
        }
        parts.retain(|part| !part.scenes.is_empty());
        let present: FxHashSet<_> =
            parts.iter().flat_map(|it| &it.scenes).map(|it| it.number).collect();
        cast.iter_mut().for_each(|role| role.scenes.retain(|scene| present.contains(scene)));
        cast.retain(|role| !role.scenes.is_empty());
        if actor.is_none() && !layout.is_full {
            abridge::abridge(&mut parts);
        }
        let mut screenplay = Self {
            title: layout.title.into(),
            language: story.language().unwrap_or(layout.source_language).into(),
            source_language: layout.source_language.into(),
            glossary: glossary::glossary(story, &order, notes),
            targets: FxHashSet::default(),
            actor,
            cast,
            parts,
            places,
            present,
        };
        screenplay.targets = screenplay.find_targets();
        Ok(screenplay)
    }

    fn find_targets(&self) -> FxHashSet<Number> {
        let scenes = || self.parts.iter().flat_map(|part| &part.scenes);
        let rows = scenes().flat_map(|scene| &scene.rows);
        let all = (rows.flat_map(|row| row.terms.iter().chain([&row.words])))
            .chain(scenes().flat_map(|scene| scene.terms.iter().chain([&scene.ways_in])))
            .chain(self.parts.iter().flat_map(|part| &part.about))
            .chain(self.glossary.iter().map(|entry| &entry.meaning));
        let mut targets = FxHashSet::default();
        let mut add = |link: Link| targets.extend(self.reference(link).map(|it| it.number));
        all.for_each(|prose| prose.links(&mut add));
        targets
    }
}

fn parts<'s>(
    story: &'s Story,
    order: &[Instance<'s>],
    notes: &Notes,
    company: &mut Company<'s>,
) -> Vec<Part> {
    let routes = &Routes::of(order);
    let (mut parts, mut count) = (Vec::new(), 0);
    for &instance in order {
        let (teller, title) = (&Teller::new(story, instance.index), instance.path().into_owned());
        let scene = |root: At<'s>| {
            count += 1;
            let (number, is_translated) =
                (Number { scene: count, row: 0 }, story.translations().next().is_some());
            let company = &mut *company;
            let mut writer = rows::Writer { teller, notes, company, routes, is_translated, number };
            let name = root.section().map_or("when the talk ends".into(), |it| spaced(it.name()));
            let location = root.location();
            Scene {
                number: count,
                link: teller.link(root),
                title: if name == "start" { title.clone() } else { format!("{title}: {name}") },
                name,
                source: format!("{}:{}", location.file, location.line),
                notes: rows::notes(notes, root),
                terms: scene_terms(teller, root),
                ways_in: listed_ways(teller, routes.ways_in(root)),
                rows: writer.rows(root),
                same: None,
            }
        };
        let scenes = instance.roots().into_iter().map(scene).collect();
        let (module, changes) = (instance.module(), instance.overridden().count());
        parts.push(Part { about: about(teller, instance), title, module, changes, scenes });
    }
    parts
}

fn scene_terms<'s>(teller: &Teller<'s>, root: At<'s>) -> Vec<Prose> {
    let given = Prose::list(root.parameters().map(|(name, _)| Prose::name(name)), " and ");
    let given = (!given.is_empty()).then(|| prose!["is given ", given]);
    let gates = Prose::list(rows::terms(teller, root), ", ");
    let gates = (!gates.is_empty()).then(|| prose!["to be picked or offered: ", gates]);
    let is_member = root.instance().parent().is_none();
    let pools = root.pools().filter(|_| is_member);
    let pools = pools.map(|pool| prose!["in the pool ", Prose::name(pool.declared().name())]);
    given.into_iter().chain(pools).chain(gates).chain(rows::data(teller, root).1).collect()
}

fn listed_ways(teller: &Teller, ways: &[At]) -> Prose {
    let listed = ways.iter().take(MOST_WAYS_IN).map(|at| teller.link(*at).into());
    let more = ways.len().checked_sub(MOST_WAYS_IN).filter(|more| *more > 0);
    match Prose::list(listed.chain(more.map(|more| format!("{more} more").into())), " and ") {
        none if none.is_empty() => none,
        ways => prose!["reached from ", ways],
    }
}

/// Whose copy a use is, and with which params.
fn about<'s>(teller: &Teller<'s>, instance: Instance<'s>) -> Vec<Prose> {
    let Some(user) = instance.parent() else { return Vec::new() };
    let params = instance.declarations(SymbolKind::Param).filter_map(|param| {
        let source = instance.story.find_value(&format!("{}.{}", instance.path(), param.name()));
        let chinwag::view::Source::Param(value) = source.ok()? else { return None };
        Some(prose![Prose::name(param.name()), " is ", teller.value(value)])
    });
    let params = Prose::list(params, " and ");
    let params = if params.is_empty() { params } else { prose![" Here ", params, "."] };
    let (module, user) = (Prose::quoted(instance.module_name()), Prose::quoted(user.path()));
    vec![prose!["This is ", module, " as ", user, " plays it.", params]]
}

fn places(parts: &[Part]) -> FxHashMap<Pos, Place> {
    let mut places = FxHashMap::default();
    for scene in parts.iter().flat_map(|part| &part.scenes) {
        let number = Number { scene: scene.number, row: 0 };
        let titles = Some(Box::new([scene.name.clone(), scene.title.clone()]));
        places.insert(scene.link.pos, Place { number, titles });
        let rows = scene.rows.iter().filter_map(|row| Some((row.link.pos, row.number?)));
        places.extend(rows.map(|(pos, number)| (pos, Place { number, titles: None })));
    }
    places
}
