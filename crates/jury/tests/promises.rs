//! Each method keeps its promise, with fresh values and on any tape.

use fastrand::Rng;
use itertools::Itertools;
use jury::tape::{Draw, Entry, LARGEST_INPUTS, Tape};
use jury::{Random, Size};
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::panic::catch_unwind;

type Edges = [(usize, usize)];

fn nonsense(rng: &mut Rng) -> Tape {
    let length = rng.usize(..80);
    let entry = |_| {
        let value = match rng.u8(..12) {
            0 => return Entry::ListStart,
            1 | 2 => return Entry::ElementEnd,
            3 => return Entry::ListEnd,
            4 => [i128::MIN, i128::MAX, rng.i128(..)][rng.usize(..3)],
            _ => rng.i128(-2..12),
        };
        Entry::Draw(Draw { low: i128::MIN, high: i128::MAX, value, is_length: rng.bool() })
    };
    Tape((0..length).map(entry).collect())
}

fn damaged(mut tape: Tape, rng: &mut Rng) -> Tape {
    for entry in &mut tape.0 {
        if let Entry::Draw(draw) = entry
            && rng.u8(..3) == 0
        {
            draw.value = rng.i128(-2..12);
        }
    }
    tape
}

/// `generate` asserts its promise. Whatever it was given, its own tape must then repeat it.
fn on_any_tape<T: PartialEq + Debug>(generate: impl Fn(&mut Random) -> T) {
    on_any_tape_up_to(Size::Largest, generate);
}

fn on_any_tape_up_to<T: PartialEq + Debug>(largest: Size, generate: impl Fn(&mut Random) -> T) {
    let mut rng = Rng::with_seed(1);
    for seed in 0..400 {
        let size = if seed % 7 == 0 { largest } else { Size::UpTo(rng.usize(1..40)) };
        let new = || Random::new(seed, size);
        let mut fresh = new();
        generate(&mut fresh);
        let near_miss = damaged(fresh.tape().unwrap().clone(), &mut rng);
        for mut random in [new(), new().replaying(near_miss), new().replaying(nonsense(&mut rng))] {
            let made = generate(&mut random);
            let tape = Tape::parse(&random.tape().unwrap().to_string()).unwrap();
            let mut again = Random::new(seed + 1, Size::UpTo(1)).replaying(tape);
            assert_eq!(generate(&mut again), made);
            assert_eq!(again.tape(), random.tape());
        }
    }
}

fn over_seeds<T>(size: usize, generate: impl Fn(&mut Random) -> T) -> Vec<T> {
    (0..300).map(|seed| generate(&mut Random::new(seed, Size::UpTo(size)))).collect()
}

/// The distances from vertex 1, of the vertices that it reaches.
fn depths(n: usize, edges: &Edges) -> Vec<usize> {
    let neighbours = edges.iter().flat_map(|&(u, v)| [(u, v), (v, u)]).into_group_map();
    let mut queue = vec![(1, 0)];
    let mut next = 0;
    let mut is_seen = vec![false; n + 1];
    is_seen[1] = true;
    while let Some(&(vertex, depth)) = queue.get(next) {
        for &other in neighbours.get(&vertex).into_iter().flatten() {
            if !std::mem::replace(&mut is_seen[other], true) {
                queue.push((other, depth + 1));
            }
        }
        next += 1;
    }
    queue.into_iter().map(|(_, depth)| depth).collect()
}

fn largest_degree(edges: &Edges) -> usize {
    edges.iter().flat_map(|&(u, v)| [u, v]).counts().into_values().max().unwrap()
}

fn assert_simple(n: usize, m: usize, edges: &Edges) {
    let sorted = BTreeSet::from_iter(edges.iter().map(|&(u, v)| (u.min(v), u.max(v))));
    assert_eq!((edges.len(), sorted.len()), (m, m));
    assert!(sorted.iter().all(|&(u, v)| 1 <= u && u < v && v <= n));
}

