//! Bugs in problems about grids.

use crate::bug::Bug;
use crate::generators::{maze, values};
use itertools::Itertools;

/// Count the walls that have a wall below them. The bug looks only at the first row.
pub const LATER_ROWS: Bug = Bug {
    name: "grid's later rows",
    generate: maze,
    solve: |input, is_buggy| {
        let height = input.usize();
        let width = input.usize();
        let rows = (0..height).map(|_| input.word()).collect_vec();
        let mut walls = 0;
        for pair in rows.windows(2).take(if is_buggy { 1 } else { height }) {
            walls += (0..width).filter(|&x| pair[0][x] == b'#' && pair[1][x] == b'#').count();
        }
        vec![walls as i64]
    },
    smallest: "3 1\n.\n#\n#",
};

/// Count the rooms of a maze. The bug keeps the cells in one array, and walks off the ends of rows.
pub const WRAPPING_ROWS: Bug = Bug {
    name: "wrapping rows",
    generate: maze,
    solve: |input, is_buggy| {
        let height = input.usize();
        let width = input.usize();
        let mut cells = (0..height).map(|_| input.word()).collect_vec().concat();
        let mut rooms = 0;
        for start in 0..cells.len() {
            rooms += i64::from(cells[start] == b'.');
            let mut stack = vec![start];
            while let Some(cell) = stack.pop() {
                if cells.get(cell) != Some(&b'.') {
                    continue;
                }
                cells[cell] = b'#';
                stack.extend([cell.wrapping_sub(width), cell + width]);
                if is_buggy || cell % width > 0 {
                    stack.push(cell.wrapping_sub(1));
                }
                if is_buggy || cell % width < width - 1 {
                    stack.push(cell + 1);
                }
            }
        }
        vec![rooms]
    },
    // The end of one row and the start of the next must be free, and in different rooms.
    smallest: "2 2\n#.\n.#",
};

/// Find the cheapest path that goes right and down. The bug steps to the cheaper neighbour.
pub const GREEDY_PATH: Bug = Bug {
    name: "greedy path",
    generate: |random| {
        let height = random.len(1..=1000);
        let width = random.len(1..=1000);
        let rows = random.vec(height, |random| values(random, width, 0));
        format!("{height} {width}\n{}", rows.join("\n"))
    },
    solve: |input, is_buggy| {
        let height = input.usize();
        let width = input.usize();
        let prices = (0..height).map(|_| input.ints(width)).collect_vec();
        // Each cell ends up with the price of the path from there to the last cell.
        let mut totals = prices.clone();
        for y in (0..height).rev() {
            for x in (0..width).rev() {
                let steps = [(y, x + 1), (y + 1, x)].into_iter();
                let inside = steps.filter(|&(y, x)| y < height && x < width);
                let guide = if is_buggy { &prices } else { &totals };
                if let Some((next_y, next_x)) = inside.min_by_key(|&(y, x)| guide[y][x]) {
                    totals[y][x] += totals[next_y][next_x];
                }
            }
        }
        vec![totals[0][0]]
    },
    // Four cells leave no room for a mistake. An exhaustive search gives the first grid of six.
    smallest: "2 3\n0 1 0\n0 2 0",
};
