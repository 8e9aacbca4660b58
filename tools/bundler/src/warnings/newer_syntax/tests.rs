//! Each version is from Rust's release notes. Rust 1.75 rejects every example that has a version,
//! and compiles every other one.

use super::*;
use crate::source::Source;

/// Statements, each with the minor version of the first Rust that compiles them.
const NEWER: &[(u32, &str)] = &[
    (77, r#"let _ = c"a";"#),
    (77, r##"let _ = cr#"a"#;"##),
    (79, "let _ = [const { Vec::<u8>::new() }; 3];"),
    (79, "let _ = vec![const { 1 }; 3];"),
    (79, "fn f(_: impl Iterator<Item: Copy>) {}"),
    (80, "match 1 { 0..3 => {} _ => {} }"),
    (80, "match 1 { 9 => {} ..-3 | 7 => {} _ => {} }"),
    (80, "match 1 { 9 => if true {} else {}, n @ 0..i32::MAX if n > 1 => {} _ => {} }"),
    (80, "match (1, Some('a')) { (_, Some('a'..'z')) => {} _ => {} }"),
    (80, "if let 0..3 = 1 {}"),
    (80, "assert!(matches!(1, 0..3));"),
    (80, "let _ = size_of::<u8>();"),
    (80, r#"use std::mem; println!("{} {}", align_of_val(&1), mem::align_of_val(&1));"#),
    (80, "#[cfg(ONLINE_JUDGE)] let _ = size_of_val(&1);"),
    (81, "#[expect(unused)] let a = 1;"),
    (82, "let a = 1; let _ = &raw const a;"),
    (82, "fn f() -> impl Copy + use<> {}"),
    (82, r#"unsafe extern "C" {}"#),
    (82, "#[unsafe(no_mangle)] fn f() {}"),
    (83, "const fn f(_: &mut u8) {}"),
    (83, "struct S; impl S { pub const fn f<T>(&mut self) {} }"),
    (85, "let _ = async || 1;"),
    (85, "let _ = async move |a: u8| a;"),
    (85, "fn f(_: impl AsyncFn()) {}"),
    (88, "if let Some(a) = Some(1) && a > 0 {}"),
    (88, "while false && let Some(_) = Some(1) {}"),
    (88, "#[cfg(false)] fn f() {}"),
    (88, "let _ = cfg!(not(true));"),
    (89, "let _: [u8; 2] = [0; _];"),
    (95, "match 1 { a if let Some(_) = Some(a) => {} _ => {} }"),
];

const OLDER: &[&str] = &[
    "for i in 0..3 {} if true {}",
    "match 1 { 0..=3 => {} 5.. if true => {} 4.. => {} _ => {} }",
    "match 1 { 0 => for _ in 0..3 {} 1 => drop(0..3), _ => {} }",
    "match 1 { a if (0..3).contains(&a) => {} a if (a..2) == (0..3) => {} _ => {} }",
    "match 1 { a if match a { _ => a..2 } == (0..3) => {} _ => {} }",
    "match [1, 2] { [0, rest @ ..] => {} [.., a] => {} }",
    "fn f(_: std::ops::Range<u8>) -> u8 { 1 } let _ = f(0..3) - if true { 1 } else { 0 };",
    "let mut a = [1, 2]; a[0..1][0] = 3; let b = 0..3; let _ = &a[..1];",
    "assert!(matches!(0..3, r if r == (0..3)) && matches!((0..3).len(), 3));",
    "macro_rules! each { ($r:expr => $b:expr) => {}; } each!(0..3 => size_of());",
    "macro_rules! unused { () => { const { 1 } }; }",
    "macro_rules! dbg { ($($all:tt)*) => {}; } dbg!(size_of::<u8>());",
    "thread_local! { static A: u8 = const { 1 }; }",
    "let raw = 1; let _: *const u8 = &raw; let c = 'c';",
    "fn size_of(_: u8) {} size_of(1);",
    "let size_of = |_: u8| 1; size_of(1);",
    "macro_rules! define { ($f:ident()) => { fn $f() {} }; } define!(size_of()); size_of();",
    "use std::mem::size_of; size_of::<u8>();",
    "use std::mem::*; size_of::<u8>();",
    "use std::{mem::{self, *}}; align_of::<u8>();",
    "use std::mem as m; use m::*; size_of::<u8>();",
    "use std::mem; mem::size_of::<u8>();",
    "#[cfg(not(ONLINE_JUDGE))] size_of::<u8>();",
    r#"#[cfg(target_arch = "avr")] size_of::<u8>();"#,
    "#[expect(unused)] #[cfg(not(ONLINE_JUDGE))] fn f() {}",
    "fn f<T: Copy>() {} struct S<T: Copy>(T); impl<T: Copy> S<T> {} type A<T: Copy> = T;",
    r#"unsafe extern "C" fn f() {} Some(1).expect("a");"#,
    "fn f(_: &mut u8) {} const fn g(mut a: u8, _: &u8, _: *mut u8) {}",
    "let _ = async { 1 }; let _ = move || 1;",
    "if let Some(_) = Some(true && false) {} if let &&1 = &&1 {}",
    "match 1 { 0 => if let 1 = 1 {} _ => {} }",
    "let [_, _] = [1; 2]; let _: [_; 1] = [1];",
];

fn versions_needed(statements: &str) -> Vec<[u32; 2]> {
    let source = Source::from(format!("fn main() {{ {statements} }}"));
    let site = Platform { os: "linux", cfgs: vec!["ONLINE_JUDGE"] };
    find(&Tokens::of(&source).unwrap(), &site).iter().map(|novelty| novelty.since).collect()
}

#[test]
fn newer_syntax_is_found_with_its_version() {
    for &(minor, statements) in NEWER {
        assert_eq!(versions_needed(statements), [[1, minor]], "{statements}");
    }
}

#[test]
fn older_code_that_looks_like_it_is_let_through() {
    for statements in OLDER {
        assert!(versions_needed(statements).is_empty(), "{statements}");
    }
}
