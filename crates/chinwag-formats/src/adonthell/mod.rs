//! Adonthell's dialogue graphs (`.adlg`).
//!
//! A [`file`] is read, its Python and text become [`content`], its arrows a [`graph`]. The
//! [`outline`] then decides on sections, and [`body`] writes them.

use std::path::Path;

use chinwag_syntax::{Diagnostic, Source, is_name, quote};

use crate::starts::starts;
use crate::writer::{Writer, layout_file};
use crate::{Imported, Input};

mod body;
mod code;
mod content;
mod file;
mod flow;
mod graph;
mod lexer;
mod outline;
mod project;
mod python;
mod scope;
mod text;
mod titles;

use body::Body;
use content::Content;
use file::File;
use graph::Kind;
use outline::Section;
use project::Dialogues;
use scope::Vocabulary;

pub(crate) fn import(inputs: &[&Input], imported: &mut Imported) {
    let mut messages = Vec::new();
    if let Some((project, contents)) = link(inputs, &mut messages) {
        for (at, content) in contents.into_iter().enumerate() {
            imported.sources.push(script(&project, at, content, &mut messages));
            imported.files.push(layout(&project, at));
        }
        let uses = project.indexes.iter().enumerate();
        let ways =
            uses.flat_map(|(user, it)| it.module_files.iter().map(move |&used| (user, used)));
        let talks = starts(project.names.len(), None, ways).into_iter();
        imported.talks.extend(talks.map(|at| project.names[at].clone()));
    }
    imported.diagnostics.append(&mut messages);
}

/// The paths of the dialogues that a file's `Module` nodes stand for.
pub(crate) fn references(input: &Input) -> Vec<String> {
    let folder = Path::new(&input.path).parent().unwrap_or(Path::new(""));
    let modules = File::read(input, &mut Vec::new()).into_iter().flat_map(|file| file.modules);
    modules.map(|module| folder.join(module.path).to_string_lossy().into_owned()).collect()
}

fn link(inputs: &[&Input], messages: &mut Vec<Diagnostic>) -> Option<(Dialogues, Vec<Content>)> {
    let files: Vec<_> = inputs.iter().map(|input| File::read(input, messages)).collect();
    let files: Vec<_> = files.into_iter().collect::<Option<_>>()?;
    let mut vocabulary = Vocabulary::new();
    let (contents, speeches) =
        files.iter().map(|file| Content::of(file, &mut vocabulary, messages)).unzip();
    let names = inputs.iter().map(|input| input.module()).collect();
    Some((Dialogues::link(names, files, speeches, &mut vocabulary, messages)?, contents))
}

fn script(
    project: &Dialogues,
    at: usize,
    content: Content,
    messages: &mut Vec<Diagnostic>,
) -> Source {
    let file = &project.files[at];
    let mut out = Writer::new();
    out.at(file.line(file.note.span)).comment(&content.note);
    out.blank();
    out.append(content.declarations);
    out.blank();
    write_uses(project, at, &mut out);
    out.blank();
    out.append(Body::write(project, at, content.opening_code, content.code, messages));
    if !content.closing_code.is_empty() {
        out.blank();
        out.at(file.line(file.closing_code.span)).row("on end");
        out.block(|out| out.append(content.closing_code));
    }
    out.finish(&project.names[at], &file.source)
}

/// A `use` for each module node. An arrow that leaves one of its circles redirects that circle.
fn write_uses(project: &Dialogues, at: usize, out: &mut Writer) {
    let (facts, outline) = (project.facts(at), &project.outlines[at]);
    let others = &project.indexes[at].module_files;
    let mut redirects = vec![Vec::new(); others.len()];
    for (node, &list) in facts.graph.nodes.iter().zip(&outline.list_of) {
        if let Kind::Exit { module, circle } = node.kind {
            let id = project.files[others[module]].circles[circle].id;
            let section = &outline.names[&Section::List(list)];
            redirects[module].push(format!("redirect @n{id} -> {section}"));
        }
    }
    for (module, redirects) in redirects.iter().enumerate() {
        let (name, alias) = (&project.names[others[module]], &project.aliases[at][module]);
        out.at(facts.file.line(facts.file.modules[module].span));
        let name = if is_name(name) { name.clone() } else { quote(name) };
        out.row(format_args!("use {name} as {alias}"));
        out.block(|out| redirects.iter().for_each(|row| out.row(row)));
    }
}

fn layout(project: &Dialogues, at: usize) -> (String, String) {
    let file = &project.files[at];
    let circles = file.circles.iter().map(|circle| (format!("n{}", circle.id), circle.position));
    let modules = file.modules.iter().map(|module| module.position);
    let cards = circles.chain(project.aliases[at].iter().cloned().zip(modules));
    layout_file(&project.names[at], cards.collect())
}
