//! What a browser knows a story by, whatever its page is called. `page/src/shelf.ts` reads it.

use std::collections::BTreeSet;

use chinwag::Story;
use chinwag::view::Instance;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

/// Enough that a story is still known when it has grown fiftyfold.
const MARKS: usize = 200;

/// Readers' browsers store this, so the hash must never change.
pub fn identity(story: &Story, id: Option<&str>, part: &str) -> Value {
    let linked = story.linked();
    let modules = linked.instances().take(linked.module_count() as usize);
    let texts = modules.flat_map(Instance::written).filter(|it| it.has_text() && id.is_none());
    let all = BTreeSet::from_iter(texts.map(|it| xxh3_64(it.id().as_bytes()) as u32));
    json!({
        "scope": format!("{}/{part}", id.unwrap_or_default()),
        "marks": Vec::from_iter(all.iter().take(MARKS)),
        "bound": all.iter().nth(MARKS).map_or(u32::MAX, |next| next - 1),
    })
}
