//! Which words of a voice key are a renamed variant. A phrase or a translation may have put them
//! there, and another enum may have the same word, so the takes before and after are compared.

use chinwag::Language;
use chinwag_loc::Format;
use chinwag_project::compile_catalogue;
use chinwag_syntax::composed;
use chinwag_voice::{Take, split_key, takes_of};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::heirs::Heirs;

/// A `.po` file: its language, and its text before and after.
pub(crate) type Translated<'a> = (&'a str, [String; 2]);

/// A key's `folder/id`, whether a speaker follows, and its cases.
type Shape = (String, bool, String);

#[derive(Default)]
pub(crate) struct Cases {
    /// The new cases of each key that the old story asks for. `None` if languages disagree.
    heirs: FxHashMap<Shape, Option<String>>,
    /// The `folder/id` of each line that has the new word in some key, and of each that keeps the old.
    pub gains: FxHashSet<String>,
    pub keeps: FxHashSet<String>,
}

fn shape(take: &Take) -> Shape {
    let (stem, part) = (split_key(&take.key).0, take.part());
    (composed(stem).into(), part != stem, composed(&take.key[part.len()..]).into())
}

/// The takes of each language: before, and after.
pub(crate) fn translated_takes(heirs: &Heirs, files: &[Translated]) -> Vec<[Vec<Take>; 2]> {
    let languages: [Vec<Language>; 2] = [0, 1].map(|side| {
        let (workspace, template) = ([heirs.old, heirs.new][side], &heirs.templates()[side]);
        let compiled = files.iter().filter_map(|(tag, texts)| {
            let catalogue = template.fill(Format::Po.read(tag, texts[side].as_bytes()).ok()?);
            compile_catalogue(workspace.compiler(), workspace.mod_name(), tag, catalogue)
        });
        compiled.collect()
    });
    let stories = [heirs.before, heirs.after];
    let takes =
        |tag| [0, 1].map(|side| takes_of(&stories[side].in_language(tag, &languages[side])));
    files.iter().map(|it| takes(it.0)).collect()
}

impl Cases {
    /// Learns from the takes of one language.
    pub fn compare(&mut self, before: &[Take], after: &[Take], (old, new): (&str, &str)) {
        let blurred = |(stem, has_speaker, cases): &Shape| {
            let words = cases.split('.').map(|it| if it == new { old } else { it });
            (stem.clone(), *has_speaker, Vec::from_iter(words).join("."))
        };
        let mut alike = FxHashMap::<Shape, Vec<(String, &str)>>::default();
        for take in after {
            let shape = shape(take);
            for (word, stems) in [(new, &mut self.gains), (old, &mut self.keeps)] {
                stems.extend(shape.2.split('.').any(|it| it == word).then(|| shape.0.clone()));
            }
            alike.entry(blurred(&shape)).or_default().push((shape.2, &take.text));
        }
        let mut seen = FxHashSet::default();
        for take in before {
            let shape = shape(take);
            if !shape.2.split('.').any(|it| it == old) || !seen.insert(shape.clone()) {
                continue;
            }
            let fits = alike.get(&blurred(&shape)).into_iter().flatten().filter(|(cases, _)| {
                shape.2.split('.').zip(cases.split('.')).all(|it| it.0 == it.1 || it.0 == old)
            });
            let Some((heir, _)) =
                fits.min_by_key(|it| (it.1 != take.text, it.0.matches(new).count()))
            else {
                continue;
            };
            let known = self.heirs.entry(shape).or_insert_with(|| Some(heir.clone()));
            known.take_if(|it| it != heir);
        }
    }

    /// What a key becomes, if some language asks for it; `Some(None)` if they disagree. Its speaker
    /// may be one that only the game knows.
    pub fn heir(&self, key: &str) -> Option<Option<String>> {
        let key = composed(key);
        let (stem, words) = split_key(&key);
        let speaker = words.match_indices('.').nth(1).map(|it| it.0);
        [0].into_iter().chain(speaker).find_map(|start| {
            let cases = self.heirs.get(&(stem.into(), start > 0, words[start..].into()))?;
            Some(cases.as_ref().map(|cases| [stem, &words[..start], cases].concat()))
        })
    }
}
