//! A package is judged by its own rules.

use crate::Folder;

fn package(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| folder.write(&format!("cases/{name}"), text));
    folder
}

fn kattis(problem: &str, files: &[(&str, &str)]) -> Folder {
    let case =
        [("problem.yaml", problem), ("data/secret/1.in", "5\n"), ("data/secret/1.ans", "6\n")];
    package(&[&case, files].concat())
}

fn polygon(judging: &str, assets: &str, files: &[(&str, &str)]) -> Folder {
    let xml = format!(
        "<problem>\n<judging {judging}><testset name='tests'>\n\
         <time-limit>500</time-limit><memory-limit>67108864</memory-limit><test-count>2</test-count>\n\
         <input-path-pattern>tests/%02d</input-path-pattern>\n\
         <answer-path-pattern>tests/%02d.a</answer-path-pattern>\n\
         <tests><test group='small' points='0'/><test group='large' points='7.5'/></tests></testset></judging>\n\
         <assets>{assets}</assets></problem>"
    );
    let tests = [
        ("tests/01", "1\r\n"),
        ("tests/01.a", "1\r\n"),
        ("tests/02", "2\n"),
        ("tests/02.a", "2\n"),
    ];
    package(&[&[("problem.xml", xml.as_str())], &tests[..], files].concat())
}

#[test]
fn each_group_has_its_own_arguments_and_a_flag_wins() {
    let folder = package(&[
        (
            "problem.yaml",
            "limits:\n  memory: 64\n  output: 1\nvalidator_flags: float_absolute_tolerance 0.5",
        ),
        ("domjudge-problem.ini", "timelimit='0.5'"),
        ("data/sample/1.in", "yes 1.4"),
        ("data/sample/1.ans", "YES 1"),
        ("data/sample/1.out", "for the statement"),
        ("data/secret/testdata.yaml", "output_validator_flags: case_sensitive"),
        ("data/secret/deep/2.in", "yes 1.4"),
        ("data/secret/deep/2.ans", "YES 1"),
    ]);
    let summary =
        "cases: from the Kattis package: 500ms, 64 MiB, 1 MiB of output, the default validator\n";
    folder.test("cat", &[]).is(1, &["AC", "WA"]).says(summary);
    folder.test("cat", &["--ignore-case", "-t", "1"]).is(0, &["AC", "AC"]).says("(but 1s is set)");
    folder.test("cat", &["--compare", "tokens"]).is(1, &["WA", "WA"]);
    folder.test("seq 200000", &[]).is(1, &["OLE", "OLE"]).says("more than 1 MiB");
    folder.judge(&["test", "-c", "cat", "-d", "cases/data/sample"]).is(0, &["AC"]);
    folder.judge(&["test", "-c", "cat", "-d", "."]).is(1, &["AC", "WA"]);
}

#[test]
fn a_validator_is_built_and_decides_by_its_own_protocol() {
    let run = "read n <\"$1\"; read found; echo \"$4 got $found\" >\"$3judgemessage.txt\"\n\
        echo 2.5 >\"$3score.txt\"; [ $found = $((n + {{step}})) ] && exit 42; exit $found";
    let folder = kattis(
        "problem_format_version: 2025-09\ntype: [scoring]\nconstants: { step: 2 }",
        &[
            ("output_validator/build", "cp source run"),
            ("output_validator/source", run),
            ("data/secret/1.yaml", "output_validator_args: [it]\nargs: [7]"),
        ],
    );
    folder
        .test("echo", &[])
        .is(0, &["AC"])
        .says("score 2.5; it got 7")
        .says("no time limit, so 2s is used");
    folder.test("echo 43; :", &[]).is(1, &["WA"]).says("the validator says:\n      it got 43");
    folder.test("echo 0; :", &[]).is(2, &["ERR"]).says("the validator is broken: exit status 0");
}

#[test]
fn a_validator_may_be_several_files_in_a_recent_cpp() {
    let files = [
        ("output_validators/v/main.cc", "int status();\nint main() { return status(); }"),
        (
            "output_validators/v/status.cc",
            "consteval int ok() { return 42; }\nint status() { return ok(); }",
        ),
    ];
    kattis("validation: custom", &files).test("cat", &[]).is(0, &["AC"]);
    kattis("validation: default", &files).test("cat", &[]).is(1, &["WA"]);
}

