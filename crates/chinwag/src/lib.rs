//! The Chinwag dialogue runtime: what a game links.
