//! The passes that ask rustc what is used.

use crate::package::Package;
use crate::{assert_contents, bundle_like_cargo, submitted_size};
use std::os::unix::fs::PermissionsExt;

#[test]
fn the_lints_cut_by_type_and_only_a_file_that_cannot_fit_loses_its_unused_impls() {
    let (package, sections) = package!("shrinking");
    let file = bundle_like_cargo(&package, &[]);
    assert_contents(&file, &sections);
    assert!(file.contains("never instantiated") && file.starts_with(sections["src/main.rs"]));

    let squeezed =
        package.bundle(&[&format!("--max-bytes={}", submitted_size(&file) - 1)]).unwrap();
    assert!(squeezed.contains("never instantiated"), "{squeezed}");

    let file =
        bundle_like_cargo(&package, &[&format!("--max-bytes={}", submitted_size(&squeezed) - 1)]);
    assert_contents(&file, &sections);
    assert!(!file.contains("never instantiated") && file.starts_with(sections["src/main.rs"]));

    // As a site with narrow pointers would read it.
    package.write("narrow.rs", &file.replace("target_pointer_width = \"16\"", "all()"));
    assert!(
        package.run("rustc", &["narrow.rs", "--edition=2024", "--emit=metadata"]).status.success()
    );
}

/// The package's limit is one that only the pass on instances can meet.
#[test]
fn what_has_no_instance_and_is_needed_stays_and_the_rest_is_cut() {
    let (package, sections) = package!("instances");
    assert_contents(&bundle_like_cargo(&package, &[]), &sections);
}

#[test]
fn when_the_compilers_output_cannot_be_read_nothing_is_cut_by_it() {
    let (package, _) = package!("instances");
    let messages = with_rustc_that_garbles_llvm(&package);
    assert!(
        messages.starts_with("note: the file keeps some unused library code, since rustc's debug")
            && messages.contains("even when squeezed"),
        "{messages}"
    );
}

#[test]
fn a_file_far_over_the_limit_is_refused_without_a_pass() {
    let (package, _) = package!("unnamed");
    let library = format!(
        "pub const TABLE: &str = \"{}\"; pub struct Kit; impl Kit {{ pub fn len(&self) {{}} }}",
        "x".repeat(2_000_000)
    );
    package.write("quiet/src/lib.rs", &library);
    package.write("src/main.rs", "fn main() { let _ = (quiet::Kit, quiet::TABLE.len()); }");
    let message = package.bundle(&[]).unwrap_err();
    assert!(message.contains("would take too long") && message.contains(" quiet\n"), "{message}");
}

/// The bundler's messages, when the LLVM IR that rustc writes is nonsense.
fn with_rustc_that_garbles_llvm(package: &Package) -> String {
    let script = "#!/bin/sh\nPATH=${PATH#*:} rustc \"$@\" || exit
        case $* in *llvm-ir*) for last; do :; done; echo garbled >\"$last\" ;; esac";
    package.write("bin/rustc", script);
    let permissions = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(package.path("bin/rustc"), permissions).unwrap();
    let line = "PATH=$PWD/bin:$PATH \"$0\" .";
    let output = package.run("sh", &["-c", line, env!("CARGO_BIN_EXE_bundle-solution")]);
    String::from_utf8(output.stderr).unwrap()
}
