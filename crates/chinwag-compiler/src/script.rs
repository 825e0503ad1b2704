//! One file, parsed.

use std::sync::Arc;

use chinwag_syntax::{Diagnostic, Source, Span, Tree, parse};

use crate::composed::Composed;
use crate::interface::{Interface, Site};

pub(crate) struct Script {
    pub source: Source,
    pub tree: Arc<Tree>,
    pub composed: Composed,
    pub interface: Arc<Interface>,
    /// For each of the interface's declarations.
    pub sites: Vec<Site>,
    /// The statements that have a `[was]`.
    pub rows_with_former_ids: Vec<usize>,
    /// What is wrong with it whatever the other files say.
    pub errors: Vec<Diagnostic>,
}

impl Script {
    pub fn parse(source: Source) -> Self {
        let tree = parse(&source.file.text);
        Self::new(source, tree.into())
    }

    pub fn new(source: Source, tree: Arc<Tree>) -> Self {
        let mut errors: Vec<_> =
            tree.errors.iter().map(|error| error.diagnostic(&source)).collect();
        if let Some(sign) = source.module.chars().find(|sign| ":@|\n".contains(*sign)) {
            let message =
                format!("a module's name cannot hold {sign:?}, as `{}` does", source.module);
            errors.push(
                Diagnostic::error(source.place(Default::default()), message)
                    .with_help("rename the file"),
            );
        }
        let (interface, sites) = Interface::of_script(&source, &tree, &mut errors);
        let composed = Composed::of(&source.file.text);
        let has_former_id = |&index: &usize| {
            let (row, text) = (&tree.rows[index], &source.file.text);
            row.has_explicit_id() && tree.former_names(row.attributes, text).next().is_some()
        };
        let rows_with_former_ids = (0..tree.rows.len()).filter(has_former_id).collect();
        Self {
            rows_with_former_ids,
            source,
            tree,
            composed,
            interface: Arc::new(interface),
            sites,
            errors,
        }
    }

    /// A name, or other code, in the form in which names are compared.
    #[inline]
    pub fn name(&self, span: Span) -> &str {
        self.composed.at(&self.source.file.text, span)
    }

    pub fn is_of(&self, source: &Source) -> bool {
        let (old, new) = (&self.source, source);
        let same_origin = match (&old.origin, &new.origin) {
            (Some(old), Some(new)) => {
                old.lines == new.lines
                    && old.file.path == new.file.path
                    && old.file.text == new.file.text
            }
            (old, new) => old.is_none() && new.is_none(),
        };
        same_origin
            && (Arc::ptr_eq(&old.file, &new.file)
                || old.file.path == new.file.path && old.file.text == new.file.text)
    }

    /// An error at the first statement that needs an id and has none.
    pub fn unstamped(&self) -> Option<Diagnostic> {
        let mut rows = self.tree.rows.iter().filter(|row| self.tree.needs_stamp(row));
        let first = rows.next().filter(|_| self.source.origin.is_none())?;
        let message = match rows.count() {
            0 => "this statement has no id yet".to_owned(),
            more => format!("this statement and {more} more in its file have no id yet"),
        };
        let help =
            "run `chinwag fmt` to stamp ids, so that saves and recordings outlive later edits";
        Some(Diagnostic::error(self.source.place(first.span), message).with_help(help))
    }
}
