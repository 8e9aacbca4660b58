//! Collects the calls that pruning has reached, and expands one layer of them.

use super::call::{Call, is_in_call_position};
use super::context::DeclarativeMacros;
use super::probe::{self, Expansion, Probe};
use super::splice::{self, ExpandedDerives};
use super::{hygiene, render};
use crate::load::{ExportedMacros, Loader, MacroKind, macros_with_state};
use crate::prune::ProcMacroReference;
use crate::refusal::Refusal;
use crate::resolve::{CrateGraph, CrateId, SOLUTION};
use crate::source::{Edits, Location};
use crate::syntax::{Token, Tokens};
use anyhow::{Result, bail};
use std::cell::LazyCell;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

/// The calls of procedural macros in the code that the solution reaches.
pub struct PendingCalls<'a> {
    graph: &'a CrateGraph,
    /// For each crate, the calls in its text.
    by_caller: BTreeMap<CrateId, HashMap<CallSite, Macro>>,
    /// For each crate whose macros are called, what it exports.
    exports: HashMap<CrateId, ExportedMacros>,
    /// Whether no macro has run yet.
    is_first_round: bool,
}

/// Identifies a call across texts. Pruning finds calls in the joined file, and they are expanded in
/// the text of their own crate, where the bytes differ but the locations are the same.
#[derive(PartialEq, Eq, Hash)]
struct CallSite {
    location: Location,
    /// The macro's name as the call spells it.
    spelling: String,
}

impl CallSite {
    fn of(name: Token) -> Self {
        Self { location: name.location(), spelling: name.text().into() }
    }
}

struct Macro {
    krate: CrateId,
    /// The macro's name in its own crate.
    name: String,
    kind: MacroKind,
}

/// A call in the text of its own crate, and the macro that it calls.
#[derive(Clone, Copy)]
struct ResolvedCall<'a> {
    call: Call<'a>,
    called: &'a Macro,
}

