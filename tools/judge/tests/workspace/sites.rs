//! A file that its site would reject is refused, or draws a warning.

use crate::import::{Listener, message};
use crate::{Copy, solution};

/// Returns a copy with a problem `a` for this site, which is to double a number.
fn with_problem_for(site: &str) -> Copy {
    let copy = Copy::new();
    copy.use_bare_template();
    copy.run(&format!("make new P=a SITE={site}"), 0, &[]);
    copy.add_doubling_case("a");
    copy
}

const COPY: &str = "make copy P=a CLIPBOARD='cat >pasted' 2>&1";

#[test]
fn the_build_that_is_judged_has_the_sites_own_cfgs() {
    for (site, set, unset) in [
        ("atcoder", "atcoder", "ONLINE_JUDGE"),
        ("codeforces", "ONLINE_JUDGE", "atcoder"),
        ("kattis", "all()", "any(atcoder, ONLINE_JUDGE)"),
        ("codechef", "ONLINE_JUDGE", "atcoder"),
    ] {
        let copy = with_problem_for(site);
        copy.solve("a", &format!("{{ #[cfg(not({unset}))] println!(\"debug\"); n * 2 }}"));
        copy.run(COPY, 2, &["WA  a/one"]);
        copy.solve("a", &format!("{{ #[cfg(not({set}))] println!(\"{{}}\", dbg!(0)); n * 2 }}"));
        assert!(!copy.run(COPY, 0, &["copied"]).contains("warning"));
    }
}

#[test]
fn a_kept_crate_at_another_version_draws_a_warning_with_both() {
    let copy = with_problem_for("atcoder");
    copy.append("crates/a/Cargo.toml", "[dependencies]");
    for (name, version) in [("rand", "0.10.0"), ("itertools", "0.10.5"), ("tap", "1.0.1")] {
        let manifest = format!("[package]\nname = '{name}'\nversion = '{version}'");
        copy.write(&format!("../{name}/Cargo.toml"), &manifest);
        copy.write(&format!("../{name}/src/lib.rs"), "pub const ONE: u64 = 1;");
        copy.append("crates/a/Cargo.toml", &format!("{name}.path = '../../../{name}'"));
    }
    copy.solve("a", "n * (rand::ONE + tap::ONE)");
    let rand = "warning: the file was checked with rand 0.10.0, and the site has 0.9.2\n";
    assert_eq!(copy.run(COPY, 0, &[rand]).matches("warning").count(), 1);
    copy.solve("a", "n * 2 * itertools::ONE");
    copy.run(COPY, 0, &["itertools 0.10.5, and the site has 0.14.0"]);
}

#[test]
fn a_call_that_the_sites_rust_lacks_is_refused() {
    let copy = with_problem_for("cses");
    copy.use_library("a", "../factor");
    let unused = "pub fn unused() -> u8 { 4_u8.isqrt() }";
    let used = "pub fn two() -> u64 { \" 2\".trim_ascii().parse().unwrap() }";
    copy.write("crates/factor/src/lib.rs", &format!("{unused}\n{used}"));
    copy.solve("a", "n * factor::two() * u64::from(Some(n).is_none_or(|n| n > 0))");
    let errors = [
        "a/src/main.rs:3: `is_none_or` needs Rust 1.82, and the site has 1.75\n",
        "factor/src/lib.rs:2: `trim_ascii` needs Rust 1.80, and the site has 1.75\n",
    ];
    // With no toolchain of rustup's, it is clippy that finds them.
    copy.write("bin/rustup", "#!/bin/sh");
    let line = format!("chmod +x bin/*; PATH=$PWD/bin:$PATH {COPY}");
    copy.run(&line, 2, &[errors[0], errors[1], "`make copy P=a FORCE=1`"]);
    assert!(!copy.has("pasted") && copy.submission("a").is_none());
    let text = copy.run(&format!("{line} FORCE=1"), 0, &[errors[0], "NOT verified"]);
    assert!(copy.has("pasted") && text.find(errors[1]) < text.find("1 passed"), "{text}");

    let mut watch = Listener::of(&copy, "watch 2>&1");
    watch.read_until("watching");
    copy.append("crates/a/src/main.rs", "// saved");
    watch.read_until("a: its cases pass, but the site will reject it");
}

#[test]
fn the_sites_own_rustc_is_asked_if_rustup_has_it_and_any_other_is_the_one_in_rustc() {
    let copy = with_problem_for("cses");
    let rustup = r#"[ $1 = which ] && echo "$(dirname "$0")/old-rustc" || echo 1.7.0-a; [ $1 = which ] || echo '1.75.0-a (b)'"#;
    copy.write("bin/rustup", &format!("#!/bin/sh\n{rustup}"));
    copy.write("bin/old-rustc", "#!/bin/sh\nexec rustc \"$@\" --cfg old");
    copy.write("bin/my-rustc", "#!/bin/sh\nexec rustc \"$@\" --cfg mine");
    let line = format!("chmod +x bin/*; RUSTC=$PWD/bin/my-rustc PATH=$PWD/bin:$PATH {COPY}");
    copy.solve("a", "{ #[cfg(old)] compile_error!(\"too new\"); n * (1 + u64::from(cfg!(mine))) }");
    let error = "error: a/src/main.rs:3: the site's Rust 1.75 says: too new";
    copy.run(&line, 2, &[error, "1 passed", "FORCE=1"]);
    copy.solve("a", "n * (1 + u64::from(cfg!(old)))");
    copy.run(&line, 0, &["copied"]);
}

