//! Finds the syntax and the prelude's names that an older Rust lacks, which clippy does not report.
//!
//! Each finding refuses the file, so a doubtful one is left out. The versions are from Rust's
//! release notes.

mod range_patterns;
#[cfg(test)]
mod tests;

use crate::editions::Conditional;
use crate::site_cfg::Platform;
use crate::syntax::{Import, Item, Token, TokenKind, Tokens, macros_that_reach};

/// The standard macros that compile their arguments as they are written.
const PLAIN_MACROS: &str =
    "assert assert_eq assert_ne dbg eprint eprintln format matches print println vec write writeln";

/// One use of something that came after Rust 1.75, which is the oldest that a site has.
pub struct Novelty<'a> {
    pub token: Token<'a>,
    pub what: String,
    /// The first release that has it, as in `[1, 80]`.
    pub since: [u32; 2],
}

/// The novelties in the code that `site` is sure to compile.
pub fn find<'a>(tokens: &'a Tokens, site: &Platform) -> Vec<Novelty<'a>> {
    let own_macros = macros_that_reach(tokens.all(), &|_| true);
    let is_plain = |name: Token| {
        PLAIN_MACROS.split(' ').any(|plain| name.std_macro_arguments(plain).is_some())
            && !own_macros.contains(name.text())
    };
    // Any other macro may give its arguments another meaning, and a rule may never be used.
    let is_code =
        |token: Token| !token.is_in_macro_rules() && token.enclosing_calls().all(is_plain);
    let mut novelties = Vec::new();
    for token in tokens.all() {
        let (what, minor) = if let Some((what, minor)) = syntax_at(token) {
            (what.into(), minor)
        } else if let Some(minor) = prelude_name_at(token)
            && !tokens.all().any(|other| may_bind(other, token.text(), &is_code))
        {
            (format!("`{}` without an import", token.text()), minor)
        } else {
            continue;
        };
        // A later `cfg` on the same item can remove any attribute but another `cfg`.
        let place = if is_cfg_with_boolean(token) { token } else { token.after_attributes() };
        if is_code(token) && site.must_compile(place) {
            novelties.push(Novelty { token, what, since: [1, minor] });
        }
    }
    novelties
}

/// The name of the newer syntax that `token` marks, and the minor version of Rust that brought it.
fn syntax_at(token: Token) -> Option<(&'static str, u32)> {
    let (previous, next) = (token.previous(), token.next());
    let attribute = token.as_attribute().map(|attribute| attribute.name().text());
    Some(match token.text() {
        text if token.kind() == TokenKind::Literal && text.starts_with('c') => ("a C string", 77),
        "const" if next.is("{") => ("`const { … }`", 79),
        "<" if starts_associated_bound(token) => ("a bound as in `Iterator<Item: Copy>`", 79),
        ".." if range_patterns::is_exclusive(token) => ("`a..b` as a pattern", 80),
        "#" if attribute == Some("expect") => ("`#[expect]`", 81),
        "#" if attribute == Some("unsafe") => ("`#[unsafe(…)]`", 82),
        "raw" if previous.is("&") && next.is_any(&["const", "mut"]) => ("`&raw`", 82),
        "use" if next.is("<") => ("`use<…>`", 82),
        "unsafe" if starts_extern_block(next) => ("`unsafe extern { … }`", 82),
        "mut" if is_in_parameter_of_const_fn(token) => ("`&mut` in a `const fn`", 83),
        "|" if previous.is("async") || previous.is("move") && previous.previous().is("async") => {
            ("an async closure", 85)
        }
        "if" | "while" if Conditional::at(token)?.is_let_chain() => ("a let chain", 88),
        "#" | "cfg" if is_cfg_with_boolean(token) => ("`true` or `false` in a `cfg`", 88),
        "_" if previous.is(";") && token.parent().is("[") => ("`_` as an array's length", 89),
        "let" if token.onwards().find(|end| end.is_any(&["=>", "{", ";"]))?.is("=>") => {
            ("`if let` as a guard", 95)
        }
        _ => return None,
    })
}

/// The minor version of Rust whose prelude gained this name, if `token` is a call without a path.
fn prelude_name_at(token: Token) -> Option<u32> {
    let minor = match token.text() {
        "align_of" | "align_of_val" | "size_of" | "size_of_val" => 80,
        "AsyncFn" | "AsyncFnMut" | "AsyncFnOnce" => 85,
        _ => return None,
    };
    let is_call = token.next().is_any(&["(", "::"]) && !token.previous().is_any(&["fn", "struct"]);
    (is_call && !token.is_qualified() && !token.follows_dot()).then_some(minor)
}

/// Whether `token` may declare or import `name`. Scopes are ignored.
fn may_bind(token: Token, name: &str, is_code: &dyn Fn(Token) -> bool) -> bool {
    if token.is("use") {
        let may_bring = |import: &Import| match import.name {
            Some(bound) => bound == name || import.path.last() == "mem" && bound != "mem",
            None => import.path.last() == "mem",
        };
        return Import::all_after(token).iter().any(may_bring);
    }
    let is_mere_use = || {
        token.is_qualified()
            || token.follows_dot()
            || prelude_name_at(token).is_some() && is_code(token)
    };
    token.is(name) && !is_mere_use()
}

/// Whether `angle` is the `<` of `Trait<Name: Bound>`, and not that of `fn f<T: Bound>`.
fn starts_associated_bound(angle: Token) -> bool {
    let owner = angle.previous();
    angle.next().next().is(":")
        && angle.next().name().is_some()
        && owner.name().is_some()
        && !owner.previous().is_any(&["enum", "fn", "struct", "trait", "type", "union"])
}

fn starts_extern_block(keyword: Token) -> bool {
    let after_abi = keyword.next().onwards().find(|token| token.kind() != TokenKind::Literal);
    keyword.is("extern") && after_abi.is_some_and(|token| token.is("{"))
}

/// Whether `keyword` is the `mut` of `&mut self` or `name: &mut T`, in a `const fn`.
fn is_in_parameter_of_const_fn(keyword: Token) -> bool {
    let ampersand = keyword.previous();
    let parameters = keyword.parent();
    let is_own_list = parameters.previous().is(">") || parameters.previous().previous().is("fn");
    let body = parameters.find_onwards("{").filter(|_| is_own_list);
    ampersand.is("&")
        && (ampersand.previous().is(":") || keyword.next().is("self"))
        && body.and_then(Token::function_with_body).is_some_and(Item::is_const_fn)
}

/// Whether `token` starts a `#[cfg(…)]` or a `cfg!(…)` that has `true` or `false` in it.
fn is_cfg_with_boolean(token: Token) -> bool {
    let attribute = token.as_attribute().filter(|attribute| attribute.name().is("cfg"));
    let condition = attribute.map(|cfg| cfg.arguments()).or(token.std_macro_arguments("cfg"));
    condition.is_some_and(|group| group.flattened().any(|word| word.is_any(&["true", "false"])))
}
