//! The changes of meaning between editions that rustc has a lint for.

use crate::cargo::Edition;
use crate::resolve::CrateGraph;
use crate::syntax::{Token, TokenKind, is_keyword};

/// Code that means one thing before `edition`, and another from `edition` on.
pub struct Change {
    /// The lint that finds such code when it is compiled in an earlier edition.
    pub lint: &'static str,
    pub edition: Edition,
    /// A cheap test that is true for some token of any affected code. If no token passes, the lint is
    /// not run, which saves most bundles a compilation.
    pub may_show_at: fn(Token) -> bool,
    pub downgrade: Downgrade,
}

/// What to do with a [`Change`] in a library that is newer than the solution. An older library simply
/// gets the lint's first suggestion, as with `cargo fix --edition`.
pub enum Downgrade {
    /// The code does not compile in the earlier edition, or means the same there.
    LeaveAsItIs,
    /// The lint's last suggestion spells out the newer meaning.
    ApplyLastSuggestion,
    /// The earlier edition cannot express the newer meaning. The text describes the code.
    Refuse(&'static str),
    /// The order of two destructors changes. Such code is refused in an older library too.
    RefuseOwnDestructors,
    /// A lone message of `panic!` is formatted first.
    FormatMessage,
}

pub const CHANGES: [Change; 7] = [
    Change {
        lint: "rust_2021_incompatible_closure_captures",
        edition: Edition::E2021,
        may_show_at: may_capture_part_of_a_variable,
        downgrade: Downgrade::Refuse("a closure that captures part of a variable"),
    },
    Change {
        lint: "array_into_iter",
        edition: Edition::E2021,
        may_show_at: is_into_iter_call,
        downgrade: Downgrade::ApplyLastSuggestion,
    },
    Change {
        lint: "rust_2021_prelude_collisions",
        edition: Edition::E2021,
        may_show_at: |token| {
            token.is_any(&["try_into", "try_from", "from_iter"]) && token.previous().is("fn")
        },
        downgrade: Downgrade::LeaveAsItIs,
    },
    Change {
        lint: "non_fmt_panics",
        edition: Edition::E2021,
        may_show_at: may_panic_without_formatting,
        downgrade: Downgrade::FormatMessage,
    },
    Change {
        lint: "boxed_slice_into_iter",
        edition: Edition::E2024,
        may_show_at: is_into_iter_call,
        downgrade: Downgrade::ApplyLastSuggestion,
    },
    Change {
        lint: "impl_trait_overcaptures",
        edition: Edition::E2024,
        may_show_at: |token| token.is("impl") && token.previous().is("->"),
        downgrade: Downgrade::LeaveAsItIs,
    },
    Change {
        lint: "tail_expr_drop_order",
        edition: Edition::E2024,
        may_show_at: |token| token.is("Drop") && token.next().is("for"),
        downgrade: Downgrade::RefuseOwnDestructors,
    },
];

/// The likely cause of a compile error in `package`, if its edition is not the solution's.
pub fn advice_on_error_in(graph: &CrateGraph, package: &str) -> Option<String> {
    let own = graph.crates.iter().rfind(|krate| krate.package.name == package)?.edition();
    let of_file = graph.solution().edition();
    (own != of_file).then(|| {
        format!(
            "{package} is of edition {own}, and the single file has the solution's edition, {of_file}; \
             if that is the cause, give both packages one edition that the site has"
        )
    })
}

/// The advice for code that needs `edition` or a later one.
pub fn advice_to_upgrade(edition: Edition) -> String {
    format!(
        "it means something else before edition {edition}; \
         set edition = \"{edition}\" in the solution's manifest"
    )
}

fn is_into_iter_call(token: Token) -> bool {
    token.is("into_iter") && token.follows_dot()
}

/// Whether `token` may start a closure whose body has a field, a pattern, a `*` or a macro.
fn may_capture_part_of_a_variable(token: Token) -> bool {
    if !token.is("|") || is_binary_operator(token) {
        return false;
    }
    token.rest_of_statement().tokens().any(|token| {
        let is_field = token.follows_dot() && !token.next().is_any(&["(", "::"]);
        is_field
            || token.is_any(&["let", "match", "for", "*", "$"])
            || token.macro_arguments().is_some()
    })
}

/// Whether `bar` surely follows an operand. Braces may end a statement, and brackets an attribute.
fn is_binary_operator(bar: Token) -> bool {
    let before = bar.previous();
    !matches!(before.kind(), TokenKind::Punctuation | TokenKind::Missing)
        && !before.word().is_some_and(is_keyword)
        && !before.is_any(&["{", "["])
}

/// Whether `name` calls a panicking macro with a lone message that is not a plain string. Before
/// edition 2021, such a message is not a format string.
fn may_panic_without_formatting(name: Token) -> bool {
    let conditions = match name.text() {
        "panic" | "unreachable" => 0,
        "assert" | "debug_assert" => 1,
        _ => return false,
    };
    let Some(arguments) = name.macro_arguments() else { return false };
    match arguments.entries().skip(conditions).collect::<Vec<_>>()[..] {
        [message] => message.string_value().is_none_or(|text| text.contains(['{', '}'])),
        _ => false,
    }
}
