//! LANGUAGE and LOGn lumps: their forms, which of them count, and the translations that they make.

use std::collections::HashSet;

use chinwag::{Language, Story};
use chinwag_compiler::{Compiler, Entry};

use super::containers::{pk3, wad};
use super::*;

const HELLO: &str = r#"conversation { id = 1; page { name = "A"; dialog = "$Hello"; } }"#;

fn hello() -> Input {
    gzsdf(HELLO)
}

fn with_language(script: Input, language: &str) -> Imported {
    chinwag_formats::import(&[script, file("LANGUAGE", language)])
}

/// The story as a player of one language has it. No translation may have a fault.
#[track_caller]
fn story_in(imported: &Imported, tag: &str) -> Story {
    assert!(!imported.has_errors(), "{:#?}", common::messages(imported));
    let mut compiler = Compiler::default();
    let sources = imported.sources.clone();
    let input = chinwag_compiler::Input::Sources(sources, imported.settings.clone());
    let build = compiler.build(input, Vec::new());
    let story = build.story.unwrap_or_else(|| panic!("{:#?}", build.diagnostics));
    let languages = imported.files.iter().filter_map(|(path, po)| {
        let own = path.strip_prefix("locales/")?.strip_suffix(".po")?;
        let entries = po.split("\nmsgctxt ").skip(1).map(|entry| {
            let mut rows = entry.lines().map(|row| &row[row.find('"').unwrap()..]);
            let mut next = || serde_json::from_str(rows.next().unwrap()).unwrap();
            Entry { key: next(), source: next(), text: next(), place: None }
        });
        let (bytes, faults) = compiler.translate(None, own, &Vec::from_iter(entries));
        assert!(faults.is_empty(), "{faults:#?}");
        Some(Language::from_bytes(bytes).unwrap())
    });
    story.in_language(tag, &Vec::from_iter(languages))
}

#[track_caller]
fn greetings<const N: usize>(imported: &Imported, tags: [&str; N]) -> [String; N] {
    tags.map(|tag| said(Game::new(&story_in(imported, tag), 1).talk("1")).replace("A: ", ""))
}

#[test]
fn every_kind_of_text_is_translated() {
    let script = gzsdf(
        r#"conversation { id = 1; page { name = "$WHO"; dialog = "$HELLO"; goodbye = "$BYE";
        choice { text = "$BUY"; displaycost = true; cost { item = "Coin"; amount = 2; }
            log = "$NOTE"; yesmessage = "$YES"; nomessage = "$NO"; }
        choice { text = "$BUY"; } } }"#,
    );
    let imported = with_language(
        script,
        r#"[enu default] WHO = "\cfAda"; HELLO = "Hot \cgwork\c-."; BYE = "Bye"; BUY = "Tea";
            NOTE = "Drink it."; YES = "Here."; NO = "No_coin.";
        [de] WHO = "Adele"; HELLO = "{Heiß} [hier]"; BYE = "Tschüs"; BUY = "Tee";
            NOTE = "Trink ihn."; YES = "Bitte."; NO = "Kein Geld.";"#,
    );
    common::assert_tells(&imported, &[]);
    let page = ["Adele: {Heiß} [hier]", "* Tee (2) | Tee | Tschüs"];
    let mut german = Game::new(&story_in(&imported, "de"), 1).holding(&[("Coin", 2)]);
    assert_eq!(german.talk("1"), page);
    let paid = ["(Coin -2, now 0)", "(log: Drink it.)", ": Bitte.", ": Trink ihn."];
    assert_eq!(german.pick(1), paid);
    german.talk("1");
    assert_eq!(german.pick(1), [": Kein Geld."]);

    let mut english = Game::new(&common::formatted_story(&imported), 1);
    assert_eq!(english.talk("Ada"), ["Ada: Hot work.", "* Tea for 2 | Tea | Bye"]);
    assert_eq!(english.pick(1), [": No_coin."]);
}

