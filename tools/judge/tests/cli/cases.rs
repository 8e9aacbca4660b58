use crate::{Folder, MISBEHAVE};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

#[test]
fn cases_are_reported_in_natural_order_however_they_finish() {
    let folder = Folder::new();
    let names = ["1", "2", "10", "a2", "a010", "b.x"];
    names.iter().for_each(|name| folder.case(name, "print ok", "ok"));
    folder.case("1", "sleep 200;print ok", "ok");
    let objects = folder.test(&MISBEHAVE, &["--json", "-j", "4"]).objects();
    assert_eq!(
        Vec::from_iter(objects.iter().map(|object| object["case"].as_str().unwrap())),
        names
    );
    let keys: Vec<_> = objects[0].as_object().unwrap().keys().collect();
    assert_eq!(keys, ["case", "cpu_ms", "memory_kib", "problem", "verdict", "wall_ms"]);
    assert!(objects[0]["wall_ms"].as_u64() >= Some(200) && objects[0]["problem"] == "cases");
}

#[test]
fn cases_run_at_once_and_each_line_appears_in_its_turn() {
    let folder = Folder::with_case("until [ -e started ]; do sleep 0.01; done", "");
    folder.case("b", ": >started; until [ -e seen ]; do sleep 0.01; done", "");
    let mut command = folder.command(&["test", "-c", "sh", "-d", "cases", "-j", "2", "-t", "5"]);
    let mut judge = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(judge.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().starts_with("AC  cases/a"));
    folder.write("seen", "");
    assert_eq!(lines.last().unwrap().unwrap(), "2 passed, 0 failed");
    assert!(judge.wait().unwrap().success());
}

#[test]
fn the_summary_names_the_slowest() {
    let folder = Folder::with_case("print ok", "ok");
    folder.case("b", "touch 100;print no", "ok");
    folder
        .test(&MISBEHAVE, &[])
        .is(1, &["AC", "WA"])
        .says("slowest: cases/b")
        .says("\n1 passed, 1 failed\n");
}

#[test]
fn an_editors_byte_order_mark_does_not_reach_the_solution() {
    Folder::with_case("\u{feff}print ok\r\n", "ok").test(&MISBEHAVE, &[]).is(0, &["AC"]);
}

#[test]
fn what_cannot_be_judged_is_never_a_pass() {
    let folder = Folder::new();
    folder.test("cat", &[]).is(2, &["ERR"]).says("no cases");
    folder.case("a", "", "");
    folder.test("./missing", &[]).is(2, &["ERR"]).says("cannot run `./missing`");
    folder.write("cases/b.in", "");
    folder
        .test("cat", &[])
        .is(2, &["AC", "ERR"])
        .says("add cases/b.out")
        .says("1 passed, 1 failed");
}

#[test]
fn a_shell_is_used_only_where_the_command_needs_one() {
    let folder = Folder::with_case("", "a;b $c");
    for command in [r"echo 'a;b $c'", r#"echo "a;b" \$c"#] {
        folder.test(command, &[]).is(0, &["AC"]);
        folder.test(command, &["--compare=exact"]).says(&format!("rerun: {command} <"));
    }
    for command in ["A='a;b $c' printenv A", "echo 'a;b $c' | cat", "exec echo 'a;b $c'"] {
        folder.test(command, &[]).is(0, &["AC"]);
    }
}

#[test]
fn a_case_that_is_not_plain_text_is_named() {
    let wide = b"\xff\xfe7\0\n\0";
    Folder::with_case(wide, "7").test("cat", &[]).is(2, &["ERR"]).says("a.in is in UTF-16");
    Folder::with_case("7", wide).test("cat", &[]).is(2, &["ERR"]).says("a.out is in UTF-16");
    let folder = Folder::new();
    std::os::unix::fs::symlink("../tmp", folder.path("cases/a.in")).unwrap();
    folder.test("cat", &[]).is(2, &["ERR"]).says("a.in is a link to a folder");
}

#[test]
fn what_was_printed_is_shown_where_it_helps() {
    let folder = Folder::with_case("", "");
    folder.test("echo $((6 * 7)) >&2", &[]).is(0, &["AC"]).says("stderr:\n      42\n");
    folder.test("seq 9999; false", &[]).is(1, &["RE"]).says("9998\n      9999\n");
    std::fs::remove_file(folder.path("cases/a.out")).unwrap();
    folder.test("echo 42", &[]).is(2, &["ERR"]).says("output:\n      42\n");
}
