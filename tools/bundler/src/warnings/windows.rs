//! Finds the uses of `std::os::unix` and its kin that a build on Windows would see.

use crate::settings::{Os, Settings};
use crate::site_cfg::Platform;
use crate::syntax::{Token, Tokens};
use std::collections::BTreeSet;

/// The modules of `std::os` that Linux has and Windows lacks.
const UNIX_MODULES: [&str; 3] = ["fd", "linux", "unix"];

/// An objection for each use of a Unix-only module, if the site builds on Windows.
pub fn unix_only_paths(settings: &Settings, tokens: &Tokens) -> Vec<String> {
    if settings.os() != Os::Windows {
        return Vec::new();
    }
    let site = Platform::of_site(settings);
    let mut uses = BTreeSet::new();
    for token in tokens.outside_stringify() {
        if is_unix_module(token) && site.may_compile(token) {
            uses.insert((token.location(), token.text()));
        }
    }
    let describe = |(location, module)| {
        format!("{location}: the site builds on Windows, which has no `std::os::{module}`")
    };
    uses.into_iter().map(describe).collect()
}

/// Whether `token` is the `unix` of `os::unix` or of `os::{unix, …}`, or another such module.
fn is_unix_module(token: Token) -> bool {
    let is_listed = token.starts_entry() && token.parent().is("{");
    let segment = if is_listed { token.parent() } else { token };
    token.is_any(&UNIX_MODULES) && segment.is_qualified() && segment.previous().previous().is("os")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    /// Whether the code names a Unix module that Codeforces would compile.
    fn is_seen(code: &str) -> bool {
        let source = Source::from(code);
        let tokens = Tokens::of(&source).unwrap();
        let site = Platform { os: "windows", cfgs: vec!["ONLINE_JUDGE"] };
        tokens.all().any(|token| is_unix_module(token) && site.may_compile(token))
    }

    #[test]
    fn a_unix_module_is_seen_unless_a_cfg_hides_it_from_windows() {
        for code in [
            "use std::os::unix::io::FromRawFd;",
            "use std::{fs::File, os::{raw, fd::FromRawFd}};",
            "fn f() { <File as ::std::os::fd::FromRawFd>::from_raw_fd(0); }",
            "#[cfg(unix)] use a; use std::os::unix;",
            "#[cfg(unix)] fn f() {} fn g() { use std::os::linux; }",
            "#[cfg(ONLINE_JUDGE)] use std::os::unix;",
            "#[cfg(any(unix, not(debug_assertions)))] use std::os::unix;",
            "#[cfg(target_arch = \"x86_64\")] use std::os::unix;",
            "fn f() { if cfg!(unix) { use std::os::unix; } }",
        ] {
            assert!(is_seen(code), "{code}");
        }
        for code in [
            "use std::os::raw::c_int; fn f(fd: u8, unix: u8) { mine::unix(); }",
            "#[cfg(unix)] #[allow(unused)] pub use std::os::unix;",
            "#[cfg(not(ONLINE_JUDGE))] fn f() { loop { use std::os::fd; } }",
            "fn f() { #[cfg(not(windows))] { use std::os::fd; } }",
            "fn f() { #[cfg(target_os = \"linux\")] if a {} else { use std::os::fd; } }",
            "mod m { #![cfg(all(unix, target_arch = \"x86_64\"))] fn f() {} use std::os::fd; }",
        ] {
            assert!(!is_seen(code), "{code}");
        }
    }
}
