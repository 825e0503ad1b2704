//! The checksum and the choice policy, as `stories/reference.py` defines them.

use std::fmt;

#[inline]
fn mix(checksum: u32, byte: u8) -> u32 {
    (checksum ^ u32::from(byte)).wrapping_mul(0x0100_0193)
}

/// Reads all that an engine delivers, and picks from its menus. It displays as its checksum.
pub struct Player {
    checksum: u32,
    policy: u32,
}

impl Default for Player {
    fn default() -> Self {
        Self { checksum: 0x811C_9DC5, policy: 1 }
    }
}

impl Player {
    #[inline]
    pub fn read(&mut self, text: &str, end: u8) {
        self.checksum = mix(text.bytes().fold(self.checksum, mix), end);
    }

    #[inline]
    pub fn line(&mut self, speaker: &str, text: &str) {
        self.read(speaker, 0x1F);
        self.read(text, b'\n');
    }

    /// A line from an engine that leaves the speaker in the text.
    #[inline]
    pub fn joined_line(&mut self, line: &str) {
        let (speaker, text) = line.split_once(':').unwrap_or(("", line));
        self.line(speaker, text.trim_ascii());
    }

    #[inline]
    pub fn choice(&mut self, text: &str) {
        self.read(text, 0x1E);
    }

    /// Picks one of the `count` choices that it has just read.
    #[inline]
    pub fn pick(&mut self, count: usize) -> usize {
        self.policy = self.policy.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let index = (self.policy >> 16) % count as u32;
        self.read("", index as u8);
        index as usize
    }
}

impl fmt::Display for Player {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:08x}", self.checksum)
    }
}
