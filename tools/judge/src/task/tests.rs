//! Which cases a task has, in the layouts in which sites publish them.

use super::{Request, Task};
use crate::testing::{Folder, assert_has, task, verdicts_of_cat};
use std::os::unix::fs::symlink;

fn names_in(task: &Task) -> String {
    Vec::from_iter(task.found.cases.iter().map(|case| case.name.as_str())).join(" ")
}

/// Returns the names of the cases, each of which must have its answer.
#[track_caller]
fn accepted(folder: &Folder, flags: &str) -> String {
    let request = folder.request(flags);
    let task = task(&request);
    assert!(verdicts_of_cat(&task).split(' ').all(|verdict| verdict == "AC"));
    names_in(&task)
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
        assert_eq!(accepted(&Folder::with_cases(files), ""), cases, "{files}");
    }
}
#[test]
fn ans_files_count_and_other_files_do_not() {
    assert_eq!(
        accepted(&Folder::with_cases("a.in a.ans notes.txt orphan.out ._a.in a.in~"), ""),
        "a"
    );
}

#[test]
fn text_files_are_inputs_only_for_a_score() {
    let folder = Folder::with_cases("0000.txt 0001.txt seeds.txt");
    assert_eq!(names_in(&task(&folder.request(""))), "");
    assert_eq!(accepted(&folder, "--score max"), "0000 0001");
    assert_eq!(
        accepted(&Folder::with_cases("0000.txt sample-1.in"), "--score max"),
        "0000 sample-1"
    );
    assert_eq!(accepted(&Folder::with_cases("in/0000.txt seeds.txt"), "--score max"), "0000");
}

#[test]
fn a_case_is_named_as_it_is_reported_or_by_its_path() {
    let folder = Folder::with_cases("secret/a/1.in secret/ab/1.in secret/ab/2.in");
    for name in ["secret/ab/2", "cases/secret/ab/2", "secret/ab/2.in"] {
        let request = Request { case: Some(name.into()), ..folder.request("") };
        assert_eq!(names_in(&task(&request)), "secret/ab/2");
    }
}

#[test]
fn parked_cases_are_judged_only_when_their_folder_is_named() {
    let folder = Folder::with_cases("1.in 1.out old/in/2.txt old/out/2.txt notes/3.md");
    assert_eq!(accepted(&folder, ""), "1");
    let request = Request { directory: Some(folder.root.join("cases/old")), ..folder.request("") };
    assert_eq!(verdicts_of_cat(&task(&request)), "AC");
    let request = Request { case: Some("old".into()), ..folder.request("") };
    let error = Task::resolve(None, None, &request).err().unwrap();
    assert_has(&folder.relative(&error.to_string()), "-d cases/old`");
}

#[test]
fn an_archive_and_an_ambiguous_folder_are_refused() {
    let folder = Folder::with_cases("tests.zip");
    let request =
        Request { directory: Some(folder.root.join("cases/tests.zip")), ..folder.request("") };
    assert_has(&task(&request).plan.err().unwrap(), "unpack it");
    for other in ["01 01.a", "secret/1.in", "data/sample/1.in", "tests/01"] {
        let folder = Folder::with_cases(&format!("in/1.txt out/1.txt {other}"));
        assert_has(&task(&folder.request("")).plan.err().unwrap(), "so neither is judged");
    }
}

#[test]
fn a_link_to_a_subtask_is_followed_and_a_loop_is_not() {
    let folder = Folder::with_cases("a/1.in a/1.ans b/2.in b/2.ans");
    for (target, link) in [("../a", "b/a"), (".", "a/self"), ("../..", "a/up"), ("x", "a/x")] {
        symlink(target, folder.root.join(format!("cases/{link}"))).unwrap();
    }
    assert_eq!(accepted(&folder, ""), "a/1 b/2 b/a/1");

    // Following every path through these would take 11! steps.
    let folder = Folder::with_cases("case/1.in case/1.ans");
    for from in 0..12 {
        folder.write(&format!("cases/{from}/.keep"), "");
        for to in 0..12 {
            symlink(format!("../{to}"), folder.root.join(format!("cases/{from}/{to}"))).unwrap();
        }
    }
    assert_eq!(accepted(&folder, ""), "case/1");
}
