//! Compiled modules, and the files that hold them.

use std::fmt;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::error::Error;
use crate::format::envelope::COMPILED;
use crate::format::{Code, CodeBuilder, Id, forms, put_block, take_block};

/// Building a module's index of ids costs about as much as scanning for this many.
const SEARCHES_WITHOUT_INDEX: u32 = 50;
/// Scanning this many ids is as quick as asking an index.
const IDS_WITHOUT_INDEX: usize = 128;

/// Part of a buffer that several modules may share.
#[derive(Clone)]
pub(crate) struct Bytes {
    buffer: Arc<dyn AsRef<[u8]> + Send + Sync>,
    range: Range<usize>,
}

impl Bytes {
    pub fn new(buffer: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self { range: 0..buffer.as_ref().len(), buffer: Arc::new(buffer) }
    }

    pub fn get(&self) -> &[u8] {
        (*self.buffer).as_ref().get(self.range.clone()).unwrap_or_default()
    }
}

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
    // Plain play needs neither of these, so loading does not pay for them.
    nodes_by_id: OnceLock<HashTable<u32>>,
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
        let (nodes_by_id, lines, searches) = Default::default();
        Ok(Self(Arc::new(Compiled { code, nodes_by_id, lines, searches })))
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

    #[doc(hidden)]
    pub fn code(&self) -> &Code<'_> {
        self.0.code.borrow_dependent()
    }

    #[doc(hidden)]
    pub fn line_of(&self, node: u32) -> u32 {
        let lines = self.0.lines.get_or_init(|| self.code().decode_lines());
        lines.get(node as usize).copied().unwrap_or(1)
    }

    #[doc(hidden)]
    pub fn find_id(&self, id: &[u8]) -> Option<u32> {
        forms::find(str::from_utf8(id).ok()?, |id| self.find_exact_id(id.as_bytes()))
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
        let mut rest = COMPILED.open(file.get())?;
        let mut blocks = Vec::new();
        while !rest.is_empty() {
            let len = take_block(&mut rest).ok_or_else(unreadable)?.len();
            let end = file.range.end - rest.len();
            blocks.push(Bytes { buffer: file.buffer.clone(), range: end - len..end });
        }
        let mut blocks = blocks.into_iter();
        let (start, links) = blocks.next().zip(blocks.next()).ok_or_else(unreadable)?;
        let start = std::str::from_utf8(start.get()).map_err(|_| unreadable())?;
        let package = Self {
            modules: blocks.map(Home::File).map(Module::new).collect::<Result<_, _>>()?,
            start: (!start.is_empty()).then(|| start.to_owned()),
        };
        Ok((package, (!links.range.is_empty()).then_some(links)))
    }

    pub(crate) fn write(&self, links: &[u8]) -> Vec<u8> {
        let start = self.start.as_deref().unwrap_or_default().as_bytes();
        let codes = self.modules.iter().map(Module::code);
        let lengths =
            [start.len(), links.len()].into_iter().chain(codes.clone().map(Code::byte_len));
        let mut file = COMPILED.begin(lengths.map(|len| size_of::<u32>() + len).sum());
        put_block(&mut file, start);
        put_block(&mut file, links);
        for code in codes {
            file.extend((code.byte_len() as u32).to_le_bytes());
            code.write(&mut file);
        }
        COMPILED.seal(file)
    }
}

pub(crate) fn unreadable() -> Error {
    COMPILED.damaged("its tables cannot be read")
}

/// A package that is loaded after the game, and may change it.
#[derive(Clone, Debug)]
pub struct Mod {
    /// The name of its folder or file. Its modules are known as `name:module`.
    pub name: String,
    /// Its modules.
    pub package: Package,
}