impl<'a> PendingCalls<'a> {
    /// Picks out the `references` that really are calls.
    pub fn among(
        graph: &'a CrateGraph,
        references: &[ProcMacroReference],
        is_first_round: bool,
    ) -> Result<Self> {
        let mut pending =
            Self { graph, by_caller: BTreeMap::new(), exports: HashMap::new(), is_first_round };
        for &ProcMacroReference { token, calling_crate, macro_crate, name } in references {
            let exports = match pending.exports.entry(macro_crate) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    entry.insert(ExportedMacros::of(&graph.crates[macro_crate])?)
                }
            };
            if let Some(&kind) = exports.kinds.get(name)
                && is_in_call_position(token, kind)
            {
                let called = Macro { krate: macro_crate, name: name.into(), kind };
                pending
                    .by_caller
                    .entry(calling_crate)
                    .or_default()
                    .insert(CallSite::of(token), called);
            }
        }
        Ok(pending)
    }

    pub fn is_empty(&self) -> bool {
        self.by_caller.is_empty()
    }

    /// Expands the outermost calls, and gives `loader` the new text of each crate that has changed.
    /// The output may hold further calls. `scratch` is a folder for temporary files.
    pub fn expand(&self, loader: &mut Loader, scratch: &Path) -> Result<()> {
        let mut has_expanded = false;
        let mut refusal = None;
        for (&caller, sites) in &self.by_caller {
            let source = loader.sources()[&caller].clone();
            let tokens = Tokens::of(&source)?;
            let mut calls = Vec::new();
            for name in tokens.all().filter(|token| token.name().is_some()) {
                let Some(called) = sites.get(&CallSite::of(name)) else { continue };
                if !is_in_call_position(name, called.kind) {
                    continue;
                }
                if let Some(call) = Call::at(name, called.kind) {
                    calls.push(ResolvedCall { call, called });
                } else if refusal.is_none() {
                    let reason = "its input comes from a `macro_rules!`";
                    let edit = "call it directly, or --keep its crate if the site has it";
                    refusal = Some(self.refuse(name, called.krate, reason, edit));
                }
            }
            if !calls.is_empty() {
                let edits =
                    self.expand_in_crate(caller, &tokens, outermost(calls), loader, scratch)?;
                loader.replace(caller, source.edited(edits)?)?;
                has_expanded = true;
            }
        }
        // A refusal waits for the other calls, whose output may show that its code is not reached.
        if has_expanded {
            return Ok(());
        }
        match refusal {
            Some(refusal) => bail!(refusal),
            None => bail!("cannot find a procedural macro's call again"),
        }
    }

    /// The edits that expand these `calls` in the `tokens` of the crate `caller`.
    fn expand_in_crate(
        &self,
        caller: CrateId,
        tokens: &Tokens,
        calls: Vec<ResolvedCall>,
        loader: &Loader,
        scratch: &Path,
    ) -> Result<Edits> {
        let macros = DeclarativeMacros::around(calls.iter().map(|resolved| resolved.call), loader)?;
        let mut edits = Edits::default();
        let mut probes_by_crate = BTreeMap::<CrateId, Vec<Probe>>::new();
        for ResolvedCall { call, called } in calls {
            if let Some(inspector) = macros.inspector_of(call) {
                let reason = format!("`{}!` may look at the text of its call", inspector.text());
                bail!(self.refuse(
                    call.name,
                    called.krate,
                    &reason,
                    "bind its result with `let` first"
                ));
            }
            if let Some((cfg_attr, item)) = call.enclosing_cfg_attr() {
                // This makes the call unconditional, and the next round expands it.
                splice::split_by_condition(cfg_attr, item, &mut edits);
            } else {
                let probe = Probe::new(call, &called.name)?;
                probes_by_crate.entry(called.krate).or_default().push(probe);
            }
        }
        let words: HashSet<&str> =
            tokens.all().map(|token| token.text().trim_start_matches('\'')).collect();
        let mut derives = ExpandedDerives::default();
        for (macro_crate, probes) in probes_by_crate {
            let crates = &self.graph.crates;
            let expansions =
                probe::run(self.graph, &crates[macro_crate], &crates[caller], &probes, scratch)?;
            let with_state = LazyCell::new(|| macros_with_state(&crates[macro_crate].target));
            for (probe, Expansion { mut output, is_repeatable }) in probes.iter().zip(expansions) {
                // A library's unreached calls never run here, and each round starts the macro afresh.
                let runs_as_in_cargo =
                    caller == SOLUTION && self.is_first_round && !macros.may_repeat(probe.call);
                if !runs_as_in_cargo && (!is_repeatable || with_state.contains(&probe.macro_name)) {
                    let reason = match is_repeatable {
                        true => {
                            "it has a mutable `static`, so its output may depend on other calls"
                        }
                        false => "its output differs from call to call",
                    };
                    let edit = "call it from the solution, outside any other macro";
                    bail!(self.refuse(probe.call.name, macro_crate, reason, edit));
                }
                hygiene::rename_variables(&mut output, &words)?;
                let code = render::render(&output, probe, crates[macro_crate].edition())?;
                splice::put_in_place(probe.call, code, &mut edits)?;
                derives.record(probe.call, &self.exports[&macro_crate].helper_attributes);
            }
        }
        derives.remove_attributes(&mut edits);
        Ok(edits)
    }

    fn refuse(&self, name: Token, macro_crate: CrateId, reason: &str, edit: &str) -> Refusal {
        let package = &self.graph.crates[macro_crate].package.name;
        let what = format!("the procedural macro `{}` of {package}", name.text());
        Refusal::at(&name.location(), &what, reason).with_edit(edit)
    }
}

/// The calls that are not inside another call, which are those that rustc expands first. On one
/// item, attribute macros run one at a time, and then all derives run together.
fn outermost(mut calls: Vec<ResolvedCall>) -> Vec<ResolvedCall> {
    calls.sort_by_key(|ResolvedCall { call, .. }| {
        (call.range().first.start(), call.is_unconditional_derive())
    });
    calls.dedup_by(|later, earlier| has_to_wait(later.call, earlier.call));
    calls
}

fn has_to_wait(call: Call, earlier: Call) -> bool {
    let is_inside = call.range().first.start() < earlier.range().last.end();
    let runs_together = call.is_unconditional_derive()
        && earlier.is_unconditional_derive()
        && call.range() == earlier.range();
    is_inside && !runs_together
}