#[test]
fn sections_are_read_as_the_engine_reads_them() {
    for (language, wanted) in [
        ("[default] hello = \"a\" \"b\"\n \"c\";", "abc"),
        ("// x\n#region y\n[ ENU Default ] /* z */ HELLO = \"a\";", "a"),
        (r#"[default] HELLO = "\"a\"\nb\\c\x41\xc3" "\xa4\q\101";"#, "\"a\"\nb\\cAäq101"),
        ("[default] HELLO = \"a\\\r\nb\";", "a\nb"),
        ("[default] HELLO = \"a\"; HELLO = \"b\";", "b"),
        ("[default] \"HELLO\" = it's 5;", "it's5"),
        ("[default] HELLO = \"\";", "."),
        ("[default]\u{a0}HELLO\u{a0}= \"a\0b\";", "a"),
        ("[enu] HELLO = \"a\";", "a"),
        ("[*] HELLO = \"a\"; [default] HELLO = \"b\";", "a"),
        ("[default] HELLO = \"$$Other\"; OTHER = \"a\";", "a"),
        ("[default] HELLO = \"a\"; $ifgame(doom) HELLO = \"b\";", "a"),
        ("[default] HELLO = \"a\"; $ifgame(Strife) HELLO = \"b\";", "b"),
        ("[default] $ifgame(doom) HELLO = \"b\";", "b"),
    ] {
        let imported = with_language(hello(), language);
        common::assert_tells(&imported, &[]);
        assert_eq!(greetings(&imported, ["en"]), [wanted], "{language}");
    }
}

#[test]
fn a_language_falls_back_as_in_the_engine() {
    let imported = with_language(
        hello(),
        r#"[default] HELLO = "$$HI"; HI = "Hi"; [es] HI = "es"; [esm esn] HELLO = "mx";
        [deu] HI = "de"; [jp] HI = "ja"; [ptg] HI = "pt"; [csy] HI = "cs"; [fr default] X = "x";
        [eng enc ena] HI = "gb"; [default it] Y = "y"; [ru] X = "unused";"#,
    );
    common::assert_tells(&imported, &[]);
    let tags = ["es", "es-MX", "de-AT", "ja", "pt-PT", "cs", "en-GB", "en-US", "ru"];
    assert_eq!(greetings(&imported, tags), ["es", "mx", "de", "ja", "pt", "cs", "gb", "Hi", "Hi"]);
    assert_eq!(imported.files.len(), 7);
}

#[test]
fn a_default_that_is_not_english_is_the_projects_language() {
    let imported = with_language(hello(), "[ru default] HELLO = \"Да\"; [enu] HELLO = \"Yes\";");
    assert_eq!(imported.settings.language, "ru");
    assert!(imported.files.contains(&("chinwag.toml".into(), "language = \"ru\"\n".into())));
    assert_eq!(greetings(&imported, ["ru", "en", "de"]), ["Да", "Yes", "Да"]);
}

#[test]
fn a_sheet_is_read_however_it_was_saved() {
    let sheet = "default,Identifier,Remarks,Filter,de,fr\n\
        \"Hi, \"\"you\"\"\nthere\\n!\", hello ,A note,,Hallo,\n,,A heading,,,\nOther,HELLO,,doom,Anders,\n";
    let unread = ["LANGUAGE:1 … GZDoom does not read this sheet"];
    for (saved, told) in [
        (sheet.to_owned(), &[][..]),
        (sheet.replace('\n', "\r\n"), &[]),
        (format!("\u{feff}{sheet}"), &unread),
        (format!("My mod,,\n\n{sheet}"), &unread),
        (sheet.replace(',', ";").replace("Hi;", "Hi,"), &unread),
    ] {
        let imported = with_language(hello(), &saved);
        common::assert_tells(&imported, told);
        let default = "Hi, \"you\"\nthere\n!";
        assert_eq!(greetings(&imported, ["en", "de", "fr"]), [default, "Hallo", default]);
    }
}

#[test]
fn encodings_are_the_engines() {
    let text = "[default] HELLO = \"Café…\";";
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    for (bytes, told) in [
        (format!("\u{feff}{text}").into_bytes(), &[][..]),
        (b"[default] HELLO = \"Caf\xe9\x85\";\0".to_vec(), &[]),
        (utf16.collect(), &["saved as UTF-16"]),
        (b"[default] HELLO = \"Caf\xe9\x85\"; [ru] HELLO = \"\xc4\xe0\";".to_vec(), &["garbled"]),
    ] {
        let imported = chinwag_formats::import(&[hello(), file("language.txt", bytes)]);
        common::assert_tells(&imported, told);
        assert_eq!(greetings(&imported, ["en"]), ["Café…"]);
    }
}

#[test]
fn lumps_load_in_order_in_a_wad_and_by_name_in_a_pk3_or_folder() {
    let [first, second] =
        ["[de] HELLO = \"de\"; [default] HELLO = \"1\";", "[default] HELLO = \"2\";"];
    let (script, [first, second]) = (hello().bytes, [first, second].map(str::as_bytes));
    let stray = &b"[default] HELLO = \"stray\";"[..];
    let files = [
        ("Language_b.txt", second),
        ("language.a.enu", first),
        ("old/language.txt", stray),
        ("language.z.bak", stray),
        ("filter/doom.id/language.txt", stray),
        ("language.ods", b"PK\x03\x04\x14\0\0"),
        ("DIALOG01", &script),
    ];
    let folder = files.map(|(path, bytes)| file(path, bytes));
    let lumps = [("LANGUAGE", first), ("DIALOG01", &script), ("LANGUAGE", second)];
    for imported in [
        chinwag_formats::import(&[file("a.wad", wad(&lumps))]),
        chinwag_formats::import(&[file("a.pk3", pk3(&files))]),
        chinwag_formats::import_from(&[hello()], &Options::default(), &&folder[..]),
    ] {
        common::assert_tells(&imported, &[]);
        assert_eq!(greetings(&imported, ["en", "de"]), ["2", "de"]);
    }
}

#[test]
fn a_later_files_default_outdates_translations_and_its_translations_are_added() {
    let base = b"[default] HELLO = \"old\"; [de] HELLO = \"alt\";";
    let base = file("mod.wad", wad(&[("DIALOG01", &hello().bytes), ("LANGUAGE", base)]));
    for (patch, wanted) in [
        ("[default] HELLO = \"new\";", ["new", "new", "new"]),
        ("[fr] HELLO = \"vieux\";", ["old", "alt", "vieux"]),
        ("Identifier,de,fr\nHELLO,,vieux", ["old", "old", "vieux"]),
    ] {
        let patch = file("a-patch.wad", wad(&[("LANGUAGE", patch.as_bytes())]));
        let imported = chinwag_formats::import(&[patch, base.clone()]);
        assert_eq!(greetings(&imported, ["en", "de", "fr"]), wanted);
    }
}

#[test]
fn mods_side_by_side_keep_their_own_words() {
    let language = |words| format!("[default] HELLO = \"{words}\";");
    let packed = wad(&[("DIALOG03", &hello().bytes), ("LANGUAGE", language("c").as_bytes())]);
    let mut game = game(
        GZDOOM,
        &[
            text("a/talk/DIALOG01", "ZDoom", HELLO),
            text("b/DIALOG02", "ZDoom", HELLO),
            file("a/LANGUAGE", language("a")),
            file("b/LANGUAGE", language("b")),
            file("c.wad", packed),
        ],
    );
    let heard = ["DIALOG01.1", "DIALOG02.1", "DIALOG03.1"].map(|who| said(game.talk(who)));
    assert_eq!(heard, ["A: a", "A: b", "A: c"]);
}

#[test]
fn faults_are_told_at_their_rows() {
    for (rows, told) in [
        ("OTHER = \"a\";", "DIALOG01:2 … no LANGUAGE lump has the key `Hello`"),
        ("HELLO = \"$$HELLO\";", "no LANGUAGE lump has the key `Hello`"),
        ("[de] HELLO = \"a\";", "LANGUAGE:2 … `Hello` has no default text"),
        ("HELLO = \"a\"\nB = \"b\";", "LANGUAGE:2 … `HELLO` runs on into the next row"),
        ("HELLO = \"a\nB = \"b\";", "LANGUAGE:2 … not closed on its line"),
        ("HELLO \"a\";", "LANGUAGE:2 … `HELLO` needs `=` after it"),
        ("HELLO = \"a\"", "LANGUAGE:2 … the file ends before the `;`"),
        ("HELLO = “a b”;", "LANGUAGE:2 … only `\"` opens a text"),
        ("[german]", "LANGUAGE:2 … `german` is not a language"),
        ("HELLO = \"@[x]\";", "LANGUAGE:2 … the macro `x` is left out"),
        ("HELLO = \"a\"; [fr] HELLO = \"b\"; [fra] HELLO = \"c\";", "the `fra` text of `Hello`"),
    ] {
        common::assert_tells(&with_language(hello(), &format!("[default]\n{rows}")), &[told]);
    }
    let coloured = with_language(gzsdf(&HELLO.replace('$', "\\cg$")), "[default] HELLO = \"a\";");
    common::assert_tells(&coloured, &["DIALOG01:2 … `$Hello` is shown as it stands"]);
    assert_eq!(greetings(&coloured, ["en"]), ["$Hello"]);
    let alone = gzsdf(&HELLO.replace("\"A\"", "\"$A\"").replace("} }", "goodbye = \"$B\"; } }"));
    assert_eq!(warnings(GZDOOM, &[alone]), ["2: no LANGUAGE lump has the key `A` and 2 more"]);
}

#[test]
fn a_macro_takes_its_first_form() {
    let macros = file("lmacros.csv", "Macro,Note,m,f,n,o\nsir,,sir,madam,friend,thing\n");
    let language = file("LANGUAGE", "[default] HELLO = \"Hi, @[Sir].\";");
    let imported = chinwag_formats::import(&[hello(), macros, language]);
    common::assert_tells(&imported, &["takes its form for a male player"]);
    assert_eq!(greetings(&imported, ["en"]), ["Hi, sir."]);
}

#[test]
fn a_name_has_one_translation_and_an_empty_text_may_have_one() {
    let script = gzsdf(
        r#"conversation { id = 1; page { name = "$HE"; dialog = "Hm"; choice { text = "$GAP"; } }
        page { name = "$SHE"; dialog = "Hm"; } }"#,
    );
    let language = r#"[default] HE = "Cook"; SHE = "Cook"; GAP = " ";
        [de] HE = "Koch"; SHE = "Köchin"; GAP = "Na";"#;
    let imported = with_language(script, language);
    common::assert_tells(&imported, &["`Cook` is shown as `Koch` and not as `Köchin`"]);
    assert_eq!(offered(Game::new(&story_in(&imported, "de"), 1).talk("1")), "Na");
}

