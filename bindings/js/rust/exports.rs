pub use chinwag::*;
