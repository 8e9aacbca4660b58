//! Folders of cases, as the sites publish them. The solution is `cat`.

use crate::Folder;
use std::os::unix::fs::symlink;

/// Returns a folder with these files in `cases/`, all of which have the same text.
fn with_files(names: &str) -> Folder {
    let folder = Folder::new();
    names.split_whitespace().for_each(|name| folder.write(&format!("cases/{name}"), "7\n"));
    folder
}

fn accepted(folder: &Folder, flags: &[&str]) -> String {
    let outcome = folder.test("cat", &[flags, &["--json"]].concat());
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let objects = outcome.objects();
    Vec::from_iter(objects.iter().map(|object| object["case"].as_str().unwrap())).join(" ")
}

#[test]
fn each_sites_layout_is_taken_as_it_is() {
    for (files, cases) in [
        (
            "sample/1.in sample/1.ans secret/g/10.in secret/g/10.ans secret/2.in secret/2.ans",
            "sample/1 secret/2 secret/g/10",
        ),
        ("data/secret/1.in data/secret/1.ans data/invalid_input/1.in attachments/2.in", "secret/1"),
        ("in/example_00.in out/example_00.out gen/example_00.in sol/correct.cpp", "example_00"),
        ("in/a.txt out/a.txt in/b out/b in/.DS_Store", "a b"),
        ("in/sample.txt out/sample.txt in/g/h/01.txt out/g/h/01.txt", "g/h/01 sample"),
        ("in/01.in out/01.in in/g/01.in out/g/01.out", "01 g/01"),
        ("in/1.2 out/1.2 in/3.TXT out/3.TXT in/1.2~", "1.2 3.TXT"),
        (
            "secret/gen/1.in secret/gen/1.ans secret/target/1.in secret/target/1.ans",
            "secret/gen/1 secret/target/1",
        ),
        ("01 01.a 02 02.a", "01 02"),
        ("tests/01 tests/01.a files/tests/validator-tests/01 statements/example.01", "01"),
        ("unpacked/data/sample/1.in unpacked/data/sample/1.ans", "unpacked/sample/1"),
    ] {
        assert_eq!(accepted(&with_files(files), &[]), cases, "{files}");
    }
}

#[test]
fn text_files_are_inputs_only_for_a_score() {
    let folder = with_files("0000.txt 0001.txt seeds.txt");
    folder.test("cat", &[]).is(2, &["ERR"]).says("if the problem has a `score`");
    let scored = ["--score", "max", "--checker", "echo Score = 1; :"];
    assert_eq!(accepted(&folder, &scored), "0000 0001");
    assert_eq!(accepted(&with_files("0000.txt sample-1.in"), &scored), "0000 sample-1");
    assert_eq!(accepted(&with_files("in/0000.txt seeds.txt"), &scored), "0000");
}

#[test]
fn each_folder_is_a_subtask_and_can_be_judged_alone() {
    let folder =
        with_files("secret/a/1.in secret/a/1.ans secret/ab/1.in secret/ab/2.in secret/ab/2.ans");
    folder.write("cases/secret/ab/1.ans", "8");
    let lines = "cases/secret/a: AC, 1 passed, 0 failed\ncases/secret/ab: WA, 1 passed, 1 failed\n";
    folder.test("cat", &[]).is(1, &["AC", "WA", "AC"]).says(lines);
    assert_eq!(accepted(&folder, &["--case", "secret/a"]), "secret/a/1");
    for name in ["secret/ab/2", "cases/secret/ab/2", "secret/ab/2.in"] {
        assert_eq!(accepted(&folder, &["--case", name]), "secret/ab/2");
    }
}

#[test]
fn parked_cases_are_named_and_not_judged() {
    let folder = with_files("1.in 1.out old/in/2.txt old/out/2.txt notes/3.md");
    let outcome = folder.test("cat", &["-e", "0.1"]);
    outcome.is(0, &["AC"]).says("`judge test -c cat -e 0.1 -d cases/old`");
    assert_eq!(outcome.stderr.lines().count(), 1);
    folder.judge(&["test", "-c", "cat", "-d", "cases/old"]).is(0, &["AC"]);
    folder.test("cat", &["--case", "old"]).is(2, &[]).says("-d cases/old`");
    with_files("tests/01 tests/01.a mine/1.in")
        .test("cat", &[])
        .is(0, &["AC"])
        .says("-d cases/mine`");
    with_files("in/1.txt out/1.txt out/2.txt").test("cat", &[]).is(0, &["AC"]).says("out/2.txt");
}

#[test]
fn an_archive_and_an_ambiguous_folder_are_refused() {
    let folder = with_files("tests.zip");
    folder.test("cat", &[]).is(2, &["ERR"]).says("unpack it");
    folder.judge(&["test", "-c", "cat", "-d", "cases/tests.zip"]).is(2, &["ERR"]).says("unpack it");
    for other in ["01 01.a", "secret/1.in", "data/sample/1.in", "tests/01"] {
        let folder = with_files(&format!("in/1.txt out/1.txt {other}"));
        folder.test("cat", &[]).is(2, &["ERR"]).says("so neither is judged");
    }
}

#[test]
fn a_link_to_a_subtask_is_followed_and_a_loop_is_not() {
    let folder = with_files("a/1.in a/1.ans b/2.in b/2.ans");
    for (target, link) in [("../a", "b/a"), (".", "a/self"), ("../..", "a/up"), ("x", "a/x")] {
        symlink(target, folder.path(format!("cases/{link}"))).unwrap();
    }
    assert_eq!(accepted(&folder, &[]), "a/1 b/2 b/a/1");

    // Following every path through these would take 11! steps.
    let folder = with_files("case/1.in case/1.ans");
    for from in 0..12 {
        folder.write(&format!("cases/{from}/.keep"), "");
        for to in 0..12 {
            symlink(format!("../{to}"), folder.path(format!("cases/{from}/{to}"))).unwrap();
        }
    }
    assert_eq!(accepted(&folder, &[]), "case/1");
}

#[test]
fn whatever_else_looks_like_a_case_is_named() {
    for (files, named) in [
        (
            "1.in 1.out input/input00.txt output/output00.txt",
            "input/input00.txt, output/output00.txt",
        ),
        ("1.in 1.out more/001.dat more/001.ans more/notes.md", "more/001.ans, more/001.dat"),
        ("1.in 1.out inputs/a.txt inputs/2 inputs/README.txt", "inputs/2, inputs/a.txt"),
        ("in/1.txt out/1.txt in/g/2.txt", "in/g/2.txt"),
    ] {
        with_files(files).test("cat", &[]).is(0, &["AC"]).says(&format!("cases: {named};"));
    }
}

#[test]
fn two_expected_files_must_agree_except_in_a_kattis_package() {
    for (input, own, official) in [("1.in", "1.out", "1.ans"), ("in/1.in", "out/1.out", "out/1.in")]
    {
        let folder = with_files(&format!("{input} {own} {official}"));
        folder.write(&format!("cases/{own}"), "7 \r\n");
        assert_eq!(accepted(&folder, &[]), "1");
        folder.write(&format!("cases/{own}"), "8\n");
        let both = format!("cases/{own} and cases/{official} differ");
        folder.test("echo 8", &[]).is(2, &["ERR"]).says(&both);
    }
    let package = with_files("data/sample/1.in data/sample/1.ans");
    package.write("cases/problem.yaml", "name: a");
    package.write("cases/data/sample/1.out", "8\n");
    package.test("echo 8", &[]).is(1, &["WA"]);
    assert_eq!(accepted(&package, &[]), "sample/1");
}
