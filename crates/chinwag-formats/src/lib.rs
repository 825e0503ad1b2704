//! Imports other dialogue formats as Chinwag scripts.
