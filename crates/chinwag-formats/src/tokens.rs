//! What the importers' expression parsers share. Each has its own tokens, operators and limits.

/// Binary operators, loosest first. Each has its spellings, with blanks between them.
pub type Levels<Op> = [&'static [(&'static str, Op)]];

/// The operator that is spelled so.
pub fn operator<Op: Copy>(levels: &Levels<Op>, sign: &str) -> Option<Op> {
    let mut all = levels.iter().copied().flatten();
    all.find(|(spellings, _)| spellings.split(' ').any(|it| it == sign)).map(|it| it.1)
}

/// A position among tokens.
pub trait TokenCursor: Sized {
    /// Passes a sign or keyword, if it is next.
    fn eat(&mut self, token: &str) -> bool;

    /// Whether the code ends here, though what follows may look like an operator.
    fn at_end(&mut self) -> bool {
        false
    }

    fn require(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    /// Passes the first of these that is next.
    fn eat_any(&mut self, spellings: &'static str) -> Option<&'static str> {
        spellings.split(' ').find(|token| self.eat(token))
    }

    /// Extends `left`, from left to right, by each operator at level `loosest` or tighter. `join`
    /// gets the operator and its level, and reads the right side from the level after that.
    fn operators<Op: Copy, T, E>(
        &mut self,
        levels: &Levels<Op>,
        loosest: usize,
        mut left: T,
        mut join: impl FnMut(&mut Self, T, Op, usize) -> Result<T, E>,
    ) -> Result<T, E> {
        while !self.at_end()
            && let Some((level, op)) = (loosest..levels.len()).find_map(|level| {
                Some((level, levels[level].iter().find(|it| self.eat_any(it.0).is_some())?.1))
            })
        {
            left = join(self, left, op, level)?;
        }
        Ok(left)
    }

    /// The arguments of a call, from after its `(` to after its `)`.
    fn arguments<T, E>(
        &mut self,
        mut argument: impl FnMut(&mut Self) -> Result<T, E>,
        no_comma: impl FnOnce(&Self) -> Result<Vec<T>, E>,
    ) -> Result<Vec<T>, E> {
        let mut args = Vec::new();
        while !self.eat(")") {
            if !args.is_empty() && !self.eat(",") {
                return no_comma(self);
            }
            args.push(argument(self)?);
        }
        Ok(args)
    }
}
