mod default_validator;

use crate::testing::{Folder, assert_has, task};

fn package(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[]);
    files.iter().for_each(|(name, text)| folder.write(&format!("cases/{name}"), text));
    folder
}

fn kattis(problem: &str, files: &[(&str, &str)]) -> Folder {
    let case =
        [("problem.yaml", problem), ("data/secret/1.in", "5\n"), ("data/secret/1.ans", "5\n")];
    package(&[&case, files].concat())
}

fn complaint_about(package: &Folder) -> String {
    package.relative(&task(&package.request("")).plan.err().unwrap())
}

#[test]
fn what_cannot_be_followed_in_a_kattis_package_is_named() {
    for (problem, complaint) in [
        ("name: a\nlimits: [\n", "problem.yaml:3: "),
        ("name: memory\nlimits:\n  memory: much", "problem.yaml:3: memory: expected whole MiB"),
        ("\ntype: submit-answer", "problem.yaml:2: type: "),
        ("validator_flags: fuzzy", "no argument `fuzzy`"),
        ("validation: custom", "the package has none"),
    ] {
        assert_has(&complaint_about(&kattis(problem, &[])), complaint);
    }
}

#[test]
fn what_cannot_be_followed_in_a_polygon_package_is_named() {
    let testset =
        "<testset><time-limit>500</time-limit><memory-limit>67108864</memory-limit></testset>";
    for (judging, rest, complaint) in
        [("run-count='2'", "", "problem.xml:2: <judging>"), ("", "<checker>", "problem.xml:3: ")]
    {
        let xml = format!("<problem>\n<judging {judging}>{testset}</judging>\n{rest}</problem>");
        assert_has(&complaint_about(&package(&[("problem.xml", &xml)])), complaint);
    }
}

#[test]
fn a_library_checker_problem_needs_its_generated_tests_and_answers() {
    let folder = package(&[("info.toml", "timelimit = 5.0"), ("checker.cpp", "")]);
    assert_has(&complaint_about(&folder), "generate.py makes them");
    folder.write("cases/in/a.in", "1");
    assert_has(&complaint_about(&folder), "cases/out/a.out");
}