#[test]
fn a_mods_own_random_sets_and_engine_texts_are_used() {
    let script = gzsdf(
        r#"conversation { id = 1; page { name = "A"; dialog = "RANDOM_COOK"; choice { text = "Gun";
        displaycost = true; cost { item = "Coin"; amount = 1; } giveitem = "AssaultGun"; } } }"#,
    );
    let rows = |word: &str| {
        let line = |roll| format!("TXT_RANDOM_COOK_{roll:02} = \"{word}{roll}\";");
        let bye = |roll| format!("TXT_RANDOMGOODBYE_{roll} = \"{word}-bye{roll}\";");
        let rest = format!("TXT_TRADE = \"{word} %u\"; TXT_HAVEENOUGH = \"{word}!\";");
        String::from_iter((1..=10).map(line).chain((1..=3).map(bye)).chain([rest]))
    };
    let imported = with_language(script, &format!("[default] {} [de] {}", rows("en"), rows("de")));
    common::assert_tells(&imported, &[]);
    let held = [("Coin", 1), ("AssaultGun", 1)];
    let mut game = Game::new(&story_in(&imported, "de"), 1).holding(&held);
    let heard: HashSet<_> = (0..200).flat_map(|_| game.talk("1")).collect();
    let lines = (1..=10).map(|roll| format!("A: de{roll}"));
    assert_eq!(heard, lines.chain((1..=3).map(|it| format!("* Gun de 1 | de-bye{it}"))).collect());
    assert_eq!(game.pick(1), ["(AssaultGun is refused)", ": de!"]);
}

