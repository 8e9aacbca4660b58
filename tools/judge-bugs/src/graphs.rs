//! Bugs in problems about trees and graphs. Vertices count from 1, so index 0 is unused.

use crate::bug::Bug;
use crate::generators::{BILLION, graph, pair_lines};
use itertools::{Itertools, iproduct};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Find a tree's diameter. The bug takes it that vertex 1 is one of its ends.
pub const TREE_DIAMETER: Bug = Bug {
    name: "tree's diameter",
    generate: |random| {
        let n = random.len(2..=200_000);
        format!("{n}{}", pair_lines(&random.tree(n)))
    },
    solve: |input, is_buggy| {
        let n = input.usize();
        let neighbours = adjacency_lists(n, &input.pairs(n - 1));
        let farthest = depths(&neighbours, 1).iter().position_max().unwrap_or(1);
        let start = if is_buggy { 1 } else { farthest };
        vec![depths(&neighbours, start).into_iter().flatten().fold(0, i64::max)]
    },
    smallest: "3\n1 2\n1 3",
};

/// Decide whether a graph has a cycle. The bug searches only from vertex 1.
pub const CYCLE_OUT_OF_REACH: Bug = Bug {
    name: "cycle out of reach",
    generate: graph,
    solve: |input, is_buggy| {
        let n = input.usize();
        let m = input.usize();
        let edges = input.pairs(m);
        let neighbours = adjacency_lists(n, &edges);
        let reaches_cycle = |start| {
            let depths = depths(&neighbours, start);
            let reached_edges = edges.iter().filter(|&&(u, _)| depths[u].is_some()).count();
            reached_edges >= depths.iter().flatten().count()
        };
        let last_start = if is_buggy { 1 } else { n };
        vec![(1..=last_start).any(reaches_cycle).into()]
    },
    smallest: "4 3\n2 3\n2 4\n3 4",
};

/// Find the distances from vertex 1. The bug settles a vertex when it first enters the queue.
pub const EARLY_DIJKSTRA: Bug = Bug {
    name: "early Dijkstra",
    generate: |random| {
        let n = random.len(2..=100_000);
        let m = random.len(n - 1..=200_000.min(n * (n - 1) / 2));
        let mut text = format!("{n} {m}");
        for (u, v) in random.connected_graph(n, m) {
            text += &format!("\n{u} {v} {}", random.int(1..=BILLION));
        }
        text
    },
    solve: |input, is_buggy| {
        let n = input.usize();
        let mut roads = vec![Vec::new(); n + 1];
        for _ in 0..input.int() {
            let (u, v) = (input.usize(), input.usize());
            let length = input.int();
            roads[u].push((v, length));
            roads[v].push((u, length));
        }
        let mut distances = vec![i64::MAX; n + 1];
        distances[1] = 0;
        let mut queue = BinaryHeap::from([Reverse((0, 1))]);
        while let Some(Reverse((distance, vertex))) = queue.pop() {
            for &(next, length) in &roads[vertex] {
                let is_settled = is_buggy && distances[next] < i64::MAX;
                if !is_settled && distance + length < distances[next] {
                    distances[next] = distance + length;
                    queue.push(Reverse((distances[next], next)));
                }
            }
        }
        distances.split_off(1)
    },
    // An edge from vertex 1 must be longer than the other two sides of a triangle.
    smallest: "3 3\n1 2 1\n1 3 3\n2 3 1",
};

/// Find the distances between all vertices. The bug has the intermediate vertex in the inner loop.
pub const FLOYD_LOOP_ORDER: Bug = Bug {
    name: "Floyd's loop order",
    generate: |random| {
        let n = random.len(1..=300);
        let m = random.len(0..=n * (n - 1) / 2);
        format!("{n} {m}{}", pair_lines(&random.graph(n, m)))
    },
    solve: |input, is_buggy| {
        let n = input.usize();
        let m = input.usize();
        let mut distances = vec![vec![BILLION; n + 1]; n + 1];
        for (vertex, row) in distances.iter_mut().enumerate() {
            row[vertex] = 0;
        }
        for (u, v) in input.pairs(m) {
            distances[u][v] = 1;
            distances[v][u] = 1;
        }
        for (outer, middle, inner) in iproduct!(1..=n, 1..=n, 1..=n) {
            let [from, to, via] =
                if is_buggy { [outer, middle, inner] } else { [middle, inner, outer] };
            let detour = distances[from][via] + distances[via][to];
            distances[from][to] = distances[from][to].min(detour);
        }
        distances.concat()
    },
    // Paths of two edges are always found. An exhaustive search gives the first of three.
    smallest: "4 3\n1 2\n2 4\n3 4",
};

/// Decide whether a graph is bipartite. The bug colours the vertices in the order of their numbers.
pub const GREEDY_COLOURING: Bug = Bug {
    name: "greedy colouring",
    generate: graph,
    solve: |input, is_buggy| {
        let n = input.usize();
        let m = input.usize();
        let edges = input.pairs(m);
        let neighbours = adjacency_lists(n, &edges);
        let mut is_black = vec![None; n + 1];
        for vertex in 1..=n {
            if is_buggy {
                let is_white = |&other: &usize| is_black[other] == Some(false);
                is_black[vertex] = Some(neighbours[vertex].iter().any(is_white));
            } else if is_black[vertex].is_none() {
                for (other, depth) in depths(&neighbours, vertex).into_iter().enumerate() {
                    if let Some(depth) = depth {
                        is_black[other] = Some(depth % 2 == 1);
                    }
                }
            }
        }
        vec![edges.iter().all(|&(u, v)| is_black[u] != is_black[v]).into()]
    },
    // Two vertices must turn white before the path of three edges between them is coloured.
    smallest: "4 3\n1 2\n2 4\n3 4",
};

/// Find the size of each subtree, given each vertex's parent. The bug adds them up from the root.
pub const SUBTREE_SIZES: Bug = Bug {
    name: "subtree sizes",
    generate: |random| {
        let n = random.len(2..=200_000);
        let parents = (2..=n).map(|child| random.int(1..child)).join(" ");
        format!("{n}\n{parents}")
    },
    solve: |input, is_buggy| {
        let n = input.usize();
        let mut links = (2..=n).map(|child| (child, input.usize())).collect_vec();
        if !is_buggy {
            links.reverse();
        }
        let mut sizes = vec![1; n + 1];
        for (child, parent) in links {
            sizes[parent] += sizes[child];
        }
        sizes.split_off(1)
    },
    // The root must have a grandchild.
    smallest: "3\n1 2",
};

fn adjacency_lists(n: usize, edges: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); n + 1];
    for &(u, v) in edges {
        neighbours[u].push(v);
        neighbours[v].push(u);
    }
    neighbours
}

/// Each vertex's depth in a depth-first search from `start`, if the search reaches it.
fn depths(neighbours: &[Vec<usize>], start: usize) -> Vec<Option<i64>> {
    let mut depths = vec![None; neighbours.len()];
    let mut stack = vec![(start, 0)];
    while let Some((vertex, depth)) = stack.pop() {
        if depths[vertex].is_none() {
            depths[vertex] = Some(depth);
            stack.extend(neighbours[vertex].iter().map(|&next| (next, depth + 1)));
        }
    }
    depths
}
