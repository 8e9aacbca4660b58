//! `make copy` does not bundle again what has been verified, unless something has changed.

use crate::Copy;

/// Notes each call in `calls`, and spares these tests the real bundler's time.
const BUNDLER: &str = r#"#!/bin/sh
echo >>calls
while [ "$1" != --compile-to ]; do shift; done
cp "$CARGO_TARGET_DIR/release/a" "$2"
echo '{"objections": [], "warnings": ["mind the site"], "lacks_clippy": false, "files": [],
"origins": {"file": "", "lines": []}}' >"$BUNDLE_SUMMARY"
echo 'the file'
"#;

#[test]
fn a_copy_is_reused_until_anything_behind_it_changes() {
    let copy = Copy::with(&["a", "b"]);
    copy.use_library("a", "../factor");
    copy.append("crates/a/Cargo.toml", "");
    copy.replace("crates/a/Cargo.toml", "judge]", "judge]\nchecker = 'check.c'");
    copy.write(
        "crates/a/check.c",
        "#include \"../../status.h\"\nint main(void) { return STATUS; }",
    );
    copy.append("crates/a/src/main.rs", "mod target;");
    copy.write("crates/a/src/target/mod.rs", "");
    copy.write("status.h", "#define STATUS 0");
    copy.run(
        "cd testdata/a; mkdir x y; mv one.in x/1.2; mv one.out y/1.2; ln -s x in; ln -s y out",
        0,
        &[],
    );
    copy.write("bundler", BUNDLER);
    copy.write(
        "bin/rustc",
        "#!/bin/sh\nPATH=${PATH#*:}; rustc \"$@\" && { [ \"$*\" != -vV ] || cat version; }",
    );
    copy.write("version", "");
    let judge = shlex::try_quote(env!("CARGO_BIN_EXE_judge")).unwrap();
    let environment = "export PATH=\"$PWD/bin:$PATH\" BUNDLE_SOLUTION=./bundler CLIPBOARD=cat";
    let is_bundled = |before: &str, flags: &str| {
        let line = format!("{environment}; rm -f calls; {before}; {judge} copy a {flags}");
        copy.run(&line, 0, &["the file\n", "mind the site"]);
        copy.has("calls")
    };
    assert!(is_bundled("chmod +x bundler bin/*", ""));
    assert!(!is_bundled("echo >>crates/b/src/main.rs; make new P=c", ""));
    for change in [
        "echo >>crates/a/src/main.rs",
        "echo >>crates/a/src/target/mod.rs",
        "echo >>crates/factor/src/lib.rs",
        "echo >>crates/factor/Cargo.toml",
        "echo >>Cargo.toml",
        "echo >>testdata/a/y/1.2",
        "cd testdata/a; cp x/1.2 x/2; cp y/1.2 y/2; cd ../..",
        "echo >>status.h",
        "echo >>bundler",
        "echo 'note: newer' >version",
        "mkdir .cargo; echo >.cargo/config.toml",
        "echo >>\"$CARGO_TARGET_DIR/submissions/a.rs\"",
    ] {
        assert!(is_bundled(change, ""), "{change}");
    }
    assert!(!is_bundled(":", ""));
    assert!(is_bundled(":", "--max-bytes 99"));
    assert!(is_bundled("export CC='cc -w'", "--max-bytes 99"));
    assert!(is_bundled("export CC='cc -w' RUSTFLAGS=", "--max-bytes 99"));

    // Nothing tells what a script reads.
    copy.write("crates/a/check.sh", "#!/bin/sh\n. ./module.sh");
    copy.write("crates/a/module.sh", "true");
    copy.replace("crates/a/Cargo.toml", "check.c", "./check.sh");
    assert!(is_bundled("chmod +x crates/a/check.sh", "") && is_bundled(":", ""));
}

#[test]
fn a_file_that_only_the_site_includes_is_an_input_too() {
    let copy = Copy::with(&["a"]);
    copy.append("crates/a/Cargo.toml", "[package.metadata.bundle]\ncfg = ['SITE']");
    copy.append(
        "crates/a/src/main.rs",
        r##"#[cfg(SITE)] #[used] static TEXT: &str = include_str!(concat!("../../../", r#"n"#));"##,
    );
    for text in ["first text", "second text"] {
        copy.write("n", text);
        copy.run("make copy P=a CLIPBOARD=cat", 0, &[text]);
    }
}
