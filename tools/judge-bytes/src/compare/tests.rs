//! The streaming comparisons against their definitions, on seeded random texts.

use super::{Comparison, Mode};
use fastrand::Rng;

/// What is left of `text` once all that the comparison ignores is gone.
fn normalized(text: &str, comparison: Comparison) -> Vec<String> {
    let text = if comparison.ignore_case { text.to_ascii_lowercase() } else { text.into() };
    let bare = text.strip_prefix('\u{feff}').unwrap_or(&text);
    match comparison.mode {
        Mode::Exact => vec![text],
        Mode::Tokens => bare.split_whitespace().map(String::from).collect(),
        Mode::Lines => bare.trim_end().split('\n').map(|line| line.trim_end().into()).collect(),
    }
}

/// Two texts that are a few edits apart.
fn pair(random: &mut Rng) -> [String; 2] {
    // The long pieces straddle the reader's buffer and the parts that tokens are read in.
    let word = "a".repeat(random.usize(4094..4098));
    let blanks = " ".repeat(8190);
    let pieces = ["a", "A", "b", "é", " ", " ", "\t", "\r", "\n", "\n", "\u{feff}", &word, &blanks];
    let first: Vec<&str> = (0..random.usize(..8)).map(|_| random.choice(pieces).unwrap()).collect();
    let mut second = first.clone();
    for _ in 0..random.usize(..3) {
        let at = random.usize(..=second.len());
        second.splice(
            at..second.len().min(at + random.usize(..2)),
            random.choice(pieces).filter(|_| random.bool()),
        );
    }
    [first.concat(), second.concat()]
}

#[test]
fn streams_differ_exactly_when_their_normalized_texts_do() {
    let mut random = Rng::with_seed(391);
    let mut differences = 0;
    for _ in 0..10_000 {
        let mode = random.choice([Mode::Lines, Mode::Tokens, Mode::Exact]).unwrap();
        let comparison =
            Comparison { mode, ignore_case: random.bool(), tolerance: None, ..Comparison::LINES };
        let [expected, actual] = pair(&mut random);
        let difference =
            comparison.first_difference(&mut expected.as_bytes(), &mut actual.as_bytes()).unwrap();
        assert_eq!(
            difference.is_none(),
            normalized(&expected, comparison) == normalized(&actual, comparison),
            "{comparison:?} {expected:?} {actual:?}"
        );
        if let Some(difference) = difference {
            let before = &actual.as_bytes()[..difference.actual.offset as usize];
            assert_eq!(
                difference.actual.line as usize,
                before.split(|&byte| byte == b'\n').count()
            );
            differences += 1;
        }
    }
    assert!((2000..8000).contains(&differences), "{differences}");
}

#[test]
fn tolerance_matches_whole_number_arithmetic() {
    let mut random = Rng::with_seed(106_068);
    let comparison = Comparison {
        mode: Mode::Tokens,
        ignore_case: false,
        tolerance: Some(0.01),
        ..Comparison::LINES
    };
    for _ in 0..10_000 {
        // In thousandths, an error of 0.01 is 10, or a hundredth of the expected value.
        let expected = random.i64(-5000..5000);
        let actual = expected + random.i64(-60..60);
        let texts = [expected, actual].map(|value| format!("{value}e-3"));
        let difference = comparison
            .first_difference(&mut texts[0].as_bytes(), &mut texts[1].as_bytes())
            .unwrap();
        assert_eq!(
            difference.is_none(),
            100 * (actual - expected).abs() <= expected.abs().max(1000),
            "{texts:?}"
        );
    }
}
