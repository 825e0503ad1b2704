use chinwag_ide::Workspace;
pub use chinwag_ide::edit::{Operation::*, Spot::*, *};
pub use chinwag_ide::graph::*;

/// `c.b.a` is the view of `a` in `b` in the dialogue `c`.
pub fn view(path: &str) -> View {
    let mut names = path.split('.').map(String::from);
    View { module: names.next().unwrap(), path: names.collect() }
}

macro_rules! scripts {
    ($folder:literal: $($file:literal),*) => {
        [$(($file, include_str!(concat!("../../../../examples/", $folder, $file)))),*]
    };
}

pub struct Project(pub Workspace);

impl Project {
    pub fn of(files: &[(&str, &str)]) -> Self {
        Self(Workspace::of(files))
    }

    /// The module `m` alone.
    pub fn one(text: &str) -> Self {
        Self::of(&[("m.wag", text)])
    }

    pub fn ferry() -> Self {
        Self::of(&scripts!["ferry/":
            "quay.wag",
            "maud.wag",
            "tib.wag",
            "crake.wag",
            "topics/shop.wag",
            "topics/rumours.wag"
        ])
    }

    /// With a dialogue that uses the modules which have temps and items.
    pub fn mystery() -> Self {
        let own = scripts!["mystery/":
            "crowd.wag", "fitch.wag", "green.wag", "oakum.wag", "pip.wag", "rules.wag", "stall.wag",
            "tent.wag"
        ];
        Self::of(&[&own[..], &[("c.wag", "use stall\nuse oakum\nuse tent\ncall stall\n")]].concat())
    }

    pub fn attempt(&mut self, view: &View, operation: &Operation) -> Result<Change, String> {
        let change = self.0.plan(view, operation).map_err(|refusal| refusal.message)?;
        let edited = self.0.edited(&change.edits).expect("the edits fit");
        self.0.update(edited.into_iter().map(|(file, text)| (file, Some(text))));
        Ok(change)
    }

    /// Gives the key of what is then selected.
    #[track_caller]
    pub fn edit(&mut self, path: &str, operation: Operation) -> String {
        let change = self.attempt(&view(path), &operation).unwrap();
        assert!(!self.0.has_errors(), "{:?}", self.0.diagnostics());
        change.focus.unwrap_or_default()
    }

    #[track_caller]
    pub fn refuses(&mut self, path: &str, operation: Operation, words: &str) {
        let before = self.texts();
        let refusal = self.attempt(&view(path), &operation).unwrap_err();
        assert!(refusal.contains(words), "{refusal}");
        assert_eq!(self.texts(), before);
    }

    /// Gives all that the writer is told.
    #[track_caller]
    pub fn told(&mut self, path: &str, operation: Operation) -> String {
        let change = self.attempt(&view(path), &operation).unwrap();
        assert!(!self.0.has_errors(), "{:?}", self.0.diagnostics());
        change.notices.join("\n")
    }

    pub fn texts(&self) -> Vec<(String, String)> {
        self.0.scripts().map(|script| (script.file().into(), script.text().into())).collect()
    }

    pub fn text(&self, module: &str) -> &str {
        self.0.text(&format!("{module}.wag")).unwrap()
    }

    /// A script without the ids and fingerprints that were made up for it.
    pub fn bare(&self, module: &str) -> String {
        let mut pieces = self.text(module).split(" [");
        let first = pieces.next().unwrap().to_owned();
        pieces.fold(first, |text, piece| match piece.split_once(']') {
            Some((inside, rest))
                if inside.starts_with("over ") || inside.starts_with('@') && inside.len() >= 9 =>
            {
                text + rest
            }
            _ => text + " [" + piece,
        })
    }

    pub fn graph(&self, path: &str) -> Graph {
        self.0.graph(&view(path)).unwrap()
    }

    #[track_caller]
    pub fn statement(&self, path: &str, key: &str) -> Statement {
        statements(&self.graph(path)).into_iter().find(|it| it.key == key).unwrap().clone()
    }

    /// Whether `chinwag fmt` would leave a script as it is.
    pub fn is_formatted(&self, module: &str) -> bool {
        let formatted = self.0.compiler().format(None);
        let (source, text) = formatted.iter().find(|(source, _)| source.module == module).unwrap();
        *text.as_ref().unwrap() == source.file.text
    }
}

pub fn statements(graph: &Graph) -> Vec<&Statement> {
    fn with_block(statement: &Statement) -> Vec<&Statement> {
        [statement].into_iter().chain(statement.children.iter().flat_map(with_block)).collect()
    }
    graph.nodes.iter().flat_map(|node| &*node.statements).flat_map(with_block).collect()
}

pub fn set_text(key: &str, text: &str) -> Operation {
    SetText { key: key.into(), text: text.into() }
}

pub fn set_speaker(key: &str, speaker: &str) -> Operation {
    SetSpeaker { key: key.into(), speaker: Some(speaker.into()) }
}

pub fn set_condition(key: &str, condition: &str) -> Operation {
    SetCondition { key: key.into(), condition: Some(condition.into()) }
}

pub fn line(at: Spot, speaker: &str, text: &str) -> Operation {
    let (speaker, text) = (Some(speaker.into()), text.into());
    Add { at, statement: NewStatement::Line { speaker, direction: None, text } }
}

pub fn piece(at: Spot, text: &str) -> Operation {
    Add { at, statement: NewStatement::Piece { text: text.into() } }
}

pub fn set_direction(key: &str, direction: &str) -> Operation {
    SetDirection { key: key.into(), direction: Some(direction.into()) }
}

pub fn choice(at: Spot, text: &str) -> Operation {
    Add { at, statement: NewStatement::Choice { text: text.into(), once: None } }
}

pub fn code(at: Spot, code: &str) -> Operation {
    Add { at, statement: NewStatement::Code { code: code.into() } }
}

pub fn link(from: &str, to: &str) -> Operation {
    Link { from: from.into(), to: to.into(), how: None }
}

pub fn delete(key: &str) -> Operation {
    Delete { key: key.into() }
}

pub fn revert(key: &str) -> Operation {
    Revert { key: key.into() }
}

pub fn before(key: &str) -> Spot {
    Before { key: key.into() }
}

pub fn after(key: &str) -> Spot {
    After { key: key.into() }
}

pub fn start(key: &str) -> Spot {
    Start { key: key.into() }
}

pub fn end(key: &str) -> Spot {
    End { key: key.into() }
}
