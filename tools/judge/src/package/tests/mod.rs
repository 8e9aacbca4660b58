mod default_validator;

use crate::task::Request;
use crate::testing::{Folder, assert_has, task, verdicts_of_cat};
use judge_runner::CommandLine;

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
        ("validation: { interactive: true }", "the package has none"),
        ("limits:\n  memory: 1\n  memory: 2", "problem.yaml:3: memory: this key stands twice"),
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

#[test]
fn only_the_samples_and_the_secret_tests_are_judged() {
    let others = ["data/bad/1.in", "data/testing_tool_test/1.in", "data/invalid_input/1.in"];
    let folder = kattis("", &others.map(|name| (name, "1")));
    for directory in ["cases", "cases/data"] {
        let request =
            Request { directory: Some(folder.root.join(directory)), ..folder.request("") };
        assert_eq!(verdicts_of_cat(&task(&request)), "AC");
    }
}

#[test]
fn what_does_not_concern_the_judge_does_not_stop_it() {
    for (problem, file) in [
        ("name: a\nname: b\nlimits: { code: 1, code: 2 }", "README.md"),
        ("validation: { interactive: false }", "README.md"),
        ("flags: &flags case_sensitive\nvalidator_flags: *flags", "README.md"),
        ("", "include/java/Main.java"),
    ] {
        assert_eq!(
            verdicts_of_cat(&task(&kattis(problem, &[(file, "")]).request(""))),
            "AC",
            "{problem}"
        );
    }
}

#[test]
fn included_files_are_refused_only_for_the_solutions_that_would_get_them() {
    for (included, source, is_refused) in [
        ("cpp", "a.cpp", true),
        ("cpp", "a.py", false),
        ("java", "a.rs", false),
        ("default", "a.rs", true),
    ] {
        let folder = kattis("", &[(&format!("include/{included}/grader"), ""), (source, "")]);
        let command = Some(CommandLine::program(&folder.root.join("cases").join(source)));
        let request = Request { command, ..folder.request("") };
        assert_eq!(task(&request).plan.is_err(), is_refused, "{included} {source}");
    }
}

#[test]
fn the_one_validator_is_found_among_other_files() {
    for (validator, source) in [("v/check.cpp", "v"), ("check.py", "check.py")] {
        for other in ["README.md", "validator_template.cpp", "check.cpp.template", "testlib.h"] {
            let files = [validator, other].map(|name| format!("output_validators/{name}"));
            let folder =
                kattis("validation: { interactive: true }", &[(&files[0], ""), (&files[1], "")]);
            let plan = task(&folder.request("")).plan.unwrap();
            assert_eq!(plan.sources(), [folder.root.join("cases/output_validators").join(source)]);
            assert!(plan.rules.is_interactive());
        }
    }
}

#[test]
fn a_package_with_only_domjudges_file_has_its_limit_and_the_default_validator() {
    for [input, answer] in [["data/secret/1.in", "data/secret/1.ans"], ["1.in", "1.out"]] {
        let folder = package(&[
            ("domjudge-problem.ini", "timelimit = 7"),
            (input, "yes  1"),
            (answer, "YES 1"),
        ]);
        let request = folder.request("");
        assert_eq!(task(&request).plan.unwrap().rules.limits.cpu.as_secs(), 7);
        assert_eq!(verdicts_of_cat(&task(&request)), "AC");
    }
}

#[test]
fn the_output_limit_is_eight_mebibytes_unless_an_answer_needs_more() {
    for (problem, answer_mib, limit_mib) in
        [("", 0, 8), ("", 9, 18), ("limits: { output: 3 }", 9, 3)]
    {
        let folder = kattis(problem, &[("data/secret/1.ans", &"7".repeat(answer_mib << 20))]);
        assert_eq!(task(&folder.request("")).plan.unwrap().rules.limits.output_mib, limit_mib);
    }
}
