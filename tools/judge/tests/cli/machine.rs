//! What the machine does to a run is not the solution's fault.

use crate::{Folder, MISBEHAVE, Outcome};

impl Folder {
    /// Runs a shell script in which `"$@"` is the judge on this folder's cases.
    fn test_within(&self, script: &str, command: &str, flags: &[&str]) -> Outcome {
        let mut shell = self.prepared("sh");
        shell.args(["-c", script, "sh", env!("CARGO_BIN_EXE_judge"), "test", "-d", "cases"]);
        self.outcome(shell.args(["-c", command]).args(flags))
    }
}

#[test]
fn time_in_which_the_judge_is_suspended_does_not_count() {
    let folder = Folder::with_case("", "ok");
    let solution = "kill -STOP $PPID; sleep 1.5; kill -CONT $PPID; echo ok";
    folder.test(solution, &["-t", "0.1"]).is(0, &["AC"]);
}

#[test]
#[cfg(target_os = "linux")]
fn time_spent_waiting_for_a_core_does_not_count() {
    let script = r#"core=$(sed -n 's/Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)
        taskset -c $core timeout 100 sh -c 'while :; do :; done' & rival=$!
        taskset -c $core "$@"; status=$?; kill $rival; exit $status"#;
    // It gets a thirtieth of the core, and so takes about two seconds.
    let solution = format!("nice -n 15 {}", *MISBEHAVE);
    let folder = Folder::with_case("work 60;print ok", "ok");
    folder.test_within(script, &solution, &["-t", "0.12"]).is(0, &["AC"]);
}

#[test]
fn an_ignored_hang_up_stays_ignored() {
    let folder = Folder::with_case("", "ok");
    let solution = "kill -HUP $PPID; sleep 0.05; echo ok";
    folder.test_within(r#"trap '' HUP; exec "$@""#, solution, &[]).is(0, &["AC"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_judges_own_memory_is_not_the_solutions() {
    let folder = Folder::with_case("print ok", "ok");
    folder.case("b", "touch 20;print ok", "ok");
    // Long names make it as large as very many cases would.
    for number in 0..20_000 {
        let name = folder.path(format!("cases/z{number:0200}.in"));
        std::fs::hard_link(folder.path("cases/a.in"), name).unwrap();
    }
    let first_two = |command: &str| {
        folder.test_within(r#""$@" | grep -m2 '^[A-Z]'"#, command, &["-m", "8", "-j", "1"])
    };
    first_two(&MISBEHAVE).is(0, &["AC", "MLE"]);
    first_two("./missing").is(0, &["ERR", "ERR"]);
}

#[test]
fn a_small_hard_stack_limit_is_named() {
    let folder = Folder::with_case("recurse 40000;print ok", "ok");
    let outcome = folder.test_within(r#"ulimit -s 8192; exec "$@""#, &MISBEHAVE, &[]);
    outcome.is(1, &["RE"]).says("hard stack limit (ulimit -Hs) is 8 MiB");
}

#[test]
fn a_missing_temporary_folder_is_named() {
    let folder = Folder::with_case("flood 1", "");
    for flags in [&[][..], &["--checker", "true"], &["--input-file", "in"]] {
        let outcome = folder.test_within(r#"TMPDIR=gone exec "$@""#, &MISBEHAVE, flags);
        outcome.is(2, &["ERR"]).says("in gone, which TMPDIR names");
    }
}

#[test]
fn a_folder_that_only_looks_like_the_judges_is_left_alone() {
    let folder = Folder::with_case("", "");
    let names = ["judge-run-logs", "judge-run-a1B2c3", "judge-referee-1-00000000"];
    names.iter().for_each(|name| folder.write(&format!("tmp/{name}/notes"), "mine"));
    let arguments = ["test", "-c", "true", "-d", "cases", "--input-file=i", "--checker=true"];
    assert!(folder.command(&arguments).output().unwrap().status.success());
    assert!(names.iter().all(|name| folder.read(&format!("tmp/{name}/notes")) == "mine"));
}

#[test]
fn a_thread_has_the_stack_that_it_has_on_a_site() {
    let folder = Folder::with_case("recurse-in-thread 8000;print ok", "ok");
    let outcome = folder.test_within(r#"RUST_MIN_STACK=99999999 exec "$@""#, &MISBEHAVE, &[]);
    outcome.is(1, &["RE"]).says("stack_size");
}

#[test]
#[cfg(target_os = "linux")]
fn a_solution_that_opens_its_stdin_anew_finds_no_byte_order_mark() {
    // Like a mapping, this starts at the file's first byte.
    let folder = Folder::with_case("\u{feff}7\n", "2");
    folder.test("sh -c 'cat /dev/stdin | wc -c'", &[]).is(0, &["AC"]);
}

#[test]
#[cfg(target_os = "linux")]
fn without_proc_a_dialogue_still_blames_the_right_side() {
    let folder = Folder::with_case("", "");
    let shim = r#"#include <dlfcn.h>
        #include <string.h>
        void *opendir(const char *name) {
            void *(*real)(const char *) = dlsym(RTLD_NEXT, "opendir");
            return real(strcmp(name, "/proc") ? name : "/nowhere");
        }"#;
    folder.write("shim.c", shim);
    let mut compiler = folder.prepared("cc");
    compiler.args(["-D_GNU_SOURCE", "-shared", "-fPIC", "-o", "shim.so", "shim.c", "-ldl"]);
    assert!(compiler.status().unwrap().success());
    for (solution, interactor, verdict) in [
        ("echo 1; read n", "read n; sleep 1.4; echo 2", "AC"),
        ("echo 7; exit 9", "read n; sleep 0.1; exit 1", "WA"),
        ("read n; exit 9", "echo 1; read n || exit 1", "RE"),
        ("read n; read n", "echo 1; read n", "TLE"),
    ] {
        let flags = ["-t", "0.05", "--interactor", &format!("{interactor}; :")];
        let outcome = folder.test_within(r#"LD_PRELOAD=./shim.so exec "$@""#, solution, &flags);
        assert_eq!(outcome.verdicts(), [verdict], "{solution}");
        assert!(!outcome.stdout.contains("flush"), "/proc was read");
    }
}
