//! Checks Chinwag scripts and compiles them to modules.
