//! What has changed between two graphs, so that a tab is sent only that.

use std::collections::HashMap;

use chinwag_ide::graph::{Declaration, Edge, Graph, Node, Statement};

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

    /// Two parts with the same one have the same rows, but for their lines.
    fn fingerprint(&self) -> Option<u128> {
        None
    }

    fn without_rows(&self) -> Self {
        self.clone()
    }

    fn sent(self) -> GraphPart;
}

macro_rules! written_part {
    ($kind:ident { $($rest:item)* }) => {
        impl Part for $kind {
            fn key(&self) -> &str {
                &self.key
            }

            fn place(&self) -> (&str, u32) {
                (&self.file, self.line)
            }

            fn shift(&mut self, file: &str, by: i32) {
                $kind::shift(self, file, by);
            }

            fn sent(self) -> GraphPart {
                GraphPart::$kind(self.into())
            }

            $($rest)*
        }
    };
}

written_part!(Node {
    fn rows(&self) -> &[Statement] {
        &self.statements
    }

    fn fingerprint(&self) -> Option<u128> {
        self.fingerprint
    }

    fn without_rows(&self) -> Self {
        Self { statements: Default::default(), ..self.clone() }
    }
});

written_part!(Statement {
    fn rows(&self) -> &[Statement] {
        &self.children
    }

    fn without_rows(&self) -> Self {
        Self { children: Vec::new(), ..self.clone() }
    }
});

written_part!(Declaration {});

impl Part for Edge {
    fn key(&self) -> &str {
        &self.key
    }

    fn place(&self) -> (&str, u32) {
        ("", 0)
    }

    fn shift(&mut self, _file: &str, _by: i32) {}

    fn sent(self) -> GraphPart {
        GraphPart::Edge(self.into())
    }
}

/// By how many lines a part has moved, if that is all that has happened to it.
fn moved_by<T: Part>(old: &T, new: &T) -> Option<i32> {
    let (file, line) = old.place();
    let by = new.place().1.wrapping_sub(line) as i32;
    let is_moved = |mut old: T, new: &T| {
        old.shift(file, by);
        old == *new
    };
    let is_same = if old.fingerprint().is_some() && old.fingerprint() == new.fingerprint() {
        is_moved(old.without_rows(), &new.without_rows())
    } else if by == 0 {
        old == new
    } else {
        is_moved(old.clone(), new)
    };
    is_same.then_some(by)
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
                part: part.without_rows().sent(),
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