#[test]
fn a_numbered_log_shows_its_lump_or_in_gzdoom_its_language_entry() {
    let script = usdf(&conversation(6, &[("Hi", "choice { text = \"A\"; log = \"LOG7\"; }")]));
    let long = "x".repeat(400);
    for (lump, entry, vanilla, gzdoom) in [
        ("Find\r\nthe key.\r\n\0junk", "OTHER", "Find\nthe key.", "Find\nthe key."),
        ("Lump", "TXT_LOGTEXT7", "Lump", "Entry"),
        ("$OTHER", "OTHER", "$OTHER", "Entry"),
        (&long, "OTHER", &long[..299], &long),
    ] {
        let language = format!("[default] {entry} = \"Entry\";");
        let flat = [("F_START", &b""[..]), ("LOG7", b"a flat"), ("F_END", b"")];
        let own = [("SCRIPT01", &*script.bytes), ("LOG7", lump.as_bytes())];
        let packed = wad(&[&own[..], &flat, &[("LANGUAGE", language.as_bytes())]].concat());
        for (rules, wanted) in [(VANILLA, vanilla), (GZDOOM, gzdoom)] {
            let mut game = game(rules, &[file("mod.wad", &packed)]);
            game.talk("6");
            assert_eq!(game.pick(1)[1], format!("(log: {wanted})"));
        }
    }
}

