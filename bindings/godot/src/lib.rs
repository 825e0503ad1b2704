//! Chinwag's extension for Godot 4: the runtime and the compiler, as classes that GDScript can use.
//!
//! Nothing here calls a script or emits a signal, so no method can be entered twice. Signals and
//! callbacks are the work of `addons/chinwag/dialogue.gd`.

mod compiler;
mod events;
mod pieces;
mod session;
mod values;

use godot::prelude::*;

struct Chinwag;

// SAFETY: this is the library's only entry point, and Godot's classes are used on one thread.
#[gdextension]
unsafe impl ExtensionLibrary for Chinwag {}
