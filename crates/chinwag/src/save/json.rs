//! Saves as JSON that a person can read.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value as Json;

use super::schema::{Contents, Level, Name};
use super::{Held, Save};
use crate::format::envelope::{FORMAT, SAVE};
use crate::format::fingerprint;
use crate::{Error, order};

const VERSION_KEY: &str = "chinwag_save";
const CHECKSUM_KEY: &str = "checksum";

impl Save<'_> {
    /// The readable form. To edit one by hand, delete its `checksum`.
    pub fn to_json(&self) -> String {
        let mut json = serde_json::to_value(self.contents()).expect("every key is text");
        drop_empty_fields(&mut json);
        json[CHECKSUM_KEY] = checksum(&mut json).into();
        json[VERSION_KEY] = FORMAT.into();
        format!("{json:#}\n")
    }

    /// Reads the readable form.
    pub fn from_json(text: &str) -> Result<Save<'static>, Error> {
        let mut json: Json = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|cause| SAVE.damaged(cause))?;
        let mut take = |key| json.as_object_mut()?.remove(key);
        let version = take(VERSION_KEY).and_then(|version| version.as_u64());
        let format = version.ok_or_else(|| Error::Damaged("this is not a Chinwag save".into()))?;
        // It needs no revision, since a field that is not known here is refused by its name.
        SAVE.check_version(format, 0)?;
        if take(CHECKSUM_KEY).is_some_and(|stated| stated != checksum(&mut json)) {
            return Err(
                SAVE.damaged("its checksum does not match (if you edited it, delete `checksum`)")
            );
        }
        let mut contents =
            <Contents as Deserialize>::deserialize(json).map_err(|cause| SAVE.damaged(cause))?;
        contents.talks.iter_mut().flat_map(|it| &mut it.stack).for_each(order_parameters);
        Ok(Save(Held::Read(contents)))
    }
}

/// A parameter that has been renamed is known by its place.
fn order_parameters(level: &mut Level) {
    if level.parameter_order.is_empty() {
        return;
    }
    let places = FxHashMap::from_iter(level.parameter_order.iter().map(|it| &*it.0).zip(0..));
    let place = |name: &Name| places.get(&*name.0).copied();
    order::sort_unstable(&mut level.parameters.0, |a, b| place(&a.0).cmp(&place(&b.0)));
}

/// Over the values alone, so that layout and line ends do not matter.
fn checksum(json: &mut Json) -> String {
    json.sort_all_objects();
    format!("{:08x}", fingerprint(&json.to_string()))
}

fn drop_empty_fields(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(drop_empty_fields),
        Json::Object(fields) => fields.retain(|key, field| {
            // Among values, an empty list is one.
            if ["answer", "item", "result", "passed"].contains(&&**key) {
                return !field.is_null() && (key != "passed" || field[0].is_array());
            } else if !["variables", "parameters", "temps", "spent_items"].contains(&&**key) {
                drop_empty_fields(field);
            }
            let is_empty = field.as_array().is_some_and(Vec::is_empty)
                || field.as_object().is_some_and(|map| map.is_empty());
            !is_empty && !field.is_null()
        }),
        _ => {}
    }
}