#[test]
fn a_text_that_is_used_past_the_limit_is_refused() {
    let script = gzsdf(&format!(
        "conversation {{ id = 1; page {{ {} }} }}",
        "choice { text = \"$A\"; }".repeat(70)
    ));
    let imported = with_language(script, &format!("[default] A = \"a{}\";", " ".repeat(1 << 20)));
    common::assert_tells(&imported, &["the limit of 64 MB of words"]);
}

/// Imports the script alone, from a folder that has these files too.
fn beside(script: Input, others: &[Input]) -> Imported {
    let folder = [std::slice::from_ref(&script), others].concat();
    chinwag_formats::import_from(&[script], &Options::default(), &&folder[..])
}

#[test]
fn a_file_that_only_has_a_lumps_name_is_left_out() {
    let long = "a\n".repeat(40_000);
    for (path, text) in [
        ("language.ini", "[General]\nname=x\n"),
        ("language.ini", "[General]\nname=\"x\";\n"),
        ("language.ini", "[default]\nhello=x ; y\nb=c\n"),
        ("language.toml", "[en]\nhello = \"x\"\n"),
        ("language.json", "[\"en\", \"de\"]"),
        ("language.json", "[{\"hello\": \"x\"}]"),
        ("language.json", "{\"hello\": \"x\"}"),
        ("language.txt", "[Notes]\nAsk about German."),
        ("mapinfo.c", "#include \"../maps.h\"\n"),
        ("mapinfo.txt", "Maps include http://example.org/a\n"),
        ("zmapinfo.json", "{}"),
        ("log1.json", "{}"),
        ("log20270104.txt", &long),
    ] {
        let imported = beside(
            hello(),
            &[
                file(path, text),
                file("LANGUAGE", "[default] HELLO = \"Hi\";"),
                file("MAPINFO", "; Old.\nmap MAP01 \"A\"\ngameinfo { AddDialogues = \"more\" }"),
                text_with_id_2(),
            ],
        );
        common::assert_tells(&imported, &[&format!("{path} … left out")]);
        let mut game = Game::new(&common::story(&imported), 1);
        assert_eq!(["1", "DIALOG01.2"].map(|who| said(game.talk(who))), ["A: Hi"; 2], "{text}");
    }
}

