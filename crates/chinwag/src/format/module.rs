//! Compiled modules, and the files that hold them.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::envelope::COMPILED;
use super::sets::{Bytes, put_block};
use super::tables::{Preface, PrefaceBuilder};
use super::{Code, CodeBuilder, Id, Links};
use crate::error::Error;
use crate::format::{forms, stamps};

/// Building a module's index of ids costs about as much as scanning for this many.
const SEARCHES_WITHOUT_INDEX: u32 = 50;
/// Scanning this many ids is as quick as asking an index.
const IDS_WITHOUT_INDEX: usize = 128;

/// Where a module's tables lie.
enum Home {
    File(Bytes),
    Compiler(Box<CodeBuilder>),
}

self_cell::self_cell!(
    struct CodeCell {
        owner: Home,
        #[covariant]
        dependent: Code,
    }
);

struct Compiled {
    code: CodeCell,
    // Plain play needs none of these, so loading does not pay for them.
    nodes_by_id: OnceLock<HashTable<u32>>,
    /// `None` stands for several.
    nodes_by_mark: OnceLock<FxHashMap<u32, Option<u32>>>,
    lines: OnceLock<Vec<u32>>,
    searches: AtomicU32,
}

/// One compiled script, not yet linked. Cloning it is cheap.
#[derive(Clone)]
pub struct Module(Arc<Compiled>);

impl Module {
    fn new(home: Home) -> Result<Self, Error> {
        let code = CodeCell::try_new(home, |home| {
            let code = match home {
                Home::File(bytes) => Code::read(bytes.get()),
                Home::Compiler(code) => {
                    Some(code.view()).filter(|code| u32::try_from(code.byte_len()).is_ok())
                }
            };
            code.ok_or_else(unreadable)
        })?;
        let (nodes_by_id, nodes_by_mark, lines, searches) = Default::default();
        Ok(Self(Arc::new(Compiled { code, nodes_by_id, nodes_by_mark, lines, searches })))
    }

    /// The module's path in its project, without an extension.
    pub fn name(&self) -> &str {
        self.code().name()
    }

    #[doc(hidden)]
    pub fn from_code(mut code: CodeBuilder) -> Result<Self, Error> {
        code.shrink_to_fit();
        Self::new(Home::Compiler(Box::new(code)))
    }

    /// A changed copy, unless it was read from a file.
    pub(crate) fn amended(&self, change: impl FnOnce(&mut CodeBuilder)) -> Option<Self> {
        let Home::Compiler(code) = self.0.code.borrow_owner() else { return None };
        let mut code = CodeBuilder::clone(code);
        change(&mut code);
        Self::from_code(code).ok()
    }

    #[doc(hidden)]
    pub fn code(&self) -> &Code<'_> {
        self.0.code.borrow_dependent()
    }

    #[doc(hidden)]
    pub fn line_of(&self, node: u32) -> u32 {
        let lines = self.0.lines.get_or_init(|| self.code().decode_lines());
        lines.get(node as usize).copied().unwrap_or(1)
    }

    /// Whether a node has a plain `[once]`.
    #[inline]
    pub(crate) fn is_spent_when_seen(&self, node: u32) -> bool {
        self.code().once_bits.at(node / 64).bits >> (node % 64) & 1 != 0
    }

    #[doc(hidden)]
    pub fn find_id(&self, id: &[u8]) -> Option<u32> {
        let id = str::from_utf8(id).ok()?;
        forms::find(id, |id| self.find_exact_id(id.as_bytes()))
            .or_else(|| self.find_former_id(id))
            .or_else(|| self.find_stamped(id))
    }

    /// The node whose `[was]` gives an id.
    #[cold]
    fn find_former_id(&self, id: &str) -> Option<u32> {
        // The jump of a choice is named for the choice.
        let (sign, id) = id.split_at(usize::from(id.starts_with('>')));
        let (_, new) = self.code().former_ids().find(|(old, _)| forms::same(old, id))?;
        forms::find(&[sign, new].concat(), |id| self.find_exact_id(id.as_bytes()))
    }

    /// The one node that had a derived id until it was given a fresh stamp.
    #[cold]
    fn find_stamped(&self, id: &str) -> Option<u32> {
        // The jump of a choice is named for the choice.
        let (sign, derived) = id.split_at(usize::from(id.starts_with('>')));
        let code = stamps::is_derived(derived).then(|| self.code())?;
        let index = self.0.nodes_by_mark.get_or_init(|| {
            let mut index = FxHashMap::default();
            for node in 0..code.ids.len() as u32 {
                if let Some(mark) = stamps::mark_in(code.id_bytes(node)) {
                    index.entry(mark).and_modify(|it| *it = None).or_insert(Some(node));
                }
            }
            index
        });
        let mut names = [self.name()]
            .into_iter()
            .chain(code.text.at(code.header().was).lines().filter(|it| !it.contains('@')));
        let node = (*names.find_map(|name| index.get(&stamps::mark(name, derived)))?)?;
        self.find_exact_id(&[sign.as_bytes(), code.id_bytes(node)].concat())
    }

    fn find_exact_id(&self, id: &[u8]) -> Option<u32> {
        let code = self.code();
        let is_scanned = || {
            code.ids.len() <= IDS_WITHOUT_INDEX
                || self.0.nodes_by_id.get().is_none()
                    && self.0.searches.fetch_add(1, Ordering::Relaxed) < SEARCHES_WITHOUT_INDEX
        };
        if let Some(short) = Id::inline(id).filter(|_| !id.is_empty() && is_scanned()) {
            return code
                .ids
                .iter()
                .position(|other| other.bytes == short.bytes)
                .map(|node| node as u32);
        }
        let hash = |&node: &u32| FxBuildHasher.hash_one(code.id_bytes(node));
        let index = self.0.nodes_by_id.get_or_init(|| {
            let mut index = HashTable::with_capacity(code.ids.len());
            for node in (0..code.ids.len() as u32).filter(|&node| !code.id_bytes(node).is_empty()) {
                let same = |&other: &u32| code.id_bytes(other) == code.id_bytes(node);
                index.entry(hash(&node), same, hash).or_insert(node);
            }
            index
        });
        index.find(FxBuildHasher.hash_one(id), |&node| code.id_bytes(node) == id).copied()
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Module").field(&self.name()).finish()
    }
}

