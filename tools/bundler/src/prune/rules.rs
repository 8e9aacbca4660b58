//! Rules of the form "keep this node once all of these requirements are met".
//!
//! Each fact wakes only the rules that wait for it, so the total cost is linear in their size.

use super::tree::NodeId;
use std::collections::{HashMap, HashSet};

/// Something that becomes true as more code is kept.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Fact<'a> {
    Kept(NodeId),
    /// Kept code uses this name in a way that may call a method.
    MethodUsed(&'a str),
}

/// A condition that any one of its facts meets.
pub type Requirement<'a> = Vec<Fact<'a>>;

/// The rules for nodes that code can use without naming them, such as impls.
#[derive(Default)]
pub struct KeepRules<'a> {
    rules: Vec<Rule>,
    waiting: HashMap<Fact<'a>, Vec<RequirementId>>,
}

struct Rule {
    node: NodeId,
    /// The positions of the requirements that no fact has met yet.
    unmet: HashSet<usize>,
}

struct RequirementId {
    /// An index into [`KeepRules::rules`].
    rule: usize,
    /// The requirement's position in its rule.
    position: usize,
}

impl<'a> KeepRules<'a> {
    /// Keeps `node` once all `requirements` are met. There must be at least one. A node may have
    /// several rules, and is kept by whichever is met first.
    pub fn add(&mut self, node: NodeId, requirements: &[Requirement<'a>]) {
        let rule = self.rules.len();
        for (position, requirement) in requirements.iter().enumerate() {
            for &fact in requirement {
                self.waiting.entry(fact).or_default().push(RequirementId { rule, position });
            }
        }
        self.rules.push(Rule { node, unmet: (0..requirements.len()).collect() });
    }

    /// Records that `fact` is true. Returns the nodes whose last unmet requirement it meets.
    pub fn establish(&mut self, fact: Fact<'a>) -> Vec<NodeId> {
        let mut ready = Vec::new();
        for requirement in self.waiting.remove(&fact).unwrap_or_default() {
            let rule = &mut self.rules[requirement.rule];
            if rule.unmet.remove(&requirement.position) && rule.unmet.is_empty() {
                ready.push(rule.node);
            }
        }
        ready
    }
}