#[test]
fn integers_stay_in_their_ranges() {
    on_any_tape(|random| {
        let n = random.len(3..50);
        let left = random.int(1..=n);
        let right = random.int(left..=n);
        assert!((3..50).contains(&n) && 1 <= left && left <= right && right <= n);
        let negative = random.int(..-5_i8);
        let huge = random.int(u128::MAX - 3..);
        assert!(negative < -5 && huge >= u128::MAX - 3);
        (
            right,
            negative,
            huge,
            random.int::<i128>(..),
            random.int::<u128>(..),
            random.int::<u64>(..),
        )
    });
}

#[test]
fn lists_have_their_lengths_and_letters() {
    on_any_tape(|random| {
        let (height, width) = (random.len(0..=6), random.len(0..=6));
        let grid = random.vec(height, |random| random.string(width, "aб#"));
        assert_eq!(grid.len(), height);
        for row in &grid {
            assert_eq!(row.chars().filter(|&letter| "aб#".contains(letter)).count(), width);
        }
        (grid, random.pick(&["x", "y"]))
    });
}

#[test]
fn permutations_and_distinct_values_repeat_nothing() {
    on_any_tape(|random| {
        let n = random.len(0..=9);
        let order = random.permutation(n);
        let values = random.distinct(n, -4..=4);
        assert!(order.iter().copied().sorted().eq(1..=n));
        assert_eq!(values.iter().filter(|&value| (-4..=4).contains(value)).unique().count(), n);
        (order, values)
    });
}

#[test]
fn parts_add_up() {
    on_any_tape(|random| {
        let count = random.len(3..=8);
        let bounded = random.split(..=30, count, 2..=9);
        let exact = random.split(20..=20, count, ..=7);
        assert_eq!((bounded.len(), exact.len()), (count, count));
        assert!(
            bounded.iter().sum::<usize>() <= 30
                && bounded.iter().all(|part| (2..=9).contains(part))
        );
        assert!(exact.iter().sum::<usize>() == 20 && exact.iter().all(|&part| part <= 7));
        (bounded, exact)
    });
}

#[test]
fn graphs_are_simple_and_as_connected_as_promised() {
    on_any_tape(|random| {
        let n = random.len(1..=9);
        let any = random.len(0..=n * (n - 1) / 2);
        let enough = random.len(n - 1..=n * (n - 1) / 2);
        let graphs = [random.graph(n, any), random.connected_graph(n, enough), random.tree(n)];
        for (edges, m) in graphs.iter().zip([any, enough, n - 1]) {
            assert_simple(n, m, edges);
        }
        assert!(graphs[1..].iter().all(|edges| depths(n, edges).len() == n));
        graphs
    });
}

#[test]
fn an_empty_tape_gives_the_simplest() {
    let mut random = Random::new(1, Size::Largest).replaying(Tape::default());
    assert_eq!((random.len(2..9), random.int(-9..9), random.int(-9..=-3)), (2, 0, -3));
    assert_eq!((random.string(2, "xy"), random.permutation(3)), ("xx".into(), vec![1, 2, 3]));
}

#[test]
fn lengths_follow_the_size_and_values_do_not() {
    let lengths = BTreeSet::from_iter(over_seeds(5, |random| random.len(3..=1000)));
    assert!(lengths.into_iter().eq(3..=7));
    let values = over_seeds(1, |random| random.int(-1_000_000_000..=1_000_000_000));
    let special_values = [-1_000_000_000, -1, 0, 1, 1_000_000_000];
    assert!(special_values.iter().all(|special| values.contains(special)));
    let pairs = over_seeds(1, |random| [(); 2].map(|()| random.int(1..=1_000_000_000_i64)));
    let inner = pairs.iter().filter(|[a, _]| (1_000_000..999_000_000).contains(a));
    let gaps = BTreeSet::from_iter(inner.map(|[a, b]| a.abs_diff(*b)));
    assert!(gaps.contains(&0) && gaps.contains(&1) && gaps.last() > Some(&100_000_000));
}