/// Compiled modules that belong together: a game, part of one, or a mod.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// The modules, in any order.
    pub modules: Vec<Module>,
    /// Where a talk starts when the host names no place.
    pub start: Option<String>,
}

impl Package {
    /// Reads any `.wagc` file. The bytes are used in place, so they may be a mapped file.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Error> {
        Ok(Self::read(Bytes::new(bytes))?.0)
    }

    /// A `.wagc` file of these modules, which is linked when it is loaded.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.write(&[])
    }

    /// Adds the modules of another package, in place of any with the same names.
    pub fn merge(&mut self, other: Package) {
        // The linker keeps the last module of each name.
        self.modules.extend(other.modules);
        self.start = other.start.or(self.start.take());
    }

    /// The package, and its link tables if it was linked ahead of time.
    pub(crate) fn read(file: Bytes) -> Result<(Self, Option<Bytes>), Error> {
        let mut blocks = COMPILED.blocks(&file)?.into_iter();
        let (preface, links) = blocks.next().zip(blocks.next()).ok_or_else(unreadable)?;
        let current = |set: Bytes, sizes| set.widened(sizes).ok_or_else(unreadable);
        let preface = current(preface, Preface::SIZES)?;
        let preface = Preface::read(preface.get()).ok_or_else(unreadable)?;
        let start = Some(preface.text.at(preface.starts.at(0))).filter(|start| !start.is_empty());
        let modules = blocks.map(|code| Module::new(Home::File(current(code, Code::SIZES)?)));
        let package =
            Self { modules: modules.collect::<Result<_, _>>()?, start: start.map(Into::into) };
        let links = (!links.get().is_empty()).then(|| current(links, Links::SIZES));
        Ok((package, links.transpose()?))
    }

    pub(crate) fn write(&self, links: &[u8]) -> Vec<u8> {
        let mut preface = PrefaceBuilder::default();
        let start = preface.add_text(self.start.as_deref().unwrap_or_default());
        preface.starts.push(start);
        let codes = self.modules.iter().map(Module::code);
        let lengths = [preface.view().byte_len(), links.len()]
            .into_iter()
            .chain(codes.clone().map(Code::byte_len));
        let mut file = COMPILED.begin(lengths.map(|len| size_of::<u32>() + len).sum());
        put_block(&mut file, |out| preface.view().write(out));
        put_block(&mut file, |out| out.extend_from_slice(links));
        codes.for_each(|code| put_block(&mut file, |out| code.write(out)));
        COMPILED.seal(file)
    }
}

pub(crate) fn unreadable() -> Error {
    COMPILED.unreadable()
}

/// A package that is loaded after the game, and may change it.
#[derive(Clone, Debug)]
pub struct Mod {
    /// The name of its folder or file. Its modules are known as `name:module`.
    pub name: String,
    /// Its modules.
    pub package: Package,
}
