//! The tables of each kind of file.

use std::ops::Range;

use super::sets::{Pool, Table, table_set, tables_in, write_set};
use super::*;
use crate::error::Location;

table_set! {
    /// What a compiled file says of itself.
    Preface, PrefaceBuilder {
        /// One, which may be empty: the place where a talk starts by default.
        starts: Run,
    }
}

table_set! {
    /// One compiled module.
    Code, CodeBuilder {
        header: Header,
        nodes: Node,
        /// For each node; empty where it has none. A section's is `=` and its first name, and a
        /// phrase's is `:` and its name.
        ids: Id,
        /// A bit for each node that is spent by being seen.
        once_bits: Bits,
        /// Each node's source line, as a varint of its difference from the one before.
        lines: u8,
        details: Detail,
        ops: Op,
        /// Lists of numbers, each after its length. List 0 is empty.
        lists: Item,
        parts: Part,
        data: Datum,
        symbols: Symbol,
        imports: Import,
        plural_ranges: PluralRange,
        /// For the texts that have a module before some name, in the order of their parts.
        gists: Gist,
        /// In a mod, sorted by module and key.
        landmarks: Landmark,
        temps: Temp,
        /// Empty unless a text has a list in prose.
        list_patterns: ListPattern,
        list_changes: ListChange,
        /// One, or none where a full stop will do.
        number_styles: NumberStyle,
    }
}

table_set! {
    /// How a story's modules are joined.
    Links, LinksBuilder {
        totals: Totals,
        members: Member,
        instances: Instance,
        layers: Layer,
        bindings: Binding,
        splices: Splice,
        /// What is visible everywhere, sorted by kind and name. The `global`s come first.
        globals: Declared,
        /// The `global`s, then the `var`s of each instance.
        variables: Declared,
        /// For each pool, in the order of `globals`, its run of `pooled`.
        pools: Run,
        /// The sections that are members.
        pooled: Pos,
        drawings: Drawing,
    }
}

table_set! {
    /// The players whom a language file serves.
    Audience, AudienceBuilder {
        tags: ServedTag,
    }
}

table_set! {
    /// What a language file translates.
    Phrasebook, PhrasebookBuilder {
        modules: TranslatedModule,
        texts: Translated,
        names: TranslatedName,
        blanks: Blank,
        spacings: WordSpacing,
    }
}

records! {
    /// A number in a list.
    Item {
        value: u32,
    }

    /// The fingerprint that a text would have with no module before its names.
    Gist {
        /// The text's first part.
        part: u32,
        wording: u32,
    }

    /// What a mod's game had under a name when the mod was built.
    Landmark {
        module: Run,
        /// An id, `=section`, `$value` or `.alias`. It is empty for the module itself. With no
        /// module, `!name` is an earlier name in the game by which the mod means something else.
        key: Run,
        /// The other modules that had the key, one to a line. For an alias, the module that was
        /// used; for a module, the section at which it started.
        notes: Run,
        /// Fingerprints of the words there, or for a module how others came to it.
        numbers: [u32; 6],
    }

    /// A bit for each of 64 nodes.
    Bits {
        bits: u64,
    }
}

impl Landmark {
    pub(crate) const NUMBERS: usize = 6;
    /// Among a module's numbers, how many `use` rows named it.
    pub(crate) const USES: usize = 0;
    /// Among a module's numbers, whether another named its shared copy.
    pub(crate) const IS_NAMED: usize = 1;
}

impl<'a> Code<'a> {
    pub fn header(&self) -> Header {
        self.header.at(0)
    }

