//! How large the file is for the template, and for solutions that use one thing more.

use crate::package::{Package, Target};
use std::time::Instant;

const ALL_CRATES: &str = "ac-library-rs = '=0.2.0'
fastrand = '2'
ndarray = '=0.16.1'
num = '=0.4.3'
ordered-float = '=5.0.0'
petgraph = '=0.8.2'
proconio = { version = '=0.5.0', features = ['derive'] }
rand = { version = '=0.9.2', default-features = false, features = ['alloc', 'small_rng'] }";

const GRAPH: &str = "let graph = DiGraph::<(), i64>::from_edges([(0, 1, a[0]), (1, 2, a[2])]);";
const CODEFORCES: usize = 65_535;
const INPUT: &str = "3 12 -18 30";

/// A solution that has read `n` and the list `a` before its `body` runs.
struct Solution {
    title: &'static str,
    /// The lines above `main`.
    top: &'static str,
    body: &'static [&'static str],
    /// `None` for a file that is refused as too large for Codeforces.
    at_most: Option<usize>,
}

const FASTOUT: Solution = Solution {
    title: "the template, with #[fastout]",
    top: "use proconio::fastout;\n#[fastout]",
    body: &[r#"println!("{}", a.iter().sum::<i64>());"#],
    at_most: Some(10 << 10),
};

const AC_LIBRARY: Solution = Solution {
    title: "ac-library-rs's Dsu, Segtree and ModInt",
    top: "use ac_library::{Dsu, Max, ModInt998244353 as Mint, Segtree};",
    body: &[
        "let (mut sets, tree) = (Dsu::new(n), Segtree::<Max<i64>>::from(a.clone()));",
        "let number = Mint::new(a[1]).pow(5) * 3 + Mint::new(1) / 2;",
        r#"sets.merge(0, 1); println!("{} {} {number}", sets.same(0, 1), tree.prod(0..2));"#,
    ],
    at_most: Some(32 << 10),
};

const FASTRAND: Solution = Solution {
    title: "fastrand",
    top: "",
    body: &[
        r#"println!("{}", fastrand::Rng::with_seed(a[0] as u64).u32(..100) + fastrand::u32(..1));"#,
    ],
    at_most: Some(CODEFORCES),
};

const ITERTOOLS: Solution = Solution {
    title: "itertools's sorted, permutations and join",
    top: "use itertools::Itertools;",
    body: &[r#"println!("{} {}", a.iter().sorted().join(" "), (0..n).permutations(2).count());"#],
    at_most: Some(16 << 10),
};

const USUAL_SOLUTIONS: [Solution; 14] = [
    FASTOUT,
    Solution {
        title: "use num::* and abs",
        top: "use num::*;",
        body: &[r#"println!("{}", abs(a[1]));"#],
        at_most: Some(CODEFORCES),
    },
    Solution {
        title: "num's gcd and lcm",
        top: "use num::integer::{gcd, lcm};",
        body: &[r#"println!("{} {}", gcd(a[0], a[1]), lcm(a[0], a[2]));"#],
        at_most: Some(CODEFORCES),
    },
    Solution {
        title: "num's Integer, Signed and Roots",
        top: "use num::{Integer, Signed, integer::Roots};",
        body: &[r#"println!("{} {} {}", a[0].gcd(&a[1]), Signed::abs(&a[1]), a[2].sqrt());"#],
        at_most: Some(CODEFORCES),
    },
    Solution {
        title: "OrderedFloat",
        top: "use ordered_float::OrderedFloat;",
        body: &[
            "let mut b: Vec<_> = a.iter().map(|&x| OrderedFloat(x as f64)).collect();",
            r#"b.sort(); println!("{}", b[0] + b[1]);"#,
        ],
        at_most: Some(CODEFORCES),
    },
    AC_LIBRARY,
    FASTRAND,
    Solution {
        title: "rand's SmallRng, with a seed",
        top: "use rand::{Rng, SeedableRng, rngs::SmallRng};",
        body: &[r#"println!("{}", SmallRng::seed_from_u64(a[0] as u64).random_range(0..100));"#],
        at_most: Some(CODEFORCES),
    },
    Solution {
        title: "petgraph's UnionFind",
        top: "use petgraph::unionfind::UnionFind;",
        body: &[
            "let mut sets = UnionFind::<usize>::new(n);",
            r#"sets.union(0, 1); println!("{} {} {}", sets.equiv(0, 1), sets.find(2), a[0]);"#,
        ],
        at_most: Some(CODEFORCES),
    },
    Solution {
        title: "petgraph's toposort",
        top: "use petgraph::{algo::toposort, graph::DiGraph};",
        body: &[GRAPH, r#"println!("{:?}", toposort(&graph, None).unwrap());"#],
        at_most: Some(CODEFORCES),
    },
    Solution {
        title: "petgraph's kosaraju_scc",
        top: "use petgraph::{algo::kosaraju_scc, graph::DiGraph};",
        body: &[GRAPH, r#"println!("{}", kosaraju_scc(&graph).len());"#],
        at_most: Some(CODEFORCES),
    },
    Solution {
        title: "petgraph's dijkstra",
        top: "use petgraph::{algo::dijkstra, graph::{DiGraph, NodeIndex}};",
        body: &[
            GRAPH,
            r#"println!("{}", dijkstra(&graph, 0.into(), None, |e| *e.weight())[&NodeIndex::new(2)]);"#,
        ],
        at_most: None,
    },
    Solution {
        title: "BigInt arithmetic",
        top: "use num::BigInt;",
        body: &[
            "let p = a.iter().fold(BigInt::from(1), |p, &x| p * BigInt::from(x) + BigInt::from(x));",
            r#"println!("{}", &p * &p - &p / BigInt::from(7));"#,
        ],
        at_most: None,
    },
    Solution {
        title: "one line of ndarray",
        top: "",
        body: &[r#"println!("{}", ndarray::Array2::from_elem((n, n), a[0]).sum());"#],
        at_most: None,
    },
];

/// Bundles `solution` in `package`, checks its output and its size, and describes the result.
fn check_size(package: &Package, solution: &Solution) -> String {
    let Solution { title, top, body, at_most } = solution;
    let input = "input! { n: usize, a: [i64; n] }";
    let body = body.join("\n    ");
    package.write(
        "src/main.rs",
        &format!("use proconio::input;\n{top}\nfn main() {{\n    {input}\n    {body}\n}}\n"),
    );
    let expected = package.output_of_cargos_build(INPUT);
    // The figures are those of a first bundle.
    _ = std::fs::remove_dir_all(package.path("target/bundler-cuts"));
    let start = Instant::now();
    let (file, messages) = package.try_bundle(&["--compile-to=program"]);
    let seconds = start.elapsed().as_secs_f64();
    let size = match file {
        Some(file) => {
            // A note would mean that something went wrong, and was covered up.
            assert_eq!(messages, "", "{title}");
            assert_eq!(package.output_of_program(INPUT), expected, "{title}");
            // Squeezing leaves no tab.
            let is_squeezed = !file.contains('\t');
            let size =
                format!("{} bytes{}", file.len(), if is_squeezed { ", squeezed" } else { "" });
            let fits = at_most.is_some_and(|limit| file.len() <= limit);
            assert!(fits, "{title}: {size}");
            size
        }
        None => {
            let size = messages.lines().find(|line| line.contains("even when squeezed"));
            assert!(at_most.is_none() && size.is_some(), "{title}: {messages}");
            size.unwrap().trim_start_matches("error: ").trim_end_matches(':').to_owned()
        }
    };
    format!("{size}, in {seconds:.1} s")
}

fn package_with(dependencies: &str, target: Target) -> Package {
    let package = Package::new(target);
    package.write("Cargo.toml", &format!("[dependencies]\n{dependencies}"));
    package
}

#[test]
fn of_the_template() {
    // The template's manifest needs its workspace, so its published dependencies are repeated here.
    let dependencies =
        "itertools = '=0.14.0'\nproconio = { version = '=0.5.0', features = ['derive'] }";
    let package = package_with(dependencies, Target::Private);
    package.write("src/main.rs", include_str!("../../../../template/main.rs"));
    let file = package.bundle(&["--compile-to=program"]).unwrap();
    assert_eq!(package.output_of_program(INPUT), "24\n");
    assert!(file.len() <= 9 << 10, "{} bytes:\n{file}", file.len());
}

#[test]
fn of_a_solution_with_fastout() {
    let dependencies = "proconio = { version = '=0.5.0', features = ['derive'] }";
    check_size(&package_with(dependencies, Target::SharedMacros), &FASTOUT);
}

#[test]
fn of_solutions_with_small_libraries() {
    let dependencies =
        "ac-library-rs = '=0.2.0'\nfastrand = '2'\nitertools = '=0.14.0'\nproconio = '=0.5.0'";
    let package = package_with(dependencies, Target::SharedLibraries);
    for solution in [AC_LIBRARY, FASTRAND, ITERTOOLS] {
        check_size(&package, &solution);
    }
}

#[test]
#[ignore = "takes minutes; run by `make bench ARGS=sizes`"]
fn of_usual_solutions() {
    let package = package_with(ALL_CRATES, Target::Private);
    for solution in USUAL_SOLUTIONS {
        println!("figure: {}: {}", solution.title, check_size(&package, &solution));
    }
}
