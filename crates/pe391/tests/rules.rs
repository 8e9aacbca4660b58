#![allow(dead_code, reason = "the included programs bring their own `main`")]

#[path = "../examples/pe391_brute.rs"]
mod brute;
#[path = "../src/main.rs"]
mod solution;
#[path = "../examples/pe391_tables.rs"]
mod tables;

#[test]
fn every_n_up_to_18_matches_grundy_values() {
    for n in 1..=18 {
        let (game, m) = (brute::Game::play(n.into()), solution::winning_move(n));
        assert_eq!(u64::from(m), game.largest_winning_move(), "M({n})");
        assert_eq!(game.winning_moves.len(), usize::from(m > 0), "F({n})");
        assert_eq!(game.grundy > 0, m > 0, "Grundy value for {n}");
    }
}

#[test]
fn every_n_up_to_1000_matches_full_tables() {
    for n in 1..=1000 {
        assert_eq!(solution::winning_move(n), tables::winning_move(n), "M({n})");
    }
}

/// Too slow for `testdata/`, which is judged on every `make test`. The sum is from full tables.
#[test]
fn the_largest_n() {
    let sum: u64 = (1..=10_000).map(|n| u64::from(solution::winning_move(n)).pow(3)).sum();
    assert_eq!(sum, 625_261_610_174_522);
}
