//! Bugs in simple questions about one array or permutation.

use crate::bug::Bug;
use crate::generators::{BILLION, array, permutation};
use itertools::Itertools;

/// Find the largest value. The bug starts from 0.
pub const ALL_NEGATIVE: Bug = Bug {
    name: "all negative",
    generate: |random| array(random, 1, -BILLION),
    solve: |input, is_buggy| {
        let start = if is_buggy { 0 } else { i64::MIN };
        vec![input.array().into_iter().fold(start, i64::max)]
    },
    smallest: "1\n-1",
};

/// Count the runs of equal values. The bug takes it that there is at least one.
pub const EMPTY_ARRAY: Bug = Bug {
    name: "empty array",
    generate: |random| array(random, 0, 1),
    solve: |input, is_buggy| {
        let values = input.array();
        let changes = values.windows(2).filter(|pair| pair[0] != pair[1]).count() as i64;
        vec![changes + i64::from(is_buggy || !values.is_empty())]
    },
    smallest: "0\n",
};

/// Find the second largest value. The bug drops repeated values first.
pub const DUPLICATES: Bug = Bug {
    name: "duplicates",
    generate: |random| array(random, 2, 1),
    solve: |input, is_buggy| {
        let mut falling = input.array().into_iter().sorted().rev().collect_vec();
        if is_buggy {
            falling.dedup();
        }
        vec![falling.get(1).copied().unwrap_or(0)]
    },
    smallest: "2\n1 1",
};

/// Count the finite values. The bug's infinity is a valid value.
pub const END_OF_THE_RANGE: Bug = Bug {
    name: "end of the range",
    generate: |random| array(random, 1, 1),
    solve: |input, is_buggy| {
        let infinity = if is_buggy { BILLION } else { i64::MAX };
        vec![input.array().iter().filter(|&&value| value < infinity).count() as i64]
    },
    smallest: "1\n1000000000",
};

/// Count a permutation's inversions. The bug looks only two places ahead.
pub const INVERSIONS: Bug = Bug {
    name: "inversions",
    generate: permutation,
    solve: |input, is_buggy| {
        let order = input.array();
        let reach = if is_buggy { 2 } else { usize::MAX };
        let mut inversions = 0;
        for (position, value) in order.iter().enumerate() {
            let ahead = order[position + 1..].iter().take(reach);
            inversions += ahead.filter(|&later| later < value).count() as i64;
        }
        vec![inversions]
    },
    // The first value must exceed the fourth.
    smallest: "4\n2 3 4 1",
};

/// Decide whether a permutation to the power of its longest cycle's length is the identity. The bug
/// takes that length for the permutation's order, and so always agrees.
pub const LONGEST_CYCLE: Bug = Bug {
    name: "longest cycle",
    generate: permutation,
    solve: |input, is_buggy| {
        let next = input.array();
        let mut is_seen = vec![false; next.len()];
        let mut lengths = Vec::new();
        for start in 0..next.len() {
            let mut position = start;
            let mut length = 0;
            while !is_seen[position] {
                is_seen[position] = true;
                position = next[position] as usize - 1;
                length += 1;
            }
            if length > 0 {
                lengths.push(length);
            }
        }
        let longest = lengths.iter().copied().fold(1, i64::max);
        vec![(is_buggy || lengths.iter().all(|length| longest % length == 0)).into()]
    },
    // The shortest cycles of which neither divides the other have lengths 2 and 3.
    smallest: "5\n2 1 4 5 3",
};
