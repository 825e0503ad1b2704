//! Writes a story as scripts.
//!
//! `plan` decides what each part becomes, and the [`Lowering`] turns each flow into rows. Then
//! `glue` settles how their texts join, and `print` writes them as a person would.

use std::collections::{BTreeSet, HashMap, HashSet};

use chinwag_syntax::Diagnostic;

use self::names::Naming;
use self::plan::Plan;
use self::rows::{Label, Mark, Row, Section, Step, Tag};
use self::support::Support;
use super::model::{At, FlowId, Node, PlaceId, ROOT, Story, VariableId};
use super::values::{Value, Values};
use crate::Imported;
use crate::writer::Writer;

mod calls;
mod collecting;
mod counts;
mod declarations;
mod externals;
mod flows;
mod glue;
mod jumps;
mod markup;
mod menus;
mod names;
mod plan;
mod print;
mod quoting;
mod rows;
mod sequences;
mod statements;
mod support;
mod tags;
mod text;
mod variables;
mod words;

pub fn project(story: &Story, out: &mut Imported) {
    let mut naming = Naming::of(story);
    let values = Values::of(story, &mut naming.names);
    naming.name_locals(story);
    values.set_nowhere(naming.nowhere(story));
    let plan = match Plan::of(story, &values) {
        Ok(plan) => plan,
        Err(refusal) => return out.diagnostics.push(*refusal),
    };
    let mut lowering = Lowering::new(story, &values, &plan, naming);
    lowering.flows();
    lowering.declare_counts();
    let mut helpers = Writer::new();
    lowering.naming.is_abroad = true;
    values.helpers(&mut helpers, &mut |place| lowering.address(place));
    lowering.naming.is_abroad = false;

    let Lowering { mut sections, mut naming, mut support, mut headers, module_tags, log, .. } =
        lowering;
    glue::settle(&mut sections, naming.label_count(), &mut |name| support.track(&naming, name));
    print::modules(story, sections, &mut naming, &mut support, &module_tags, &mut headers);
    let support = support.write(&values, helpers);

    let scripts = headers.into_iter().zip(&story.files).zip(&naming.modules);
    out.sources.extend(scripts.map(|((script, file), module)| script.finish(module, &file.source)));
    out.sources.extend(
        (!support.is_empty()).then(|| support.finish(&naming.support, &story.files[0].source)),
    );
    out.settings.start = Some(format!("{}.{}", naming.modules[0], naming.flows[ROOT]));
    out.talks.extend(out.settings.start.clone());
    out.diagnostics.extend(log.into_iter().chain(values.diagnostics()));
}

/// What a parameter of a shorthand stands for, while its rows are written in place of a call.
#[derive(Clone)]
enum Binding {
    Variable(VariableId),
    Value(Value),
}

struct Lowering<'a> {
    story: &'a Story,
    values: &'a Values<'a>,
    plan: &'a Plan<'a>,
    naming: Naming,
    support: Support,
    log: Vec<Diagnostic>,
    /// For each file, what stands above its sections.
    headers: Vec<Writer>,
    module_tags: Vec<Tag>,
    sections: Vec<Section>,
    counts: counts::Counts,
    /// The counters of sequences that cannot be varieties.
    counters: HashMap<*const Node, sequences::Counter>,
    /// The sections that stand for places in variables, where a place cannot do so itself.
    addresses: HashMap<PlaceId, Label>,
    /// The functions that are called for their text, and the shorthands that are called at all.
    wanted: BTreeSet<(FlowId, bool)>,
    /// Where play may go on when the content runs out while choices wait.
    resumptions: Label,
    resumed: Vec<Label>,
    /// The label after each tunnel call, by its point.
    ways_back: HashMap<usize, Label>,
    tunnel_ends: HashMap<usize, Label>,
    aside_ends: HashMap<FlowId, Label>,
    /// The words of the tags that name a choice, though they stand after its brackets.
    choice_ids: HashSet<*const Node>,

    flow: FlowId,
    at: At,
    rows: Vec<Row>,
    /// Tags that wait for the words of their line.
    tags: Vec<Tag>,
    /// How many temps this section has for values on their way.
    temps: HashMap<&'static str, usize>,
    /// How many calls with effects the expression under way has yet to make.
    effects_ahead: usize,
    /// Whether only the text among a menu's choices is being written.
    skips_choices: bool,
    /// Whether text goes into a string instead of being said.
    is_quoting: bool,
    /// Whether the flow is a function's second form, which gives its text to a string.
    is_quoted_form: bool,
    bindings: HashMap<VariableId, Binding>,
}

impl<'a> Lowering<'a> {
    fn new(
        story: &'a Story,
        values: &'a Values<'a>,
        plan: &'a Plan<'a>,
        mut naming: Naming,
    ) -> Self {
        Self {
            story,
            values,
            plan,
            resumptions: naming.label(0, "resumptions"),
            naming,
            support: Support::default(),
            log: Vec::new(),
            headers: story.files.iter().map(|_| Writer::new()).collect(),
            module_tags: Vec::new(),
            sections: Vec::new(),
            counts: counts::Counts::of(story),
            counters: HashMap::new(),
            addresses: HashMap::new(),
            wanted: BTreeSet::new(),
            resumed: Vec::new(),
            ways_back: HashMap::new(),
            tunnel_ends: HashMap::new(),
            aside_ends: HashMap::new(),
            choice_ids: HashSet::new(),
            flow: ROOT,
            at: At::default(),
            rows: Vec::new(),
            tags: Vec::new(),
            temps: HashMap::new(),
            effects_ahead: 0,
            skips_choices: false,
            is_quoting: false,
            is_quoted_form: false,
            bindings: HashMap::new(),
        }
    }

    /// The file whose module is being written.
    fn file(&self) -> usize {
        names::file_of(self.story, self.flow)
    }

    fn push(&mut self, mut step: Step) {
        self.hand_speaker_to(&mut step);
        self.hand_tags_to(&mut step);
        if matches!(step, Step::Mark(Mark::Newline))
            || !matches!(
                step,
                Step::Say(_)
                    | Step::Mark(_)
                    | Step::Code(_)
                    | Step::Comment(_)
                    | Step::Declaration(_)
            )
        {
            self.send_tags();
        }
        self.rows.push(Row { at: self.at, step });
    }

    fn code(&mut self, code: String) {
        self.push(Step::Code(code));
    }

    /// The rows that `write` makes.
    fn block(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Row> {
        let (outer, tags, at) =
            (std::mem::take(&mut self.rows), std::mem::take(&mut self.tags), self.at);
        write(self);
        self.send_tags();
        (self.tags, self.at) = (tags, at);
        std::mem::replace(&mut self.rows, outer)
    }

    /// A section of the supporting module.
    fn supporting(&mut self, part: support::Part, name: &str) -> String {
        self.support.section(&self.naming, part, name)
    }

    fn refuse(&mut self, cause: &str, help: &str) {
        self.log.push(Diagnostic::error(self.story.locate(self.at), cause).with_help(help));
    }
}
