//! Naming a crate that is on offer is enough to depend on it.

use crate::import::Listener;
use crate::{Copy, RIGHT};
use toml_edit::{DocumentMut, Item};

/// Starts a library as a user would.
fn new_library(copy: &Copy, name: &str) {
    copy.run(&format!("cargo new --quiet --vcs none --lib crates/{name}"), 0, &[]);
    copy.write(&format!("crates/{name}/src/lib.rs"), "pub const TWO: u64 = 2;");
}

#[test]
fn each_command_adds_the_one_line_and_goes_on() {
    let copy = Copy::with(&["a"]);
    new_library(&copy, "my-algo");
    let manifest = "\u{feff}[dependencies] # mine\r\n\r\n[package]\r\nname='a'\r\nedition='2024'\r\n\
        metadata.judge={}";
    let line = "my-algo.path = \"../my-algo\"";
    copy.solve("a", "n * my_algo::TWO");
    copy.write("seed.sh", "echo $1");
    for (command, result) in [
        ("echo 21 | make run P=a", "42\n"),
        ("make test", "1 passed"),
        ("make stress P=a ARGS='--generator \"sh seed.sh\" --duration 0.01'", "no failure"),
        ("make bundle", "1 passed"),
        ("make copy CLIPBOARD=cat", "const TWO"),
    ] {
        copy.write("crates/a/Cargo.toml", manifest);
        // `make run` does without a judge that has not been built.
        let text = copy.run_first(command, &[result]);
        assert_eq!(text.matches(&format!("adding `{line}` to crates/a/Cargo.toml")).count(), 1);
        let expected = manifest.replace("# mine\r\n", &format!("# mine\r\n{line}\r\n"));
        assert_eq!(copy.read("crates/a/Cargo.toml"), expected);
    }
}

#[test]
fn the_watch_adds_it_too_and_then_follows_the_library() {
    let copy = Copy::with(&["a"]);
    new_library(&copy, "algo");
    let mut watch = Listener::of(&copy, "watch 2>&1");
    watch.read_until("watching");
    copy.solve("a", "n * algo::TWO");
    assert!(watch.read_until("submissions/a.rs").contains("adding `algo.path"));
    copy.write("crates/algo/src/lib.rs", "pub const TWO: u64 = 3;");
    watch.read_until("WA  a/one");
}

#[test]
fn any_way_to_name_a_crate_counts() {
    let copy = Copy::with(&["a"]);
    // The last two are also published crates on offer, and for `num` rustc suggests `std::num`.
    for name in ["one", "two", "three", "counter", "num"] {
        new_library(&copy, name);
    }
    copy.solve("a", "n * ::counter::TWO + u64::from(bit_utils::is_all_ones(n))");
    copy.append("crates/a/src/main.rs", "extern crate one; use two as _; use three::*;");
    copy.append("crates/a/src/main.rs", "use num::TWO;");
    copy.run("make test", 0, &["`bit-utils.workspace = true`", "`counter.path = ", "`num.path = "]);
}

#[test]
fn nothing_else_is_added() {
    let copy = Copy::with(&["a"]);
    new_library(&copy, "algo");
    copy.append("crates/a/Cargo.toml", "[dependencies]\nalgo.path = '../algo'");
    let manifest = copy.read("crates/a/Cargo.toml");
    for expression in ["jury::X", "judge::X", "bundler::X", "unheard_of::X", "crate::num::X"] {
        copy.solve("a", expression);
        copy.run("scripts/judge test", 1, &["CE  a"]);
    }
    // This lacks its `mod counter;`.
    copy.write("crates/a/src/counter.rs", "pub const TWO: u64 = 2;");
    copy.solve("a", "n * counter::TWO");
    copy.run("scripts/judge test", 1, &["CE  a", "mod counter"]);
    // The crate that the library lacks is not the problem's to have.
    copy.solve("a", "n * algo::TWO");
    copy.append("crates/algo/src/lib.rs", "use bit_utils::*;");
    copy.run("scripts/judge test", 1, &["CE  a", "bit_utils"]);
    copy.run("make bundle", 2, &["bit_utils", "no submission was written"]);
    assert_eq!(copy.read("crates/a/Cargo.toml"), manifest);
}

