//! Saves as JSON that a person can read.

use serde::Deserialize;
use serde_json::Value as Json;

use super::schema::Contents;
use super::{Held, Save};
use crate::Error;
use crate::format::envelope::{FORMAT, SAVE};
use crate::format::fingerprint;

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
        <Contents as Deserialize>::deserialize(json)
            .map(Held::Read)
            .map(Save)
            .map_err(|cause| SAVE.damaged(cause))
    }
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
                return !field.is_null() && (key != "passed" || field[0].is_object());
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
