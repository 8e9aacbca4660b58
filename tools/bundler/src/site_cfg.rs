//! Tells which code a site's build would see, for a build that cannot be run on this machine.

use crate::settings::{Os, Settings};
use crate::syntax::{Attribute, Condition, NO_TOKEN, Token};

/// A system, and the further `cfg`s that are set on it.
pub struct Platform<'a> {
    /// The value of `target_os`.
    pub os: &'a str,
    pub cfgs: Vec<&'a str>,
}

impl<'a> Platform<'a> {
    pub fn of_site(settings: &'a Settings) -> Self {
        let os = if settings.os() == Os::Windows { "windows" } else { "linux" };
        Self { os, cfgs: settings.cfgs() }
    }

    /// Whether no `cfg` over `token` is known to be false.
    pub fn may_compile(&self, token: Token) -> bool {
        cfgs_over(token).into_iter().all(|cfg| self.may_meet(cfg.arguments().first_child()))
    }

    /// Whether every `cfg` over `token` is known to be true.
    pub fn must_compile(&self, token: Token) -> bool {
        let mut conditions = cfgs_over(token).into_iter().map(|cfg| cfg.arguments().first_child());
        conditions.all(|first| self.evaluate(first) == Some(Condition::Known(true)))
    }

    /// Whether the condition that starts at `first` is not known to be false.
    pub fn may_meet(&self, first: Token) -> bool {
        self.evaluate(first) != Some(Condition::Known(false))
    }

    fn evaluate(&self, first: Token) -> Option<Condition> {
        Condition::simplify(first, &mut |option| self.value_of(option))
    }

    /// Returns `None` if the option depends on something else, such as the processor.
    fn value_of(&self, option: Token) -> Option<bool> {
        let family = if self.os == "windows" { "windows" } else { "unix" };
        let after = option.next();
        match option.text() {
            "target_os" => Some(after.next().string_value()? == self.os),
            "target_family" => Some(after.next().string_value()? == family),
            _ if after.is("=") => None,
            name => Some([family, "true"].contains(&name) || self.cfgs.contains(&name)),
        }
    }
}

/// The `cfg` attributes of every item, statement and module that `token` is in.
fn cfgs_over(token: Token) -> Vec<Attribute> {
    let mut attributes = Vec::new();
    for inner in [token].into_iter().chain(token.ancestors()) {
        let mut before = inner.previous();
        // Braces end an earlier item or statement, unless this is their `else` branch.
        while !before.is_any(&[NO_TOKEN, ";", "{"]) || before.is("{") && before.next().is("else") {
            attributes.extend(before.as_attribute().filter(|outer| !outer.is_inner()));
            before = before.previous();
        }
        attributes.extend(inner.parent().inner_attributes());
    }
    attributes.retain(|attribute| attribute.name().is("cfg"));
    attributes
}
