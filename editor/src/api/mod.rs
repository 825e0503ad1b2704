//! What the server sends to the page. `examples/types.rs` describes it all in TypeScript.

/// Gives each type the derives with which it reaches the page.
macro_rules! shared {
    ($($(#[$attribute:meta])* pub $keyword:ident $name:ident $body:tt)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "ts", derive(ts_rs::TS))]
        #[serde(rename_all = "camelCase")]
        $(#[$attribute])*
        pub $keyword $name $body
    )*};
}

mod checks;
mod play;
mod project;
mod spelling;
mod text;

pub use checks::*;
pub use play::*;
pub use project::*;
pub use spelling::*;
pub use text::*;

impl Refusal {
    pub(crate) fn new(kind: RefusalKind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string(), remedy: None }
    }

    pub(crate) fn because(message: impl ToString) -> Self {
        Self::new(RefusalKind::Refused, message)
    }
}

impl From<chinwag_project::Failure> for Refusal {
    fn from(failure: chinwag_project::Failure) -> Self {
        Self::because(Vec::from_iter(failure.0.into_iter().map(|it| it.message)).join("; "))
    }
}

impl From<chinwag_ide::edit::Refusal> for Refusal {
    fn from(refusal: chinwag_ide::edit::Refusal) -> Self {
        Self { remedy: refusal.remedy, ..Self::because(refusal.message) }
    }
}

impl From<chinwag::Error> for Refusal {
    fn from(error: chinwag::Error) -> Self {
        Self::because(error)
    }
}
