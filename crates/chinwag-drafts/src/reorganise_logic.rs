//! Edits to temps, items and kept results that do not change what a story does.

use fastrand::Rng;

use crate::draft::{Draft, Row, all, code, is_statement, replace, require};

/// The parameters, temps and items that some rows name, in order.
fn locals(rows: &[Row]) -> Vec<String> {
    let (text, mut names) = (code(rows), Vec::<String>::new());
    for name in text.split(['‹', '›']).skip(1).step_by(2).filter(|it| it.starts_with('p')) {
        names.extend((!names.iter().any(|it| it == name)).then(|| name.into()));
    }
    names
}

/// Those that they must be passed in another section, unless they set one.
pub(crate) fn free_locals(rows: &[Row]) -> Option<Vec<String>> {
    let (text, mut names) = (code(rows), locals(rows));
    names.retain(|it| {
        !text.contains(&format!("temp ‹{it}›")) && !text.contains(&format!("‹{it}› in"))
    });
    require(names.iter().all(|it| !text.contains(&format!("set ‹{it}›"))))?;
    Some(names)
}

impl Draft {
    pub(crate) fn rename_local(&mut self, rng: &mut Rng) -> Option<()> {
        let (key, section) = (self.key(), rng.choice(&mut self.sections)?);
        let old =
            rng.choice(locals(&section.rows)).filter(|it| !section.parameters.contains(it))?;
        replace(&mut section.rows, &format!("‹{old}›"), &format!("‹pr{key}›"));
        Some(())
    }

    /// Gives a number a name, in a new `temp` somewhere above it.
    pub(crate) fn number_to_temp(&mut self, rng: &mut Rng) -> Option<()> {
        let fits = |row: &Row, holder: Option<&Row>| {
            is_statement(row, holder) && holder.is_none_or(Row::holds_a_run)
        };
        let (block, index) = self.any_row(rng, fits)?;
        // A jump to a row, or an offer, would pass it by.
        let section = &self.sections[block[0]];
        let is_own = |key| all(&section.rows).iter().any(|it| Some(it.key) == key);
        let is_offer = |row: &Row| row.is("offer") && row.target() == Some(section.key);
        require(!self.rows().any(|row| is_own(row.target()) || is_offer(row)))?;
        let text = code(&self.block(&block)[index..]);
        let numbers = text.split(['‹', '›']).skip(1).step_by(2).filter(|it| !it.starts_with('p'));
        let (number, key) = (rng.choice(Vec::from_iter(numbers))?, self.key());
        let row = self.row(format!("temp ‹pn{key}› = {number}"));
        let rows = self.block(&block);
        replace(&mut rows[index..], &format!("‹{number}›"), &format!("‹pn{key}›"));
        rows.insert(index, row);
        Some(())
    }

    /// Keeps a value that was dropped, though nothing reads it.
    pub(crate) fn keep_result(&mut self, rng: &mut Rng) -> Option<()> {
        let gives = |key| self.sections.iter().any(|it| Some(it.key) == key && it.gives_a_value);
        let (block, index) = self.any_row(rng, |row, holder| {
            row.is("call «")
                && row.is_bare()
                && gives(row.target())
                && holder.is_none_or(Row::holds_a_run)
        })?;
        let key = self.key();
        self.block(&block)[index].text.insert_str(0, &format!("temp ‹pk{key}› = "));
        Some(())
    }
}
