//! One problem does not depend on the others.

use crate::import::{Listener, message};
use crate::{Copy, WRONG};

/// Leaves `a` and `z` sound, and breaks a problem in each way.
fn among_broken_problems() -> Copy {
    let copy = Copy::with(&["a", "half-edited", "lost-path", "no-source", "no-version", "z"]);
    copy.use_real_build();
    copy.append("crates/half-edited/Cargo.toml", "time-limit =");
    copy.append("crates/lost-path/Cargo.toml", "[dependencies]\ngone.path = '../gone'");
    copy.append("crates/no-version/Cargo.toml", "[dependencies]\neither = '=0.0.99'");
    copy.run("mkdir crates/empty && rm -r crates/no-source/src", 0, &[]);
    copy
}

#[test]
fn every_command_works_beside_broken_problems() {
    let copy = among_broken_problems();
    let first_run = copy.run_first("echo 1 | make run P=a", &[]);
    assert_eq!(first_run, "2\nbuilding judge, for the first time...\n");
    copy.run("make test P=a", 0, &["1 passed, 0 failed"]);
    copy.run("make bundle P=a", 0, &["submissions/a.rs: "]);
    copy.run("scripts/bundle a", 0, &["fn main"]);
    copy.run("scripts/bundle a --no-such-flag", 2, &["--no-such-flag"]);
    copy.run(
        "make stress P=a ARGS='--duration 0.1 --brute false --generator echo'",
        2,
        &["the brute force failed"],
    );
    copy.run("make new P=b", 0, &["created crates/b/"]);
    let page = message("A", "https://codeforces.com/contest/1/problem/A", &[]);
    assert_eq!(Listener::start(&copy).import(&page), "cf1a");
    copy.run("make bundle P=half-edited", 2, &["no submission was written"]);
    assert!(copy.submission("a").is_some());
    copy.run("make new P=empty", 0, &[]);
}

#[test]
fn make_test_reports_them_in_cargos_words_and_judges_the_rest() {
    let copy = among_broken_problems();
    copy.run("cp -R crates/z crates/copy-of-z", 0, &[]);
    copy.solve("copy-of-z", "n");
    let text = copy.run(
        "CARGO_NET_OFFLINE=true scripts/judge test",
        2,
        &["AC  a/one", "AC  z/one", "2 passed, 6 failed"],
    );
    for (name, words) in [
        ("empty", "crates/empty/Cargo.toml"),
        ("half-edited", "--> crates/half-edited/Cargo.toml:5"),
        ("lost-path", "crates/gone/Cargo.toml"),
        ("no-source", "no targets specified"),
        ("no-version", "failed to select a version"),
        ("copy-of-z", "crates/copy-of-z repeats the name of crates/z"),
    ] {
        let (_, below) = text.split_once(&format!("ERR {name}\n")).expect(&text);
        let mut entry = below.lines().take_while(|line| !line.starts_with("ERR "));
        assert!(entry.any(|line| line.contains(words)), "{name}: no {words:?} in\n{text}");
    }
    assert!(!text.contains("workspaces/"), "{text}");
}

#[test]
fn a_copied_crate_never_stands_in_for_its_original() {
    let copy = Copy::with(&["z"]);
    copy.run("cp -R crates/z crates/a && touch -t 200001010000 crates/z/src/*", 0, &[]);
    copy.solve("a", "42");
    copy.run("make bundle", 2, &["crates/a repeats the name of crates/z", "submissions/z.rs: "]);
    copy.run("make copy CLIPBOARD=cat", 2, &["using a,", "repeats the name"]);
    assert!(copy.submission("z").unwrap().contains("n * 2"));
}

#[test]
fn a_fault_in_the_roots_own_files_names_them() {
    for file in ["Cargo.toml", "Cargo.lock"] {
        let copy = Copy::with(&["a"]);
        copy.use_real_build();
        copy.append(file, "<<<<<<< HEAD");
        let text = copy.run("make test P=a", 2, &[file]);
        assert!(!text.contains("workspaces/"), "{text}");
    }
}

#[test]
fn a_library_may_stand_anywhere() {
    for path in ["inner", "../../libs/factor", "../../../factor"] {
        let copy = Copy::with(&["a"]);
        copy.use_library("a", path);
        copy.run("mkdir crates/empty && make test P=a && make bundle P=a", 0, &[]);
    }
}

#[test]
fn a_build_target_in_cargos_settings_is_followed() {
    let copy = Copy::with(&["a"]);
    let host = copy.run("rustc --print host-tuple", 0, &[]);
    // The real judge would have to be built once more for that target.
    copy.use_stand_in_for_judge();
    copy.write(".cargo/config.toml", &format!("build.target = '{}'", host.trim()));
    copy.run("CARGO_TARGET_DIR=fresh make test", 0, &["started"]);

    let judge = shlex::try_quote(env!("CARGO_BIN_EXE_judge")).unwrap();
    copy.run(&format!("CARGO_TARGET_DIR=fresh {judge} test a"), 0, &["AC  a/one"]);
    assert!(copy.has(&format!("fresh/{}/release/a", host.trim())));
    copy.solve("a", WRONG);
    copy.run("touch -t 200001010000 crates/a/src/main.rs", 0, &[]);
    copy.run(&format!("CARGO_TARGET_DIR=fresh {judge} test a"), 1, &["WA  a/one"]);
}

#[test]
fn nothing_in_the_users_workspace_rebuilds_or_breaks_the_tools() {
    let copy = Copy::with(&["a"]);
    copy.use_stand_in_for_judge();
    copy.run("CARGO_TARGET_DIR=fresh make test", 0, &["started"]);
    let built_at = || copy.root.join("fresh/tools/judge").metadata().unwrap().modified().unwrap();
    let first = built_at();
    for profile in ["release", "dev"] {
        copy.append("Cargo.toml", &format!("[profile.{profile}]\noverflow-checks = true"));
        copy.append("Cargo.toml", "opt-level = 2\ndebug = true");
    }
    copy.replace("Cargo.toml", "fastrand = \"2\"", "fastrand = \"1\"");
    copy.run("mkdir crates/empty; CARGO_TARGET_DIR=fresh make test", 0, &["started"]);
    assert_eq!(built_at(), first);

    copy.replace("tools/Cargo.toml", "[profile.tools]", "[profile.tools]\ncodegen-units = 1");
    copy.run("CARGO_TARGET_DIR=fresh make test", 0, &["started"]);
    assert_ne!(built_at(), first);

    copy.append("tools/judge/src/main.rs", "unfinished");
    let text = copy.run("CARGO_TARGET_DIR=fresh scripts/judge test", 2, &["could not compile"]);
    assert!(!text.contains("started\n"), "{text}");
}
