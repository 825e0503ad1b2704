//! Rows as a person would write them: no jump to where play goes anyway, no block for one row, and
//! no id that nothing needs.

use std::collections::HashSet;

use chinwag_syntax::speaker_spelling;

use super::names::Naming;
use super::rows::{Label, Row, Say, Section, Step, Tag};
use super::support::{Part, Support};
use super::tags::data;
use super::words::{self, Side, Words};
use crate::ink::model::{FileId, Story};
use crate::writer::{Attributes, Writer};

mod branches;
mod menus;

#[derive(Clone, Copy, PartialEq, Default)]
enum Sort {
    Line,
    /// A statement with no block, which can take any attribute.
    #[default]
    Simple,
    /// A `temp`, or a row that has a condition already.
    Fixed,
    Block,
    Choice,
    Menu,
    /// A comment or declaration.
    Aside,
    Label(Label),
}

#[derive(Default)]
struct Out {
    sort: Sort,
    line: u32,
    code: String,
    declaration: Option<Writer>,
    attributes: Vec<String>,
    id: Option<String>,
    /// The label that a choice is.
    label: Option<Label>,
    block: Vec<Out>,
}

/// Where play goes of itself, at the end of a block.
#[derive(Clone, Default)]
struct Next {
    labels: Vec<Label>,
    is_end: bool,
}

struct Printer<'a> {
    story: &'a Story,
    naming: &'a mut Naming,
    support: &'a mut Support,
    file: FileId,
}

/// Adds each section to its file's script.
pub fn modules(
    story: &Story,
    mut sections: Vec<Section>,
    naming: &mut Naming,
    support: &mut Support,
    tags: &[Tag],
    scripts: &mut [Writer],
) {
    let mut main = Writer::new();
    main.at(1).module_attributes(&data(tags).into_iter().fold(Attributes::new(), Attributes::with));
    main.append(std::mem::take(&mut scripts[0]));
    scripts[0] = main;
    sections.iter_mut().for_each(|it| name_distant_labels(it, naming));
    sections.sort_by_key(|it| (it.label != 0, it.at));
    for Section { file, at, heading, comments, rows, .. } in sections {
        let mut printer = Printer { story, naming, support, file };
        let mut outs = printer.block(rows, &Next { labels: Vec::new(), is_end: true });
        printer.place_labels(&mut outs);
        let script = &mut scripts[file];
        if heading.is_some() || !outs.is_empty() {
            script.at(at.line).blank();
        }
        comments.iter().for_each(|it| script.comment(it));
        heading.inspect(|heading| script.section(heading, Attributes::NONE));
        write(outs, script, true);
    }
}

/// Gives ids to the gathers that a section leads on to in another, which may be written first.
fn name_distant_labels(section: &mut Section, naming: &mut Naming) {
    let (mut own, mut wanted, mut blocks) = (HashSet::new(), Vec::new(), vec![&mut section.rows]);
    while let Some(rows) = blocks.pop() {
        for row in rows {
            match &mut row.step {
                Step::Label(label) => _ = own.insert(*label),
                Step::Onward(label) => wanted.push(*label),
                step => blocks.extend(step.blocks()),
            }
        }
    }
    wanted
        .into_iter()
        .filter(|it| !own.contains(it))
        .for_each(|it| _ = naming.target(it, section.file));
}

fn write(outs: Vec<Out>, script: &mut Writer, is_top: bool) {
    let (mut last, mut is_in_menu) = (Sort::Aside, false);
    for out in outs {
        let is_choice = out.sort == Sort::Choice;
        // A gap sets each of a section's own menus apart from the text around it.
        let follows_menu = is_in_menu && out.code.starts_with('+');
        if follows_menu
            || is_top
                && last != Sort::Aside
                && last != Sort::Menu
                && (is_in_menu != is_choice || matches!(out.sort, Sort::Menu | Sort::Aside))
        {
            script.blank();
        }
        (last, is_in_menu) =
            (out.sort, if out.sort == Sort::Aside { is_in_menu } else { is_choice });
        script.at(out.line);
        if let Some(declaration) = out.declaration {
            script.append(declaration);
            continue;
        }
        let attributes = out.attributes.into_iter().chain(out.id.map(|id| format!("@{id}")));
        script.statement(out.code, &attributes.fold(Attributes::new(), Attributes::with));
        script.block(|script| write(out.block, script, false));
    }
}

