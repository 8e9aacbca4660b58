//! Trees and graphs.
//!
//! The tape holds the edges as they are printed. An edge that would be a loop or a repeat, or leave
//! a connected graph in pieces, is replaced by one that fits. That holds for fresh and replayed
//! edges alike.

use crate::distributions::TreeShape;
use crate::random::Random;
use crate::unused_values::UnusedValues;

/// The two ends of an edge. Vertices count from 1.
type Edge = (usize, usize);

impl Random {
    /// The edges of a tree on the vertices 1 to `n`. Paths, stars and bushy trees all occur, with
    /// their vertices and edges in order or shuffled.
    ///
    /// ```
    /// # let mut random = jury::Random::new(7, jury::Size::UpTo(10));
    /// let n = random.len(2..=200_000);
    /// println!("{n}");
    /// for (u, v) in random.tree(n) {
    ///     println!("{u} {v} {}", random.int(1..=1_000_000));
    /// }
    /// ```
    #[track_caller]
    pub fn tree(&mut self, n: usize) -> Vec<(usize, usize)> {
        assert!(n > 0, "tree: a tree needs at least one vertex");
        self.connected_graph(n, n - 1)
    }

    /// `m` edges on the vertices 1 to `n`, with no loop, and at most one between two vertices.
    ///
    /// ```
    /// # let mut random = jury::Random::new(7, jury::Size::UpTo(10));
    /// let n = random.len(1..=100_000);
    /// let m = random.len(0..=200_000.min(n * (n - 1) / 2));
    /// assert!(random.graph(n, m).iter().all(|(u, v)| u != v));
    /// ```
    #[track_caller]
    pub fn graph(&mut self, n: usize, m: usize) -> Vec<(usize, usize)> {
        assert!(
            m as i128 <= pair_count(n),
            "graph: {n} vertices have room for {} edges, not {m}",
            pair_count(n)
        );
        self.assert_room_for(m);
        let mut unused = UnusedEdges::new(n);
        let has_spanning_tree = n <= m + 1 && self.sampler.rng.bool();
        let fresh = self.fresh_edges(n, m, has_spanning_tree);
        self.draw_edges(n, fresh, &mut |edge| unused.take(edge))
    }

    /// Like [`graph`](Self::graph), with a path from each vertex to every other.
    ///
    /// ```
    /// # let mut random = jury::Random::new(7, jury::Size::UpTo(10));
    /// let n = random.len(2..=100_000);
    /// let m = random.len(n - 1..=200_000.min(n * (n - 1) / 2));
    /// assert!(random.connected_graph(n, m).iter().any(|&(u, v)| u == n || v == n));
    /// ```
    #[track_caller]
    pub fn connected_graph(&mut self, n: usize, m: usize) -> Vec<(usize, usize)> {
        let fewest = n.saturating_sub(1);
        assert!(
            fewest <= m && m as i128 <= pair_count(n),
            "connected_graph: {n} vertices need from {fewest} to {} edges, not {m}",
            pair_count(n)
        );
        self.assert_room_for(m);
        let mut unused = UnusedEdges::new(n);
        let mut components = Components::new(n);
        // This many edges may still close a cycle. Once they have, every edge has to join two
        // components, and so cannot be a loop or a repeat.
        let mut spare_edges = m - fewest;
        let fresh = self.fresh_edges(n, m, true);
        self.draw_edges(n, fresh, &mut |edge| {
            let (u, v) = if spare_edges > 0 { unused.take(edge) } else { edge };
            if components.join(u, v) {
                (u, v)
            } else if spare_edges > 0 {
                spare_edges -= 1;
                (u, v)
            } else {
                (u, components.join_to_another(u))
            }
        })
    }

    /// Draws a list of the `fresh` edges, or of as many replayed ones. Each goes through `correct`.
    #[track_caller]
    fn draw_edges(
        &mut self,
        n: usize,
        mut fresh: Vec<Edge>,
        correct: &mut dyn FnMut(Edge) -> Edge,
    ) -> Vec<Edge> {
        let last_vertex = n as i128;
        fresh.reverse();
        self.vec(fresh.len(), |random| {
            let (u, v) = fresh.pop().unwrap_or_default();
            let u = random.replayed_or(u as i128, 1, last_vertex) as usize;
            let v = random.replayed_or(v as i128, 1, last_vertex) as usize;
            let (u, v) = correct((u, v));
            random.record_value(1, last_vertex, u as i128);
            random.record_value(1, last_vertex, v as i128);
            (u, v)
        })
    }

