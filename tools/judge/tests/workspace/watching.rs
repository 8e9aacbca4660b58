//! `make watch` judges each save.

use crate::import::{Listener, message};
use crate::{Copy, RIGHT, WRONG, solution, wait_until};

fn watch(copy: &Copy) -> Listener {
    let mut watch = Listener::of(copy, "watch");
    watch.read_until("watching");
    watch
}

/// The next thing that happens is that `name` is judged, with this verdict.
#[track_caller]
fn expect(watch: &mut Listener, name: &str, verdict: &str) {
    let text = watch.read_until(&format!("\n{name}: {}", verdict.trim()));
    assert!(text.starts_with(&format!("\n--- {name} ---")), "{text}");
    assert!(text.contains(&format!("\n{verdict} {name}")), "{text}");
}

#[test]
fn each_kind_of_save_is_judged_and_nothing_else_is() {
    let copy = Copy::with(&["a", "b"]);
    copy.use_library("b", "../../../factor");
    let watch = &mut watch(&copy);
    copy.solve("a", RIGHT);
    expect(watch, "a", "AC ");
    assert!(copy.submission("a").is_some());

    // Were any of these a save, `a` would come first below.
    copy.run("cd crates/a/src && touch .main.rs.swp main.rs~ 4913 && cat main.rs", 0, &[]);
    copy.write("../factor/src/lib.rs", "pub const FACTOR: u64 = 3;");
    expect(watch, "b", "WA ");
    assert!(copy.submission("a").is_some());

    copy.write("crates/a/src/.saving", &solution(WRONG));
    copy.run("mv crates/a/src/.saving crates/a/src/main.rs", 0, &[]);
    expect(watch, "a", "WA ");
    assert_eq!(copy.submission("a"), None);

    copy.write("testdata/a/one.out", "63");
    expect(watch, "a", "AC ");
    copy.append("crates/a/Cargo.toml", "time-limit =");
    expect(watch, "a", "ERR");
    assert_eq!(copy.submission("a"), None);
}

#[test]
fn a_library_save_passes_over_problems_that_are_still_the_template() {
    let copy = Copy::with(&["a", "b"]);
    copy.use_library("a", "../factor");
    copy.use_library("b", "../factor");
    copy.write("crates/b/src/main.rs", &format!("// B\n\n{}", copy.read("template/main.rs")));
    let watch = &mut watch(&copy);
    copy.append("crates/factor/src/lib.rs", "// saved");
    expect(watch, "a", "AC ");
}

#[test]
fn a_clicked_problem_is_judged_from_its_first_save() {
    let copy = Copy::new();
    copy.use_bare_template();
    let watch = &mut watch(&copy);
    let page = message("A", "https://codeforces.com/contest/1/problem/A", &[("4\n", "8\n")]);
    assert_eq!(watch.import(&page), "cf1a");
    copy.solve("cf1a", RIGHT);
    expect(watch, "cf1a", "AC ");
    copy.write("testdata/cf1a/sample-1.out", "9");
    expect(watch, "cf1a", "WA ");
}

#[test]
fn a_save_cancels_the_run_and_ctrl_c_leaves_nothing() {
    let copy = Copy::with(&["a"]);
    copy.append("crates/a/Cargo.toml", "time-limit = 1000");
    let endless = "{ std::fs::write(\"pid\", std::process::id().to_string()).unwrap(); \
        std::thread::sleep(std::time::Duration::from_secs(900)); n }";
    let start_endless_run = || {
        copy.write("pid", "");
        copy.solve("a", endless);
        wait_until("the case runs", || !copy.read("pid").is_empty());
    };
    let is_running = "kill -0 $(cat pid)";
    let mut watch = watch(&copy);
    start_endless_run();
    copy.run(is_running, 0, &[]);
    copy.solve("a", RIGHT);
    expect(&mut watch, "a", "AC ");
    copy.run(is_running, 1, &[]);

    start_endless_run();
    assert_eq!(copy.submission("a"), None);
    assert_eq!(watch.interrupt(&copy), Some(libc::SIGINT));
    copy.run(is_running, 1, &[]);
    assert_eq!(self::watch(&copy).interrupt(&copy), Some(libc::SIGINT));
}

#[test]
fn a_second_solution_is_judged_under_its_name() {
    let copy = Copy::with(&["a"]);
    let watch = &mut watch(&copy);
    copy.solve("a", RIGHT);
    expect(watch, "a", "AC ");
    copy.write("crates/a/src/bin/other.rs", &solution(WRONG));
    expect(watch, "a:other", "WA ");
    assert!(copy.submission("a").is_some());
    copy.write("testdata/a/one.out", "63");
    expect(watch, "a:other", "AC ");
    assert!(copy.submission("a").is_none() && copy.submission("a/other").is_some());
}

#[test]
fn after_a_library_save_the_others_get_a_line_and_the_problem_in_hand_the_last() {
    let copy = Copy::with(&["a", "b"]);
    copy.use_library("b", "../factor");
    copy.run("touch -t 200001010000 crates/b/src/main.rs", 0, &[]);
    copy.use_library("a", "../factor");
    let watch = &mut watch(&copy);
    copy.write("crates/factor/src/lib.rs", "pub const FACTOR: u64 = 3;");
    let text = watch.read_until("\na: ");
    let state = "WA on one (0 passed, 1 failed)";
    assert!(text.ends_with(&format!("1 failed\nalso b: {state}\na: {state}\n")), "{text}");
}

