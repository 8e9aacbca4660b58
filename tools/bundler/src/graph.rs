//! The transitive closure of a directed graph, such as that of crates or of macros that call macros.

use std::collections::BTreeSet;

/// The nodes in `start`, and every node that a chain of edges leads to from one of them.
/// `successors` lists the ends of a node's edges, and is called once for each node that is found.
pub fn reachable<Node: Copy + Ord, Successors: IntoIterator<Item = Node>>(
    start: impl IntoIterator<Item = Node>,
    mut successors: impl FnMut(Node) -> Successors,
) -> BTreeSet<Node> {
    let mut found = BTreeSet::new();
    let mut unvisited: Vec<Node> = start.into_iter().filter(|&node| found.insert(node)).collect();
    while let Some(node) = unvisited.pop() {
        for successor in successors(node) {
            if found.insert(successor) {
                unvisited.push(successor);
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::reachable;

    #[test]
    fn each_node_is_visited_once_despite_cycles_and_repeats() {
        let edges: [&[usize]; 5] = [&[1, 2], &[2, 0], &[2], &[0], &[]];
        let mut visits = 0;
        let found = reachable([0, 4, 0], |node| {
            visits += 1;
            edges[node].to_vec()
        });
        assert_eq!(Vec::from_iter(found), [0, 1, 2, 4]);
        assert_eq!(visits, 4);
    }
}
