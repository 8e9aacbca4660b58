//! Hopping Game: <https://projecteuler.net/problem=391>
//!
//! Walk the game backwards, holding the room: n minus the distance to the nearest losing position.
//! Each gap, popcount(k), takes from the room. If the gap does not fit, the position loses and the
//! room is reset to n. M(n) is n minus the final room. The walk has 2^(n+1) steps, but a long block
//! of steps soon forgets the room that it was entered with, so its map is a short list of pieces.

use contest_io::{Checked, refuse};
use itertools::Itertools;
use proconio::input;

const MAX_N: u64 = 10_000;

/// Every room from `start` up to the next piece's start leaves the block as `exit`.
struct Piece {
    start: u16,
    exit: u16,
}

/// Gaps that add up to `length`, capped at n + 1. A smaller room is reset, and so has a piece.
struct Block {
    length: u16,
    pieces: Vec<Piece>,
}

impl Block {
    /// Rooms mostly come in order, so the search for a piece starts `at` the last one found.
    fn exit(&self, room: u16, at: &mut usize) -> u16 {
        if room >= self.length {
            return room - self.length;
        } else if room < self.pieces[*at].start {
            *at = 0;
        }
        while self.pieces.get(*at + 1).is_some_and(|piece| piece.start <= room) {
            *at += 1;
        }
        self.pieces[*at].exit
    }

    fn followed_by(&self, next: &Block, n: u16) -> Block {
        let at = &mut 0;
        let own = self.pieces.iter().map(|p| Piece { exit: next.exit(p.exit, at), ..*p });
        // A room that outlasts this block may still be reset in the next.
        let later = &next.pieces[..next.pieces.partition_point(|p| self.length + p.start <= n)];
        let shifted = later.iter().map(|p| Piece { start: self.length + p.start, ..*p });
        let mut pieces = own.chain(shifted).collect_vec();
        pieces.dedup_by_key(|piece| piece.exit);
        Block { length: (self.length + next.length).min(n + 1), pieces }
    }
}

/// Returns M(n). B(j, h) is a block of 2^j indices whose high bits have popcount h. It is
/// B(j−1, h+1) followed by B(j−1, h), and for every j the walk ends with B(j, 0).
pub fn winning_move(n: u16) -> u16 {
    // Before the round for gap g, `levels[j]` is B(j, g − 1 − j).
    let mut levels: Vec<Block> = Vec::new();
    loop {
        let gap = levels.len() as u16;
        let mut block = Block { length: gap, pieces: vec![Piece { start: 0, exit: n }] };
        for next in &mut levels {
            let doubled = block.followed_by(next, n);
            *next = std::mem::replace(&mut block, doubled);
        }
        // The block is now B(g, 0). Once its map is constant, no earlier step matters.
        if block.length > n && block.pieces.len() == 1 {
            return n - block.pieces[0].exit;
        }
        levels.push(block);
    }
}

fn main() {
    let table = match std::env::args_os().skip(1).collect_vec().as_slice() {
        [] => false,
        [flag] if flag == "--table" => true,
        _ => refuse("usage: pe391 [--table], with N on stdin (default 1000)"),
    };
    contest_io::run_or("1000", |input| {
        input! { from input, last: Checked<u64> }
        if last > MAX_N {
            refuse(format!("N = {last} is above the limit of {MAX_N}"));
        }
        let moves = (1..=last as u16).map(winning_move);
        if table {
            (1..).zip(moves).map(|(n, m)| format!("{n} {m}")).join("\n")
        } else {
            moves.map(|m| u64::from(m).pow(3)).sum::<u64>().to_string()
        }
    });
}
