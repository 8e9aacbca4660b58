//! A bundle suits the site that it is for.

use crate::{assert_contents, bundle_like_cargo, submitted_size};

#[test]
fn the_solution_comes_first_and_kept_crates_stay_external() {
    let (package, sections) = package!("contest", SharedLibraries);
    let file = bundle_like_cargo(&package, &[]);
    assert_contents(&file, &sections);
    assert!(file.starts_with(sections["src/main.rs"]));
    assert_eq!(package.bundle(&[]).unwrap(), file);

    let file = bundle_like_cargo(&package, &["--keep", "proconio,itertools"]);
    assert!(
        file.contains("mod reader")
            && !file.contains("mod proconio")
            && !file.contains("mod itertools"),
        "{file}"
    );

    let message = package.bundle(&["--max-bytes", "3000"]).unwrap_err();
    for share in [" proconio\n", " itertools\n", " reader\n", " the solution\n"] {
        assert!(message.contains(share), "{message}");
    }
}

/// The package's profile aborts on a panic and uses LTO, which the bundler must override for `--keep`.
#[test]
fn published_macros_are_expanded_unless_their_crate_is_kept() {
    let (package, sections) = package!("fastout", SharedMacros);
    assert_contents(&bundle_like_cargo(&package, &[]), &sections);
    let file = bundle_like_cargo(&package, &["--keep", "proconio,memoise"]);
    assert_eq!(file.trim_end(), sections["src/main.rs"].trim_end());

    package.write("src/main.rs", "#[proconio::fastout]\nfn main() {\n    (|| println!())();\n}");
    let message = package.bundle(&[]).unwrap_err();
    assert!(
        message.contains("Closures in a #[fastout]") && message.contains("src/main.rs:3"),
        "{message}"
    );
}

#[test]
fn the_manifest_says_what_the_site_allows_and_flags_override_it() {
    let (package, sections) = package!("macro-redefined");
    let set_metadata = |table: &str| {
        package.write(
            "Cargo.toml",
            &format!("{}\n[package.metadata.bundle]\n{table}", sections["Cargo.toml"]),
        );
    };
    set_metadata("keep = ['kit', 'never-heard-of']");
    assert!(!package.bundle(&[]).unwrap().contains("mod kit"));
    assert!(package.bundle(&["--keep", ""]).unwrap().contains("mod kit"));
    set_metadata("max-bytes = 100");
    assert!(package.bundle(&[]).unwrap_err().contains("the limit is 100"));
    package.bundle(&["--max-bytes", "1000"]).unwrap();
    for (table, message) in [
        ("max_bytes = 1", "unknown field `max_bytes`, expected one of `keep`, `max-bytes`"),
        ("max-bytes = '64K'", "string \"64K\", expected usize"),
        ("keep = 'kit'", "string \"kit\", expected a sequence"),
        ("cfg = 'atcoder'", "string \"atcoder\", expected a sequence"),
        ("os = 'dos'", "`dos`, expected one of "),
    ] {
        set_metadata(table);
        assert!(package.bundle(&[]).unwrap_err().contains(message));
    }
}

#[test]
fn both_builds_are_checked_and_the_program_is_the_sites() {
    let (package, _) = package!("unnamed");
    package.write("src/main.rs", "fn main() { print!(\"{}\", cfg!(ONLINE_JUDGE)) }");
    package.bundle(&["--compile-to=program"]).unwrap();
    assert_eq!(package.output_of_program(""), "true");
    for condition in ["ONLINE_JUDGE", "not(ONLINE_JUDGE)"] {
        package.write(
            "src/main.rs",
            &format!("fn main() {{ #[cfg({condition})] let _: u8 = \"\"; }}"),
        );
        assert!(package.bundle(&[]).unwrap_err().contains("mismatched types"));
    }
}

#[test]
fn only_a_dbg_that_the_site_will_run_draws_a_warning() {
    let (package, _) = package!("unnamed");
    package.write("quiet/src/lib.rs", "\n\npub fn loud() { dbg!(); }\npub fn unused() { dbg!(); }");
    let lines = [
        "macro_rules! show { ($value:expr) => { dbg!($value) }; }",
        "fn unused() { dbg!(1); }",
        "fn main() {",
        "    #[cfg(not(ONLINE_JUDGE))] dbg!(2);",
        "    if cfg!(debug_assertions) { dbg!(3); }",
        "    std::dbg!(4);",
        "    show!(5); quiet::loud();",
        "}",
    ];
    package.write("src/main.rs", &lines.join("\n"));
    for flags in [&[][..], &["--compile-to=program"]] {
        let (file, messages) = package.try_bundle(flags);
        let places: Vec<_> =
            messages.lines().map(|line| line.split(": ").nth(1).unwrap()).collect();
        assert_eq!(
            places,
            ["quiet/src/lib.rs:3", "solution/src/main.rs:6", "solution/src/main.rs:7"]
        );
        assert!(file.is_some());
    }
}

