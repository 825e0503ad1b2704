//! The list of NPCs, as characters with data.

use chinwag_syntax::{quote, speaker_spelling};
use jsonc_parser::ast::Value;

use super::json::{self, field};
use crate::report::Report;
use crate::writer::{Attributes, Expr, Names, Writer};

const ENTITY: &str = "Entity";
const NAME: &str = "Name";
/// Goes before a key of the game object that its entity has too.
const OUTER_PREFIX: &str = "Object";

pub fn is_list(root: &Value) -> bool {
    json::items(root).is_some_and(|items| items.iter().any(|item| field(item, ENTITY).is_some()))
}

/// `characters` has the names that are taken in the whole project.
pub fn write(root: &Value, characters: &mut Names, report: &mut Report) -> Writer {
    let mut out = Writer::new();
    for object in json::items(root).unwrap_or_default() {
        let Some(entity @ Value::Object(_)) = field(object, ENTITY) else {
            report.remark(json::opening(object), "this has no `Entity`, so it is no character");
            continue;
        };
        let written = field(entity, NAME).and_then(json::text).unwrap_or_default();
        let shown = written.trim();
        let name = characters.unique(if shown.is_empty() { "Unnamed" } else { shown }.to_owned());
        let shown = if name == shown { String::new() } else { format!(" {}", quote(shown)) };
        let declaration = format!("character {}{shown}", speaker_spelling(&name));
        out.at(report.file.line_of(json::opening(entity).start));
        out.statement(declaration, &data([(entity, NAME), (object, ENTITY)], report));
    }
    out
}

/// The fields of an entity and of its game object, each but for one key.
fn data(objects: [(&Value, &str); 2], report: &mut Report) -> Attributes {
    let (mut attributes, mut keys) = (Attributes::new(), Names::new());
    for (object, used) in objects {
        let Value::Object(object) = object else { continue };
        for property in report.properties(object) {
            let key = match property.name.as_str() {
                "$type" => "TypeName",
                key => key,
            };
            let Some(value) = constant(&property.value, &report.file.text) else { continue };
            if !key.eq_ignore_ascii_case(used) {
                let prefix = if keys.contains(key) { OUTER_PREFIX } else { "" };
                attributes = attributes.data(&keys.fresh(&[prefix, key].concat()), &value);
            }
        }
    }
    attributes
}

/// A list or object stays JSON, as text.
fn constant(value: &Value, source: &str) -> Option<Expr> {
    let written = &source[json::span(value).range()];
    let float = || written.parse().ok().filter(|it: &f64| it.is_finite()).map(Expr::Float);
    Some(match value {
        Value::NullKeyword(_) => return None,
        Value::StringLit(string) => Expr::text(&*string.value),
        Value::BooleanLit(boolean) => Expr::Bool(boolean.value),
        _ => written.parse().ok().map(Expr::Int).or_else(float).unwrap_or(Expr::text(written)),
    })
}
