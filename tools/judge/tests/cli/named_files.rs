use crate::{Folder, MISBEHAVE};
use std::fs;

const FILES: [&str; 4] = ["--input-file", "a b.in", "--output-file", "a.out"];

#[test]
fn each_run_has_a_folder_of_its_own() {
    let folder = Folder::new();
    (1..=4).for_each(|n| folder.case(&n.to_string(), format!("\u{feff}{n}"), n.to_string()));
    let solution = "mkdir taken && cat - 'a b.in' >a.out; echo noise";
    folder.test(solution, &[&FILES[..], &["-j4", "--compare=exact"]].concat()).is(0, &["AC"; 4]);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn either_name_may_come_alone_and_the_program_is_found_from_here() {
    let folder = Folder::with_case("7", "7");
    std::os::unix::fs::symlink("/bin/cat", folder.path("cat")).unwrap();
    folder.test("./cat in", &["--input-file", "in"]).is(0, &["AC"]);
    folder.test("cat >out", &["--output-file", "out"]).is(0, &["AC"]);
    let checker = r#"sh -c 'cmp "$2" "$3"' sh"#;
    folder.test("cat >out", &["--output-file", "out", "--checker", checker]).is(0, &["AC"]);
}

#[test]
fn a_missing_file_is_named() {
    let folder = Folder::with_case("7", "7");
    folder.test("true", &FILES).is(1, &["WA"]).says("wrote no a.out\n");
    folder.test("echo 7", &FILES).is(1, &["WA"]).says("wrote no a.out; the answer went to stdout");
    folder.test("false", &FILES).is(1, &["RE"]);
}

#[test]
fn the_output_cap_holds_for_the_file() {
    let solution = format!("{} >out", *MISBEHAVE);
    Folder::with_case("flood", "").test(&solution, &["--output-file=out", "-t20"]).is(1, &["OLE"]);
}

#[test]
fn in_stress_the_brute_force_may_use_the_files_or_not() {
    let folder = Folder::new();
    let stress = |solution, brute| {
        let programs = ["-c", solution, "--brute", brute, "--generator", "echo"];
        let flags = ["stress", "-d", "cases", "--duration", "0.2"];
        folder.judge(&[&flags[..], &programs, &FILES].concat())
    };
    let copy = "cp 'a b.in' a.out";
    stress(copy, copy).is(0, &[]);
    stress(copy, "cat").is(0, &[]);
    stress("echo x >a.out", copy).is(1, &["WA"]);
}
