//! Runs the bundler as a program on whole packages.
//!
//! Each file in `packages/` is a small cargo package, a section a file, under `--- path`.
//! `--- present` and `--- absent` list what its bundle must and must not contain.

/// The package of this name, and its sections. Its target folder is private unless one is named.
macro_rules! package {
    ($name:literal) => {
        package!($name, Private)
    };
    ($name:literal, $target:ident) => {
        crate::unpack(include_str!(concat!("../packages/", $name, ".txt")), crate::Target::$target)
    };
}

mod doc_examples;

mod meaning;
mod package;
mod refusals;
mod remedies;
mod reuse;
mod shrinking;
mod sites;
mod sizes;

use package::{Package, Target};
use std::collections::BTreeMap;

/// The text of each section, by its title.
type Sections<'a> = BTreeMap<&'a str, &'a str>;

fn unpack(archive: &str, target: Target) -> (Package, Sections<'_>) {
    let package = Package::new(target);
    let mut sections = Sections::new();
    for section in archive.strip_prefix("--- ").unwrap().split("\n--- ") {
        let (title, text) = section.split_once('\n').unwrap_or((section, ""));
        package.write(title, &format!("{text}\n"));
        sections.insert(title, text);
    }
    (package, sections)
}

/// The bundle, which must print what cargo's build prints. That it compiles is no proof: a file that
/// has lost a `Drop` compiles too.
#[track_caller]
fn bundle_like_cargo(package: &Package, flags: &[&str]) -> String {
    let expected = package.output_of_cargos_build("");
    let file = package
        .bundle(&[flags, &["--compile-to=program"]].concat())
        .unwrap_or_else(|message| panic!("{message}"));
    assert_eq!(package.output_of_program(""), expected, "{file}");
    assert!(!file.contains("a package "), "a local path:\n{file}");
    file
}

/// Checks `file` against the sections `present` and `absent`.
#[track_caller]
fn assert_contents(file: &str, sections: &Sections) {
    for (section, is_wanted) in [("present", true), ("absent", false)] {
        for text in sections.get(section).into_iter().flat_map(|texts| texts.lines()) {
            assert_eq!(file.contains(text), is_wanted, "{text:?} in\n{file}");
        }
    }
}

/// A browser sends each line end as two bytes.
fn submitted_size(file: &str) -> usize {
    file.replace('\n', "\r\n").len()
}
