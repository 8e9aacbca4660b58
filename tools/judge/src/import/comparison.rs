//! Sets a new problem's comparison, only as far as its samples and its site prove that to be right.

use super::samples::Sample;
use crate::scaffold::{Key, error_value};
use crate::sites::Facts;
use std::collections::HashSet;

/// A number with fewer decimals is usually to be printed just so, as money is.
const FEWEST_DECIMALS: usize = 4;
const MOST_DECIMALS: usize = 9;

pub fn keys_shown_by(samples: &[Sample], site: &Facts) -> Vec<Key> {
    let mut keys = Vec::new();
    let words = Vec::from_iter(samples.iter().flat_map(|sample| sample.output.split_whitespace()));
    let has_only_yes_and_no = !words.is_empty() && words.iter().all(|word| is_yes_or_no(word));
    if site.any_case == Some(true) && has_only_yes_and_no
        || spells_yes_or_no_in_two_ways(&words, samples)
    {
        keys.push(("ignore-case", true.into()));
    }
    let decimals = words.iter().filter_map(|word| decimals_of(word)).max().unwrap_or(0);
    let mut lines = samples.iter().flat_map(|sample| sample.output.lines());
    if lines.any(|line| line.trim_end().starts_with([' ', '\t'])) {
        // An indented line is a part of a drawing.
        keys.push(("compare", "lines".into()));
    } else if site.tolerance == Some(true) && decimals >= FEWEST_DECIMALS {
        keys.push((
            "absolute-tolerance",
            error_value(&format!("1e-{}", decimals.min(MOST_DECIMALS))),
        ));
    }
    keys
}

fn is_yes_or_no(word: &str) -> bool {
    word.eq_ignore_ascii_case("yes") || word.eq_ignore_ascii_case("no")
}

/// A word from an input may be in two cases because its case is the answer.
fn spells_yes_or_no_in_two_ways(words: &[&str], samples: &[Sample]) -> bool {
    let spellings =
        HashSet::<&str>::from_iter(words.iter().copied().filter(|word| is_yes_or_no(word)));
    let meanings =
        HashSet::<String>::from_iter(spellings.iter().map(|word| word.to_ascii_lowercase()));
    let mut given = samples.iter().flat_map(|sample| sample.input.split_whitespace());
    spellings.len() > meanings.len() && !given.any(is_yes_or_no)
}

fn decimals_of(word: &str) -> Option<usize> {
    let (whole, fraction) = word.trim_start_matches('-').split_once('.')?;
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    (is_digits(whole) && is_digits(fraction)).then_some(fraction.len())
}
