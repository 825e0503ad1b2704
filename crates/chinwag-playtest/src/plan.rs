//! From what is stated to what the search is asked.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use std::collections::HashSet;
use std::time::Duration;

use chinwag::view::{self, Expr, SymbolKind, Term};
use chinwag::{Cast, Story, Talk, Value, World};
use chinwag_compiler::{Build, Compiler, Input, Settings, Source, suggest_place};
use chinwag_project::{Failure, Statement, gather};
use chinwag_syntax::{Diagnostic, Place, Span, composed, did_you_mean};
use chinwag_verify::{Change, Opening, Options, Question};

use crate::typed::{give_typed, split_values};

/// The mod in which each condition is a module with one `let`. No folder can have this name.
const CONDITIONS: &str = "verify/conditions";
const DECLARATION: &str = "let __holds: bool = ";

/// In seconds: a month.
const LONGEST_TIME: f64 = 30.0 * 24.0 * 3600.0;

pub struct Plan {
    /// With the mod of conditions, if there are any.
    pub story: Story,
    pub options: Options,
    /// For each of the options' questions.
    pub asked: Vec<Statement>,
}

impl Plan {
    /// Of two statements of a key that takes one value, the later wins.
    pub fn new(story: &Story, build: Build, statements: &[Statement]) -> Result<Self, Failure> {
        let mut plan =
            Self { story: story.clone(), options: Options::default(), asked: Vec::new() };
        let world = World::new(story, 0);
        gather(statements.iter().map(|statement| plan.add(&world, statement)))?;
        let awaited = statements.iter().filter(|statement| statement.key == "waits-for");
        let awaited = awaited.map(|statement| awaited_name(story, &plan.options, statement));
        plan.options.awaited = gather(awaited)?;
        plan.compile_conditions(build)?;
        Ok(plan)
    }

    fn add(&mut self, world: &World, statement: &Statement) -> Result<(), Failure> {
        let (options, text) = (&mut self.options, statement.text.trim());
        let question = match statement.key {
            "reach" => Question::Line(line(world.story(), statement)?),
            "reach-outcome" | "never-outcome" => Question::Outcome(composed(text).into()),
            "always" | "reach-if" if text.contains(['\n', '\r']) => {
                return Err(statement.error("a condition must fit on one row"));
            }
            key @ ("always" | "reach-if") => {
                let name = format!("{CONDITIONS}:{}.__holds", module_of(self.asked.len()));
                Question::Condition { name, value: key == "reach-if" }
            }
            key => {
                match key {
                    "talk" => options.talks.push(opening(world, statement)?),
                    "one-talk" => options.is_one_talk = text == "true",
                    "game-changes" => options.changes.push(change(world, statement)?),
                    "time" => {
                        options.time = Duration::from_secs_f64(amount(statement, LONGEST_TIME)?)
                    }
                    "memory" => {
                        options.memory = (amount(statement, u32::MAX.into())? * 1048576.0) as usize;
                    }
                    _ => {}
                }
                return Ok(());
            }
        };
        options.questions.push(question);
        self.asked.push(statement.clone());
        Ok(())
    }

    fn compile_conditions(&mut self, build: Build) -> Result<(), Failure> {
        let asked = self.asked.iter().enumerate();
        let conditions = asked.filter(|(_, it)| matches!(it.key, "always" | "reach-if"));
        let source =
            |index, text: &str| Source::new(&module_of(index), [DECLARATION, text].concat());
        let (sources, statements): (Vec<_>, Vec<_>) =
            conditions.map(|(index, it)| (source(index, &it.text), it)).unzip();
        if sources.is_empty() {
            return Ok(());
        }
        let mods = build.mods.into_iter().map(|it| (it.name, Input::Compiled(it.package)));
        let own = (CONDITIONS.to_owned(), Input::Sources(sources.clone(), Settings::default()));
        let built =
            Compiler::default().build(Input::Compiled(build.game), mods.chain([own]).collect());
        // Even a warning counts, since it may tell that the mod was left out.
        let restate = |diagnostic: &Diagnostic| {
            let place = diagnostic.place.as_ref()?;
            let index = sources.iter().position(|source| source.file.path == place.file.path)?;
            Some(restated(diagnostic, place.span, statements[index]))
        };
        let errors: Vec<_> = built.diagnostics.iter().filter_map(restate).collect();
        match built.story {
            _ if !errors.is_empty() => return Err(Failure(errors)),
            Some(story) => self.story = story,
            None => return Err(Failure(built.diagnostics)),
        }
        let linked = self.story.linked();
        gather(sources.iter().zip(statements).map(|(source, statement)| {
            let instance = linked.find_instance(&format!("{CONDITIONS}:{}", source.module));
            let lets =
                instance.iter().flat_map(|&it| linked.instance(it).declarations(SymbolKind::Let));
            match lets.filter_map(|it| it.value()).any(asks_the_game) {
                true => Err(statement.error("a condition cannot use a query or an `extern`")),
                false => Ok(()),
            }
        }))
        .map(drop)
    }
}

fn asks_the_game(expr: Expr) -> bool {
    let (mut open, mut entered) = (vec![expr], HashSet::new());
    while let Some(expr) = open.pop() {
        let term = expr.term();
        if matches!(term, Term::Ask(_) | Term::Read { source: view::Source::Extern(_), .. }) {
            return true;
        }
        if let Term::Read { source, .. } | Term::Apply { function: source, .. } = term
            && let view::Source::Let { value, .. } = source
        {
            open.extend(entered.insert(value.key()).then_some(value));
        }
        open.extend(expr.operands());
    }
    false
}

