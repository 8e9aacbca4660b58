//! A bundle after an edit, which starts from the libraries as they were cut last time.

use crate::bundle_like_cargo;
use crate::package::Package;
use std::fs;
use std::os::unix::fs::PermissionsExt;

/// A package that has been bundled once, and the text of its solution.
fn bundled_once() -> (Package, String) {
    let (package, sections) = package!("edited");
    let file = package.bundle(&[]).unwrap();
    assert!(!file.contains("1000") && !file.contains("the first rule"), "{file}");
    let solution = sections["src/main.rs"].into();
    (package, solution)
}

fn add_line(package: &Package, solution: &str, line: &str) {
    package.write("src/main.rs", &solution.replace("// An edit goes here.", line));
}

/// The bundle, and whether rustc was asked for unused code.
fn bundle_and_watch_rustc(package: &Package) -> (String, bool) {
    package.write("logged", "#!/bin/sh\necho \"$*\" >>\"$0.log\"\nexec rustc \"$@\"");
    fs::set_permissions(package.path("logged"), fs::Permissions::from_mode(0o755)).unwrap();
    package.write("logged.log", "");
    let line = "RUSTC=$PWD/logged \"$0\" .";
    let output = package.run("sh", &["-c", line, env!("CARGO_BIN_EXE_bundle-solution")]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let log = fs::read_to_string(package.path("logged.log")).unwrap();
    (String::from_utf8(output.stdout).unwrap(), log.contains("dead_code"))
}

#[test]
fn an_edit_that_needs_no_more_of_the_libraries_gets_the_same_file_without_a_search() {
    let (package, solution) = bundled_once();
    let solution = solution.replace("helper()", "\"nothing\"");
    add_line(&package, &solution, "println!(\"{}\", tree.height());");
    let (file, has_searched) = bundle_and_watch_rustc(&package);
    assert!(!has_searched && !file.contains("from the helper"), "{file}");

    fs::remove_dir_all(package.path("target/bundler-cuts")).unwrap();
    assert_eq!(bundle_and_watch_rustc(&package), (file, true));
}

#[test]
fn an_edit_that_would_resolve_to_other_code_has_the_cuts_found_again() {
    let (package, solution) = bundled_once();
    // Both compile with the last cut: one calls the slice's `len`, and one takes the last rule.
    for line in ["println!(\"{}\", tree.len());", "println!(\"{}\", pick!(first));"] {
        add_line(&package, &solution, line);
        bundle_like_cargo(&package, &[]);
    }
}

#[test]
fn a_changed_library_or_a_damaged_record_is_cut_again() {
    let (package, _) = bundled_once();
    let library = fs::read_to_string(package.path("kit/src/lib.rs")).unwrap();
    package.write("kit/src/lib.rs", &library.replace("Self(1)", "Self(0)"));
    let file = bundle_like_cargo(&package, &[]);

    for record in fs::read_dir(package.path("target/bundler-cuts")).unwrap() {
        fs::write(record.unwrap().path(), "{").unwrap();
    }
    assert_eq!(package.bundle(&[]).unwrap(), file);
}