#[test]
fn a_line_that_does_not_resolve_is_left_out_with_the_cause() {
    let copy = Copy::with(&["a", "b"]);
    let offers = "[workspace.dependencies]\nmissing = '1'\nclashing.path = '../two'\n";
    copy.replace("Cargo.toml", "[workspace.dependencies]\n", offers);
    // Like two versions in one range, two crates that link one library cannot share a lock file.
    for (folder, name) in [("one", "first"), ("two", "clashing")] {
        let manifest = format!("[package]\nname = '{name}'\nlinks = 'z'");
        copy.write(&format!("../{folder}/Cargo.toml"), &manifest);
        copy.write(&format!("../{folder}/build.rs"), "fn main() {}");
        copy.write(&format!("../{folder}/src/lib.rs"), "");
    }
    copy.append("crates/b/Cargo.toml", "[dependencies]\nfirst.path = '../../../one'");
    let manifest = copy.read("crates/a/Cargo.toml");
    for (name, cause) in [("missing", "offline"), ("clashing", "conflicts")] {
        copy.solve("a", &format!("{name}::X"));
        let refusal = format!("not adding `{name}.workspace = true`");
        copy.run("CARGO_NET_OFFLINE=true scripts/judge test a", 1, &[&refusal, cause]);
        assert_eq!(copy.read("crates/a/Cargo.toml"), manifest);
    }
}

#[test]
fn an_example_gets_a_dev_dependency() {
    let copy = Copy::with(&["a"]);
    new_library(&copy, "algo");
    copy.solve("a", RIGHT);
    copy.write("crates/a/examples/a_checker.rs", "fn main() { assert_eq!(algo::TWO, 2) }");
    copy.run("make bundle", 0, &["1 passed"]);
    assert!(copy.read("crates/a/Cargo.toml").contains("[dev-dependencies]\nalgo.path"));
}

#[test]
fn ac_library_is_there_under_its_name_in_code() {
    let copy = Copy::with(&["a"]);
    copy.solve("a", "{ use ac_library::Dsu; n * Dsu::new(2).groups().len() as u64 }");
    copy.run("make test", 0, &["adding `ac_library.workspace = true`", "1 passed"]);
    copy.run("cargo tree --locked --offline --package a", 0, &["ac-library-rs v0.2.0"]);
}

fn read_toml(text: &str) -> DocumentMut {
    text.parse().unwrap()
}

/// The name and version of each crate that AtCoder has.
fn atcoders_crates() -> Vec<(String, String)> {
    let sites = read_toml(include_str!("../../../../template/sites.toml"));
    let keep = sites["atcoder"]["package"]["metadata"]["bundle"]["keep"].as_array().unwrap();
    let entries = keep.iter().map(|entry| entry.as_str().unwrap().split_once('@').unwrap());
    entries.map(|(name, version)| (name.into(), version.into())).collect()
}

#[test]
fn the_root_manifest_offers_atcoders_versions() {
    let root = read_toml(include_str!("../../../../Cargo.toml"));
    let offers = root["workspace"]["dependencies"].as_table().unwrap();
    let field = |offer: &Item, name| offer.get(name).and_then(Item::as_str).map(String::from);
    for (name, version) in atcoders_crates() {
        let is_it = |(key, offer): &(&str, &Item)| {
            field(offer, "package").as_deref().unwrap_or(key) == name
        };
        let (_, offer) = offers.iter().find(is_it).expect(&name);
        let required = field(offer, "version").or(offer.as_str().map(String::from)).unwrap();
        assert_eq!(required, format!("={version}"), "{name}");
    }
}

#[test]
fn the_roots_lock_file_has_no_tool() {
    let lock_file = include_str!("../../../../Cargo.lock");
    assert!(lock_file.contains("name = \"jury\"") && !lock_file.contains("name = \"judge-files\""));
}
