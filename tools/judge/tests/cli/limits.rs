use crate::{Folder, MISBEHAVE, Outcome};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::Duration;

fn obey(script: &str, flags: &[&str]) -> Outcome {
    Folder::with_case(script, "ok").test(&MISBEHAVE, flags)
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    assert!((0..1000).any(|_| holds() || (std::thread::sleep(Duration::from_millis(10)), false).1));
}

/// Whether the process whose id is in the file `child` has ended.
fn child_is_gone(folder: &Folder) -> bool {
    let id = std::fs::read_to_string(folder.path("child")).unwrap();
    let state = match std::fs::read_to_string(format!("/proc/{}/stat", id.trim())) {
        _ if cfg!(not(target_os = "linux")) => String::from_utf8(
            Command::new("ps").args(["-ostat=", "-p", id.trim()]).output().unwrap().stdout,
        )
        .unwrap(),
        stat => stat.unwrap_or_default().rsplit(") ").next().unwrap().into(),
    };
    state.is_empty() || state.starts_with('Z')
}

#[test]
fn a_loop_is_tle_by_cpu_time() {
    obey("print ok;spin", &["-t", "0.1"]).is(1, &["TLE"]).says("more than 100ms of CPU time");
}

#[test]
fn a_sleeper_has_three_times_the_limit_and_a_second() {
    obey("sleep 300;print ok", &["-t", "0.2"]).is(0, &["AC"]);
    obey("sleep", &["-t", "0.05"]).is(1, &["TLE"]).says("blocked after 1.15s");
}

#[test]
fn ignoring_sigterm_does_not_help() {
    Folder::with_case("", "")
        .test("trap '' TERM; while :; do :; done", &["-t", "0.1"])
        .is(1, &["TLE"]);
}

#[test]
fn neighbours_cannot_cause_a_tle() {
    let folder = Folder::new();
    (1..=3).for_each(|name| folder.case(&name.to_string(), "contend marks;print ok", "ok"));
    folder.test(&MISBEHAVE, &["-t", "0.5", "-j", "3"]).is(0, &["AC"; 3]);
}

#[test]
fn only_one_tle_is_confirmed_by_a_second_run() {
    let folder = Folder::new();
    (1..=6).for_each(|name| folder.case(&name.to_string(), "", ""));
    folder.test("echo >>runs; while :; do :; done", &["-t", "0.1", "-j", "2"]).is(1, &["TLE"; 6]);
    assert_eq!(folder.read("runs").len(), 7);
}

#[test]
fn memory_is_the_resident_peak() {
    obey("touch 40;print ok", &["-m", "32"]).is(1, &["MLE"]).says("more than 32 MiB");
    obey("touch 24;reserve 1024;print ok", &["-m", "32"]).is(0, &["AC"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_runaway_is_stopped_long_before_it_is_done() {
    let report = &obey("touch 2048;print ok", &["-m", "32", "-t", "20", "--json"]).objects()[0];
    assert!(
        report["verdict"] == "MLE" && report["memory_kib"].as_u64() < Some(1 << 20),
        "{report}"
    );
}

#[test]
fn a_large_output_does_not_count_against_later_cases() {
    let folder = Folder::with_case("print ok;flood 40", "ok");
    folder.case("b", "print ok", "ok");
    folder.test(&MISBEHAVE, &["-m", "8", "-j", "1", "-t", "20"]).is(0, &["AC", "AC"]);
}

#[test]
fn the_stack_grows_to_the_memory_limit_and_overflows_plainly() {
    obey("recurse 40000;print ok", &[]).is(0, &["AC"]);
    obey("recurse", &["-m", "32"]).is(1, &["RE"]).says("overflowed its stack");
}

#[test]
fn a_stack_limit_may_lie_on_either_side_of_the_memory_limit() {
    let deep = "recurse 40000;print ok";
    obey(deep, &["--stack-limit", "16"]).is(1, &["RE"]).says("at the 16 MiB stack limit");
    obey(deep, &["--stack-limit", "256", "-m", "16"]).is(1, &["MLE"]);
    obey("touch 40;print ok", &["--stack-limit", "16"]).is(0, &["AC"]);
    let abort = obey("touch 40;abort", &["--stack-limit", "16"]);
    assert!(!abort.is(1, &["RE"]).stdout.contains("stack"));
}

#[test]
fn endless_output_is_ole_and_only_its_start_is_kept_until_the_next_run() {
    let folder = Folder::with_case("flood", "ok");
    folder.test(&MISBEHAVE, &["-t", "20"]).is(1, &["OLE"]).says("more than 256 MiB");
    let kept = folder.path("target/outputs/cases/a.txt");
    assert_eq!(kept.metadata().unwrap().len(), 1 << 20);
    folder.test("echo ok", &[]).is(0, &["AC"]);
    assert!(!kept.exists());
}

#[test]
fn stderr_changes_no_verdict() {
    obey("complain 300;print ok", &["-t", "20", "-m", "16"]).is(0, &["AC"]);
    assert!(obey("complain", &["-t", "0.1"]).is(1, &["TLE"]).stdout.len() < 1000);
}

#[test]
fn a_crash_says_why_even_after_the_right_answer() {
    obey("print ok;exit 3", &[]).is(1, &["RE"]).says("exit status 3");
    obey("print ok;abort", &[]).is(1, &["RE"]).says("killed by SIGABRT");
    obey("panic out of bounds", &[]).is(1, &["RE"]).says("out of bounds").says("misbehave.rs:");
}

#[test]
#[cfg(target_os = "linux")]
fn limits_hold_for_the_whole_group_under_a_shell() {
    let through_shell = |script, flags| {
        Folder::with_case(script, "ok").test(&format!("{}; exit $?", *MISBEHAVE), flags)
    };
    through_shell("spin", &["-t", "0.2"]).is(1, &["TLE"]).says("of CPU time");
    through_shell("touch 200;sleep", &["-m", "32"]).is(1, &["MLE"]);
    through_shell("abort", &[]).is(1, &["RE"]).says("SIGABRT");
    let two = format!("for _ in 1 2; do echo 'touch 40;sleep' | {} & done; wait", *MISBEHAVE);
    Folder::with_case("", "").test(&two, &["-m", "50"]).is(1, &["MLE"]);
}

#[test]
fn a_child_that_holds_the_output_is_killed_and_not_waited_for() {
    let folder = Folder::with_case("", "ok");
    folder.test("sleep 600 & echo $! >child; echo ok", &[]).is(0, &["AC"]);
    eventually(|| child_is_gone(&folder));
}

#[test]
fn input_may_go_unread() {
    Folder::with_case(vec![b'7'; 1 << 22], "ok").test("echo ok", &[]).is(0, &["AC"]);
}

#[test]
fn an_interruption_leaves_nothing_behind() {
    let hang = "sleep 600 & echo $! >id; mv id child; wait; :";
    let calls: [&[&str]; 3] = [
        &["test", "-c", hang],
        &["test", "-c", "cat", "--checker", hang],
        &["stress", "-c", hang, "--brute", "cat", "--generator", "echo"],
    ];
    for (call, signal) in calls.into_iter().zip([libc::SIGINT, libc::SIGTERM, libc::SIGINT]) {
        let folder = Folder::with_case("", "");
        let mut judge = folder
            .command(call)
            .args(["-d", "cases", "-t", "100"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        eventually(|| folder.path("child").exists());
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", judge.id())])
            .status()
            .unwrap();
        assert_eq!(judge.wait().unwrap().signal(), Some(signal));
        eventually(|| child_is_gone(&folder));
        folder.assert_no_temporary_files();
    }
}
