//! Refuses a dependency that applies on this system and not on the site's, or the reverse. Cargo
//! resolves the crates for this system, so the bundle would be wrong for the site.

use crate::cargo::Requirement;
use crate::nest::Nesting;
use crate::refusal::Refusal;
use crate::resolve::{Crate, CrateGraph, SOLUTION};
use crate::site_cfg::Platform;
use crate::source::{Location, Source};
use crate::syntax::{Token, Tokens, crates_named_at};
use anyhow::{Result, bail};

/// Refuses a dependency only if the site's build would name it, or if it turns features on.
pub fn refuse_dependencies_of_one_system(
    graph: &CrateGraph,
    nesting: &Nesting,
    tokens: &Tokens,
) -> Result<()> {
    let site = Platform::of_site(&graph.settings);
    let here = Platform { os: std::env::consts::OS, cfgs: site.cfgs.clone() };
    let libraries = nesting.libraries_in(tokens).into_iter().map(|library| library.id);
    for krate in libraries.chain([SOLUTION]).map(|id| &graph.crates[id]) {
        for requirement in krate.package.dependencies.iter().filter(|entry| entry.kind.is_none()) {
            let Some(target) = &requirement.target else { continue };
            if includes(target, &site)? == includes(target, &here)? {
                continue;
            }
            let name = requirement.rename.as_ref().unwrap_or(&requirement.name).replace('-', "_");
            let names_it = |token: Token| {
                crates_named_at(token).into_iter().any(|named| named == name)
                    && token.location().package() == krate.package.name
                    && site.may_compile(token)
            };
            if has_features(requirement) || tokens.all().any(names_it) {
                let what = format!("the dependency `{name}` for `{target}`");
                let reason = format!("the site builds on {}, and this is {}", site.os, here.os);
                let refusal = Refusal::at(&place_of(target, krate), &what, &reason);
                bail!(refusal.with_edit("put it under [dependencies]"));
            }
        }
    }
    Ok(())
}

fn has_features(requirement: &Requirement) -> bool {
    !requirement.features.is_empty() && !requirement.optional
}

/// `target` is a `cfg(…)`, or the name of one platform.
fn includes(target: &str, platform: &Platform) -> Result<bool> {
    if !target.starts_with("cfg(") {
        return Ok(target.replace("darwin", "macos").contains(platform.os));
    }
    Ok(platform.may_meet(Tokens::of(&Source::from(target))?.first().next().first_child()))
}

fn place_of(target: &str, krate: &Crate) -> Location {
    let bare = |text: &str| text.replace([' ', '\\'], "");
    let manifest = std::fs::read_to_string(&krate.package.manifest_path).unwrap_or_default();
    let index = manifest.lines().position(|line| bare(line).contains(&bare(target)));
    Location::new(&format!("{}/Cargo.toml", krate.package.name), index.unwrap_or(0) + 1)
}
