//! A problem's keys and a package's rules together, and problems that run twice.

use crate::{Copy, WRONG};

#[test]
fn tests_from_elsewhere_are_added_and_a_pattern_names_their_problems() {
    let copy = Copy::with(&["lc-a", "lc-b", "other"]);
    copy.write("../pack/problem.yaml", "validation: custom\nlimits: { time_limit: 7, memory: 99 }");
    copy.write("../pack/output_validators/v/run", "read n; exit $((42 + n % 2))");
    copy.write("../pack/data/secret/one.in", "1");
    copy.write("../pack/data/secret/one.ans", "any even number");
    copy.append(
        "crates/lc-a/Cargo.toml",
        "tests = '../../../pack'\ncompare = 'tokens'\ntime-limit = 3",
    );
    copy.append("crates/lc-b/Cargo.toml", "tests = 'nowhere'");
    let summary = "7s (but 3s is set), 99 MiB, 8 MiB of output, its validator";
    let parts = [
        summary,
        "AC  lc-a/one",
        "AC  lc-a/pack/secret/one",
        "crates/lc-b/nowhere, which does not",
        "2 passed, 1 failed",
    ];
    copy.run("make test P='lc-*'", 2, &parts);
    copy.run("make test P='x*'", 2, &["no problem's name matches"]);
    copy.solve("lc-a", WRONG);
    copy.run("make test P=lc-a CASE=pack", 2, &["WA  lc-a/pack/secret/one"]);
}

#[test]
fn the_example_that_runs_twice_is_judged_stressed_and_copied() {
    let copy = Copy::for_published_crates();
    copy.use_bare_template();
    copy.run("make new P=twice", 0, &[]);
    copy.replace("crates/twice/Cargo.toml", "{}", "{ runs = 2 }");
    copy.write("testdata/twice/1.in", "first 6");
    let solution = r#"fn main() {
        match std::io::read_to_string(std::io::stdin()).unwrap().trim().split_once('\n').unwrap() {
            ("first", n) => println!("{:b}", n.parse::<u32>().unwrap() % 8),
            (_, code) => println!("{}", u32::from_str_radix(code, 2).unwrap()),
        }
    }"#;
    copy.write("crates/twice/src/main.rs", solution);
    copy.run("make interactor && make copy CLIPBOARD=true", 0, &["1 passed", "copied"]);
    let stress = "scripts/judge stress --duration 60 --generator 'sh -c \"echo first \\$2\" sh'";
    copy.run(stress, 1, &["MiB  run 2", "first 8\n", "the number is 8, not 0"]);
}
