//! What cannot be bundled is refused by name, file and line.

use crate::package::Package;

#[track_caller]
fn assert_refused(package: &Package, source: &str, expected: &str) {
    package.write("src/main.rs", source);
    let message = package.bundle(&[]).unwrap_err();
    assert!(
        message.starts_with("error: cannot inline ") && message.contains(expected),
        "{message}"
    );
}

#[test]
fn what_exists_only_while_cargo_builds() {
    let (package, _) = package!("unusable");
    assert_refused(
        &package,
        "fn main() { helpers::built::answer(); }",
        "\"/built.rs\"))`, at helpers/src/built.rs:2",
    );
    assert_refused(
        &package,
        "fn main() { helpers::stamp(); }",
        "`env!(\"STAMP\")`, at helpers/src/lib.rs:5",
    );
    let source =
        "\nmacro_rules! pass { ($all:tt) => { magic::seven!($all) }; }\nfn main() { pass!(1); }";
    assert_refused(&package, source, "`seven` of magic, at solution/src/main.rs:2");
    let source = "#[derive(magic::Show)]\nstruct A { #[cfg(windows)] a: u8 }\nfn main() {}";
    assert_refused(&package, source, "the derive `Show`, at solution/src/main.rs:1");
}

#[test]
fn a_procedural_call_that_its_output_cannot_stand_for() {
    let (package, _) = package!("procedural");
    for source in [
        "macro_rules! next { () => { magic::next_number!() }; } fn main() { next!(); next!(); }",
        "macro_rules! twice { ($a:expr) => { $a + $a }; } fn main() { twice!(magic::next_number!()); }",
        "const A: u8 = magic::next_number!(); #[magic::traced] fn main() { magic::next_number!(); }",
    ] {
        assert_refused(&package, source, "src/main.rs:1: its output differs from call to call");
    }
    let source = "macro_rules! text { ($a:expr) => { stringify!($a) }; }
        macro_rules! show { ($a:expr) => { (text!($a), $a) }; }
        fn main() { show!(magic::sum!(1 2)); }";
    assert_refused(&package, source, "src/main.rs:3: `show!` may look at the text of its call");
    let source =
        "macro_rules! count { () => { 0 }; ($a:tt $($rest:tt)*) => { 1 + count!($($rest)*) }; }
        fn main() { count!(magic::sum!(1 2)); }";
    assert_refused(&package, source, "src/main.rs:2: `count!` may look at the text of its call");

    let source = "use magic::greet; macro_rules! run { ($name:ident) => { $name!(); }; }";
    package.write("src/main.rs", &format!("{source} fn main() {{ run!(greet); }}"));
    let message = package.bundle(&[]).unwrap_err();
    assert!(message.contains("src/main.rs:1") && message.contains("call_it_directly"), "{message}");
}

#[test]
fn a_known_cause_waits_for_no_build() {
    let (package, _) = package!("unnamed");
    assert_refused(&package, "\nmod missing; fn main() {}", "`missing`, at solution/src/main.rs:2");
    let source = "\nmacro_rules! declare { ($name:ident) => { mod $name; }; }\ndeclare!(other); fn main() {}";
    package.write("src/other.rs", "");
    assert_refused(&package, source, "the module `$name`, at solution/src/main.rs:2");
    let deep = format!("\n\nfn main() {{ {}{} }}", "(".repeat(100_000), ")".repeat(100_000));
    assert_refused(&package, &deep, "nested over 2000 deep, at solution/src/main.rs:3");
    assert_refused(
        &package,
        "include!(\"main.rs\");",
        "files nested over 64 deep, at solution/src/main.rs:1",
    );
    assert!(!package.path("target/release").exists());
}

#[test]
fn what_another_edition_cannot_say() {
    let (package, _) = package!("newer-library");
    assert_refused(
        &package,
        "fn main() { kit::closure(); }",
        "part of a variable, at kit/src/lib.rs:17",
    );
    for (call, expected) in [
        ("pick!(_)", "`_` as"),
        ("forward!(const { 1 })", "`const` as"),
        ("patterns!(1 | 2)", "`|` as"),
    ] {
        assert_refused(&package, &format!("fn main() {{ kit::{call}; }}"), expected);
    }
    let (package, _) = package!("older-library");
    let source =
        "fn main() { let pair = (old::Loud(\"a\"), old::Loud(\"b\")); old::unbound!(pair); }";
    assert_refused(&package, source, "part of a variable, at old/src/lib.rs:6");
}

#[test]
fn a_macro_whose_callers_differ_in_features() {
    let (package, _) = package!("macro-scope");
    package.write("middle/src/lib.rs", "pub fn volume() -> &'static str { kit::volume!() }");
    assert_refused(
        &package,
        "fn main() { (kit::volume!(), middle::volume()); }",
        "`volume!`, at kit/src/lib.rs:14",
    );
}

#[test]
fn a_broken_solution_gets_the_compilers_own_message() {
    let (package, _) = package!("procedural");
    for (source, expected) in [
        ("\nfn main() { let _: u8 = \"\"; }", "mismatched types"),
        ("\nfn main() { ( }", "delimiter"),
        ("\nstray fn main() {}", "expected"),
        ("\nfn main() { magic::complain!(1); }", "a macro's complaint"),
        ("\nfn main() { magic::complain!(); }", "a macro's panic"),
    ] {
        package.write("src/main.rs", source);
        let message = package.bundle(&[]).unwrap_err();
        assert!(message.contains("--> src/main.rs:2:") && message.contains(expected), "{message}");
    }
}
