//! Moves parts of a graph down or up, as lines come and go above them.

use std::sync::Arc;

use super::{Declaration, Node, Statement};

impl Statement {
    /// Moves all that it holds of one file by some lines.
    pub fn shift(&mut self, file: &str, by: i32) {
        shift_line(&mut self.line, self.file == file, by);
        self.layers.iter_mut().for_each(|it| shift_line(&mut it.line, it.file == file, by));
        self.children.iter_mut().for_each(|it| it.shift(file, by));
    }
}

impl Node {
    /// As [`Statement::shift`].
    pub fn shift(&mut self, file: &str, by: i32) {
        shift_line(&mut self.line, self.file == file, by);
        self.layers.iter_mut().for_each(|it| shift_line(&mut it.line, it.file == file, by));
        Arc::make_mut(&mut self.statements).iter_mut().for_each(|it| it.shift(file, by));
    }
}

impl Declaration {
    /// As [`Statement::shift`].
    pub fn shift(&mut self, file: &str, by: i32) {
        shift_line(&mut self.line, self.file == file, by);
    }
}

fn shift_line(line: &mut u32, is_in_file: bool, by: i32) {
    *line = line.wrapping_add_signed(if is_in_file { by } else { 0 });
}