#[test]
fn credits_stay_in_a_squeezed_file_too_and_its_lines_are_short() {
    let (package, sections) = package!("credits");
    let sum = format!("fn sum() -> u8 {{ 1 {}}}", "+  0 ".repeat(200));
    package.write(
        "kit/src/tree.rs",
        &sections["kit/src/tree.rs"].replace("fn sum() -> u8 { 1 }", &sum),
    );
    let file = bundle_like_cargo(&package, &[]);
    assert_contents(&file, &sections);
    let squeezed = bundle_like_cargo(&package, &["--max-bytes", &(file.len() - 300).to_string()]);
    assert_contents(&squeezed, &sections);
    assert!(squeezed.lines().all(|line| line.len() < 120), "{squeezed}");
}

#[test]
fn the_sites_own_cfgs_are_set_and_their_code_is_kept() {
    let (package, _) = package!("unnamed");
    let library = "pub struct Kit;\nimpl Kit {
        pub fn there(&self) -> u8 { 1 }
        pub fn here(&self) -> u8 { 2 }
        pub fn neither(&self) -> u8 { 3 }
    }";
    package.write("quiet/src/lib.rs", library);
    let lines = [
        "struct Mine; impl Mine { fn neither(&self) {} }",
        "fn main() {",
        "    #[cfg(all(one, two))] { Mine.neither(); print!(\"{}\", dbg!(quiet::Kit.there())); }",
        "    #[cfg(not(one))] print!(\"{}\", quiet::Kit.here());",
        "}",
        "#[cfg(ONLINE_JUDGE)] fn main() {}",
    ];
    package.write("src/main.rs", &lines.join("\n"));
    let (file, messages) = package.try_bundle(&["--cfg=one,two", "--compile-to=program"]);
    let file = file.expect(&messages);
    assert_eq!(package.output_of_program(""), "1");
    assert!(messages.starts_with("warning: solution/src/main.rs:3: the site will run this `dbg!`"));
    assert!(file.contains("fn here") && !file.contains("fn neither(&self) -> u8"), "{file}");

    let file = package.bundle(&["--cfg=", "--compile-to=program"]).unwrap();
    assert_eq!(package.output_of_program(""), "2");
    assert!(file.contains("fn there"), "{file}");
    assert!(package.bundle(&["--cfg=a b"]).unwrap_err().contains("not a plain name"));
}

#[test]
fn a_line_end_counts_as_two_bytes() {
    let (package, _) = package!("unnamed");
    let source = format!("fn main() {{{}}}\n", "\n".repeat(100));
    package.write("src/main.rs", &source);
    let size = submitted_size(&package.bundle(&[]).unwrap());
    package.bundle(&[&format!("--max-bytes={size}")]).unwrap();
    let message = package.bundle(&[&format!("--max-bytes={}", size - 1)]).unwrap_err();
    assert!(message.contains(&format!("the file is {size} bytes")), "{message}");
}

#[test]
fn what_only_another_systems_code_uses_is_kept() {
    for (package, _) in [package!("other-systems-branch"), package!("other-systems-macro-call")] {
        let file = bundle_like_cargo(&package, &[]);
        assert!(!file.contains("Nothing negates"), "{file}");
        package.write("elsewhere.rs", &file.replace("unix", "any()"));
        let output = package.run("rustc", &["--edition=2024", "--emit=metadata", "elsewhere.rs"]);
        assert!(output.status.success(), "{file}");
    }
}

#[test]
fn syntax_that_the_sites_rust_lacks_draws_an_objection_without_its_toolchain() {
    let (package, _) = package!("unnamed");
    let lines = [
        "fn main() {",
        "    let lists = [const { Vec::<u8>::new() }; 2];",
        "    match lists.len() { 0..3 => {} _ => {} }",
        "    print!(\"{}\", size_of::<u8>());",
        "}",
    ];
    package.write("src/main.rs", &lines.join("\n"));
    package.write("bin/rustup", "#!/bin/sh");
    let messages_for = |version: &str| {
        package.write("Cargo.toml", &format!("edition = '2021'\nrust-version = '{version}'"));
        let line = "chmod +x bin/rustup; PATH=$PWD/bin:$PATH \"$0\" . --check-rust-version";
        let output = package.run("sh", &["-c", line, env!("CARGO_BIN_EXE_bundle-solution")]);
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(
        messages_for("1.75"),
        "warning: solution/src/main.rs:2: `const { … }` needs Rust 1.79, and the site has 1.75
warning: solution/src/main.rs:3: `a..b` as a pattern needs Rust 1.80, and the site has 1.75
warning: solution/src/main.rs:4: `size_of` without an import needs Rust 1.80, and the site has 1.75
"
    );
    assert_eq!(messages_for("1.79.0").lines().count(), 2);
    assert_eq!(messages_for("1.80"), "");
}
