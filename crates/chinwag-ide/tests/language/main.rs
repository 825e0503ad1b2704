//! What a text editor is told. In a script here, `‸` marks the cursor.

mod completion;
mod formatting;
mod highlighting;
mod hover;
mod locals;
mod navigation;
mod outline;
mod pools;
mod problems;
mod prose;
mod random;
mod rename;
mod runs_on;
mod signatures;

use chinwag_ide::Workspace;
use chinwag_ide::language::{TextLocation, TextPosition};
use chinwag_syntax::SourceFile;

const SHOP: &str = "\
param keeper: speaker
param price = 2
/// How often the player has bought.
var sold = 0

== start
keeper: Rope, {price} pence. [@pitch]
* Buy. [@buy]
    set sold += 1
    -> start

== closed
keeper: Shut. [@shut]
";

const TIB: &str = "\
use topics/shop(keeper = Tib) as shop
    reword @pitch: Best rope, {shop.price} pence. [@tibs]

== start
call shop
-> shop.closed
";

struct Cursor {
    workspace: Workspace,
    file: String,
    at: TextPosition,
}

fn cursor(files: &[(&str, &str)]) -> Cursor {
    let (file, text) = files.iter().find(|(_, text)| text.contains('‸')).unwrap();
    let at = TextPosition::of(&SourceFile::new(*file, *text), text.find('‸').unwrap() as u32);
    let bare: Vec<_> = files.iter().map(|(file, text)| (*file, text.replace('‸', ""))).collect();
    let bare: Vec<_> = bare.iter().map(|(file, text)| (*file, text.as_str())).collect();
    Cursor { workspace: Workspace::of(&bare), file: file.to_string(), at }
}

/// A script beside the shop and its keeper.
fn in_town(text: &str) -> Cursor {
    cursor(&[("topics/shop.wag", SHOP), ("tib.wag", TIB), ("a.wag", text)])
}

/// `file:line:column`, counted from 1.
fn places(found: Vec<TextLocation>) -> Vec<String> {
    let place = |TextLocation { file, range }| {
        format!("{file}:{}:{}", range.start.line + 1, range.start.character + 1)
    };
    found.into_iter().map(place).collect()
}
