//! Bugs in problems about strings.

use crate::bug::Bug;
use crate::generators::{ALPHABET, text_and_pattern};
use itertools::Itertools;

/// Count a pattern's matches. The bug skips those that overlap an earlier one.
pub const OVERLAPPING_MATCHES: Bug = Bug {
    name: "overlapping matches",
    generate: text_and_pattern,
    solve: |input, is_buggy| {
        let text = input.word();
        let pattern = input.word();
        let mut matches = 0;
        let mut start = 0;
        while start < text.len() {
            let is_match = text[start..].starts_with(pattern);
            matches += i64::from(is_match);
            start += if is_match && is_buggy { pattern.len() } else { 1 };
        }
        vec![matches]
    },
    smallest: "aaa\naa",
};

/// Decide whether a pattern occurs. After a mismatch, the bug starts again at the next letter.
pub const RESTARTED_MATCH: Bug = Bug {
    name: "restarted match",
    generate: text_and_pattern,
    solve: |input, is_buggy| {
        let text = input.word();
        let pattern = input.word();
        if !is_buggy {
            return vec![text.windows(pattern.len()).contains(&pattern).into()];
        }
        let mut matched = 0;
        for &letter in text {
            matched = if letter == pattern[matched] { matched + 1 } else { 0 };
            if matched == pattern.len() {
                return vec![1];
            }
        }
        vec![0]
    },
    // The match must begin inside a partial match.
    smallest: "aab\nab",
};

/// Decide whether brackets of two kinds are balanced. The bug checks each kind alone.
pub const CROSSED_BRACKETS: Bug = Bug {
    name: "crossed brackets",
    generate: |random| {
        let n = random.len(1..=200_000);
        random.string(n, "()[]")
    },
    solve: |input, is_buggy| {
        let mut open = Vec::new();
        for &bracket in input.word() {
            let partner = match bracket {
                b')' => b'(',
                b']' => b'[',
                _ => {
                    open.push(bracket);
                    continue;
                }
            };
            match open.iter().rposition(|&other| other == partner) {
                Some(position) if is_buggy || position + 1 == open.len() => open.remove(position),
                _ => return vec![0],
            };
        }
        vec![open.is_empty().into()]
    },
    smallest: "([)]",
};

/// Join words into the lowest string. The bug sorts them as a dictionary does.
pub const SORTED_CONCATENATION: Bug = Bug {
    name: "sorted concatenation",
    generate: |random| {
        let n = random.len(1..=50_000);
        let words = random.vec(n, |random| {
            let length = random.len(1..=50);
            random.string(length, ALPHABET)
        });
        format!("{n}\n{}", words.join("\n"))
    },
    solve: |input, is_buggy| {
        let mut words = (0..input.int()).map(|_| input.word()).collect_vec();
        if is_buggy {
            words.sort();
        } else {
            words.sort_by(|&a, &b| a.iter().chain(b).cmp(b.iter().chain(a)));
        }
        words.concat().into_iter().map(i64::from).collect()
    },
    // One word must begin the other, which goes on with a lower letter.
    smallest: "2\nb\nba",
};

/// Find the longest substring with no repeated letter. The bug lets its window's start move back.
pub const RETREATING_WINDOW: Bug = Bug {
    name: "retreating window",
    generate: |random| {
        let n = random.len(1..=200_000);
        random.string(n, ALPHABET)
    },
    solve: |input, is_buggy| {
        let mut after_last = [None; 256];
        let mut start = 0;
        let mut longest = 0;
        for (end, &letter) in (1..).zip(input.word()) {
            if let Some(after) = after_last[usize::from(letter)].replace(end) {
                start = if is_buggy { after } else { start.max(after) };
            }
            longest = longest.max(end - start);
        }
        vec![longest]
    },
    // One repeated letter must lie inside the repetition of another.
    smallest: "abba",
};
