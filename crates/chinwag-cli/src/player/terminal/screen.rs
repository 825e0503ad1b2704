//! The terminal: a transcript that scrolls, and below it a few rows that are drawn afresh.
//!
//! The cursor rests on the first of those rows, so they can be erased even after a resize.

use std::io::{self, Write};

use crossterm::cursor::{Hide, MoveToColumn, MoveUp, Show};
use crossterm::style::PrintStyledContent;
use crossterm::terminal::{self, Clear, ClearType, DisableLineWrap, EnableLineWrap};
use crossterm::{execute, queue};

use crate::player::text::Text;

/// Longer rows are hard to read.
const MAX_WIDTH: usize = 100;

/// Holds the terminal in raw mode until it is dropped.
pub struct Screen {
    has_colour: bool,
}

impl Screen {
    pub fn open() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen =
            Self { has_colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) };
        execute!(io::stdout(), Hide)?;
        Ok(screen)
    }

    /// The columns and rows to draw in. The last column is spared, as terminals differ on what it does.
    pub fn size() -> (usize, usize) {
        let (columns, rows) =
            terminal::size().ok().filter(|size| size.0 > 0 && size.1 > 0).unwrap_or((80, 24));
        (usize::from(columns - 1).clamp(2, MAX_WIDTH), rows.into())
    }

    /// Adds paragraphs to the transcript, and replaces the rows below it, which must fit the screen.
    pub fn draw(&self, paragraphs: &[Text], below: &[Text]) -> io::Result<()> {
        let mut out = Vec::new();
        // Some terminals, when cleared from their top left corner, first copy the screen to the scrollback.
        queue!(
            out,
            MoveToColumn(1),
            Clear(ClearType::FromCursorDown),
            MoveToColumn(0),
            Clear(ClearType::CurrentLine)
        )?;
        let width = Self::size().0;
        for row in paragraphs.iter().flat_map(|paragraph| paragraph.wrap(width)) {
            self.write_row(&mut out, &row)?;
            out.extend(b"\r\n");
        }
        queue!(out, DisableLineWrap)?;
        for (index, row) in below.iter().enumerate() {
            out.extend(if index > 0 { "\r\n" } else { "" }.bytes());
            self.write_row(&mut out, row)?;
        }
        if below.len() > 1 {
            queue!(out, MoveUp(below.len() as u16 - 1))?;
        }
        queue!(out, MoveToColumn(0), EnableLineWrap)?;
        let mut stdout = io::stdout().lock();
        stdout.write_all(&out)?;
        stdout.flush()
    }

    fn write_row(&self, out: &mut Vec<u8>, row: &Text) -> io::Result<()> {
        for (words, mut style) in row.runs() {
            style.foreground_color = style.foreground_color.filter(|_| self.has_colour);
            queue!(out, PrintStyledContent(style.apply(words)))?;
        }
        Ok(())
    }

    /// Lets other code print in the ordinary way.
    pub fn lend<T>(&self, work: impl FnOnce() -> T) -> io::Result<T> {
        self.draw(&[], &[])?;
        terminal::disable_raw_mode()?;
        let result = work();
        terminal::enable_raw_mode()?;
        Ok(result)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // A panic's message is on the screen already, and must not be erased.
        if !std::thread::panicking() {
            let _ = self.draw(&[], &[]);
        }
        let _ = execute!(io::stdout(), Show);
        let _ = terminal::disable_raw_mode();
    }
}
