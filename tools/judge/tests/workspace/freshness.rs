//! A verdict is for the text on disk, and from the problem's own program.

use crate::{Copy, RIGHT, WRONG, solution, wait_until};
use std::process::Stdio;

#[test]
fn a_verdict_is_for_the_text_on_disk_whatever_its_date() {
    let copy = Copy::with(&["a"]);
    copy.use_library("a", "../factor");
    copy.append("crates/a/Cargo.toml", "patched = '1'");
    copy.append("Cargo.toml", "[patch.crates-io]\npatched.path = '../patched'");
    copy.write("../patched/Cargo.toml", "[package]\nname = 'patched'\nversion = '1.0.0'");
    copy.append("crates/a/src/main.rs", "#[path = \"../../../shared.rs\"] mod shared;");
    let sum = "patched::ZERO + shared::inner::ZERO + n * factor";
    copy.replace("crates/a/src/main.rs", "n * factor", sum);
    copy.write("shared.rs", "pub mod inner;");
    for file in ["inner.rs", "../patched/src/lib.rs"] {
        copy.write(file, "pub const ZERO: u64 = 0;");
    }
    for (file, older) in [
        ("crates/a/src/main.rs", &*solution(WRONG)),
        ("crates/factor/src/lib.rs", "pub const FACTOR: u64 = 3;"),
        ("inner.rs", "pub const ZERO: u64 = 1;"),
        ("../patched/src/lib.rs", "pub const ZERO: u64 = 1;"),
    ] {
        copy.write("older", older);
        copy.run("touch -t 200001010000 older && make test P=a", 0, &[]);
        copy.run(&format!("mv {file} newer && mv older {file} && make test P=a"), 2, &["WA "]);
        copy.run(&format!("mv newer {file}"), 0, &[]);
    }
    copy.write("older/main.rs", &solution(WRONG));
    copy.run("make test", 0, &[]);
    copy.run("rm -r crates/a/src && mv older crates/a/src && make test", 2, &["WA  a/one"]);
}

#[test]
fn a_link_that_is_turned_to_another_version_is_followed() {
    let copy = Copy::with(&["a"]);
    copy.write("crates/a/src/v1.rs", &solution(RIGHT));
    copy.write("crates/a/src/v2.rs", &solution(WRONG));
    copy.run("ln -sf v1.rs crates/a/src/main.rs && make test P=a", 0, &[]);
    copy.run("ln -sf v2.rs crates/a/src/main.rs && make test P=a", 2, &["WA  a/one"]);
}

#[test]
fn a_linked_module_is_followed_wherever_cargo_keeps_its_files() {
    let copy = Copy::with(&["a"]);
    copy.solve("a", "n * part::FACTOR");
    copy.append("crates/a/src/main.rs", "mod part;");
    for (factor, status, verdict) in [(2, 0, "AC "), (3, 2, "WA ")] {
        copy.write(&format!("v{factor}.rs"), &format!("pub const FACTOR: u64 = {factor};"));
        let link = format!(
            "touch -t 200001010000 v{factor}.rs; ln -sf ../../../v{factor}.rs crates/a/src/part.rs"
        );
        copy.run(
            &format!("{link}; CARGO_BUILD_BUILD_DIR=\"$PWD/../b\" make test P=a"),
            status,
            &[verdict],
        );
    }
}

#[test]
fn binaries_with_one_name_are_each_judged_for_their_own_problem() {
    let copy = Copy::with(&["a", "b"]);
    copy.solve("b", WRONG);
    copy.run("for p in a b; do (cd crates/$p/src; mkdir bin; mv main.rs bin/sol.rs); done", 0, &[]);
    copy.run("make test", 2, &["AC  a/one", "WA  b/one"]);
}

#[test]
fn a_run_keeps_the_program_that_it_started_with() {
    let copy = Copy::with(&["a"]);
    copy.run("cd testdata/a; cp one.in two.in; cp one.out two.out", 0, &[]);
    copy.write("hold.sh", "touch held; until [ -e go ]; do sleep 0.01; done; cmp \"$2\" \"$3\"");
    let mut first = copy.command("scripts/judge test a -j1 -t100 --checker 'sh hold.sh'");
    let mut first = first.stdout(Stdio::null()).spawn().unwrap();
    wait_until("the first case has run", || copy.has("held"));
    copy.solve("a", WRONG);
    copy.run("make test P=a; touch go", 0, &["WA  a/two"]);
    assert!(first.wait().unwrap().success());
}

#[test]
fn a_file_is_found_from_the_crates_folder_beside_a_library_outside() {
    let copy = Copy::with(&["a"]);
    copy.use_library("a", "../../../factor");
    copy.write("data/n.txt", "x");
    let length = r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../data/n.txt")).len()"#;
    copy.solve("a", &format!("n * factor::FACTOR * {length} as u64"));
    copy.run("make test P=a && make bundle P=a", 0, &[]);
    copy.write("data/n.txt", "xx");
    copy.run("make test P=a", 2, &["WA  a/one"]);
}
