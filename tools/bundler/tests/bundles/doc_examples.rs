//! Each runnable example in a crate's own documentation, treated as a solution.

use crate::package::{Package, Target};
use std::fs;
use std::path::Path;

struct Example {
    /// The file and line where it starts.
    place: String,
    source: String,
    should_panic: bool,
}

const ITERTOOLS: &str = "itertools = '=0.14.0'\neither = '1'";

fn solution(edition: &str, dependencies: &str) -> Package {
    let package = Package::new(Target::Private);
    package.write("Cargo.toml", &format!("edition = '{edition}'\n[dependencies]\n{dependencies}"));
    package.write("src/main.rs", "fn main() {}");
    package
}

/// The examples of the crate `name`, which is one of `dependencies`.
fn examples(name: &str, dependencies: &str) -> Vec<Example> {
    let metadata = solution("2024", dependencies).run("cargo", &["metadata", "--format-version=1"]);
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let krate = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|package| package["name"] == name)
        .unwrap();
    examples_below(&Path::new(krate["manifest_path"].as_str().unwrap()).with_file_name("src"))
}

fn examples_below(path: &Path) -> Vec<Example> {
    if path.is_dir() {
        let mut paths: Vec<_> =
            fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        return paths.iter().flat_map(|path| examples_below(path)).collect();
    }
    let text = fs::read_to_string(path).unwrap_or_default().replace("~~~", "```");
    // A line that is no doc comment also ends an example, as it does for rustdoc.
    let mut docs = text.lines().zip(1..).map(|(line, number)| {
        let line = line.trim_start();
        (line.strip_prefix("///").or(line.strip_prefix("//!")).map(str::trim), number)
    });
    let mut examples = Vec::new();
    while let Some((kind, number)) =
        docs.find_map(|(line, number)| Some((line?.strip_prefix("```")?, number)))
    {
        let kind = kind.trim_start_matches('`');
        let lines =
            docs.by_ref().map_while(|(line, _)| line.filter(|line| !line.starts_with("```")));
        let code: Vec<&str> = lines
            .map(|line| if line == "#" { "" } else { line.trim_start_matches("# ") })
            .collect();
        let code = code.join("\n");
        if ["", "rust", "should_panic"].contains(&kind) {
            examples.push(Example {
                place: format!("{}:{number}", path.file_name().unwrap().display()),
                source: if code.contains("fn main(") {
                    code
                } else {
                    format!("fn main() {{\n{code}\n}}")
                },
                should_panic: kind == "should_panic",
            });
        }
    }
    examples
}

#[derive(Default)]
struct Tally {
    /// The size of the bundle of each example that passed.
    sizes: Vec<usize>,
    too_large: usize,
    /// These examples need a feature or a crate that a solution would not have.
    not_built_by_cargo: usize,
}

/// Bundles and runs each example as the solution of `package`. Panics if one goes wrong.
fn tally<'a>(
    package: &Package,
    edition: &str,
    examples: impl Iterator<Item = &'a Example>,
) -> Tally {
    let mut tally = Tally::default();
    let mut failures = Vec::new();
    for example in examples {
        package.write("src/main.rs", &example.source);
        match package.bundle(&[]) {
            Err(message) if message.contains("even when squeezed") => tally.too_large += 1,
            Err(message) if message.contains("the package does not compile") => {
                tally.not_built_by_cargo += 1
            }
            Err(message) => failures.push(format!("{}: {message}", example.place)),
            Ok(file) => {
                // Without -O, as rustdoc builds them: one example counts on an overflow check.
                package.write("program.rs", &file);
                assert!(
                    package.run("rustc", &["program.rs", "--edition", edition]).status.success()
                );
                if package.run(package.path("program"), &[]).status.success()
                    == example.should_panic
                {
                    failures.push(format!("{}: wrong result", example.place));
                }
                tally.sizes.push(file.len());
            }
        }
    }
    assert!(failures.is_empty(), "edition {edition}\n{}", failures.join("\n"));
    tally
}

/// `make bench` shows the lines that start with `figure: `.
fn print_figure(title: &str, tallies: &[Tally]) {
    let mut sizes: Vec<usize> = tallies.iter().flat_map(|tally| tally.sizes.clone()).collect();
    sizes.sort();
    let count = sizes.len();
    let median = sizes[count / 2];
    let largest = sizes[count - 1];
    let too_large: usize = tallies.iter().map(|tally| tally.too_large).sum();
    let not_built: usize = tallies.iter().map(|tally| tally.not_built_by_cargo).sum();
    println!(
        "figure: {title}: {count} pass, median {median} bytes, largest {largest}; \
         {too_large} over the limit, {not_built} that cargo does not build"
    );
}

#[test]
fn every_twentieth_of_itertools() {
    let examples = examples("itertools", ITERTOOLS);
    let package = solution("2024", ITERTOOLS);
    assert_eq!(tally(&package, "2024", examples.iter().step_by(20)).sizes.len(), 10);
}

#[test]
#[ignore = "takes minutes; run by `make bench ARGS=itertools`"]
fn all_of_itertools() {
    let examples = &examples("itertools", ITERTOOLS);
    std::thread::scope(|scope| {
        for edition in ["2021", "2024"] {
            scope.spawn(move || {
                let tally = tally(&solution(edition, ITERTOOLS), edition, examples.iter());
                assert_eq!(tally.sizes.len(), examples.len());
                print_figure(&format!("edition {edition}"), &[tally]);
            });
        }
    });
}

/// Checks every example of the crate `name`, in two threads.
fn all_of(name: &str, dependencies: &str) {
    let examples = &examples(name, dependencies);
    let half = |first| {
        tally(&solution("2021", dependencies), "2021", examples.iter().skip(first).step_by(2))
    };
    let tallies = std::thread::scope(|scope| {
        [0, 1].map(|first| scope.spawn(move || half(first))).map(|thread| thread.join().unwrap())
    });
    print_figure(name, &tallies);
}

#[test]
#[ignore = "takes minutes; run by `make bench ARGS=examples`"]
fn other_crate_num_integer() {
    all_of("num-integer", "num-integer = '=0.1.46'\nnum-traits = '=0.2.19'");
}

#[test]
#[ignore = "run by `make bench ARGS=examples`"]
fn other_crate_ordered_float() {
    all_of("ordered-float", "ordered-float = '=5.0.0'\nnum-traits = '=0.2.19'");
}

#[test]
#[ignore = "takes minutes; run by `make bench ARGS=examples`"]
fn other_crate_petgraph() {
    all_of("petgraph", "petgraph = '=0.8.2'");
}
