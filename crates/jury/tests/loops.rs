//! A loop that redraws until it has a valid value ends, and a plain loop is left alone.

use jury::tape::{LARGEST_INPUTS, Tape};
use jury::{Random, Size};

fn string_with_both_digits(random: &mut Random, n: usize) -> String {
    loop {
        let string = random.string(n, "01");
        if string.contains('0') && string.contains('1') {
            return string;
        }
    }
}

fn odd_length(random: &mut Random) -> usize {
    loop {
        let n = random.len(2..=200_000);
        if n % 2 == 1 {
            return n;
        }
    }
}

#[test]
fn redrawing_a_list_or_a_length_ends_at_a_small_size() {
    for seed in 0..100 {
        let new = || Random::new(seed, Size::UpTo(1));
        assert_eq!(string_with_both_digits(&mut new(), 5).len(), 5);
        assert!(odd_length(&mut new()) < 50);
    }
    let replay = || Random::new(1, Size::UpTo(1)).replaying(Tape::default());
    assert_eq!(string_with_both_digits(&mut replay(), 5).len(), 5);
    assert!(odd_length(&mut replay()) < 50);
}

#[test]
fn redrawing_ends_at_the_largest_size_and_stays_large() {
    for seed in 0..LARGEST_INPUTS as u64 {
        let mut random = Random::new(seed, Size::Largest);
        let n = odd_length(&mut random);
        assert!(n > 199_900);
        assert_eq!(string_with_both_digits(&mut random, n).len(), n);
    }
    assert_eq!(
        string_with_both_digits(&mut Random::new(0, Size::Largest), 1_000_000).len(),
        1_000_000
    );
}

#[test]
fn a_plain_loop_has_all_values_at_the_top() {
    let mut random = Random::new(0, Size::Largest);
    for _ in 0..200_000 {
        assert_eq!((random.int(1..=9), random.len(1..=3), &*random.string(2, "ab")), (9, 3, "bb"));
    }
}

#[test]
fn a_cap_on_the_first_length_gives_one_long_test() {
    let lengths = |caps: &[usize]| {
        let mut random = Random::new(0, Size::Largest).with_length_caps(caps.into());
        let tests = random.len(1..=10_000);
        random.split(..=200_000, tests, 1..)
    };
    assert_eq!((lengths(&[0]), lengths(&[1, 77])), (vec![200_000], vec![77]));
    assert_eq!(lengths(&[]).len(), 10_000);
}
