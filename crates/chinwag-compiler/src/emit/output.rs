//! Appends records to a compiled module, and shares those that are equal.

use chinwag::Value;
use chinwag::format::*;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Output {
    pub code: CodeBuilder,
    texts: FxHashMap<Box<str>, Run>,
    ops: FxHashMap<Op, u32>,
    details: FxHashMap<Detail, u32>,
    imports: FxHashMap<Import, u32>,
    last_line: u32,
}

fn share<T: Copy + Eq + std::hash::Hash>(
    known: &mut FxHashMap<T, u32>,
    table: &mut Vec<T>,
    key: T,
    record: T,
) -> u32 {
    *known.entry(key).or_insert_with(|| {
        table.push(record);
        table.len() as u32 - 1
    })
}

impl Output {
    pub fn new() -> Self {
        let mut output = Self::default();
        output.code.details.push(Detail::BARE);
        output.code.add_list(&[]);
        output
    }

    pub fn reserve(&mut self, rows: usize, text: usize) {
        let nodes = rows + rows / 8;
        self.code.nodes.reserve(nodes);
        self.code.ids.reserve(nodes);
        self.code.lines.reserve(nodes);
        self.code.text.reserve(text);
    }

    /// A name or other short text, stored once.
    pub fn text(&mut self, text: &str) -> Run {
        if text.is_empty() {
            return Run::default();
        }
        self.texts.get(text).copied().unwrap_or_else(|| {
            let run = self.code.add_text(text);
            self.texts.insert(text.into(), run);
            run
        })
    }

    pub fn op(&mut self, op: Op) -> u32 {
        share(&mut self.ops, &mut self.code.ops, op, op)
    }

    pub fn constant_op(&mut self, value: &Value) -> Op {
        match value {
            Value::Bool(value) => Op::number(BaseType::Bool, (*value).into()),
            Value::Int(value) => Op::number(BaseType::Int, *value as u64),
            Value::Float(value) => Op::number(BaseType::Float, value.to_bits()),
            Value::Text(text) => Op::text(self.text(text)),
            // A collection is no constant: it is put together in play.
            Value::List(_) => Op::default(),
        }
    }

    pub fn constant<'v>(&mut self, value: impl Into<Value<'v>>) -> u32 {
        let op = self.constant_op(&value.into());
        self.op(op)
    }

    pub fn op_at(&self, op: u32) -> Op {
        self.code.ops.get(op as usize).copied().unwrap_or_default()
    }

    /// The value of an expression that is a constant number.
    pub fn number(&self, op: u32) -> Option<Value<'static>> {
        let op = Some(self.op_at(op)).filter(|op| op.code() == OpCode::Constant)?;
        match BaseType::from_byte(op.mode) {
            BaseType::Int => Some(Value::Int(op.bits() as i64)),
            BaseType::Float => Some(Value::Float(f64::from_bits(op.bits()))),
            _ => None,
        }
    }

    pub fn list(&mut self, items: &[u32]) -> u32 {
        if items.is_empty() { 0 } else { self.code.add_list(items) }
    }

    pub fn detail(&mut self, detail: Detail) -> u32 {
        if detail == Detail::BARE {
            0
        } else {
            share(&mut self.details, &mut self.code.details, detail, detail)
        }
    }

    /// An import is reported at the first line that needs it.
    pub fn import(&mut self, import: Import) -> u32 {
        share(&mut self.imports, &mut self.code.imports, Import { line: 0, ..import }, import)
    }

    /// Begins a node. Its children are those that are opened before it is closed.
    pub fn open(&mut self, kind: NodeKind, parent: u32, id: &str, line: u32) -> u32 {
        let index = self.code.nodes.len() as u32;
        self.code.nodes.push(Node {
            kind: kind as u8,
            parent,
            end: index + 1,
            a: NONE,
            ..Node::default()
        });
        let id = Id::inline(id.as_bytes()).unwrap_or_else(|| Id::pooled(self.code.add_text(id)));
        self.code.ids.push(id);
        self.code.add_line(line, std::mem::replace(&mut self.last_line, line));
        index
    }

    pub fn node(&mut self, node: u32) -> &mut Node {
        &mut self.code.nodes[node as usize]
    }

    pub fn close(&mut self, node: u32) {
        self.node(node).end = self.code.nodes.len() as u32;
    }

    pub fn mark_spent_when_seen(&mut self, node: u32) {
        let (words, word) = (&mut self.code.once_bits, node as usize / 64);
        words.resize(words.len().max(word + 1), Bits::default());
        words[word].bits |= 1 << (node % 64);
    }

    pub fn finish(&mut self) -> CodeBuilder {
        let nodes = &mut self.code.nodes;
        for index in 0..nodes.len() {
            if nodes
                .get(nodes[index].parent as usize)
                .is_none_or(|parent| parent.end == nodes[index].end)
            {
                nodes[index].flags |= Node::LAST;
            }
        }
        std::mem::take(&mut self.code)
    }
}
