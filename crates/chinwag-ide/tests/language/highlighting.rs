use chinwag_ide::Workspace;
use chinwag_ide::language::highlight;

/// The tokens of the last line.
pub fn painted(text: &str) -> String {
    let (line, last) = text.lines().enumerate().last().unwrap();
    let units: Vec<_> = last.trim_start_matches('\u{feff}').encode_utf16().collect();
    let tokens = highlight(&Workspace::of(&[("a.wag", text)]), "a.wag", line as u32..u32::MAX);
    let shown = tokens.iter().map(|token| {
        let text = String::from_utf16(&units[token.start as usize..][..token.length as usize]);
        format!("{:?}({})", token.kind, text.unwrap())
    });
    shown.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_line() {
    assert_eq!(
        painted("var n = 1\nOld Man: if 😀 // <b>{n}</b> [once] [#loud] [@x]"),
        "Speaker(Old Man) Operator(:) Text(if 😀 // ) Markup(<b>) Operator({) Variable(n) Operator(}) \
         Markup(</b>) Operator([) Keyword(once) Operator(]) Data([#loud]) Id([@x])"
    );
}

#[test]
fn code() {
    assert_eq!(
        painted("\u{feff}var s: text = \"a // \\\"\" // why\r\n"),
        "Keyword(var) Variable(s) Operator(:) Type(text) Operator(=) String(\"a // \\\"\") Comment(// why)"
    );
    assert_eq!(
        painted("== hub\n* Go. -> hub"),
        "Operator(*) Choice(Go.) Operator(->) Section(hub)"
    );
    assert_eq!(painted("/// Softly."), "Note(/// Softly.)");
}

#[test]
fn forms_and_half_typed_rows() {
    assert!(
        painted("A: {2, plural, other {# if}}")
            .contains("Keyword(plural) Operator(,) Variant(other) Operator({) Number(#) Text( if)")
    );
    assert_eq!(painted("Ask if not"), "Text(Ask if not)");
    assert_eq!(painted("-> "), "Operator(->)");
}

#[test]
fn temps_collections_and_live_data() {
    assert_eq!(
        painted("temp xs: list of int = list(1)"),
        "Keyword(temp) Variable(xs) Operator(:) Type(list) Keyword(of) Type(int) Operator(=) Function(list) Operator(() Number(1) Operator())"
    );
    assert!(painted("temp: Hello.").starts_with("Speaker(temp)"));
    assert_eq!(
        painted("let f(n: int) = n\n: a [for x in list(1)] [#p: {f(x)} gold]"),
        "Operator(:) Text(a) Operator([) Keyword(for) Variable(x) Keyword(in) Function(list) Operator(() Number(1) Operator()]) \
         Data([#p: ) Operator({) Function(f) Operator(() Variable(x) Operator()}) Data( gold])"
    );
    assert_eq!(
        painted("var xs = list(1)\n: {xs, list, or} [for the king]"),
        "Operator(:) Operator({) Variable(xs) Operator(,) Keyword(list) Operator(,) Keyword(or) Operator(}) Text( [for the king])"
    );
}
