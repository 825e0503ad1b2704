//! Recorded tests. One that passed must still pass, or the change is refused.

use std::sync::Arc;

use chinwag::Story;
use chinwag_project::Failure;
use chinwag_syntax::SourceFile;
use chinwag_verify::testing::{Coverage, Named, Outcome, Test};

use crate::heirs::Heirs;

pub(crate) fn follow(heirs: &Heirs, file: &Arc<SourceFile>) -> Result<String, Failure> {
    let parse = |text| Test::parse(&SourceFile::new(file.path.as_str(), text)).map_err(Failure);
    let old = Test::parse(file).map_err(Failure)?;
    if heirs.old.has_errors() || !run(&old, heirs.before, false).has_passed() {
        return Ok(respelled(heirs, &old, true));
    }
    // A text may only happen to be spelled like what is renamed. And the test may still have the
    // names of before a cut and paste, which an update replaces.
    for (is_updated, with_values) in [(false, true), (false, false), (true, true), (true, false)] {
        let updated = is_updated.then(|| old.updated(&run(&old, heirs.before, true))).flatten();
        let updated = updated.map(parse).transpose()?;
        let new = parse(respelled(heirs, updated.as_ref().unwrap_or(&old), with_values))?;
        let outcome = run(&new, heirs.after, false);
        if outcome.has_passed() {
            return Ok(new.file.text.clone());
        } else if let Some(shown) = new.updated(&outcome).filter(|_| heirs.word().is_some()) {
            // A line may show the name of a character or variant.
            return Ok(shown);
        }
    }
    let failure = Failure::about(file.path.as_ref(), "this test passes now, and would then fail");
    Err(failure.with_help("the change would alter how the story plays, so nothing is changed"))
}

fn run(test: &Test, story: &Story, completes: bool) -> Outcome {
    test.run(story, &mut Coverage::default(), completes)
}

fn respelled(heirs: &Heirs, test: &Test, with_values: bool) -> String {
    test.respelled(&|kind, name| match (kind, name) {
        (Named::Value, _) if !with_values => None,
        (Named::Place, "") => heirs.lost_start().map(Into::into),
        _ => heirs.of(kind, name),
    })
}