#[test]
fn a_file_that_is_still_being_written_gets_few_rounds() {
    let copy = Copy::with(&["a"]);
    copy.solve("a", "{ std::thread::sleep(std::time::Duration::from_millis(300)); n * 2 }");
    let watch = &mut watch(&copy);
    copy.run("for n in $(seq 30); do echo; sleep 0.04; done >>testdata/a/one.in", 0, &[]);
    let text = watch.read_until("\na: AC");
    assert!(text.matches("---\n").count() <= 6, "{text}");
}

#[test]
fn a_library_that_leaves_and_comes_back_is_still_watched() {
    let copy = Copy::with(&["a"]);
    copy.use_library("a", "../../../libraries/factor");
    let watch = &mut watch(&copy);
    copy.run("cp -R ../libraries ../spare && rm -r ../libraries", 0, &[]);
    watch.read_until("\na: ERR");
    copy.run("cp -R ../spare ../libraries", 0, &[]);
    watch.read_until("\na: AC");
    copy.write("../libraries/factor/src/lib.rs", "pub const FACTOR: u64 = 3;");
    watch.read_until("\na: WA");
    assert_eq!(copy.submission("a"), None);
}

#[test]
#[cfg(target_os = "linux")]
fn a_problem_that_was_made_while_events_were_dropped_is_watched() {
    let copy = Copy::with(&["a"]);
    let watch = &mut watch(&copy);
    let capacity = std::fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    copy.run(&format!("kill -STOP {}", watch.id()), 0, &[]);
    // The system merges two equal events in a row.
    for _ in 0..capacity.trim().parse::<u32>().unwrap().min(1 << 20) / 2 + 9 {
        copy.read("crates/a/Cargo.toml");
        copy.read("crates/a/src/main.rs");
    }
    copy.run("cp -R crates/a crates/b && cp -R testdata/a testdata/b", 0, &[]);
    copy.replace("crates/b/Cargo.toml", "'a'", "'b'");
    copy.run(&format!("kill -CONT {}", watch.id()), 0, &[]);
    expect(watch, "b", "AC ");
    copy.solve("b", WRONG);
    expect(watch, "b", "WA ");
}

#[test]
fn the_watch_outlives_a_folder_that_it_cannot_read_and_the_loss_of_its_tools() {
    let copy = Copy::with(&["a"]);
    // The superuser can read it all the same.
    copy.run("mkdir -m 0 crates/a/locked", 0, &[]);
    // These copies stand for the tools, which the script makes again as cargo would.
    let build = "build() { mkdir -p \"$target/copies\"; for binary; do built=$target/copies/$binary; \
        [ -e \"$built\" ] || cp \"$target/tools/$binary\" \"$built\"; done; }";
    copy.append("scripts/tool.sh", build);
    let watch = &mut watch(&copy);
    copy.run("rm -r \"$CARGO_TARGET_DIR/copies\"", 0, &[]);
    copy.solve("a", RIGHT);
    expect(watch, "a", "AC ");
    copy.run("rmdir crates/a/locked", 0, &[]);
}

#[test]
fn a_checkers_header_wakes_the_watch_and_the_file_of_best_scores_does_not() {
    let copy = Copy::with(&["a"]);
    copy.append("crates/a/Cargo.toml", "score = 'max'\nchecker = 'check.c'");
    let checker = "int puts(const char *);\nint main(void) { puts(WORDS); return 0; }";
    copy.write("crates/a/check.c", &format!("#include \"../../../words.h\"\n{checker}"));
    copy.write("../words.h", "#define WORDS \"Score = 1\"");
    let watch = &mut watch(&copy);
    copy.solve("a", RIGHT);
    expect(watch, "a", "AC ");
    assert!(copy.has("crates/a/best-scores.txt") && copy.submission("a").is_some());
    copy.write("../words.h", "#define WORDS \"no score\"");
    expect(watch, "a", "ERR");
}

#[test]
fn a_module_is_judged_with_every_solution_and_a_file_that_is_moved_in_is_the_last_save() {
    let copy = Copy::with(&["a", "b"]);
    copy.write(
        "crates/a/src/bin/other.rs",
        &format!("mod part;\n{}", solution("n * part::FACTOR")),
    );
    copy.write("crates/a/src/bin/part/mod.rs", "pub const FACTOR: u64 = 2;");
    copy.write("older", "pub const FACTOR: u64 = 3;");
    copy.run("touch -t 200001010000 older crates/a/src/main.rs crates/a/src/bin/other.rs", 0, &[]);
    let watch = &mut watch(&copy);
    copy.run("mv older crates/a/src/bin/part/mod.rs", 0, &[]);
    watch.read_until("a:other: WA");
    copy.run("make test CASE=one", 0, &["using a,"]);
}

#[test]
fn an_idle_watch_builds_the_templates_crates_and_gives_way_to_a_save() {
    let copy = Copy::with(&["a"]);
    copy.append("template/manifest.toml", "[dependencies]\nslow.workspace = true");
    copy.replace(
        "Cargo.toml",
        "[workspace.dependencies]\n",
        "[workspace.dependencies]\nslow.path = '../slow'\n",
    );
    copy.write("../slow/Cargo.toml", "[package]\nname = 'slow'\nedition = '2024'");
    copy.write("../slow/src/lib.rs", "");
    let script = r#"fn main() {
        std::fs::write("../started", "").unwrap();
        while !std::fs::exists("../go").unwrap() { std::thread::sleep(std::time::Duration::from_millis(9)) }
        std::fs::write("../built", "").unwrap();
    }"#;
    copy.write("../slow/build.rs", script);
    let watch = &mut watch(&copy);
    wait_until("the template's crate is being built", || copy.has("../started"));
    copy.solve("a", RIGHT);
    expect(watch, "a", "AC ");
    copy.write("../go", "");
    wait_until("its build is taken up again", || copy.has("../built"));
}
