//! Takes a language's way of writing numbers from CLDR, in the form that the runtime reads.

use chinwag::format::{CodeBuilder, NumberStyle};

use super::Locale;
use super::cldr::NUMBER;

pub(crate) fn add_style(language: &str, code: &mut CodeBuilder) {
    let mut cells = Locale::of(language).inherited_or_root(&NUMBER).split(';');
    let mut next = || cells.next().expect("a number's style has six cells");
    let [decimal, group, minus] = [(); 3].map(|()| code.add_text(next()));
    let [last_group, other_groups, least_before] =
        [(); 3].map(|()| next().parse().expect("a number's style ends with three sizes"));
    let style = NumberStyle { decimal, group, minus, last_group, other_groups, least_before };
    code.number_styles.push(style);
}