    /// `m` random edges, which may include loops and repeats.
    fn fresh_edges(&mut self, n: usize, m: usize, has_spanning_tree: bool) -> Vec<Edge> {
        let shape = self.sampler.tree_shape();
        let mut edges = if has_spanning_tree { self.fresh_tree(n, shape) } else { Vec::new() };
        let rng = &mut self.sampler.rng;
        while edges.len() < m {
            edges.push((rng.usize(1..=n), rng.usize(1..=n)));
        }
        let is_shuffled = rng.u8(..4) > 0;
        if is_shuffled {
            rng.shuffle(&mut edges);
            for (u, v) in &mut edges {
                if rng.bool() {
                    std::mem::swap(u, v);
                }
            }
        }
        edges
    }

    /// The edges of a tree, each from a parent to its child.
    fn fresh_tree(&mut self, n: usize, shape: TreeShape) -> Vec<Edge> {
        // The first `unshuffled` vertices keep their numbers. The largest inputs keep the root as
        // vertex 1, because a search usually starts there and a path is deepest from its end.
        let unshuffled =
            if self.is_largest() { 1 } else { [0, 0, 1, n][self.sampler.rng.usize(..4)] };
        let rng = &mut self.sampler.rng;
        let mut labels = Vec::from_iter(0..n + 1);
        rng.shuffle(&mut labels[unshuffled.min(n) + 1..]);
        let mut edges = Vec::new();
        for child in 2..=n {
            let parent = match shape {
                TreeShape::Path => child - 1,
                TreeShape::Star => 1,
                TreeShape::Binary => child / 2,
                TreeShape::Shallow => rng.usize(1..child),
                TreeShape::Deep => rng.usize(child.saturating_sub(3).max(1)..child),
                TreeShape::Broom => (child - 1).min(n / 2),
            };
            edges.push((labels[parent], labels[child]));
        }
        edges
    }
}

/// How many edges a simple graph on `n` vertices can have.
fn pair_count(n: usize) -> i128 {
    (n as u128 * n.saturating_sub(1) as u128 / 2) as i128
}

/// The edges that a graph does not have yet. They are numbered from 0, in the order 1–2, 1–3, 2–3,
/// 1–4.
struct UnusedEdges(UnusedValues);

impl UnusedEdges {
    fn new(n: usize) -> Self {
        Self(UnusedValues::new(0, pair_count(n) - 1))
    }

    /// Takes this edge, or the next one that is neither a loop nor used. It keeps the direction.
    fn take(&mut self, (u, v): Edge) -> Edge {
        let larger = u.max(v).max(2);
        let smaller = u.min(v).min(larger - 1);
        let number = self.0.take(pair_count(larger - 1) + smaller as i128 - 1);
        // The larger end is the last vertex with `pair_count(larger - 1) <= number`.
        let larger = (((8 * number + 1).isqrt() + 3) / 2) as usize;
        let smaller = (number - pair_count(larger - 1)) as usize + 1;
        if u <= v { (smaller, larger) } else { (larger, smaller) }
    }
}

/// The connected components of a graph, as a disjoint-set forest.
struct Components {
    parents: Vec<usize>,
    /// All vertices below this one are connected to vertex 1.
    connected_below: usize,
}

impl Components {
    fn new(n: usize) -> Self {
        Self { parents: Vec::from_iter(0..n + 1), connected_below: 2 }
    }

    fn root(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex]];
            vertex = self.parents[vertex];
        }
        vertex
    }

    /// Connects two vertices. Returns whether they were in different components.
    fn join(&mut self, u: usize, v: usize) -> bool {
        let u_root = self.root(u);
        let v_root = self.root(v);
        self.parents[u_root.max(v_root)] = u_root.min(v_root);
        u_root != v_root
    }

    /// Connects `u` to the first vertex of another component, and returns that. There must be one.
    fn join_to_another(&mut self, u: usize) -> usize {
        if self.join(u, 1) {
            return 1;
        }
        while !self.join(u, self.connected_below) {
            self.connected_below += 1;
        }
        self.connected_below
    }
}
