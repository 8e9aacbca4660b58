//! Folders of cases, as the sites publish them. The solution is `cat`.

use crate::Folder;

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
fn each_folder_is_a_subtask_and_can_be_judged_alone() {
    let folder =
        with_files("secret/a/1.in secret/a/1.ans secret/ab/1.in secret/ab/2.in secret/ab/2.ans");
    folder.write("cases/secret/ab/1.ans", "8");
    let lines = "cases/secret/a: AC, 1 passed, 0 failed\ncases/secret/ab: WA, 1 passed, 1 failed\n";
    folder.test("cat", &[]).is(1, &["AC", "WA", "AC"]).says(lines);
    assert_eq!(accepted(&folder, &["--case", "secret/a"]), "secret/a/1");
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
