//! The ways of building a file that it can tell apart. No site turns debug assertions on.

use crate::source::Source;
use crate::syntax::Tokens;
use anyhow::Result;

/// Whether the site's own `cfg`s, such as `ONLINE_JUDGE`, are set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Configuration {
    OfSite,
    Plain,
}

impl Configuration {
    /// The configurations in which `file` has other code to check. That of the site comes first.
    pub(super) fn all_for(file: &Source, sites_cfgs: &[&str]) -> Result<&'static [Self]> {
        // Lexing is slow, and is needed only since a comment may have the name, as in atcoder.jp.
        let names_one = sites_cfgs.iter().any(|name| file.text.contains(name))
            && Tokens::of(file)?.all().any(|token| token.is_any(sites_cfgs));
        Ok(if names_one { &[Self::OfSite, Self::Plain] } else { &[Self::OfSite] })
    }
}