fn module_of(question: usize) -> String {
    format!("#{question}")
}

/// A message about a condition's `let`, moved to where the condition was written.
fn restated(diagnostic: &Diagnostic, span: Span, statement: &Statement) -> Diagnostic {
    let Place { file, span: whole } = &statement.place;
    let verbatim = file.text[whole.range()].find(&statement.text).map(|skipped| {
        let moved = |at: u32| {
            whole.start as usize + skipped + (at as usize).saturating_sub(DECLARATION.len())
        };
        Span::new(moved(span.start), moved(span.end))
    });
    let place = Place::new(file, verbatim.unwrap_or(*whole));
    let help = diagnostic.help.as_ref().map(|help| match help.starts_with("declare it") {
        true => "a module's variable is written with its module, as in `inn.asked`".into(),
        false => help.clone(),
    });
    Diagnostic { help, ..Diagnostic::error(place, &diagnostic.message) }
}

fn amount(statement: &Statement, most: f64) -> Result<f64, Failure> {
    let amount = statement.text.parse().ok().filter(|&amount| amount > 0.0 && amount <= most);
    let wrong =
        || statement.error(format!("`{}` must be above 0, and at most {most}", statement.key));
    amount.ok_or_else(wrong)
}

fn no_place(story: &Story, statement: &Statement, at: &str, cause: chinwag::Error) -> Failure {
    let error = Diagnostic::error(statement.place.clone(), cause.to_string());
    Diagnostic { help: suggest_place(story, at), ..error }.into()
}

fn line(story: &Story, statement: &Statement) -> Result<String, Failure> {
    let (linked, name) = (story.linked(), statement.text.trim());
    let pos = linked.find_place(name).map_err(|cause| no_place(story, statement, name, cause))?;
    let at = linked.at(pos);
    if !at.has_text() && !at.is_reword() {
        let help = "name one as `module@id`, which `chinwag ids` lists; for a section, use `--reach-if \"seen(module.section)\"`";
        return Err(statement.error(format!("`{name}` is not a line or choice")).with_help(help));
    }
    Ok(linked.place_name(pos))
}

fn opening(world: &World, statement: &Statement) -> Result<Opening, Failure> {
    let (at, mut cast) = (statement.subject(), Cast::default());
    for part in statement.text.split(',').skip(1) {
        match part.split_once('=').map(|(role, name)| (role.trim(), name.trim())) {
            Some(("npc", name)) => cast.npc = name,
            Some(("player", name)) => cast.player = name,
            _ => {
                let help =
                    "write it like `guard,npc=Tom,player=Ann`, and state each talk by itself";
                return Err(statement
                    .error(format!("`{part}` names no npc or player"))
                    .with_help(help));
            }
        }
    }
    let whole = statement.text.split(',').next().unwrap_or_default().trim();
    Talk::start(world, whole, cast)
        .map_err(|cause| no_place(world.story(), statement, at, cause))?;
    Ok(Opening { at: at.into(), npc: cast.npc.into(), player: cast.player.into() })
}

fn awaited_name(
    story: &Story,
    options: &Options,
    statement: &Statement,
) -> Result<String, Failure> {
    let (linked, name) = (story.linked(), &*composed(statement.text.trim()));
    let host_kinds = SymbolKind::Extern..=SymbolKind::Command;
    let asked = linked.globals().filter(|it| host_kinds.contains(&it.kind()));
    let changed = options.changes.iter().map(|change| change.variable.as_str());
    let names: Vec<_> = asked.map(|it| it.name()).chain(changed).collect();
    if names.contains(&name) {
        return Ok(name.into());
    }
    let help = did_you_mean(name, names).unwrap_or_else(|| {
        "name a query or command, or a variable that is under `game-changes`".into()
    });
    Err(statement.error(format!("the game neither answers nor changes `{name}`")).with_help(help))
}

fn change(world: &World, statement: &Statement) -> Result<Change, Failure> {
    let (name, values) = statement.text.split_once('=').unwrap_or((&statement.text, ""));
    let (name, mut trial) = (&*composed(name.trim()), world.clone());
    // Only a talk can set what is `per talk`.
    let start = |module| Talk::start(world, module, Cast::default()).ok();
    let mut talk = world.story().modules().find_map(start);
    let mut admit = |value: Value| {
        match &mut talk {
            Some(talk) => talk.set(&mut trial, name, value.clone()),
            None => trial.set(name, value.clone()),
        }
        .map(|()| value.into_owned())
    };
    world.get(name).and_then(&mut admit).map_err(|cause| {
        let variables = world.variables(Cast::default());
        let help = did_you_mean(name, variables.iter().map(|(name, _)| name.as_str()));
        help.into_iter().fold(statement.error(cause), |failure, help| failure.with_help(help))
    })?;
    let typed = match world.get(name) {
        Ok(Value::List(_)) => split_values(values),
        _ => values.split_terminator(',').collect(),
    };
    let typed = typed.into_iter().map(|typed| give_typed(typed.trim(), &mut admit));
    let values = gather(typed.map(|value| value.map_err(|cause| statement.error(cause))))?;
    Ok(Change { variable: name.into(), values })
}
