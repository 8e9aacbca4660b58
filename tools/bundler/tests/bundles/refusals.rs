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
        "part of a variable, at kit/src/lib.rs:20",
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

#[test]
fn an_order_of_destructors_that_the_edition_changes() {
    let (package, _) = package!("older-temporaries");
    assert_refused(
        &package,
        "fn main() { kit::at_the_end(); }",
        "at kit/src/lib.rs:13: editions before 2024",
    );
}

#[test]
fn a_compile_error_in_a_library_of_another_edition_names_both() {
    let (package, _) = package!("temporaries");
    package.write(
        "kit/src/lib.rs",
        "#[macro_export] macro_rules! when { ($body:block) => { if let 1 = 1 && true $body }; }",
    );
    package.write("src/main.rs", "fn main() { kit::when!({}); }");
    let message = package.bundle(&[]).unwrap_err();
    assert!(
        message.contains("kit/src/lib.rs:1") && message.contains("kit is of edition 2024, and"),
        "{message}"
    );
}

#[test]
fn a_macro_that_may_read_what_another_call_has_stored() {
    let (package, _) = package!("older-temporaries");
    let store = r#"use proc_macro::TokenStream;
        static SEEN: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());
        #[proc_macro]
        pub fn distinct(word: TokenStream) -> TokenStream {
            let mut seen = SEEN.lock().unwrap();
            seen.push(word.to_string());
            seen.dedup();
            seen.len().to_string().parse().unwrap()
        }"#;
    package.write("magic/src/lib.rs", store);
    package.write("kit/Cargo.toml", "[dependencies]\nmagic.path = '../magic'");
    let library = "\npub fn b() -> u8 { magic::distinct!(b) }";
    package.write("kit/src/lib.rs", library);
    assert_refused(
        &package,
        "fn main() { kit::b(); }",
        "kit/src/lib.rs:2: it has a mutable `static`",
    );
}

#[test]
fn a_dependency_of_the_sites_system_alone() {
    let (package, _) = package!("unnamed");
    let manifest = "[package.metadata.bundle]\nos = 'windows'\n[target.'cfg(windows)'.dependencies]\nquiet.path = 'quiet'";
    package.write("Cargo.toml", manifest);
    assert_refused(
        &package,
        "#[cfg(windows)] use quiet::*; fn main() {}",
        "at solution/Cargo.toml:7",
    );
    package.bundle(&["--os=linux"]).unwrap();
}
