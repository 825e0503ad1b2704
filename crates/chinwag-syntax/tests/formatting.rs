//! Ids, stamping and layout.

use chinwag_syntax::{format, parse};

fn formatted(text: &str) -> String {
    format(text, &parse(text), |_| None).expect("no syntax errors")
}

fn ids(text: &str) -> Vec<String> {
    parse(text).rows.iter().filter_map(|row| Some(row.id(text)?.to_string())).collect()
}

/// Fills each `[@]` with the next id that is stamped, so that tests need not spell hashes.
fn assert_formats(text: &str, expected: &str) {
    let result = formatted(text);
    let masked = ids(text).iter().fold(result.clone(), |masked, id| {
        let stamp = format!("[@{id}]");
        if text.contains(&stamp) { masked } else { masked.replace(&stamp, "[@]") }
    });
    assert_eq!(masked, expected);
    assert_eq!(formatted(&result), result);
}

/// Saves hold derived ids, so a change here loses players' progress.
#[test]
fn derived_ids_never_change() {
    let text = "Ann: Hi.\nuse a as b\n    after @c\n        Ann: Hi.\n== hub\nAnn: Hi.\n";
    assert_eq!(ids(text), ["pbm0czmz", "q3nv0hc0", "z9t3g614"]);
}

#[test]
fn an_id_depends_on_section_and_content_alone() {
    let plain = ids("== a\ndo f()");
    assert_eq!(ids("== a\n  do f()  [if b] [once] // why"), plain);
    assert_eq!(ids("== c [was a] [was b]\ndo f()"), plain);
    assert_ne!(ids("== b\ndo f()"), plain);
    assert_ne!(ids("== a\ndo g()"), plain);
    assert_eq!(ids("do f()"), ids("== start\ndo f()"));
    assert_eq!(
        ids("use m as a\n reword @x: Hi."),
        ids("== s\nuse n as b [was a]\n reword @x: Hi.")
    );
}

#[test]
fn twins_are_numbered_around_written_ids() {
    let base = &ids("end")[0];
    let text = format!("end\nend\nend\n== other\nreturn [@{base}_2]");
    assert_eq!(ids(&text), ["", "_3", "_4", "_2"].map(|suffix| format!("{base}{suffix}")));
}

#[test]
fn stamps_what_is_translated_remembered_or_resumed() {
    let expected = "\
Ann: 👋 שלום\u{200f} [@]
* Go. -> a [if b] [@]
    call a [@] // why
    do f() [@]// close
offer a [@mine]
set a = do f() [@]
set a = 1
set a += 1 [@]
set a += 1 [@]
if a [once] [@]
    end
pick first
    -> a
pick cycle [@]
    -> b [@]
    var c = 1
";
    assert_formats(&expected.replace(" [@]", ""), expected);
}

#[test]
fn build_insists_on_fewer_stamps_than_fmt_writes() {
    let tree = parse("set a += 1\nset a += 1\npick cycle\n  -> a\n  : Hi.\n  : Bye. [@bye]");
    let insisted: Vec<_> = tree.rows.iter().map(|row| tree.needs_stamp(row)).collect();
    assert_eq!(insisted, [false, false, true, false, true, false]);
}

#[test]
fn lays_out_blocks_comments_and_gaps() {
    assert_formats(
        "\n\n[#a]\n== a  \n  if b\n// first\n   end\n   // last\n\n\n\n  return\n// About c.\n== c\n  end",
        "[#a]\n\n== a\nif b\n    // first\n    end\n    // last\n\nreturn\n\n// About c.\n== c\nend\n",
    );
}

#[test]
fn keeps_tabs_line_ends_and_the_byte_order_mark() {
    assert_formats(
        "\u{feff}if a\r\n\t\t: Hi.\r\n== b\r\nend",
        "\u{feff}if a\r\n\t: Hi. [@]\r\n\r\n== b\r\nend\r\n",
    );
}

#[test]
fn fingerprints_are_added_and_never_changed() {
    let text = "use a\n    reword @a: A. [@x]\n    reword @b: B. [@y] [over 00000001]\n    replace @c\n        end\n    remove @d\n";
    let expected = text.replace("[@x]", "[@x] [over 000000a1]").replace("@c", "@c [over 000000a3]");
    assert_eq!(format(text, &parse(text), |row| Some(0xa0 + row as u32)), Ok(expected));
}

#[test]
fn refuses_a_script_with_errors() {
    let text = "Ann: Hi. [onec]";
    let tree = parse(text);
    assert_eq!(format(text, &tree, |_| None).map_err(<[_]>::len), Err(1));
}
