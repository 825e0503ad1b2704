//! Memory to read a compiled file into.

use std::fmt;
use std::io::{self, Read};
use std::ops::Range;

/// The bytes of a `.wagc` file, for [`Story::from_bytes`](crate::Story::from_bytes) or
/// [`Package::from_bytes`](crate::Package::from_bytes).
///
/// Reading into a new `Vec` spends most of its time getting memory a page at a time. On Linux this
/// asks for all of it at once, in large pages where they fit. Elsewhere it is a `Vec`.
pub struct Buffer {
    memory: Memory,
    range: Range<usize>,
}

impl Buffer {
    /// Reads exactly `len` bytes from a file, an archive's entry or any other source.
    pub fn read(mut reader: impl Read, len: u64) -> io::Result<Self> {
        let mut buffer = Self::zeroed(isize::try_from(len).map_err(io::Error::other)? as usize)?;
        reader.read_exact(&mut buffer.memory[buffer.range.clone()])?;
        Ok(buffer)
    }
}

cfg_select! {
    all(target_os = "linux", feature = "large-pages") => {
        type Memory = memmap2::MmapMut;

        impl Buffer {
            fn zeroed(len: usize) -> io::Result<Self> {
                const LARGE_PAGE: usize = 2 << 20;
                // One large page costs less than half as many bytes of small ones.
                let in_large_pages = match len / (LARGE_PAGE / 2) {
                    0 => 0,
                    1 => LARGE_PAGE,
                    _ => len - len % LARGE_PAGE,
                };
                // Large pages must be aligned. A small file gets no room for one, since some
                // kernels would hand it out unasked.
                let alignment = if in_large_pages == 0 { 1 } else { LARGE_PAGE };
                let memory = Memory::map_anon(len.max(in_large_pages) + alignment)?;
                let start = memory.as_ptr().addr().wrapping_neg() % alignment;
                // A kernel that declines this advice gives ordinary pages as they are needed.
                if in_large_pages > 0 {
                    _ = memory.advise_range(memmap2::Advice::HugePage, start, in_large_pages);
                }
                _ = memory.advise_range(memmap2::Advice::PopulateWrite, start, len);
                Ok(Self { memory, range: start..start + len })
            }
        }
    }
    _ => {
        type Memory = Vec<u8>;

        impl Buffer {
            fn zeroed(len: usize) -> io::Result<Self> {
                let memory = bytemuck::try_zeroed_vec(len).or(Err(io::ErrorKind::OutOfMemory))?;
                Ok(Self { memory, range: 0..len })
            }
        }
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        &self.memory[self.range.clone()]
    }
}

impl fmt::Debug for Buffer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Buffer").field("len", &self.range.len()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_just_what_was_asked_for() {
        let source: Vec<u8> = (0..=250).cycle().take(5 << 20).collect();
        for len in [0, 1, 4096, 1 << 20, (2 << 20) - 1, 2 << 20, (4 << 20) + 1] {
            let buffer = Buffer::read(&source[..], len as u64).unwrap();
            assert!(buffer.as_ref() == &source[..len], "{len} bytes");
        }
    }

    #[test]
    fn a_wrong_length_is_an_error() {
        assert_eq!(Buffer::read(&b"abc"[..], 4).unwrap_err().kind(), io::ErrorKind::UnexpectedEof);
        assert!(Buffer::read(&b"abc"[..], u64::MAX).is_err());
        assert!(Buffer::read(&b"abc"[..], 1 << 62).is_err());
    }
}
