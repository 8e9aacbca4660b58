//! Respells the library tokens that would change their meaning in a later edition, and for which
//! rustc has no reliable suggestion. `editions` handles the changes that rustc's lints can find.

use crate::cargo::Edition;
use crate::syntax::Token;

/// The spelling that `token` needs when its code moves `from` one edition `to` another.
pub fn respell(token: Token, from: Edition, to: Edition) -> Option<&'static str> {
    let enters = |edition: Edition| from < edition && edition <= to;
    let is_fragment_specifier = || token.fragment_specifier().is_some();
    match token.text() {
        "gen" if enters(Edition::E2024) => Some("r#gen"),
        "extern" if enters(Edition::E2024) && starts_plain_extern_block(token) => {
            Some("unsafe extern")
        }
        // These fragments match more in later editions, so a call could match an earlier rule.
        "expr" if enters(Edition::E2024) && is_fragment_specifier() => Some("expr_2021"),
        "pat" if enters(Edition::E2021) && is_fragment_specifier() => Some("pat_param"),
        _ => None,
    }
}

/// Whether `keyword` starts `extern { … }` or `extern "C" { … }`, with no `unsafe` before it.
fn starts_plain_extern_block(keyword: Token) -> bool {
    keyword.onwards().take(3).any(|token| token.is("{")) && !keyword.previous().is("unsafe")
}