#[test]
fn a_feature_of_nightly_and_a_module_that_windows_lacks_are_refused() {
    let copy = with_problem_for("codeforces");
    let features = "#![cfg_attr(not(ONLINE_JUDGE), feature(test))]\n#![feature(never_type)]\n";
    copy.write(
        "crates/a/src/main.rs",
        &(features.to_owned() + &solution("{ use std::os::fd; n * 2 }")),
    );
    let errors = [
        "error: a/src/main.rs:2: the feature `never_type` needs a nightly Rust",
        "error: a/src/main.rs:5: the site builds on Windows, which has no `std::os::fd`",
        "FORCE=1",
    ];
    assert!(!copy.run(&format!("RUSTC_BOOTSTRAP=1 {COPY}"), 2, &errors).contains("`test`"));
}

#[test]
fn the_libraries_of_the_template_suit_the_oldest_rust() {
    let copy = Copy::for_published_crates();
    copy.run("make new P=a SITE=cses", 0, &[]);
    copy.add_doubling_case("a");
    let solution = "use itertools::Itertools;
        fn main() { contest_io::run(|input| {
            proconio::input! { from input, n: contest_io::Checked<u64> }
            [n * 2 + u64::from(bit_utils::is_all_ones(n))].iter().sorted().join(\" \")
        }) }";
    copy.write("crates/a/src/main.rs", solution);
    assert!(!copy.run(COPY, 0, &["edition 2021"]).contains("warning"));
}

#[test]
fn without_clippy_that_is_said_once() {
    let copy = Copy::with(&["a", "b"]);
    for name in ["a", "b"] {
        copy.replace(
            &format!("crates/{name}/Cargo.toml"),
            "edition.workspace = true",
            "edition = '2021'\nrust-version = '1.75'",
        );
    }
    copy.write("bin/clippy-driver", "#!/bin/sh\nexit 1");
    copy.write("bin/rustup", "#!/bin/sh");
    let text = copy.run("chmod +x bin/* && PATH=$PWD/bin:$PATH make bundle", 0, &["b.rs: "]);
    assert_eq!(text.matches("clippy is not installed").count(), 1);
}

#[test]
fn codeforcess_stack_does_not_grow_with_the_memory_limit() {
    let copy = Copy::new();
    copy.use_bare_template();
    let page = message("A", "https://codeforces.com/contest/1/problem/A", &[("320", "640")]);
    assert_eq!(page["memoryLimit"], 512);
    Listener::start(&copy).import(&page);
    let descend = "fn descend(mebibytes: u64) -> u64 {
        let frame = [2_u8; 1 << 20];
        let frame = std::hint::black_box(&frame);
        if mebibytes == 0 { 0 } else { descend(mebibytes - 1) + u64::from(frame[9]) }
    }";
    copy.write("crates/cf1a/src/main.rs", &(solution("descend(n)") + descend));
    copy.run("make copy CLIPBOARD=cat", 2, &["RE  cf1a/sample-1", "at the 256 MiB stack limit"]);
    copy.run("make test ARGS='--stack-limit 400'", 0, &[]);
}

#[test]
fn a_copy_ends_with_its_warnings_and_where_to_submit() {
    let copy = Copy::new();
    copy.use_bare_template();
    let url = "https://codeforces.com/contest/1/problem/A";
    Listener::start(&copy).import(&message("A", url, &[("1", "2")]));
    copy.write("testdata/cf1a/sample-1.txt", "");
    copy.write("testdata/cf1a/mine.in", "5");
    copy.solve("cf1a", "dbg!(n * 2)");
    let text = copy.run("make copy CLIPBOARD='cat >pasted' 2>&1", 0, &[]);
    let (before, after) = text.split_once("copied to the clipboard\n").unwrap();
    assert!(!before.contains("warning") && before.contains("1 not compared"), "{text}");
    assert!(
        after.contains("main.rs:3: the site will run this `dbg!`")
            && after.contains("warning: cf1a/mine: "),
        "{text}"
    );
    assert!(after.ends_with(&format!("\nsubmit it at {url} as Rust, edition 2024\n")), "{text}");
}

#[test]
fn the_site_counts_only_on_makes_command_line() {
    let copy = Copy::new();
    copy.run("SITE=cses make new P=a && make new P=b SITE=CSES", 0, &[]);
    assert!(!copy.read("crates/a/Cargo.toml").contains("1.75"));
    assert!(copy.read("crates/b/Cargo.toml").contains("rust-version = \"1.75\""));
    let line = "make new P=c SITE='$(shell : >marked)`: >marked`'";
    copy.run(line, 2, &["has no site `$(shell", "it has other, atcoder, codechef, "]);
    assert!(!copy.has("marked") && !copy.has("crates/c"));
}
