//! Chinwag, through its public API and with its default settings.

mod barks;
mod edit;
mod game;
mod project;
mod rich;

use game::{Game, Mapped, Read, Translated};

fn main() -> driver::Result {
    driver::main(|form, job| match (form, job) {
        ("read", _) => driver::run::<Game<Read>>(job),
        ("mapped", _) => driver::run::<Game<Mapped>>(job),
        ("translated", _) => driver::run::<Game<Translated>>(job),
        ("rich", _) => driver::run::<rich::RichGame>(job),
        ("barks", [built, situations]) => barks::run(built.as_ref(), situations.as_ref()),
        ("edit", [folder, steps]) => edit::run(folder.as_ref(), steps.parse()?),
        ("stamp", [folder]) => project::stamp(folder.as_ref()),
        _ => Err("no such form; see bench/README.md".into()),
    })
}