    pub fn name(&self) -> &'a str {
        self.text.at(self.header().name)
    }

    #[inline]
    pub fn list(&self, list: u32) -> impl ExactSizeIterator<Item = u32> + Clone + use<'a> {
        self.items(list).iter().map(|item| item.value)
    }

    #[inline]
    pub(crate) fn items(&self, list: u32) -> &'a [Item] {
        self.lists.run(Run { start: list.wrapping_add(1), len: self.lists.at(list).value })
    }

    /// A line of its script. `name` is the module's name in the story.
    pub(crate) fn location(&self, name: &str, line: u32) -> Location {
        Location {
            module: name.to_owned(),
            file: self.text.at(self.header().file).to_owned(),
            line,
        }
    }

    #[inline]
    pub fn on_ends(&self) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        self.list(self.header.first().map_or(NONE, |header| header.on_ends))
    }

    /// The text of a constant.
    pub fn constant_text(&self, op: u32) -> &'a str {
        self.text.at(self.ops.at(op).run())
    }

    #[inline]
    pub(crate) fn id_bytes(&self, node: u32) -> &'a [u8] {
        let Some(id) = self.ids.all().get(node as usize) else { return &[] };
        id.place().map_or_else(|| Id::unpadded(&id.bytes), |place| self.text.at(place).as_bytes())
    }

    /// Each earlier id of a statement, with the id that it has now.
    pub(crate) fn former_ids(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let lines = self.text.at(self.header().was).lines();
        lines.filter_map(|it| it.strip_prefix('@')?.split_once(' '))
    }

    /// The id that a statement's `[was]` ends with, by where it starts among the module's earlier names.
    pub(crate) fn heir_id(&self, start: u32) -> &'a str {
        let rest = self.text.at(self.header().was).get(start as usize..);
        rest.and_then(|it| it.lines().next()).unwrap_or_default()
    }

    pub fn id(&self, node: u32) -> &'a str {
        std::str::from_utf8(self.id_bytes(node)).unwrap_or_default()
    }

    /// A fingerprint of a node's text as the writer typed it.
    pub fn wording(&self, node: Node) -> u32 {
        if node.has(Node::RICH) {
            self.parts.at(node.a).b
        } else {
            fingerprint(self.text.at(Run { start: node.a, len: node.len.into() }))
        }
    }

    /// As [`Self::wording`], with no module before the text's names.
    pub fn gist(&self, node: Node) -> u32 {
        let found = self.gists.binary_search_by_key(&{ node.a }, |gist| gist.part).ok();
        let found = found.filter(|_| node.has(Node::RICH));
        found.map_or_else(|| self.wording(node), |at| self.gists[at].wording)
    }

    /// The indices of all symbols of one kind.
    pub fn symbols_of(&self, kind: SymbolKind) -> Range<u32> {
        let ends = self.header().symbol_ends.map(|end| end.min(self.symbols.len() as u32));
        let start = (kind as usize).checked_sub(1).map_or(0, |before| ends[before]);
        start..ends[kind as usize].max(start)
    }

    pub fn symbol_name(&self, symbol: u32) -> &'a str {
        self.text.at(self.symbols.at(symbol).name)
    }

    pub fn find_symbol(&self, kind: SymbolKind, name: &str) -> Option<u32> {
        let range = self.symbols_of(kind);
        let symbols = &self.symbols[range.start as usize..range.end as usize];
        let found = super::forms::find(name, |name| {
            symbols.binary_search_by(|symbol| self.text.at(symbol.name).cmp(name)).ok()
        });
        Some(range.start + found? as u32)
    }

    /// The section or declaration that a node is written in.
    pub(crate) fn written_root(&self, node: u32) -> u32 {
        let parent = |&node: &u32| Some(self.nodes.at(node).parent).filter(|&parent| parent < node);
        std::iter::successors(Some(node), parent).last().unwrap_or(NONE)
    }

    /// The symbol of a section's node.
    pub fn section_symbol(&self, section: Node) -> Symbol {
        self.symbols.at(self.symbols_of(SymbolKind::Section).start.wrapping_add(section.a))
    }

    /// The name, type and value of each argument of a `use` symbol.
    pub fn use_arguments(&self, symbol: u32) -> impl Iterator<Item = (&'a str, &'a str, u32)> {
        let mut items = self.list(self.nodes.at(self.symbols.at(symbol).value).a);
        std::iter::from_fn(move || {
            Some((
                self.constant_text(items.next()?),
                self.constant_text(items.next()?),
                items.next()?,
            ))
        })
    }

    /// The sections that are in a pool, and the rows that take from one.
    pub(crate) fn pooling(&self) -> impl Iterator<Item = u32> + use<'a> {
        self.list(self.header().pooling)
    }

    /// The imports of the pools that a section is in.
    pub(crate) fn pools_of(&self, section: u32) -> impl Iterator<Item = u32> + use<'a> {
        let node = self.nodes.at(section);
        let is_section = node.kind() == NodeKind::Section;
        self.list(if is_section { self.details.at(node.detail).operand } else { NONE })
    }

    /// Whether the module can only play as a use.
    pub(crate) fn needs_params(&self) -> bool {
        self.symbols_of(SymbolKind::Param).any(|param| self.symbols.at(param).value == NONE)
    }

    pub(crate) fn decode_lines(&self) -> Vec<u32> {
        let (mut rest, mut line) = (self.lines.all(), 0u32);
        std::iter::from_fn(|| {
            let step: i32;
            (step, rest) = postcard::take_from_bytes(rest).ok()?;
            line = line.wrapping_add_signed(step);
            Some(line)
        })
        .collect()
    }
}

impl LinksBuilder {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::with_capacity(self.view().byte_len());
        self.view().write(&mut out);
        out
    }
}

impl CodeBuilder {
    pub fn add_list(&mut self, items: &[u32]) -> u32 {
        let list = self.lists.len() as u32;
        self.lists.push(Item { value: items.len() as u32 });
        self.lists.extend(items.iter().map(|&value| Item { value }));
        list
    }

    /// Records the next node's source line, given that of the node before it.
    pub fn add_line(&mut self, line: u32, previous: u32) {
        let mut varint = [0; 5];
        let step = line.wrapping_sub(previous) as i32;
        self.lines.extend_from_slice(postcard::to_slice(&step, &mut varint).unwrap_or_default());
    }
}