fn text_with_id_2() -> Input {
    text("more", "GZDoom", &HELLO.replace("id = 1", "id = 2"))
}

#[test]
fn a_lump_with_a_fault_in_its_first_row_is_still_an_error() {
    for (path, text) in [
        ("language.txt", "[german] HELLO = \"a\";"),
        ("language.de", "[de] A = \"a\nB = \"b\";"),
        ("LANGUAGE", "[de] HELLO = \"a\""),
    ] {
        assert!(beside(hello(), &[file(path, text)]).has_errors(), "{text}");
    }
}

#[test]
fn yarn_and_strife_share_their_settings_and_translations() {
    let script = file("a.yarn", "title: Start\n---\nHi #line:a\n===\n");
    let russian = file("LANGUAGE", "[ru default] HELLO = \"Да\"; [de] HELLO = \"Ja\";");
    let settings = |imported: &Imported| {
        let own = imported.files.iter().filter(|it| it.0 == "chinwag.toml");
        Vec::from_iter(own.map(|it| it.1.clone()))
    };
    let mut files = vec![script, hello(), russian];
    let imported = chinwag_formats::import(&files);
    common::assert_tells(&imported, &[]);
    assert_eq!(settings(&imported), ["start = \"a.Start\"\nlanguage = \"ru\"\n"]);

    let project = r#"{"projectFileVersion": 2, "sourceFiles": ["*.yarn"], "baseLanguage": "fr",
        "localisation": {"de": {"strings": "de.csv"}}}"#;
    files.push(file("a.yarnproject", project));
    let disk = [&files[..], &[file("de.csv", "language,id,text\nde,line:a,Hallo\n")]].concat();
    let imported = chinwag_formats::import_from(&files, &Options::default(), &&disk[..]);
    common::assert_tells(&imported, &["in `fr` and `ru`, but a project has one language: `fr`"]);
    assert_eq!(settings(&imported), ["start = \"a.Start\"\nlanguage = \"fr\"\n"]);
    assert_eq!(imported.files.iter().filter(|it| it.0 == "locales/de.po").count(), 1);
    assert_eq!(greetings(&imported, ["de"]), ["Ja"]);
    let yarns = common::random_play(&story_in(&imported, "de"), "a.Start", 1);
    assert!(yarns[0].contains("Hallo"), "{yarns:?}");
}

#[test]
fn mods_in_two_languages_are_told_of() {
    let imported = chinwag_formats::import(&[
        text("a/DIALOG01", "ZDoom", HELLO),
        text("b/DIALOG02", "ZDoom", HELLO),
        file("a/LANGUAGE", "[ru default] HELLO = \"Да\";"),
        file("b/LANGUAGE", "[de default] HELLO = \"Ja\";"),
    ]);
    common::assert_tells(&imported, &["in `de` and `ru`, but a project has one language: `en`"]);
}

#[test]
fn with_no_language_lump_a_keys_row_has_the_id_that_saves_of_0_1_know() {
    let script = gzsdf(&HELLO.replace("\"A\"", "\"$HOST\"").replace("$Hello", "$WELCOME"));
    let text = &import(GZDOOM, &[script]).sources[0].file.text;
    let tree = chinwag_syntax::parse(text);
    assert!(tree.rows.iter().any(|row| row.id(text).as_deref() == Some("d0p3hjcs")), "{text}");
}
