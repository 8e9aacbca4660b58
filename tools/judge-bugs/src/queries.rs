//! Bugs in inputs that hold many tests, queries or operations.

use crate::bug::Bug;
use crate::generators::{BILLION, range_queries, values};
use itertools::Itertools;
use std::collections::HashSet;

/// Find the largest value of each test. The bug keeps the previous test's answer.
pub const STATE_BETWEEN_TESTS: Bug = Bug {
    name: "state between tests",
    generate: |random| {
        let t = random.len(1..=10_000);
        let mut text = t.to_string();
        for n in random.split(..=200_000, t, 1..) {
            text += &format!("\n{n}\n{}", values(random, n, 1));
        }
        text
    },
    solve: |input, is_buggy| {
        let mut answers = Vec::new();
        let mut largest = 0;
        for _ in 0..input.int() {
            if !is_buggy {
                largest = 0;
            }
            largest = input.array().into_iter().fold(largest, i64::max);
            answers.push(largest);
        }
        answers
    },
    smallest: "2\n1\n2\n1\n1",
};

/// Find the largest value of each range. The bug leaves out the last position of a longer range.
pub const RANGE_QUERY: Bug = Bug {
    name: "range query",
    generate: range_queries,
    solve: |input, is_buggy| {
        let n = input.usize();
        let q = input.usize();
        let values = input.ints(n);
        let largest = |(left, right): (usize, usize)| {
            let end = if is_buggy { left.max(right - 1) } else { right };
            values[left - 1..end].iter().copied().fold(0, i64::max)
        };
        input.pairs(q).into_iter().map(largest).collect()
    },
    smallest: "2 1\n1 2\n1 2",
};

/// Find the sum of each range modulo 10^9 + 7. The bug lets a difference of prefixes be negative.
pub const MODULAR_DIFFERENCE: Bug = Bug {
    name: "modular difference",
    generate: range_queries,
    solve: |input, is_buggy| {
        const MODULUS: i64 = BILLION + 7;
        let n = input.usize();
        let q = input.usize();
        let mut prefixes = vec![0];
        for position in 0..n {
            prefixes.push((prefixes[position] + input.int()) % MODULUS);
        }
        let sum = |(left, right): (usize, usize)| {
            let difference = prefixes[right] - prefixes[left - 1];
            if is_buggy { difference } else { difference.rem_euclid(MODULUS) }
        };
        input.pairs(q).into_iter().map(sum).collect()
    },
    // The second prefix must reach the modulus, and the first must be subtracted from it.
    smallest: "2 1\n7 1000000000\n2 2",
};

/// Count the different values of each test. The bug clears its marks only for the values up to n.
pub const STALE_MARKS: Bug = Bug {
    name: "stale marks",
    generate: |random| {
        let t = random.len(1..=10_000);
        let mut text = t.to_string();
        for n in random.split(..=200_000, t, 1..) {
            let values = random.vec(n, |random| random.int(1..=1_000_000));
            text += &format!("\n{n}\n{}", values.iter().join(" "));
        }
        text
    },
    solve: |input, is_buggy| {
        let mut answers = Vec::new();
        let mut marked = HashSet::new();
        for _ in 0..input.int() {
            let values = input.array();
            marked.retain(|&value| is_buggy && value > values.len() as i64);
            answers.push(values.into_iter().filter(|&value| marked.insert(value)).count() as i64);
        }
        answers
    },
    // Two tests must share a value that exceeds the second one's length.
    smallest: "2\n1\n2\n1\n2",
};

/// Keep a stack that tells its minimum. The bug's stack of minima leaves out repeated ones.
pub const MINIMUM_STACK: Bug = Bug {
    name: "minimum stack",
    generate: |random| {
        let q = random.len(1..=200_000);
        let mut height = 0;
        let operations = random.vec(q, |random| {
            let allowed: &[&str] = if height == 0 { &["push"] } else { &["push", "pop", "min"] };
            match random.pick(allowed) {
                "push" => {
                    height += 1;
                    format!("push {}", random.int(1..=BILLION))
                }
                "pop" => {
                    height -= 1;
                    "pop".to_string()
                }
                other => other.to_string(),
            }
        });
        format!("{q}\n{}", operations.join("\n"))
    },
    solve: |input, is_buggy| {
        let mut answers = Vec::new();
        let mut stack = Vec::new();
        let mut minima = Vec::new();
        for _ in 0..input.int() {
            let minimum = minima.last().copied().unwrap_or(i64::MAX);
            match input.word() {
                b"push" => {
                    let value = input.int();
                    stack.push(value);
                    if value < minimum || value == minimum && !is_buggy {
                        minima.push(value);
                    }
                }
                b"pop" => {
                    if stack.pop() == Some(minimum) {
                        minima.pop();
                    }
                }
                _ => answers.push(minimum),
            }
        }
        answers
    },
    smallest: "4\npush 1\npush 1\npop\nmin",
};
