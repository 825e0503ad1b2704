//! The rules for `#line:` ids and `#shadow:` lines.

use std::collections::HashMap;

use chinwag_syntax::Diagnostic;

use super::error;
use super::model::{Line, Script, statements};

pub fn of(script: &Script) -> impl Iterator<Item = &Line> {
    script.nodes.iter().flat_map(|node| statements(&node.body)).flat_map(|it| it.lines())
}

pub fn check(scripts: &[Script], log: &mut Vec<Diagnostic>) {
    let mut by_id = HashMap::new();
    for line in scripts.iter().flat_map(of) {
        let Some(id) = &line.id else { continue };
        if let Some(first) = by_id.insert(id, line) {
            let error = error(&line.place, format!("the id `#line:{id}` is used twice"));
            log.push(error.with_related(first.place.clone(), "it is also here"));
        }
    }
    for line in scripts.iter().flat_map(of) {
        let Some(id) = &line.shadow else { continue };
        let cause = match by_id.get(id) {
            _ if line.id.is_some() => "a shadow line cannot have an id of its own".to_owned(),
            None => format!("there is no `#line:{id}` for this to shadow"),
            Some(_) if !line.values.is_empty() => "a shadow line cannot hold `{…}`".to_owned(),
            Some(source) if source.speech != line.speech => {
                format!("a shadow line must have the same text as `#line:{id}`")
            }
            Some(_) => continue,
        };
        log.push(error(&line.place, cause));
    }
}
