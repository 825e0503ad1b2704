//! What has changed between two graphs, so that a tab is sent only that.

use std::collections::HashMap;

use chinwag_ide::graph::{Declaration, Edge, Graph, Layer, Node, Statement};

use crate::api::{GraphPart, GraphPatch, Patch};

/// Something that a graph lists.
trait Part: Clone + PartialEq {
    fn key(&self) -> &str;

    /// Its file and line.
    fn place(&self) -> (&str, u32);

    /// Moves all that it holds of one file by some lines.
    fn shift(&mut self, file: &str, by: i32);

    fn rows(&self) -> &[Statement] {
        &[]
    }

    fn without_rows(self) -> GraphPart;
}

fn shift_line(line: &mut u32, is_in_file: bool, by: i32) {
    *line = line.wrapping_add_signed(if is_in_file { by } else { 0 });
}

fn shift_within(layers: &mut [Layer], rows: &mut [Statement], file: &str, by: i32) {
    layers.iter_mut().for_each(|it| shift_line(&mut it.line, it.file == file, by));
    rows.iter_mut().for_each(|it| it.shift(file, by));
}

macro_rules! part_with_rows {
    ($kind:ident, $rows:ident) => {
        impl Part for $kind {
            fn key(&self) -> &str {
                &self.key
            }

            fn place(&self) -> (&str, u32) {
                (&self.file, self.line)
            }

            fn shift(&mut self, file: &str, by: i32) {
                shift_line(&mut self.line, self.file == file, by);
                shift_within(&mut self.layers, &mut self.$rows, file, by);
            }

            fn rows(&self) -> &[Statement] {
                &self.$rows
            }

            fn without_rows(self) -> GraphPart {
                GraphPart::$kind(Self { $rows: Vec::new(), ..self }.into())
            }
        }
    };
}
part_with_rows!(Node, statements);
part_with_rows!(Statement, children);

impl Part for Declaration {
    fn key(&self) -> &str {
        &self.key
    }

    fn place(&self) -> (&str, u32) {
        (&self.file, self.line)
    }

    fn shift(&mut self, file: &str, by: i32) {
        shift_line(&mut self.line, self.file == file, by);
    }

    fn without_rows(self) -> GraphPart {
        GraphPart::Declaration(self.into())
    }
}

impl Part for Edge {
    fn key(&self) -> &str {
        &self.key
    }

    fn place(&self) -> (&str, u32) {
        ("", 0)
    }

    fn shift(&mut self, _file: &str, _by: i32) {}

    fn without_rows(self) -> GraphPart {
        GraphPart::Edge(self.into())
    }
}

/// By how many lines a part has moved, if that is all that has happened to it.
fn moved_by<T: Part>(old: &T, new: &T) -> Option<i32> {
    let (file, line) = old.place();
    let by = new.place().1.wrapping_sub(line) as i32;
    if by == 0 {
        return (old == new).then_some(0);
    }
    let mut moved = old.clone();
    moved.shift(file, by);
    (moved == *new).then_some(by)
}

fn patches<T: Part>(old: &[T], new: &[T]) -> Vec<Patch> {
    let indices: HashMap<_, _> = (0u32..).zip(old).map(|(index, it)| (it.key(), index)).collect();
    let mut all = Vec::new();
    for part in new {
        let index = indices.get(part.key()).copied();
        let former = index.map(|index| &old[index as usize]);
        match (index.zip(former.and_then(|it| moved_by(it, part))), all.last_mut()) {
            (Some(next), Some(Patch::Keep { from, count, by }))
                if next == (*from + *count, *by) =>
            {
                *count += 1;
            }
            (Some((from, by)), _) => all.push(Patch::Keep { from, count: 1, by }),
            (None, _) => all.push(Patch::Put {
                part: part.clone().without_rows(),
                from: index,
                rows: patches(former.map_or(&[][..], Part::rows), part.rows()),
            }),
        }
    }
    all
}

/// The new graph without its long lists, and how to make those from the old one's.
pub fn between(old: &Graph, new: &Graph) -> (Graph, GraphPatch) {
    let rest = Graph {
        view: new.view.clone(),
        module: new.module.clone(),
        file: new.file.clone(),
        crumbs: new.crumbs.clone(),
        nodes: Vec::new(),
        edges: Vec::new(),
        declarations: Vec::new(),
        speakers: new.speakers.clone(),
        strays: new.strays.clone(),
    };
    let patch = GraphPatch {
        nodes: patches(&old.nodes, &new.nodes),
        edges: patches(&old.edges, &new.edges),
        declarations: patches(&old.declarations, &new.declarations),
    };
    (rest, patch)
}
