//! A bundle prints what cargo's own build prints.

use crate::package::Package;
use crate::{assert_contents, bundle_like_cargo, submitted_size};

/// Defines a test for each package, which checks the output and the contents of its bundle.
macro_rules! behave_like_cargo {
    ($($test:ident: $name:literal $(in $target:ident)?,)*) => {$(
        #[test]
        fn $test() {
            let (package, sections) = package!($name $(, $target)?);
            assert_contents(&bundle_like_cargo(&package, &[]), &sections);
        }
    )*};
}

/// The same, and again with a limit that takes squeezing, and with one that takes every pass too.
macro_rules! behave_like_cargo_when_squeezed {
    ($($test:ident: $name:literal,)*) => {$(
        #[test]
        fn $test() {
            let (package, sections) = package!($name);
            let file = bundle_like_cargo(&package, &[]);
            assert_contents(&file, &sections);
            check_smaller_bundles(&package, &file);
        }
    )*};
}

/// `file` is the package's bundle, whose program is known to be right.
fn check_smaller_bundles(package: &Package, file: &str) {
    let expected = package.output_of_program("");
    let bundle_below = |file: &str| {
        package
            .bundle(&[&format!("--max-bytes={}", submitted_size(file) - 1), "--compile-to=program"])
    };
    let squeezed = bundle_below(file).unwrap();
    assert_eq!(package.output_of_program(""), expected, "{squeezed}");
    match bundle_below(&squeezed) {
        Ok(smallest) => assert_eq!(package.output_of_program(""), expected, "{smallest}"),
        // The program may use all that is left.
        Err(message) => assert!(message.starts_with("error: the file is "), "{message}"),
    }
}

behave_like_cargo! {
    collisions: "collisions",
    conditions: "conditions",
    crates: "crates",
    editions: "editions",
    facade: "facade",
    impl_in_method: "impl-in-method",
    inferred: "inferred",
    kept_macros_method: "kept-macros-method",
    leading_colons: "leading-colons" in SharedLibraries,
    macro_calls_macro: "macro-calls-macro",
    macro_named_as_std: "macro-named-as-std",
    macro_redefined: "macro-redefined",
    method_through_macro: "method-through-macro",
    modules: "modules",
    newer_library: "newer-library",
    old_edition_closure: "old-edition-closure",
    older_library: "older-library",
    older_temporaries: "older-temporaries",
    positions: "positions",
    prelude: "prelude",
    primitive_as_macro_argument: "primitive-as-macro-argument",
    procedural: "procedural",
    ratio: "ratio" in SharedLibraries,
    raw_identifier: "raw-identifier",
    shared_reexports: "shared-reexports",
    std_globs: "std-globs" in SharedLibraries,
    temporaries: "temporaries",
    unseen_uses: "unseen-uses",
    unusable: "unusable",
}

behave_like_cargo_when_squeezed! {
    generated: "generated",
    hidden_impls: "hidden-impls",
    hidden_methods: "hidden-methods",
    macro_scope: "macro-scope",
    macros: "macros",
    text: "text",
    unnamed: "unnamed",
}

#[test]
fn files_saved_on_windows_give_the_same_bundle() {
    let (package, sections) = package!("modules");
    let clean = package.bundle(&[]).unwrap();
    for (file, text) in sections.iter().filter(|(file, _)| file.ends_with(".rs")) {
        package.write(file, &format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    assert_eq!(package.bundle(&[]).unwrap(), clean);
}

#[test]
fn features_of_other_workspace_members_do_not_leak_in() {
    let (package, _) = package!("conditions");
    let manifest = "[dependencies]\nswitches = { path = '../switches', features = ['off'] }";
    package.write("sibling/Cargo.toml", manifest);
    package.write("sibling/src/lib.rs", "");
    bundle_like_cargo(&package, &[]);
}

#[test]
fn what_no_name_reaches_is_inlined_whole_with_a_note_and_the_lints_still_cut() {
    let (package, _) = package!("unnamed");
    let library = "pub mod parts { pub fn shout() { print!(\"heard\") } pub fn unreached() {} }
        macro_rules! alias { ($name:ident) => { pub use self::parts as $name; }; }
        alias!(loud);";
    package.write("quiet/src/lib.rs", library);
    package.write("src/main.rs", "fn main() { quiet::loud::shout() }");
    let (file, messages) = package.try_bundle(&["--compile-to=program"]);
    assert!(messages.starts_with("note: ") && messages.lines().count() == 1, "{messages}");
    assert_eq!(package.output_of_program(""), "heard");
    assert!(!file.unwrap().contains("unreached"));
}

#[test]
fn a_changed_macro_crate_is_run_anew() {
    let (package, sections) = package!("procedural");
    package.bundle(&[]).unwrap();
    package.write(
        "magic/src/words.rs",
        &sections["magic/src/words.rs"].replace(".collect()", ".chain([\"5\".into()]).collect()"),
    );
    bundle_like_cargo(&package, &[]);
}

#[test]
fn hundreds_of_modules_and_of_tests_are_no_burden() {
    let (package, _) = package!("prelude");
    let mut library = String::from("pub fn f0() -> u32 { 0 }\n");
    for index in 1..=300 {
        let previous = index - 1;
        library += &format!(
            "mod m{index} {{ pub use crate::*; pub fn f{index}() -> u32 {{ 1 + f{previous}() }} }}
            pub use m{index}::*; #[cfg(test)] fn unreached{index}() {{}}\n"
        );
    }
    package.write("kit/src/lib.rs", &library);
    package.write("src/main.rs", "use kit::*; fn main() { print!(\"{}\", f200()) }");
    let file = bundle_like_cargo(&package, &[]);
    assert!(!file.contains("unreached") && !file.contains("f201"), "{file}");
}
