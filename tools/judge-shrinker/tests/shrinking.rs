//! The shrinker with no processes, on the bugs that `make bench` gives to the whole judge.

use anyhow::Result;
use itertools::Itertools;
use judge_bugs::{Bug, HELD_OUT_BUGS, Input, TUNING_BUGS};
use judge_shrinker::{Subject, shrink};
use jury::tape::Tape;
use jury::{Random, Size};

struct InProcess<'a> {
    bug: &'a Bug,
    last: String,
    best: String,
    runs: usize,
}

impl Subject for InProcess<'_> {
    fn has_time(&self) -> bool {
        self.runs < 5000
    }

    fn generate(&mut self, tape: &Tape) -> Result<Option<Tape>> {
        let tape = Tape::parse(&tape.to_string()).unwrap();
        let mut random = Random::new(0, Size::UpTo(1)).replaying(tape);
        self.last = (self.bug.generate)(&mut random);
        self.runs += 1;
        Ok(tape_of(&random))
    }

    fn still_fails(&mut self) -> Result<bool> {
        let fails = self.bug.fails_on(&self.last);
        if fails {
            self.best.clone_from(&self.last);
        }
        Ok(fails)
    }
}

/// Returns the tape after a round trip through text, as it would travel between processes.
fn tape_of(random: &Random) -> Option<Tape> {
    Tape::parse(&random.tape()?.to_string())
}

/// Shrinks the first failure among inputs of one size.
fn shrunk(bug: &Bug, seed: u64, size: usize) -> InProcess<'_> {
    for seed in (seed << 32..).take(50_000) {
        let mut random = Random::new(seed, Size::UpTo(size));
        let best = (bug.generate)(&mut random);
        if bug.fails_on(&best) {
            let mut subject = InProcess { bug, last: String::new(), best, runs: 0 };
            shrink(tape_of(&random).unwrap(), &mut subject).unwrap();
            return subject;
        }
    }
    panic!("{} is not found", bug.name)
}

#[test]
fn nine_in_ten_end_at_a_smallest_input() {
    let mut misses = Vec::new();
    for bug in TUNING_BUGS {
        assert!(bug.fails_on(bug.smallest), "{}", bug.name);
        let results = (0..10).map(|seed| shrunk(bug, seed, 12).best);
        let missed = Vec::from_iter(results.filter(|best| best != bug.smallest));
        assert!(missed.len() <= 3, "{}: {missed:?}", bug.name);
        misses.extend(missed);
    }
    assert!(misses.len() <= TUNING_BUGS.len(), "{misses:?}");
}

#[test]
fn four_in_five_held_out_bugs_end_at_a_smallest_input_and_the_rest_near_one() {
    const SEEDS: usize = 5;
    let mut misses = Vec::new();
    for bug in HELD_OUT_BUGS {
        assert!(bug.fails_on(bug.smallest), "{}", bug.name);
        for seed in 0..SEEDS {
            let best = shrunk(bug, seed as u64, 12).best;
            assert!(best.len() <= 2 * bug.smallest.len() + 4, "{}: {best:?}", bug.name);
            if best != bug.smallest {
                misses.push((bug.name, best));
            }
        }
    }
    assert!(misses.len() <= SEEDS * HELD_OUT_BUGS.len() / 5, "{misses:?}");
}

/// Each bug is a plausible but wrong rule for who wins a game.
#[test]
fn failures_that_are_not_monotone_always_end_at_the_first() {
    let sweets = Bug {
        name: "sweets",
        generate: |random| random.len(1..).to_string(),
        solve: |input, is_buggy| {
            let pile = input.int();
            let loses = if is_buggy { pile > 1 && pile & (pile + 1) == 0 } else { pile % 3 == 0 };
            vec![loses.into()]
        },
        smallest: "6",
    };
    let stones = Bug {
        name: "stones",
        generate: |random| {
            let count = random.len(1..=100_000);
            format!("{count} {}", random.vec(count, |random| random.len(1..)).iter().join(" "))
        },
        solve: |input, is_buggy| {
            let loses = |pile: i64| (pile + i64::from(!is_buggy)).count_ones() == 1;
            (0..input.int()).map(|_| loses(input.int()).into()).collect()
        },
        smallest: "1 2",
    };
    for (bug, seed) in [sweets, stones].iter().cartesian_product(0..30) {
        assert_eq!(shrunk(bug, seed, 1000).best, bug.smallest);
    }
}

fn has_7_then_3(digits: &[i64]) -> bool {
    digits.iter().skip_while(|&&digit| digit != 7).contains(&3)
}

fn digits(random: &mut Random, count: usize) -> String {
    random.vec(count, |random| random.int(0..=9)).iter().join(" ")
}

