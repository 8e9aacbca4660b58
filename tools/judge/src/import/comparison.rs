//! Loosens a new problem's comparison, where its samples show that this is safe.

use super::samples::Sample;
use judge_bytes::compare::Relaxation;
use std::collections::{HashMap, HashSet};

/// A number with fewer decimals is usually to be printed just so, as money is.
const FEWEST_DECIMALS: usize = 4;
const MOST_DECIMALS: usize = 9;

pub fn relaxation_for(samples: &[Sample], site: Option<&str>) -> Relaxation {
    let words = Vec::from_iter(samples.iter().flat_map(|sample| sample.output.split_whitespace()));
    // There, testlib's checker for such problems takes either case.
    let is_yes_or_no =
        |word: &&str| word.eq_ignore_ascii_case("yes") || word.eq_ignore_ascii_case("no");
    let asks_yes_or_no =
        site == Some("codeforces") && !words.is_empty() && words.iter().all(is_yes_or_no);
    let decimals = words
        .iter()
        .filter_map(|word| decimals_of(word))
        .max()
        .filter(|&count| count >= FEWEST_DECIMALS);
    Relaxation {
        mode: None,
        ignore_case: asks_yes_or_no || has_word_in_two_cases(&words, samples),
        tolerance: decimals
            .and_then(|count| format!("1e-{}", count.min(MOST_DECIMALS)).parse().ok()),
    }
}

/// A single letter, or a word from an input, may be in two cases because its case is the answer.
fn has_word_in_two_cases(words: &[&str], samples: &[Sample]) -> bool {
    let inputs = samples.iter().flat_map(|sample| sample.input.split_whitespace());
    let given = HashSet::<String>::from_iter(inputs.map(str::to_ascii_lowercase));
    let mut spellings = HashMap::new();
    words
        .iter()
        .filter(|word| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic()))
        .any(|word| {
            let key = word.to_ascii_lowercase();
            !given.contains(&key) && *spellings.entry(key).or_insert(word) != word
        })
}

fn decimals_of(word: &str) -> Option<usize> {
    let (whole, fraction) = word.trim_start_matches('-').split_once('.')?;
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    (is_digits(whole) && is_digits(fraction)).then_some(fraction.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_samples_show_is_allowed() {
        for (site, input, output, ignore_case, tolerance) in [
            ("codeforces", "", "YES\nNO\n", true, None),
            ("atcoder", "", "Yes\nNo\n", false, None),
            ("codeforces", "", "YES\n1 2\n", false, None),
            ("codeforces", "", "", false, None),
            ("cses", "", "Alice\nBob\nALICE\n", true, None),
            ("cses", "hello HeLLo", "hello\nHELLO\n", false, None),
            ("cses", "", "a\nA\n", false, None),
            ("cses", "", "1.25 10.0.1234 12345\n", false, None),
            ("cses", "", "1.5\n-0.12345\n", false, Some(1e-5)),
            ("cses", "", "0.333333333333\n", false, Some(1e-9)),
        ] {
            let found = relaxation_for(
                &[Sample { input: input.into(), output: output.into() }],
                Some(site),
            );
            assert_eq!((found.ignore_case, found.tolerance), (ignore_case, tolerance), "{output}");
        }
    }
}
