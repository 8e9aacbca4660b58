//! Works out which types and traits in the file must be kept before an impl can apply.

use super::kept::Granularity;
use super::names::{Namespace, Resolution, ScopeId};
use super::rules::{Fact, Requirement};
use super::scan::Scanner;
use super::tree::NodeId;
use crate::syntax::{ImplHeader, ItemKind, Path};
use std::collections::HashMap;

/// Finds the requirements of impls. It remembers each type alias that it has looked through.
pub struct ImplRequirements<'a> {
    granularity: Granularity,
    aliases: HashMap<NodeId, NamedTypes<'a>>,
}

/// The nodes that some paths name.
#[derive(Clone, Default)]
struct NamedTypes<'a> {
    /// A requirement for each path that is sure to name something in the file.
    certain: Vec<Requirement<'a>>,
    /// The nodes that the other paths may name: macro calls that may define a type, and types that
    /// have the name only under some `cfg`.
    possible: Vec<Fact<'a>>,
}

impl<'a> ImplRequirements<'a> {
    pub fn new(granularity: Granularity) -> Self {
        Self { granularity, aliases: HashMap::new() }
    }

    /// The requirements of the impl with this header. For an impl inside a macro, `in_arguments`
    /// is the result of [`Self::any_among`] for the paths that its metavariables may stand for.
    pub fn of_header(
        &mut self,
        scanner: &mut Scanner<'a>,
        scope: ScopeId,
        header: &ImplHeader<'a>,
        in_arguments: &Requirement<'a>,
    ) -> Vec<Requirement<'a>> {
        // `Type::new()` finds a method of `impl Type<Marker>`, and never names the marker.
        let paths =
            if header.is_trait_impl() { self.required_types(header) } else { header.outer_types() };
        let in_header = self.of_paths(scanner, scope, &paths);
        if !in_header.certain.is_empty() {
            return in_header.certain;
        }
        // By the orphan rule, the impl is about a type or a trait of its own crate. The header names
        // none for certain, so that type or trait is a generated one or an argument of the macro.
        let mut any_of = in_header.possible;
        any_of.extend(in_arguments);
        if any_of.is_empty() { Vec::new() } else { vec![any_of] }
    }

    /// A requirement that is met once any type or trait that `paths` may name is kept.
    pub fn any_among(
        &mut self,
        scanner: &mut Scanner<'a>,
        scope: ScopeId,
        paths: &[Path<'a>],
    ) -> Requirement<'a> {
        let types = self.of_paths(scanner, scope, paths);
        let mut any_of = [types.possible, types.certain.concat()].concat();
        any_of.sort_unstable();
        any_of.dedup();
        any_of
    }

    fn required_types(&self, header: &ImplHeader<'a>) -> Vec<Path<'a>> {
        match self.granularity {
            Granularity::Items => header.named_types(),
            Granularity::InferredImpls | Granularity::Crates => header.outer_types(),
        }
    }

    fn of_paths(
        &mut self,
        scanner: &mut Scanner<'a>,
        scope: ScopeId,
        paths: &[Path<'a>],
    ) -> NamedTypes<'a> {
        let mut types = NamedTypes::default();
        for path in paths {
            let resolutions = scanner.resolver.resolve(scope, path, Namespace::Type);
            self.add_path(scanner, &resolutions, &mut types);
        }
        types
    }

    /// Adds what one path names, given all of its `resolutions`.
    fn add_path(
        &mut self,
        scanner: &mut Scanner<'a>,
        resolutions: &[Resolution],
        types: &mut NamedTypes<'a>,
    ) {
        let tree = scanner.tree;
        let mut candidates = Vec::new();
        let mut names_an_item = false;
        let mut may_name_something_else = false;
        for &resolution in resolutions {
            match resolution {
                Resolution::Item(alias) if tree.kind(alias) == ItemKind::TypeAlias => {
                    // An impl for an alias applies to the aliased type, even if the alias is unused.
                    let aliased = self.of_alias(scanner, alias);
                    if resolutions.len() == 1 {
                        types.certain.extend(aliased.certain);
                    } else {
                        candidates.extend(aliased.certain.concat());
                    }
                    candidates.extend(aliased.possible);
                    may_name_something_else = true;
                }
                Resolution::Item(node) if tree.kind(node) != ItemKind::Module => {
                    candidates.push(Fact::Kept(node));
                    names_an_item = true;
                }
                Resolution::Generated(call) => candidates.push(Fact::Kept(call)),
                _ => may_name_something_else = true,
            }
        }
        if names_an_item && !may_name_something_else {
            types.certain.push(candidates);
        } else {
            types.possible.extend(candidates);
        }
    }

    fn of_alias(&mut self, scanner: &mut Scanner<'a>, alias: NodeId) -> NamedTypes<'a> {
        if let Some(known) = self.aliases.get(&alias) {
            return known.clone();
        }
        // This entry ends the recursion if the alias seems to name itself, as it can through a glob.
        self.aliases.insert(alias, NamedTypes::default());
        let tree = scanner.tree;
        let paths = self.required_types(&ImplHeader::of(tree.item(alias)));
        let mut types = self.of_paths(scanner, tree.parent(alias), &paths);
        // Without removing repeats, the lists would double with each alias of the form
        // `type B = (A, A);`.
        types.certain.sort_unstable();
        types.certain.dedup();
        types.possible.sort_unstable();
        types.possible.dedup();
        self.aliases.insert(alias, types.clone());
        types
    }
}
