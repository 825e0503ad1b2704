//! The names of languages.

/// `pt-BR` and `pt_br` are the same.
pub fn is_same_language(one: &str, other: &str) -> bool {
    let plain = |name: &str| name.to_lowercase().replace('_', "-");
    one == other || plain(one) == plain(other)
}
