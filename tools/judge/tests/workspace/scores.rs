//! Scores are compared with the best of earlier runs. Each input is the script that scores it.

use crate::Copy;

fn scored_problem() -> Copy {
    let copy = Copy::with(&["a"]);
    copy.run("rm testdata/a/*", 0, &[]);
    copy.append("crates/a/Cargo.toml", "score = 'min'");
    for (name, factor) in [("0000", 1), ("0001", 2), ("0002", 3)] {
        let script = format!("echo plan {name}; echo Score = $(({factor} * $N{factor})) >&2");
        copy.write(&format!("testdata/a/{name}.txt"), &script);
    }
    copy
}

fn test_with([first, second, third]: [u32; 3]) -> String {
    format!("N1={first} N2={second} N3={third} scripts/judge test a -c sh")
}

#[test]
fn a_run_is_compared_with_the_best_of_each_input() {
    let copy = scored_problem();
    copy.run(&test_with([10, 10, 10]), 0, &["total score 60, ", "3 with no earlier score"]);
    copy.run(
        &test_with([5, 40, 0]),
        1,
        &[
            "score 5, 200.00% of the best, better",
            "score 80, 25.00% of the best, worse",
            "total score 85, mean share 75.00%; 1 better, 2 worse\n",
            "target/outputs/a",
        ],
    );
    assert_eq!(copy.run("cat \"$CARGO_TARGET_DIR\"/outputs/a/0001.txt", 0, &[]), "plan 0001\n");

    // A renamed input keeps its best, and a changed one starts afresh.
    copy.run("cd testdata/a; mv 0000.txt 0009.txt; echo >>0001.txt", 0, &[]);
    copy.run(&test_with([10, 40, 10]), 0, &["score 10, 50.00%", "0 better, 1 worse, 1 with no"]);

    let bests = copy.read("crates/a/best-scores.txt").replace("0002\n", "0002 # hard\n# mine\n");
    copy.write("crates/a/best-scores.txt", &bests);
    for flags in ["-t 10", "--score max", "--checker 'echo Score = 1; :'"] {
        copy.run(&format!("{} {flags}", test_with([1, 1, 1])), 0, &["no best score is kept"]);
        assert_eq!(copy.read("crates/a/best-scores.txt"), bests);
    }
    copy.run(&(test_with([10, 40, 1]) + " -j 1"), 0, &["1 better"]);
    assert_eq!(copy.read("crates/a/best-scores.txt"), bests.replace(" 30 0002", " 3 0002"));

    copy.append("crates/a/best-scores.txt", "<<<<<<< HEAD");
    let broken = copy.read("crates/a/best-scores.txt");
    copy.run(&test_with([1, 1, 1]), 2, &["crates/a/best-scores.txt:7: "]);
    assert_eq!(copy.read("crates/a/best-scores.txt"), broken);
}

#[test]
fn of_two_runs_at_once_each_keeps_its_bests() {
    let copy = scored_problem();
    copy.append(
        "testdata/a/0000.txt",
        "; touch at-$N1; until [ -e at-1 -a -e at-9 ]; do sleep 0.01; done",
    );
    copy.append("crates/a/Cargo.toml", "time-limit = 99");
    let (first, second) = (test_with([1, 9, 1]), test_with([9, 1, 9]));
    copy.run(&format!("{first} & {second}; wait"), 0, &[]);
    copy.run(&test_with([1, 1, 1]), 0, &["mean share 100.00%; 0 better, 0 worse\n"]);
}

#[test]
fn a_file_is_verified_on_ten_inputs_among_which_are_the_saved_ones() {
    let copy = scored_problem();
    copy.run("cd testdata/a; rm *; for n in $(seq 11 22); do echo $n >$n.txt; done", 0, &[]);
    copy.solve("a", "{ eprintln!(\"Score = {}\", 22 / (22 - n)); n }");
    copy.run("make bundle P=a", 0, &["10 passed, 0 failed, 2 more left to `make test`"]);
    copy.run("scripts/judge test a", 1, &["11 passed, 1 failed\n"]);

    copy.run("cd testdata/a; rm 22.txt; mkdir in; mv *.txt in", 0, &[]);
    copy.run("echo 22 | scripts/judge case a", 1, &["testdata/a/own/own-1.in"]);
    copy.run("scripts/judge bundle a", 1, &["a/own/own-1", "9 passed, 1 failed, 2 more left"]);
}
