//! What a mod records of the game that it is built against.
//!
//! Without it, a deleted `tib@hello` cannot be told from one that has moved to `maud`, which may
//! have had a `@hello` all along.

use std::collections::BTreeMap;

use super::outdated::GIVEN_UP;
use super::references::{Reference, mentions};
use super::{GAME, Linker, Spot};
use crate::format::module::{Mod, Package};
use crate::format::*;

/// Before an alias, it makes the key of a use.
pub(super) const USE: &str = ".";
/// The key of a module as a whole.
pub(super) const WHOLE: &str = "";

/// By module and key, the notes and numbers of a [`Landmark`].
type Landmarks = BTreeMap<(String, String), (String, [u32; Landmark::NUMBERS])>;

/// A mod's package, with the landmarks of all that it names in a game.
pub(crate) fn surveyed(own: &Mod, game: &Package) -> Package {
    let mut linker = Linker::new(game, &[own]);
    linker.merge_globals();
    let mut package = own.package.clone();
    for module in &mut package.modules {
        let name = [&own.name, ":", module.name()].concat();
        let Ok(user) = linker.units.binary_search_by(|unit| unit.name.cmp(&name)) else { continue };
        let landmarks = linker.survey(user as u32);
        let amended = module.amended(|code| {
            for ((module, key), (notes, numbers)) in landmarks {
                let [module, key, notes] = [module, key, notes].map(|it| code.add_text(&it));
                code.landmarks.push(Landmark { module, key, notes, numbers });
            }
        });
        *module = amended.unwrap_or_else(|| module.clone());
    }
    package
}

impl<'a> Code<'a> {
    pub(super) fn landmark(&self, module: &str, key: &str) -> Option<Landmark> {
        let name = |it: &Landmark| (self.text.at(it.module), self.text.at(it.key));
        Some(
            self.landmarks
                [self.landmarks.binary_search_by(|it| name(it).cmp(&(module, key))).ok()?],
        )
    }
}

impl<'a> Linker<'a> {
    fn survey(&self, user: u32) -> Landmarks {
        // This one says that the others are all there are.
        let mut landmarks = Landmarks::from([Default::default()]);
        for mention in mentions(self.code(user)) {
            self.survey_reference(user, mention.reference, &mut landmarks);
        }
        for name in self.outdated_names(user) {
            landmarks.insert((String::new(), [GIVEN_UP, name.old].concat()), Default::default());
        }
        landmarks
    }

    fn survey_reference(&self, user: u32, reference: Reference, out: &mut Landmarks) -> Option<()> {
        let (mut name, mut module) =
            (reference.root, self.find_module_named(user, reference.root)?);
        self.survey_module(name, module, out);
        for alias in reference.aliases() {
            let code = self.code(module);
            let used =
                code.text.at(code.symbols.at(code.find_symbol(SymbolKind::Use, alias)?).signature);
            out.insert((name.into(), [USE, alias].concat()), (used.into(), Default::default()));
            (name, module) = (used, self.find_module_named(module, used)?);
            self.survey_module(name, module, out);
        }
        let own_name =
            Some(reference.name).filter(|it| !it.is_empty()).or(self.start_name(module))?;
        let reference = Reference { name: own_name, ..reference };
        let spot = self.spot_in(module, reference).filter(|_| self.origin(module) == GAME)?;
        out.entry((name.into(), reference.key())).or_insert_with(|| {
            let others = self.holders(reference).into_iter().filter(|it| it.module != module);
            let mut texts = self.texts_around(reference, spot);
            (
                Vec::from_iter(others.map(|it| self.name(it.module))).join("\n"),
                std::array::from_fn(|_| texts.next().unwrap_or(0)),
            )
        });
        Some(())
    }

    fn survey_module(&self, name: &str, module: u32, out: &mut Landmarks) {
        out.entry((name.into(), WHOLE.into())).or_insert_with(|| {
            let ties = self.ties(module);
            let mut numbers = [0; Landmark::NUMBERS];
            (numbers[Landmark::USES], numbers[Landmark::IS_NAMED]) =
                (ties.uses, ties.is_named.into());
            (self.start_name(module).unwrap_or_default().into(), numbers)
        });
    }

    fn start_name(&self, module: u32) -> Option<&'a str> {
        let (code, start) = (self.code(module), self.code(module).header().start);
        (start != NONE).then(|| code.text.at(code.section_symbol(code.nodes.at(start)).name))
    }

    /// Fingerprints of a statement's words and then of its section's, or of a section's.
    pub(super) fn texts_around(
        &self,
        reference: Reference,
        spot: Spot,
    ) -> impl Iterator<Item = u32> + use<'a> {
        let code = self.code(spot.module);
        let own = reference.symbol_kind().is_none().then_some(spot.index);
        let root = self.root_of(reference, spot);
        let block =
            root.map_or(0..0, |root| root..code.nodes.at(root).end.min(code.nodes.len() as u32));
        let nodes = own.into_iter().chain(block).map(|node| code.nodes.at(node));
        nodes.filter(|node| node.kind().has_text()).map(|node| code.gist(node))
    }
}
