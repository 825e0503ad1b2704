//! Declarations, and the comments among them.

use super::Lowering;
use super::plan::is_idle;
use super::rows::Step;
use crate::ink::model::{Kind, Node, ROOT, VariableId, VariableKind};
use crate::ink::values::Ty;
use crate::writer::{Expr, Writer};

impl<'a> Lowering<'a> {
    /// Puts what stands above the root's content at the top of its file, and gives the rest.
    pub fn take_heading<'n>(&mut self, root: &'n [Node]) -> &'n [Node] {
        let is_heading = |it: &&Node| {
            is_idle(it)
                || matches!(&it.kind, Kind::Tag(nodes) if nodes.iter().all(|it| matches!(it.kind, Kind::Text(_))))
        };
        let mut length = root.iter().take_while(is_heading).count();
        // What stands straight above the first line belongs to that.
        while length > 0
            && root[length - 1].at.file == root[length].at.file
            && root[length - 1].at.line + 1 >= root[length].at.line
        {
            match root[length - 1].kind {
                Kind::Comment(_) | Kind::Tag(_) => length -= 1,
                _ => break,
            }
        }
        for (index, node) in root.iter().enumerate() {
            match &node.kind {
                Kind::Tag(nodes)
                    if index < length
                        || root[length..index].iter().all(|it| is_heading(&it))
                            && is_heading(&node) =>
                {
                    let tag = self.tag(nodes);
                    self.module_tags.push(tag);
                }
                _ if index < length => self.declare_in_header(node),
                _ => break,
            }
        }
        // ink gives the story's own tags with its first line too, and games act on some of them.
        self.tags.extend(
            root[..length]
                .iter()
                .filter(|it| matches!(it.kind, Kind::Tag(_)))
                .zip(self.module_tags.clone())
                .map(|it| it.1),
        );
        &root[length..]
    }

    pub fn declaration(&mut self, node: &Node) {
        if self.is_quoted_form {
        } else if self.flow == ROOT && node.at.file != 0 {
            self.declare_in_header(node);
        } else if let Kind::Comment(words) = &node.kind {
            self.push(Step::Comment(words.clone()));
        } else {
            let mut out = Writer::new();
            self.write_declaration(node, &mut out);
            self.push(Step::Declaration(out));
        }
    }

    fn declare_in_header(&mut self, node: &Node) {
        let mut out = std::mem::take(&mut self.headers[node.at.file]);
        let source = &self.story.files[node.at.file].source;
        let above = &source.text[source.line_span(node.at.line.max(2) - 1).range()];
        if above.trim().is_empty() && !matches!(node.kind, Kind::Newline | Kind::Text(_)) {
            out.blank();
        }
        self.write_declaration(node, &mut out);
        self.headers[node.at.file] = out;
    }

    pub fn write_declaration(&mut self, node: &Node, out: &mut Writer) {
        let file = std::mem::replace(&mut self.at, node.at);
        out.at(node.at.line);
        match &node.kind {
            Kind::Comment(words) => out.comment(words),
            Kind::Declaration(variable) => self.declare_global(*variable, out),
            Kind::External(id) => self.declare_external(*id, out),
            _ => {}
        }
        self.at = file;
    }

    fn declare_global(&mut self, id: VariableId, out: &mut Writer) {
        let (values, ty) = (self.values, self.values.variable(id));
        if let Some(list) = self.story.lists.iter().position(|it| it.variable == id) {
            values.declare_list(list, out);
        }
        // It may be written in another module than the root's.
        let was_abroad =
            std::mem::replace(&mut self.naming.is_abroad, self.flow == ROOT && self.at.file != 0);
        let (keyword, first) = match &self.story.variables[id].kind {
            VariableKind::Constant(value) => ("global let", self.converted(value, ty)),
            _ => ("global", values.first_value(id, self)),
        };
        self.naming.is_abroad = was_abroad;
        out.row(format_args!(
            "{keyword} {}{} = {first}",
            self.naming.variables[id],
            self.annotation(ty, &first)
        ));
    }

    /// The type after a name, unless its first value shows it.
    pub fn annotation(&self, ty: Ty, first: &Expr) -> String {
        match (ty, first) {
            (Ty::Bool, _)
            | (Ty::Text, Expr::Text(_))
            | (Ty::Int, Expr::Int(_))
            | (Ty::Float, Expr::Float(_)) => String::new(),
            _ => format!(": {}", self.values.spell(ty)),
        }
    }
}
