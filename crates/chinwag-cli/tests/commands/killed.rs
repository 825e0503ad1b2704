//! Commands that are killed while they write.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::Folder;

const DRAFT: &str = ".chinwag-draft-";

fn drafts(folder: &Folder, inner: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(inner)).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with(DRAFT)).collect()
}

/// Kills a command as soon as it begins a draft, from the same files each time. Each must then be
/// as it was, or as a whole run leaves it.
fn survives(folder: &Folder, args: &str, inner: &str, files: &[String]) {
    let contents = || Vec::from_iter(files.iter().map(|file| folder.read(file)));
    let before = contents();
    folder.run(0, args);
    let after = contents();
    assert_ne!(before, after);
    for _ in 0..5 {
        files.iter().zip(&before).for_each(|(file, text)| folder.write(file, text));
        let earlier = drafts(folder, inner).len();
        let mut child = folder.command(args).stderr(Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none() && drafts(folder, inner).len() == earlier {}
        child.kill().unwrap();
        child.wait().unwrap();
        for (index, now) in contents().iter().enumerate() {
            assert!(*now == before[index] || *now == after[index], "{args}: {}", files[index]);
        }
    }
    folder.run(0, args);
    assert!(contents().iter().zip(&before).all(|(now, old)| now != old), "{args}");
    // Once any file is stamped, the others get random stamps, so only a whole run can be repeated.
    files.iter().zip(&before).for_each(|(file, text)| folder.write(file, text));
    folder.run(0, args);
    assert_eq!(contents(), after);
}

#[test]
fn a_killed_command_leaves_each_file_whole() {
    let folder = Folder::with(&[]);
    let scripts = Vec::from_iter((0..8).map(|number| format!("inn/{number}.wag")));
    scripts.iter().for_each(|script| folder.write(script, "Ann: Hello.\n".repeat(20)));
    survives(&folder, "fmt inn", "inn", &scripts);

    let catalogue = ["inn/locales/de.po".to_owned()];
    folder.run(0, "loc export inn --lang de");
    folder.write("inn/new.wag", "Ann: Bye. [@bye]\n");
    survives(&folder, "loc export inn --lang de", "inn/locales", &catalogue);

    folder.write("back.csv", "id,source,translation\nnew@bye,Bye.,Tschüs.\n");
    survives(&folder, "loc import inn back.csv --lang de", "inn/locales", &catalogue);
}

#[test]
fn drafts_are_not_read_and_old_ones_are_swept_up() {
    let (old, young) = (format!("{DRAFT}old"), format!("{DRAFT}young"));
    let folder = Folder::with(&[("a.wag", ": Hi.\n"), (&old, "{"), (&young, "{"), (".mine", "")]);
    for name in [&old, ".mine"] {
        let file = File::options().write(true).open(folder.path(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    }
    assert!(folder.run(0, "fmt .").out.contains("1 of 1 script"));
    assert_eq!(drafts(&folder, "."), [young]);
    assert!(folder.path(".mine").exists());
}
