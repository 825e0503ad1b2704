//! What one import may take. All are far above any real mod.

/// The largest WAD or PK3. They hold a game's art and sound too.
pub const MAX_ARCHIVE_BYTES: usize = 1 << 30;
pub(super) const MAX_INNER_WAD_BYTES: usize = 128 << 20;
pub(super) const MAX_ARCHIVE_ENTRIES: usize = 500_000;
pub(super) const MAX_SCRIPT_BYTES: usize = 16 << 20;
pub(super) const MAX_INCLUDE_DEPTH: usize = 32;
pub(super) const MAX_LOADED_CONVERSATIONS: usize = 100_000;
pub(super) const MAX_WARNINGS_PER_FILE: usize = 200;
/// A longer `log1.txt` in a folder is some program's log.
pub(super) const MAX_LOOSE_LOG_BYTES: usize = 64 << 10;

/// A quantity that all the files of an import draw on.
pub(super) struct Allowance {
    left: usize,
    limit: &'static str,
}

impl Allowance {
    /// For the words that a project takes from LANGUAGE and LOGn lumps.
    pub fn of_words() -> Self {
        Self { left: 64 << 20, limit: "64 MB of words from LANGUAGE and LOG lumps" }
    }

    pub fn spend(&mut self, amount: usize) -> Result<(), String> {
        let left = self.left.checked_sub(amount);
        self.left = left.unwrap_or(0);
        left.map(drop).ok_or_else(|| format!("this goes past the limit of {}", self.limit))
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0
    }
}

pub(super) struct Budget {
    pub scripts: Allowance,
    pub script_bytes: Allowance,
    pub extras: Allowance,
    pub texts: Allowance,
    pub keys: Allowance,
    pub includes: Allowance,
    pub searched_bytes: Allowance,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            scripts: Allowance { left: 2_000, limit: "2,000 scripts" },
            script_bytes: Allowance { left: 64 << 20, limit: "64 MB of scripts" },
            extras: Allowance { left: 20_000, limit: "20,000 LANGUAGE, MAPINFO and LOG lumps" },
            texts: Allowance { left: 2_000_000, limit: "2,000,000 texts in LANGUAGE lumps" },
            keys: Allowance { left: 1_000_000, limit: "1,000,000 keys and blocks" },
            includes: Allowance { left: 50_000, limit: "50,000 includes" },
            searched_bytes: Allowance { left: 1 << 30, limit: "1024 MB unpacked from archives" },
        }
    }
}

impl Budget {
    /// Makes room for one more script, before it is unpacked or copied.
    pub fn admit_script(&mut self, length: usize) -> Result<(), String> {
        within(length, MAX_SCRIPT_BYTES, "a script")?;
        self.scripts.spend(1)?;
        self.script_bytes.spend(length)
    }

    /// The same for a lump that is no script.
    pub fn admit_extra(&mut self, length: usize) -> Result<(), String> {
        within(length, MAX_SCRIPT_BYTES, "a lump of text")?;
        self.extras.spend(1)?;
        self.script_bytes.spend(length)
    }

    pub fn is_spent(&self) -> bool {
        [&self.scripts, &self.script_bytes, &self.keys].into_iter().any(Allowance::is_spent)
    }
}

pub(super) fn within(length: usize, limit: usize, what: &str) -> Result<(), String> {
    if length > limit {
        return Err(format!("this is larger than the limit of {} MB for {what}", limit >> 20));
    }
    Ok(())
}
