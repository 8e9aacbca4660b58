//! Commands whose first word is a source file. A compiler for C is there wherever Rust can link.

use crate::{Folder, Outcome};
use std::os::unix::fs::PermissionsExt;

const PRINT: &str =
    "#include \"my word.h\"\nint puts(const char *);\nint main(void) { puts(WORD); }";

fn write_program(folder: &Folder, name: &str, text: &str) {
    folder.write(name, text);
    std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

fn test_with(folder: &Folder, variables: &[(&str, &str)], arguments: &[&str]) -> Outcome {
    let mut command = folder.command(&[&["test", "-d", "cases"], arguments].concat());
    folder.outcome(command.envs(variables.iter().copied()))
}

#[test]
fn a_file_is_compiled_once_and_again_when_a_header_or_a_flag_changes() {
    let folder = Folder::with_case("", "yes");
    folder.write("a.cpp", PRINT);
    folder.write("my word.h", "#ifndef WORD\n#define WORD \"yes\"\n#endif");
    folder.write("cc.sh", "echo \"$@\" >>calls; exec cc -x c \"$@\"");
    let home = folder.path("").canonicalize().unwrap();
    let compiler = ("CXX", "sh cc.sh");
    for command in ["a.cpp", "./a.cpp argument", "a.cpp | cat", "~/a.cpp"] {
        test_with(&folder, &[compiler, ("HOME", home.to_str().unwrap())], &["-c", command])
            .is(0, &["AC"]);
    }
    assert_eq!(folder.read("calls").matches("-O2").count(), 1);
    test_with(&folder, &[compiler, ("CXXFLAGS", "'-DWORD=\"no\"'")], &["-c", "a.cpp"])
        .is(1, &["WA"]);
    folder.write("older.h", "#define WORD \"no\"");
    folder.outcome(
        folder.prepared("sh").args(["-c", "touch -t 200001010000 older.h; mv older.h my*.h"]),
    );
    test_with(&folder, &[compiler], &["-c", "a.cpp"]).is(1, &["WA"]);
}

#[test]
fn a_file_that_does_not_compile_is_ce_for_a_solution_and_otherwise_err() {
    let folder = Folder::with_case("", "");
    // An archive from Windows leaves a file executable.
    write_program(&folder, "bad.c", "int main(void) { return missing; }");
    folder.test("bad.c", &[]).is(1, &["CE"]).says("bad.c:1:").says("missing");
    for flag in ["--checker", "--interactor"] {
        folder
            .test("true", &[flag, "bad.c"])
            .is(2, &["ERR"])
            .says("does not compile")
            .says("missing");
    }
    test_with(&folder, &[("CC", "no-such-cc")], &["-c", "bad.c"])
        .is(2, &["ERR"])
        .says("`no-such-cc`");
}

#[test]
fn a_python_file_is_interpreted_unless_it_can_run_by_itself() {
    let folder = Folder::with_case("", "cases");
    folder.write("a.py", "");
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    write_program(
        &folder,
        "bin/python3",
        "#!/bin/sh\n[ $1 = -c ] || { test -f \"$1\" && echo $2; }",
    );
    test_with(&folder, &[("PATH", &path)], &["-c", "a.py cases"]).is(0, &["AC"]);
    test_with(&folder, &[("PATH", "/nowhere")], &["-c", "a.py"]).is(2, &["ERR"]).says("`python3`");
    write_program(&folder, "a.py", "#!/bin/sh\necho cases");
    test_with(&folder, &[("PATH", "/nowhere")], &["-c", "a.py"]).is(0, &["AC"]);
}

#[test]
fn stress_takes_source_files_too() {
    let folder = Folder::new();
    folder.write("my word.h", "#define WORD \"yes\"");
    folder.write("brute.c", PRINT);
    folder.write("gen.c", "int puts(const char *);\nint main(int n, char **a) { puts(a[2]); }");
    let programs = ["-c", "gen.c x no", "--brute", "brute.c", "--generator", "gen.c"];
    folder
        .judge(&[&["stress", "-d", "cases", "--duration", "0.1"], &programs[..]].concat())
        .is(1, &["WA"]);
    assert_eq!(folder.read("cases/stress-1.out"), "yes\n");
}