#[test]
fn plain_loops_shrink_as_lists_do() {
    let bug = Bug {
        name: "a 7 and then a 3 in one test",
        generate: |random| {
            let mut numbers = vec![random.len(1..=100)];
            for _ in 0..numbers[0] {
                let n = random.len(1..=100);
                numbers.push(n);
                numbers.extend((0..n).map(|_| random.int(0..=9)));
            }
            numbers.iter().join(" ")
        },
        solve: |input, is_buggy| {
            (0..input.int()).map(|_| (has_7_then_3(&input.array()) && is_buggy).into()).collect()
        },
        smallest: "1 2 7 3",
    };
    for seed in 0..10 {
        assert_eq!(shrunk(&bug, seed, 30).best, bug.smallest);
    }
}

#[test]
fn a_list_shrinks_with_the_draw_that_its_length_comes_from() {
    let twice_the_length = Bug {
        name: "2n digits",
        generate: |random| {
            let n = random.len(1..=100);
            format!("{} {}", 2 * n, digits(random, 2 * n))
        },
        solve: |input, is_buggy| vec![(has_7_then_3(&input.array()) && is_buggy).into()],
        smallest: "2 7 3",
    };
    let one_more = Bug {
        name: "n + 1 digits",
        generate: |random| {
            let n = random.len(1..=100);
            format!("{} {}", n + 1, digits(random, n + 1))
        },
        ..twice_the_length
    };
    let plain_integer = Bug {
        name: "a length from `int`",
        generate: |random| {
            let n = random.int(1..=30);
            format!("{n} {}", digits(random, n))
        },
        ..twice_the_length
    };
    for (bug, seed) in [twice_the_length, one_more, plain_integer].iter().cartesian_product(0..10) {
        assert_eq!(shrunk(bug, seed, 30).best, bug.smallest, "{}", bug.name);
    }
}

/// Each of the first two values can be lowered by less than 1000 at a time, millions of times over.
#[test]
fn small_gains_do_not_hold_up_the_later_passes() {
    let bug = Bug {
        name: "two values that are close",
        generate: |random| random.vec(3, |random| random.int(0..1_000_000_000)).iter().join(" "),
        solve: |input, is_buggy| {
            let values = input.ints(3);
            let is_close = (3..1000).contains(&(values[1] - values[0]));
            vec![(values[0] > 1000 && is_close && values[2] == 0 && is_buggy).into()]
        },
        smallest: "1001 1004 0",
    };
    let entries =
        [700_000_000, 700_000_050, 0].map(|value| format!("int 0 999999999 {value}\n,\n"));
    let failing = Tape::parse(&format!("[\n{}]\n", entries.concat())).unwrap();
    let mut subject = InProcess { bug: &bug, last: String::new(), best: String::new(), runs: 0 };
    shrink(failing, &mut subject).unwrap();
    assert_eq!(subject.best, bug.smallest);
}

#[test]
fn a_long_input_is_cut_down_in_few_runs() {
    for (name, seed) in ["rare remainder", "tree's diameter"].into_iter().cartesian_product(0..3) {
        let bug = judge_bugs::named(name).unwrap();
        let InProcess { best, runs, .. } = shrunk(bug, seed, 10_000);
        assert!(best == bug.smallest && runs < 200, "{best:?} after {runs} runs");
    }
}

#[test]
fn the_widest_ranges_do_not_overflow() {
    let generate = |random: &mut Random| {
        let signed = random.int::<i128>(..);
        let unsigned = random.int::<u128>(..);
        let other = random.int::<i128>(..);
        u8::from(signed == i128::MIN && unsigned > 5 && other > 1 << 100).to_string()
    };
    let solve = |input: &mut Input, is_buggy: bool| vec![input.int() * i64::from(is_buggy)];
    let bug = Bug { name: "", generate, solve, smallest: "1" };
    assert_eq!(shrunk(&bug, 0, 1).best, bug.smallest);
}

#[test]
fn reals_and_shuffles_shrink() {
    let real = Bug {
        name: "real",
        generate: |random| (random.real(-1e6..=1e6, 3) * 1e3).round().to_string(),
        solve: |input, is_buggy| vec![(is_buggy && input.int() > 2500).into()],
        smallest: "2501",
    };
    let shuffle = Bug {
        name: "shuffle",
        generate: |random| {
            let mut items = [10, 20, 30, 40, 50];
            random.shuffle(&mut items);
            items.iter().join(" ")
        },
        solve: |input, is_buggy| {
            vec![(is_buggy && (0..5).map(|_| input.int()).last() != Some(50)).into()]
        },
        smallest: "10 20 30 50 40",
    };
    for bug in [real, shuffle] {
        assert!((0..10).all(|seed| shrunk(&bug, seed, 12).best == bug.smallest), "{}", bug.name);
    }
}
