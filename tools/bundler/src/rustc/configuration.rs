//! The sets of `cfg`s with which a file is compiled. None has debug assertions, which no site turns on.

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
    /// The site's configuration, and then the one without its `cfg`s if `file` mentions any of them.
    pub(super) fn all_for(file: &Source, sites_cfgs: &[&str]) -> Result<&'static [Self]> {
        let names_one = Tokens::of(file)?.all().any(|token| token.is_any(sites_cfgs));
        Ok(if names_one { &[Self::OfSite, Self::Plain] } else { &[Self::OfSite] })
    }
}
