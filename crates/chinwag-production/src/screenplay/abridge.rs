//! Keeps a module with many uses from filling the screenplay. One use is given in full, and the
//! others only where they differ from it.

use rustc_hash::FxHashMap;

use super::model::{Kind, Number, Part, Row, Same, Scene};
use super::prose::{Link, Prose, prose};

/// A module that plays in more ways than this is abridged.
const MOST_IN_FULL: usize = 4;

pub fn abridge(parts: &mut [Part]) {
    let mut uses = FxHashMap::<_, Vec<_>>::default();
    parts.iter_mut().for_each(|part| uses.entry(part.module).or_default().push(part));
    for mut uses in uses.into_values().filter(|uses| uses.len() > MOST_IN_FULL) {
        let plainest = (0..uses.len()).min_by_key(|&index| uses[index].changes).unwrap_or(0);
        let original = uses.remove(plainest);
        uses.into_iter().for_each(|part| abridge_part(part, original));
    }
}

/// Who speaks in the place of each speaker of the original, in the order of their first lines.
#[derive(Default)]
struct Recast {
    pairs: Vec<(String, String)>,
    places: FxHashMap<String, usize>,
}

impl Recast {
    fn allows(&mut self, original: &str, own: &str) -> bool {
        let place = *self.places.entry(original.into()).or_insert(self.pairs.len());
        if place == self.pairs.len() {
            self.pairs.push((original.into(), own.into()));
        }
        self.pairs[place].1 == own
    }
}

fn abridge_part(part: &mut Part, original: &Part) {
    let (mut recast, mut scenes) = (Recast::default(), Vec::<Scene>::new());
    for (mut scene, model) in std::mem::take(&mut part.scenes).into_iter().zip(&original.scenes) {
        let twins = twins(&scene.rows, &model.rows, &mut recast);
        let is_same = (0..model.rows.len()).map(Some).eq(twins.iter().copied())
            && (&scene.terms, &scene.notes) == (&model.terms, &model.notes);
        let rows = std::mem::take(&mut scene.rows);
        if !is_same {
            scene.rows = abridged(rows, &twins, &model.rows);
            scenes.push(scene);
            continue;
        }
        let heading = Number { scene: scene.number, row: 0 };
        let numbers = [heading].into_iter().chain(rows.iter().filter_map(|row| row.number));
        let link = Link { is_near: false, ..model.link };
        match scenes.last_mut().and_then(|before| before.same.as_mut()) {
            Some(same) => {
                same.numbers.extend(numbers);
                same.originals[1] = link;
            }
            None => {
                scene.same = Some(Same { numbers: numbers.collect(), originals: [link; 2] });
                scenes.push(scene);
            }
        }
    }
    part.scenes = scenes;
    let changed = recast.pairs.into_iter().filter(|(original, own)| original != own);
    let changed = changed
        .map(|(original, own)| prose![Prose::quoted(own), " speaks for ", Prose::quoted(original)]);
    let changed = Prose::list(changed, " and ");
    let rest = if changed.is_empty() { changed } else { prose![" In the rest, ", changed, "."] };
    part.about.push(prose![
        "Only what differs from ",
        Prose::quoted(&original.title),
        " is written out.",
        rest
    ]);
}

/// For each row, the one of the original that reads the same.
fn twins(rows: &[Row], original: &[Row], recast: &mut Recast) -> Vec<Option<usize>> {
    let key = |row: &Row| (row.link.written, row.number.is_some());
    let places = FxHashMap::from_iter(original.iter().map(key).zip(0..));
    let twin = |row: &Row| {
        places.get(&key(row)).copied().filter(|&at: &usize| reads_alike(row, &original[at], recast))
    };
    rows.iter().map(twin).collect()
}

fn reads_alike(row: &Row, original: &Row, recast: &mut Recast) -> bool {
    (&row.words, &row.terms, &row.notes, &row.directions)
        == (&original.words, &original.terms, &original.notes, &original.directions)
        && match (&row.kind, &original.kind) {
            (Kind::Line { speaker: Some(own), .. }, Kind::Line { speaker: Some(other), .. }) => {
                recast.allows(other, own)
            }
            _ => true,
        }
}

/// With one row for each run of several that stand together in the original too.
fn abridged(rows: Vec<Row>, twins: &[Option<usize>], original: &[Row]) -> Vec<Row> {
    let (mut rows, mut out) = (rows.into_iter(), Vec::new());
    for run in twins.chunk_by(|a, b| a.is_some() && a.map(|at| at + 1) == *b) {
        let mut own = Vec::from_iter(rows.by_ref().take(run.len()));
        let models = run.iter().flatten().map(|&at| &original[at]);
        let models = Vec::from_iter(models.filter(|row| row.number.is_some()));
        let [first, .., last] = models[..] else {
            out.extend(own);
            continue;
        };
        let guides = own.iter().take_while(|row| row.number.is_none()).count();
        out.extend(own.drain(..guides));
        let numbers = own.iter().filter_map(|row| row.number).collect();
        let same = Same { numbers, originals: [first.link, last.link] };
        let words = same.words();
        let depth = own.iter().map(|row| row.depth).min().unwrap_or(0);
        out.push(Row::new(own[0].link, depth, Kind::Same(same), words));
    }
    out
}