#[test]
fn a_validator_talks_to_the_solution_and_asks_for_further_passes() {
    let validator = "read n <\"$1\"; [ $4 = talk ] && echo $n; read reply; [ $reply = $n ] || exit 43\n\
        [ $n = 6 ] || echo $((n + 1)) >\"$3nextpass.in\"; exit 42";
    for (kind, argument) in [("multi-pass", "listen"), ("multi-pass interactive", "talk")] {
        let problem = format!("validation: custom {kind}\nvalidator_flags: {argument}");
        let folder = kattis(&problem, &[("output_validators/v/run", validator)]);
        folder.test("head -1", &[]).is(0, &["AC"]);
        folder.test("echo 5", &[]).is(1, &["WA"]).says("MiB  run 2\n");
        folder.test("head -1; false", &[]).is(1, &["RE"]).says("MiB  run 1\n");
        folder.write("cases/data/secret/1.in", "4");
        folder.test("head -1", &[]).is(2, &["ERR"]).says("more than the package's 2 passes");
    }
}

#[test]
fn what_cannot_be_run_is_named() {
    for (problem, file, complaint) in [
        ("validation: custom", "output_validators/Check.java", "Check.java is not in C, C++"),
        ("", "data/secret/1.files/a", "secret/1.files"),
        ("", "include/default/main.rs", "the files in cases/include/default"),
    ] {
        kattis(problem, &[(file, "")]).test("echo 6", &[]).is(2, &["ERR"]).says(complaint);
    }
}

#[test]
fn a_polygon_package_has_its_checker_its_files_its_groups_and_all_its_tests() {
    let checker = "import sys\nsys.exit([open(name, 'rb').read() for name in sys.argv[2:]] not in ([b'1\\n'] * 2, [b'2\\n'] * 2))";
    let assets = "<checker><source path='files/check.py'/></checker>";
    let folder = polygon("input-file='a.in'", assets, &[("files/check.py", checker)]);
    let summary = "from the Polygon package: 500ms, 64 MiB, a.in, its checker\n";
    folder
        .test("cat a.in", &[])
        .is(0, &["AC", "AC"])
        .says(summary)
        .says("cases/large: AC, 1 passed");
    folder.test("echo 1", &[]).is(1, &["AC", "WA"]);
    std::fs::remove_file(folder.path("cases/tests/02")).unwrap();
    folder
        .test("cat a.in", &[])
        .is(2, &["AC", "ERR"])
        .says("test 2 of 2 is missing; run the package's doall.sh");
}

#[test]
fn the_second_run_of_a_polygon_package_reads_the_message_or_talks() {
    let interactor = "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\n\
        open(sys.argv[2], 'w').write(input() + '0\\n')";
    let checker = "import sys\nfirst, last, _ = (open(name).read().strip() for name in sys.argv[1:])\n\
        print(first, 'became', last)";
    for (runs, result) in
        [("", "2 became 20\n"), ("<runs><run>1</run><run>2</run></runs>", "2 became 200\n")]
    {
        let assets = format!(
            "<checker><source path='c.py'/></checker><interactor><source path='i.py'/>{runs}</interactor>"
        );
        let folder = polygon("run-count='2'", &assets, &[("i.py", interactor), ("c.py", checker)]);
        folder.test("head -1", &["--case", "02"]).is(0, &["AC"]).says(result);
    }
}

#[test]
fn a_library_checker_problem_has_its_limit_and_its_common_headers() {
    let folder = package(&[
        ("info.toml", "timelimit = 5.0"),
        ("checker.cpp", "#include \"status.h\"\nint main() { return STATUS; }"),
    ]);
    folder.write("common/status.h", "#define STATUS 0");
    folder.write("cases/in/a.in", "1");
    folder.write("cases/out/a.out", "2");
    folder
        .test("cat", &[])
        .is(0, &["AC"])
        .says("Library Checker package: 5s, 1024 MiB, its checker");
}

#[test]
fn a_rust_file_of_either_edition_is_a_command() {
    let folder = Folder::with_case("", "1");
    folder.write("old.v2.rs", "fn main() { let gen = 1; println!(\"{gen}\") }");
    folder.test("old.v2.rs", &[]).is(0, &["AC"]);
    folder.write("old.v2.rs", "fn main() { missing() }");
    folder.test("old.v2.rs", &[]).is(1, &["CE"]).says("old.v2.rs:1:13");
}

#[test]
fn all_of_a_polygon_tests_points_are_ac_and_a_solution_knows_that_it_is_online() {
    let checker = "#!/bin/sh\necho points $(cat \"$2\") >&2; exit 7";
    let folder =
        polygon("", "<checker><source path='check'/></checker>", &[("check/run", checker)]);
    folder.test("echo 7.5", &[]).is(0, &["AC", "AC"]);
    folder.test("echo 7", &["--case", "02"]).is(1, &["WA"]);
    folder.test("echo 0", &[]).is(1, &["RAN", "WA"]);
    let source =
        "int puts(const char *);\nint main(void) {\n#ifdef ONLINE_JUDGE\nputs(\"7.5\");\n#endif\n}";
    folder.write("a.c", source);
    folder.test("a.c", &[]).is(0, &["AC", "AC"]);
}
