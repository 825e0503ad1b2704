//! The examples in the manual.

use crate::Folder;

/// The contents of each fenced block of one language.
pub fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

#[test]
fn the_commands_in_the_manual_run() {
    let folder =
        Folder::with(&[("dragons/sky.wag", "patch topics/weather\n    reword @rain: Fire.\n")]);
    let rows = blocks(include_str!("../../../../docs/cli.md"), "sh").flat_map(str::lines);
    let commands: Vec<_> = rows.filter_map(|row| row.strip_prefix("chinwag ")).collect();
    assert!(!commands.is_empty());
    for command in commands {
        folder.run(0, command);
    }
}

#[test]
fn the_protocol_examples_are_what_happens() {
    let page = include_str!("../../../../docs/protocol.md");
    let examples = Vec::from_iter(blocks(page, "wag").zip(blocks(page, "text")));
    assert_eq!(examples.len(), 2);
    for (script, exchange) in examples {
        let folder = Folder::with(&[("smith.wag", script)]);
        let marked =
            |mark| Vec::from_iter(exchange.lines().filter_map(|row| row.strip_prefix(mark)));
        let ran = folder.feed(0, "play smith.wag --json", marked("> ").join("\n"));
        assert_eq!(Vec::from_iter(ran.out.lines()), marked("< "));
    }
}
