//! How the names of languages are matched, by the runtime and the tools alike.

/// The spelling that `pt-BR` and `pt_br` share.
pub fn key(tag: &str) -> String {
    tag.to_lowercase().replace('_', "-")
}

pub fn is_same(one: &str, other: &str) -> bool {
    one == other || key(one) == key(other)
}

/// Whether a translation into `own` is used for `wanted`: `pt` is for `pt` and `pt_br`.
pub fn serves(own: &str, wanted: &str) -> bool {
    key(wanted).strip_prefix(&key(own)).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}