#[test]
fn the_largest_inputs_have_a_path_a_star_a_bushy_tree_and_one_long_test() {
    let largest = || (40..).take(LARGEST_INPUTS).map(|seed| Random::new(seed, Size::Largest));
    let shape = |edges: Vec<_>| (*depths(1000, &edges).last().unwrap(), largest_degree(&edges));
    let shapes = largest().map(|mut random| shape(random.tree(1000))).collect_vec();
    assert!(shapes.contains(&(999, 2)) && shapes.contains(&(1, 999)));
    assert!(shapes.iter().any(|&(depth, degree)| depth < 30 && degree < 30));
    assert!(largest().any(|mut random| random.split(..=1000, 10, 1..).contains(&991)));
    assert!(largest().any(|mut random| random.vec(99, |random| random.int(1..=9)) == [9; 99]));
}

#[test]
fn a_loop_that_waits_for_new_values_ends() {
    let five_values = |random: &mut Random| {
        let mut values = BTreeSet::new();
        while values.len() < 5 {
            values.insert(random.int(1..=1000));
        }
        values
    };
    on_any_tape_up_to(Size::UpTo(1000), five_values);
    // In a largest input, such a loop may run for too long to leave a tape.
    for seed in 0..LARGEST_INPUTS as u64 {
        assert_eq!(five_values(&mut Random::new(seed, Size::Largest)).len(), 5);
    }
}

#[test]
fn an_impossible_request_names_itself() {
    type Request = fn(&mut Random);
    #[expect(clippy::reversed_empty_ranges)]
    let requests: [(Request, &str); 10] = [
        (|random| _ = random.int(5..=4), "int: the range 5..=4 is empty"),
        (|random| _ = random.len(0..0), "len: the range 0..0 is empty"),
        (|random| _ = random.pick::<u8>(&[]), "pick: there are no choices"),
        (|random| _ = random.string(1, ""), "string: there are no letters"),
        (|random| _ = random.distinct(4, 1..4), "distinct: the range 1..4 has fewer than 4 values"),
        (|random| _ = random.split(..=5, 3, 2..), "split: 3 parts in 2.. cannot add up to ..=5"),
        (|random| _ = random.tree(0), "tree: a tree needs at least one vertex"),
        (|random| _ = random.graph(3, 4), "graph: 3 vertices have room for 3 edges, not 4"),
        (|random| _ = random.connected_graph(4, 2), "4 vertices need from 3 to 6 edges, not 2"),
        (|random| _ = random.vec(10_000, |random| random.vec(200_000, |_| ())), "state that total"),
    ];
    for (request, words) in requests {
        let panic = catch_unwind(|| request(&mut Random::new(1, Size::Largest))).unwrap_err();
        let literal = panic.downcast_ref::<&str>().copied();
        let message = literal.unwrap_or_else(|| panic.downcast_ref::<String>().unwrap());
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn reals_keep_their_range_and_decimals_and_a_shuffle_its_items() {
    on_any_tape(|random| {
        let reals =
            [random.real(0.1..0.3, 1), random.real(-1e9..=-0.07, 2), random.real(0.0..=1.0, 0)];
        assert!([0.1, 0.2].contains(&reals[0]) && (-1e9..=-0.07).contains(&reals[1]));
        assert!(reals[1].to_string().split('.').nth(1).is_none_or(|decimals| decimals.len() <= 2));
        let mut items = ['a', 'a', 'b', 'c', 'd'];
        random.shuffle(&mut items);
        assert!(items.iter().sorted().eq(&['a', 'a', 'b', 'c', 'd']));
        (reals, items)
    });
    let shuffled = |random: &mut Random| {
        let mut items = [1, 2, 3];
        random.shuffle(&mut items);
        items
    };
    assert_eq!(BTreeSet::from_iter(over_seeds(3, shuffled)).len(), 6);
    let mut simplest = Random::new(1, Size::UpTo(9)).replaying(Tape::default());
    assert_eq!((simplest.real(0.07..=9.0, 2), shuffled(&mut simplest)), (0.07, [1, 2, 3]));
}
