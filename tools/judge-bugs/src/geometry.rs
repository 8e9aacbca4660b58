//! Bugs in problems about points, segments and rectangles.

use crate::bug::{Bug, Input};
use crate::generators::{BILLION, pair_lines};
use itertools::Itertools;
use jury::Random;

/// The coordinates x and y.
type Point = (i64, i64);

/// Decide whether two segments meet. The bug takes it that those on one line always do.
pub const COLLINEAR_SEGMENTS: Bug = Bug {
    name: "collinear segments",
    generate: |random| format!("{}\n{}", segment(random), segment(random)),
    solve: |input, is_buggy| {
        let [a, b, c, d] = [(); 4].map(|()| read_point(input));
        let straddle = side(a, b, c) * side(a, b, d) <= 0 && side(c, d, a) * side(c, d, b) <= 0;
        let overlap = a.min(b) <= c.max(d) && c.min(d) <= a.max(b);
        vec![(straddle && (is_buggy || overlap)).into()]
    },
    smallest: "0 0 0 1\n0 -1 0 -2",
};

/// Find the area that two rectangles share. The bug multiplies two negative sides.
pub const DISJOINT_RECTANGLES: Bug = Bug {
    name: "disjoint rectangles",
    generate: |random| format!("{}\n{}", rectangle(random), rectangle(random)),
    solve: |input, is_buggy| {
        let [low, high, other_low, other_high] = [(); 4].map(|()| read_point(input));
        let width = high.0.min(other_high.0) - low.0.max(other_low.0);
        let height = high.1.min(other_high.1) - low.1.max(other_low.1);
        vec![if is_buggy { (width * height).max(0) } else { width.max(0) * height.max(0) }]
    },
    // There must be a gap along both axes.
    smallest: "0 0 1 1\n2 2 3 3",
};

/// Find the least squared distance between points. The bug tries only neighbours in sorted order.
pub const CLOSEST_PAIR: Bug = Bug {
    name: "closest pair",
    generate: |random| {
        let n = random.len(2..=200_000);
        format!("{n}{}", pair_lines(&random.vec(n, point)))
    },
    solve: |input, is_buggy| {
        let points = (0..input.int()).map(|_| read_point(input)).sorted().collect_vec();
        let reach = if is_buggy { 1 } else { points.len() };
        let mut least = i64::MAX;
        for (position, (x, y)) in points.iter().enumerate() {
            for (other_x, other_y) in points[position + 1..].iter().take(reach) {
                least = least.min((x - other_x).pow(2) + (y - other_y).pow(2));
            }
        }
        vec![least]
    },
    // The middle point in sorted order must be farther from both others than they are apart.
    smallest: "3\n0 0\n0 2\n1 0",
};

fn point(random: &mut Random) -> Point {
    (random.int(-BILLION..=BILLION), random.int(-BILLION..=BILLION))
}

/// Two different points.
fn segment(random: &mut Random) -> String {
    let start = point(random);
    loop {
        let end = point(random);
        if end != start {
            return format!("{} {} {} {}", start.0, start.1, end.0, end.1);
        }
    }
}

/// The lower left corner and the upper right one.
fn rectangle(random: &mut Random) -> String {
    let left = random.int(0..BILLION);
    let bottom = random.int(0..BILLION);
    let right = random.int(left + 1..=BILLION);
    let top = random.int(bottom + 1..=BILLION);
    format!("{left} {bottom} {right} {top}")
}

fn read_point(input: &mut Input) -> Point {
    (input.int(), input.int())
}

/// 1 if `point` is left of the line from `start` to `end`, -1 if it is right of it, and else 0.
fn side(start: Point, end: Point, point: Point) -> i64 {
    ((end.0 - start.0) * (point.1 - start.1) - (end.1 - start.1) * (point.0 - start.0)).signum()
}
