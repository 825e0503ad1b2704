//! Prints `web/src/api/types.ts`:
//! `cargo run -q -p chinwag-editor --features ts --example types > editor/web/src/api/types.ts`

use std::collections::BTreeMap;

use chinwag_editor::api::*;
use chinwag_ide::{edit, graph, language};
use ts_rs::{Config, TS, TypeVisitor};

#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a type that has a declaration has a path.
        if T::output_path().is_none() {
            return;
        }
        let config = Config::default();
        let text = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&config));
        match self.0.insert(T::ident(&config), text.clone()) {
            None => T::visit_dependencies(self),
            Some(earlier) => assert_eq!(earlier, text, "two types share a name"),
        }
    }
}

macro_rules! declarations {
    ($($root:ty),* $(,)?) => {{
        let mut found = Declarations::default();
        $(found.visit::<$root>();)*
        found.0
    }};
}

fn main() {
    let found = declarations![
        Pulse,
        Refusal,
        ProjectInfo,
        GraphReply,
        EditReply,
        FileText,
        WriteReply,
        PlayAction,
        PlayState,
        Variables,
        Marks,
        Health,
        CoverageInfo,
        VerifyState,
        TextMarks,
        SpellingState,
        Respelling,
        language::Completions,
        language::Hover,
        graph::ModuleEntry,
        graph::Hit,
        edit::Operation,
    ];
    println!("// Written by editor/examples/types.rs, from the types in Rust. Do not edit.");
    for declaration in found.values() {
        println!();
        declaration.lines().for_each(|row| println!("{}", row.trim_end()));
    }
}
