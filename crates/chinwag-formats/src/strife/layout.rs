//! Where each field of a binary page lies. Numbers are 32 bits, little-endian.

use std::ops::Range;

use super::model::Layout;

pub const SPEAKER: usize = 0;
pub const DROP: usize = 4;
/// The number of checks on a page, and of costs on a choice.
pub const ITEM_SLOTS: usize = 3;
pub const CHOICE_SLOTS: usize = 5;

pub mod retail {
    use std::ops::Range;

    pub const CHECKS: usize = 8;
    pub const LINK: usize = 20;
    pub const VOICE: Range<usize> = 40..48;
    pub const PANEL: Range<usize> = 48..56;
}

pub mod teaser {
    pub const VOICE: usize = 8;
}

pub mod choice {
    use std::ops::Range;

    pub const SIZE: usize = 228;
    pub const GIVE: usize = 0;
    pub const NEEDS: usize = 4;
    pub const AMOUNTS: usize = 16;
    pub const TEXT: Range<usize> = 28..60;
    pub const YES: Range<usize> = 60..140;
    pub const LINK: usize = 140;
    pub const LOG: usize = 144;
    pub const NO: Range<usize> = 148..228;
}

impl Layout {
    pub(super) const ALL: [Layout; 2] = [Layout::Retail, Layout::Teaser];

    /// The layout whose pages fill this many bytes. Where both do, it is retail.
    pub(super) fn of(length: usize) -> Option<Layout> {
        Self::ALL.into_iter().find(|layout| length.is_multiple_of(layout.page_size()))
    }

    pub(super) fn name(self) -> Range<usize> {
        if self == Layout::Retail { 24..40 } else { 12..28 }
    }

    /// The choices follow it.
    pub(super) fn dialog(self) -> Range<usize> {
        if self == Layout::Retail { 56..376 } else { 28..348 }
    }

    pub(super) fn page_size(self) -> usize {
        self.dialog().end + CHOICE_SLOTS * choice::SIZE
    }
}

pub fn number_at(bytes: &[u8], at: usize) -> i32 {
    i32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

/// A field without its padding.
pub fn until_nul(field: &[u8]) -> &[u8] {
    field.split(|&byte| byte == 0).next().unwrap_or(field)
}
