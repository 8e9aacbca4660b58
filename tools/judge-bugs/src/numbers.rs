//! Bugs in arithmetic: overflow, rounding, remainders and divisors.

use crate::bug::Bug;
use crate::generators::{BILLION, array, values};
use itertools::Itertools;
use std::collections::HashMap;

/// Add up an array. The bug does so in an `i32`.
pub const OVERFLOWING_SUM: Bug = Bug {
    name: "overflowing sum",
    generate: |random| array(random, 1, 1),
    solve: |input, is_buggy| {
        let sum: i64 = input.array().iter().sum();
        vec![if is_buggy { (sum as i32).into() } else { sum }]
    },
    // The values add up to 2^31.
    smallest: "3\n147483648 1000000000 1000000000",
};

/// Find a rectangle's area. The bug does so in an `i32`.
pub const OVERFLOWING_PRODUCT: Bug = Bug {
    name: "overflowing product",
    generate: |random| format!("{} {}", random.int(1..=BILLION), random.int(1..=BILLION)),
    solve: |input, is_buggy| {
        let area = input.int() * input.int();
        vec![if is_buggy { (area as i32).into() } else { area }]
    },
    // The second side is 2^31 / 3, rounded up.
    smallest: "3 715827883",
};

/// Count the different values. The bug reads them as `f32`.
pub const LARGE_NEIGHBOURS: Bug = Bug {
    name: "large neighbours",
    generate: |random| array(random, 1, 1),
    solve: |input, is_buggy| {
        let as_read = |&value: &i64| if is_buggy { value as f32 as i64 } else { value };
        vec![input.array().iter().map(as_read).unique().count() as i64]
    },
    // These are the first two integers that round to the same `f32`.
    smallest: "2\n16777216 16777217",
};

/// Add up an array. The bug skips one value in a thousand.
pub const RARE_REMAINDER: Bug = Bug {
    name: "rare remainder",
    generate: |random| array(random, 1, 1),
    solve: |input, is_buggy| {
        vec![input.array().iter().filter(|&value| !is_buggy || value % 1000 != 777).sum()]
    },
    smallest: "1\n777",
};

/// Say which values are prime. The bug stops trying odd divisors just short of the square root.
pub const SQUARE_OF_A_PRIME: Bug = Bug {
    name: "square of a prime",
    generate: |random| {
        let n = random.len(1..=100);
        format!("{n}\n{}", values(random, n, 2))
    },
    solve: |input, is_buggy| {
        let is_prime = |value: i64| {
            let last = if is_buggy { (value - 1).isqrt() } else { value.isqrt() };
            let has_odd_divisor = (3..=last).step_by(2).any(|divisor| value % divisor == 0);
            value == 2 || value % 2 == 1 && !has_odd_divisor
        };
        input.array().into_iter().map(|value| is_prime(value).into()).collect()
    },
    smallest: "1\n9",
};

/// Decide whether all pairs of values are coprime. The bug takes the divisor common to all values.
pub const PAIRWISE_COPRIME: Bug = Bug {
    name: "pairwise coprime",
    generate: |random| array(random, 2, 1),
    solve: |input, is_buggy| {
        let values = input.array();
        let are_coprime = if is_buggy {
            values.into_iter().fold(0, gcd) == 1
        } else {
            values.into_iter().tuple_combinations().all(|(a, b)| gcd(a, b) == 1)
        };
        vec![are_coprime.into()]
    },
    // The two questions are the same for two values.
    smallest: "3\n1 2 2",
};

/// Count the subarrays whose sum is a multiple of k. The bug lets remainders be negative.
pub const NEGATIVE_REMAINDER: Bug = Bug {
    name: "negative remainder",
    generate: |random| {
        let n = random.len(1..=200_000);
        let k = random.int(1..=BILLION);
        format!("{n} {k}\n{}", values(random, n, -BILLION))
    },
    solve: |input, is_buggy| {
        let n = input.usize();
        let k = input.int();
        let mut prefixes_by_remainder = HashMap::from([(0, 1)]);
        let mut sum = 0;
        let mut subarrays = 0;
        for value in input.ints(n) {
            sum += value;
            let remainder = if is_buggy { sum % k } else { sum.rem_euclid(k) };
            let prefixes = prefixes_by_remainder.entry(remainder).or_insert(0);
            subarrays += *prefixes;
            *prefixes += 1;
        }
        vec![subarrays]
    },
    // Two prefix sums must have opposite signs and the same remainder, which is not 0.
    smallest: "2 2\n1 -2",
};

/// Find a square root, rounded down. The bug takes it in an `f64`.
pub const FLOATING_ROOT: Bug = Bug {
    name: "floating root",
    generate: |random| random.int(1..=BILLION * BILLION).to_string(),
    solve: |input, is_buggy| {
        let value = input.int();
        vec![if is_buggy { (value as f64).sqrt() as i64 } else { value.isqrt() }]
    },
    // The root of k^2 - 1 is about 1 / 2k below k, and first rounds up to it at k = 2^26 + 1.
    smallest: "4503599761588224",
};

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
