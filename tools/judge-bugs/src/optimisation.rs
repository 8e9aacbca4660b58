//! Greedy rules that are wrong, mostly for problems that need dynamic programming.

use crate::bug::Bug;
use crate::generators::{ALPHABET, BILLION, array, pair_lines};
use itertools::Itertools;

/// Find the heaviest load that fits. The bug takes the heaviest items first.
pub const GREEDY_KNAPSACK: Bug = Bug {
    name: "greedy knapsack",
    generate: |random| {
        let n = random.len(1..=100);
        let capacity = random.len(1..=100_000);
        let weights = random.vec(n, |random| random.int(1..=capacity));
        format!("{n} {capacity}\n{}", weights.iter().join(" "))
    },
    solve: |input, is_buggy| {
        let n = input.usize();
        let capacity = input.int();
        let mut loads = vec![0];
        for weight in input.ints(n).into_iter().sorted().rev() {
            let heavier = loads.iter().map(|load| load + weight).filter(|&load| load <= capacity);
            loads = loads.iter().copied().chain(heavier).sorted().rev().dedup().collect();
            if is_buggy {
                loads.truncate(1);
            }
        }
        vec![loads[0]]
    },
    // Two items must beat a heavier one that leaves room for neither.
    smallest: "3 4\n2 2 3",
};

/// Find the largest sum with no two adjacent values. The bug takes every other value.
pub const ALTERNATE_HOUSES: Bug = Bug {
    name: "alternate houses",
    generate: |random| array(random, 1, 1),
    solve: |input, is_buggy| {
        let values = input.array();
        if is_buggy {
            let every_other = |first: usize| values[first..].iter().step_by(2).sum::<i64>();
            return vec![every_other(0).max(every_other(1))];
        }
        let mut best_without_last = 0;
        let mut best = 0;
        for value in values {
            let with_value = best_without_last + value;
            best_without_last = best;
            best = with_value.max(best);
        }
        vec![best]
    },
    // Each end must exceed its neighbour, so that it pays to skip two values.
    smallest: "4\n2 1 1 2",
};

/// Attend as many whole events as possible. The bug prefers those that start first.
pub const EARLIEST_START: Bug = Bug {
    name: "earliest start",
    generate: |random| {
        let n = random.len(1..=200_000);
        let events = random.vec(n, |random| {
            let start = random.int(1..BILLION);
            (start, random.int(start + 1..=BILLION))
        });
        format!("{n}{}", pair_lines(&events))
    },
    solve: |input, is_buggy| {
        let n = input.usize();
        let mut events = input.pairs(n);
        events.sort_by_key(|&(start, end)| if is_buggy { (start, end) } else { (end, start) });
        let mut free_from = 0;
        let mut attended = 0;
        for (start, end) in events {
            if start >= free_from {
                free_from = end;
                attended += 1;
            }
        }
        vec![attended]
    },
    // The event that starts first must overlap two others, which follow each other.
    smallest: "3\n1 4\n2 3\n3 4",
};

/// Find the longest common subsequence. The bug matches each letter as early as it can.
pub const GREEDY_SUBSEQUENCE: Bug = Bug {
    name: "greedy subsequence",
    generate: |random| {
        let n = random.len(1..=3000);
        let m = random.len(1..=3000);
        format!("{}\n{}", random.string(n, ALPHABET), random.string(m, ALPHABET))
    },
    solve: |input, is_buggy| {
        let first = input.word();
        let mut second = input.word();
        if is_buggy {
            let mut matched = 0;
            for letter in first {
                if let Some(position) = second.iter().position(|other| other == letter) {
                    second = &second[position + 1..];
                    matched += 1;
                }
            }
            return vec![matched];
        }
        let mut longest = vec![0; second.len() + 1];
        for letter in first {
            let above = longest.clone();
            for (j, other) in second.iter().enumerate() {
                let diagonal = above[j] + i64::from(letter == other);
                longest[j + 1] = diagonal.max(above[j + 1]).max(longest[j]);
            }
        }
        vec![longest[second.len()]]
    },
    // The first letter must match so late that it shuts out two others.
    smallest: "aba\nba",
};
