//! Chinwag, through its public API and with its default settings.

mod game;
mod project;

use game::{Game, Mapped, Read};

fn main() -> driver::Result {
    driver::main(|form, job| match (form, job) {
        ("read", _) => driver::run::<Game<Read>>(job),
        ("mapped", _) => driver::run::<Game<Mapped>>(job),
        ("stamp", [folder]) => project::stamp(folder.as_ref()),
        _ => Err("no such form; see bench/README.md".into()),
    })
}