fn is_statement(out: &Out) -> bool {
    !matches!(out.sort, Sort::Aside | Sort::Label(_))
}

fn row(line: u32, sort: Sort, code: impl Into<String>) -> Out {
    Out { line, sort, code: code.into(), ..Out::default() }
}

fn runs_on(say: &Say) -> Option<String> {
    say.joins.runs_on.map(|has_blank| if has_blank { "runs on" } else { "runs on tight" }.into())
}

/// The words without the blanks that the row's sign or attribute stands for.
fn trimmed(say: &Say) -> Words {
    let mut words = say.words.clone();
    words.tidy();
    for (side, may_join) in
        [(Side::Start, say.joins.may_continue), (Side::End, say.joins.may_be_continued)]
    {
        if !may_join || words.has_blank(side) {
            words.trim(side);
        }
    }
    words
}

impl Printer<'_> {
    fn block(&mut self, rows: Vec<Row>, next: &Next) -> Vec<Out> {
        let mut nexts = vec![next.clone()];
        for row in rows.iter().skip(1).rev() {
            let after = &nexts[nexts.len() - 1];
            nexts.push(match &row.step {
                Step::Label(label) => {
                    Next { labels: [&after.labels[..], &[*label]].concat(), ..after.clone() }
                }
                Step::Mark(_) | Step::Comment(_) | Step::Declaration(_) | Step::Fork(_) => {
                    after.clone()
                }
                Step::Onward(label) if after.labels.contains(label) => after.clone(),
                Step::Onward(label) => Next { labels: vec![*label], is_end: false },
                Step::Return(code) | Step::Go(code, _) | Step::Stop(code, _) => {
                    Next { labels: Vec::new(), is_end: code == "return" }
                }
                _ => Next::default(),
            });
        }
        let mut outs = Vec::new();
        for (row, next) in rows.into_iter().zip(nexts.into_iter().rev()) {
            self.row(row, &next, &mut outs);
        }
        outs
    }

    fn row(&mut self, Row { at, step }: Row, next: &Next, outs: &mut Vec<Out>) {
        // The root's rows may come from other files, whose lines this module's map cannot name.
        let line = if at.file == self.file { at.line } else { 1 };
        let mut waiting = outs.iter().rev().take_while(|it| !is_statement(it));
        let is_named = waiting
            .any(|it| matches!(it.sort, Sort::Label(label) if self.naming.id(label).is_some()));
        match step {
            Step::Mark(_) | Step::Fork(_) | Step::Visit(..) => {}
            Step::Label(label) => outs.push(row(line, Sort::Label(label), "")),
            Step::Comment(words) => {
                let mut comment = Writer::new();
                comment.at(line).comment(&words);
                outs.push(Out { declaration: Some(comment), ..row(line, Sort::Aside, "") });
            }
            Step::Declaration(rows) => {
                outs.push(Out { declaration: Some(rows), ..row(line, Sort::Aside, "") })
            }
            Step::Onward(label) if next.labels.contains(&label) && !is_named => {}
            Step::Onward(label) => outs.push(row(
                line,
                Sort::Simple,
                format!("-> {}", self.naming.target(label, self.file)),
            )),
            Step::Return(code) | Step::Go(code, _) | Step::Stop(code, _)
                if code == "return" && next.is_end && !is_named => {}
            Step::Code(code)
            | Step::Call(code, _)
            | Step::Return(code)
            | Step::Go(code, _)
            | Step::Stop(code, _) => {
                let is_fixed = code.starts_with("temp ") || code.ends_with(']');
                outs.push(row(line, if is_fixed { Sort::Fixed } else { Sort::Simple }, code));
            }
            Step::Say(say) => outs.push(self.line(line, &say)),
            Step::If(branches) => {
                let branches = branches
                    .into_iter()
                    .map(|(test, rows)| (test, self.block(rows, next)))
                    .collect();
                self.conditional(line, branches, outs);
            }
            Step::Pick(pick, branches) => self.pick(line, pick, branches, next, outs),
            Step::Menu(menu) => self.menu(line, menu, next, outs),
        }
    }

    /// The first id among the tags that is still free, unless the row has one, and the others as data.
    fn tagged(&mut self, out: &mut Out, tags: &[Tag]) {
        let ids = &mut self.naming.ids[self.file];
        if out.id.is_none() {
            out.id = tags
                .iter()
                .filter_map(Tag::id)
                .find(|id| !ids.contains(id))
                .map(|id| ids.unique(id));
        }
        out.attributes
            .extend(data(tags.iter().filter(|tag| !out.id.as_ref().is_some_and(|id| tag.is(id)))));
    }

    fn line(&mut self, line: u32, say: &Say) -> Out {
        let mut words = trimmed(say);
        let sign = match say.joins.piece {
            Some(true) => "+ ".into(),
            Some(false) => "+".into(),
            None if say.joins.may_continue => ": ".into(),
            None => {
                // The blank after a name that stands alone has been trimmed.
                let mut named = words.clone();
                named.push(words::Part::Plain(" ".into()));
                let alone = named.take_speaker(true).filter(|_| {
                    named.0.is_empty()
                        && say.joins.is_only_continued
                        && say.words.has_blank(Side::End)
                });
                let speaker =
                    alone.inspect(|_| words = named).or_else(|| words.take_speaker(false));
                format!("{}: ", speaker.map(|it| speaker_spelling(&it)).unwrap_or_default())
            }
        };
        let mut text = words.spelled(true);
        if say.joins.piece.is_some() && text.starts_with('+') {
            text.replace_range(..1, r#"{"+"}"#);
        }
        let mut out = row(line, Sort::Line, sign + &text);
        out.attributes.extend(runs_on(say));
        self.tagged(&mut out, &say.tags);
        out
    }

    fn is_needed(&self, out: &Out) -> bool {
        match out.sort {
            Sort::Label(label) => self.naming.id(label).is_some(),
            sort => sort != Sort::Aside,
        }
    }

    fn is_empty(&self, block: &[Out]) -> bool {
        !block.iter().any(|it| self.is_needed(it))
    }

    /// Drops the labels that only told where play comes back to.
    fn drop_spare_labels(&self, outs: &mut Vec<Out>) {
        outs.retain(|it| !matches!(it.sort, Sort::Label(label) if label >= self.story.places.len() && !self.is_needed(it)));
    }

    fn nothing(&mut self, line: u32) -> Out {
        row(
            line,
            Sort::Simple,
            format!("call {}", self.support.section(self.naming, Part::Nothing, "nothing")),
        )
    }

    /// The id for a label: one that is needed, or else the name that the writer gave it.
    fn id_of(&mut self, label: Label) -> Option<String> {
        if self.story.places.get(label).is_some_and(|it| it.name.is_some()) {
            self.naming.target(label, self.file);
        }
        self.naming.id(label).map(str::to_owned)
    }

    /// Gives each label's id to the row below it, or to a row of its own.
    fn place_labels(&mut self, outs: &mut Vec<Out>) {
        let mut placed = Vec::<Out>::new();
        for mut out in std::mem::take(outs).into_iter().rev() {
            self.place_labels(&mut out.block);
            if out.id.is_none() {
                out.id = out.label.and_then(|it| self.id_of(it));
            }
            let Sort::Label(label) = out.sort else {
                placed.push(out);
                continue;
            };
            let below = placed.iter().rposition(is_statement).filter(|&it| {
                let Out { sort, id, code, .. } = &placed[it];
                // `seen` is true only of a row that has played, and not yet while it plays.
                let may_ask = |id: &str| {
                    code.contains(&format!("@{id})"))
                        || self.naming.watched.get(&label) == Some(&true)
                };
                let is_sure = matches!(sort, Sort::Line | Sort::Simple)
                    && !self.naming.id(label).is_some_and(may_ask)
                    && !code.starts_with("call ");
                id.is_none()
                    && *sort != Sort::Choice
                    && (is_sure || !self.naming.watched.contains_key(&label))
            });
            match below {
                Some(below) => placed[below].id = self.id_of(label),
                None if self.is_needed(&out) => {
                    placed.push(Out { id: self.id_of(label), ..self.nothing(out.line) })
                }
                None => {}
            }
        }
        outs.extend(placed.into_iter().rev());
    }
}
