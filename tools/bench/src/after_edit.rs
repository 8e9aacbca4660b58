//! The time of a bundle after an edit of the solution, beside a first bundle and beside `rustc -O`.

use crate::bundles::write_package;
use crate::measure::{print_ratio, race, shell};
use anyhow::{Result, ensure};
use std::cell::Cell;
use std::fs;
use std::path::Path;

/// A solution to bundle. Its `body` can use the list `a`, which is read from the input.
struct Solution {
    title: &'static str,
    dependency: &'static str,
    body: &'static str,
    /// What the solution prints when [`RUN`] runs it.
    answer: &'static str,
}

const RUN: &str = "echo 2 12 18 | \"$1/program\"";

const SOLUTIONS: [Solution; 3] = [
    Solution {
        title: "itertools's join",
        dependency: "itertools = '=0.14.0'",
        body: r#"use itertools::Itertools; print!("{}", a.iter().join("+"));"#,
        answer: "12+18",
    },
    Solution {
        title: "num's gcd",
        dependency: "num = '=0.4.3'",
        body: r#"print!("{}", num::integer::gcd(a[0], a[1]));"#,
        answer: "6",
    },
    Solution {
        title: "petgraph's toposort",
        dependency: "petgraph = '=0.8.2'",
        body: r#"let graph = petgraph::graph::DiGraph::<(), i64>::from_edges([(1, 0, a[0])]);
            print!("{}", petgraph::algo::toposort(&graph, None).unwrap()[0].index());"#,
        answer: "1",
    },
];

pub fn after_edit(scratch: &Path) -> Result<()> {
    for (index, solution) in SOLUTIONS.iter().enumerate() {
        measure(solution, &scratch.join(format!("edited-{index}")))?;
    }
    Ok(())
}

fn measure(solution: &Solution, folder: &Path) -> Result<()> {
    let Solution { title, dependency, body, answer } = solution;
    let dependencies = format!("proconio = '=0.5.0'\n{dependency}");
    let edits = Cell::new(0);
    let edit_and_bundle = || {
        edits.set(edits.get() + 1);
        let check = format!("assert!(a.len() <= {});", 100 + edits.get());
        let main = format!("fn main() {{ proconio::input! {{ a: [i64] }} {check} {body} }}");
        write_package(folder, &dependencies, &main)?;
        shell("scripts/bundle \"$1\" --compile-to \"$1/program\" >\"$1/main.rs\"", folder)
    };
    let first = || {
        fs::remove_dir_all(crate::target_folder()?.join("bundler-cuts"))?;
        edit_and_bundle()
    };
    let rustc = || shell("rustc -O --edition 2024 \"$1/main.rs\" -o \"$1/main\"", folder);

    fs::create_dir_all(folder)?;
    fs::copy("Cargo.lock", folder.join("Cargo.lock"))?;
    edit_and_bundle()?;
    let [(first, _), (edited, _), (floor, _)] = race(7, [&first, &edit_and_bundle, &rustc])?;
    ensure!(shell(RUN, folder)? == *answer, "the bundle of {title} gives a wrong answer");
    print_ratio(&format!("{title}, against a first bundle"), edited.wall, first.wall);
    print_ratio(&format!("{title}, against a rustc -O"), edited.wall, floor.wall);
    Ok(())
}
