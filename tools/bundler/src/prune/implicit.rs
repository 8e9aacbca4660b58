//! Writes the rules for library code that is used without a path to it: impls wherever they stand,
//! the members of traits and impls, and items for the linker.

use super::kept::Granularity;
use super::names::{Namespace, Resolution, ScopeId};
use super::references::Usage;
use super::rules::{Fact, KeepRules, Requirement};
use super::scan::{Scan, Scanner};
use super::tree::{NodeId, ROOT};
use crate::syntax::{ImplHeader, Item, ItemKind, Path, Token, TokenRange, non_local_impls};
use std::collections::{BTreeSet, HashMap};

/// The rules for all libraries in the scanner's tree.
pub fn keep_rules<'a>(scanner: &mut Scanner<'a>, granularity: Granularity) -> KeepRules<'a> {
    let tree = scanner.tree;
    let mut writer = RuleWriter {
        scanner,
        has_proc_macros: tree
            .crate_roots
            .values()
            .any(|&root| tree.nested_crate(root).is_proc_macro),
        granularity,
        aliases: HashMap::new(),
        rules: KeepRules::default(),
    };
    for node in tree.library_ids() {
        match tree.kind(node) {
            // The rules of a macro count as code of its callers.
            ItemKind::MacroRules => continue,
            ItemKind::Impl => writer.add_impl(node),
            ItemKind::Trait => writer.add_members(node, &[vec![Fact::Kept(node)]]),
            _ => {}
        }
        writer.add_side_effects(node);
    }
    writer.rules
}

struct RuleWriter<'s, 'a> {
    scanner: &'s mut Scanner<'a>,
    has_proc_macros: bool,
    granularity: Granularity,
    /// Each type alias that has been looked through.
    aliases: HashMap<NodeId, NamedTypes<'a>>,
    rules: KeepRules<'a>,
}

/// The nodes that some paths name. Lists with repeats would double with each alias of the form
/// `type B = (A, A);`.
#[derive(Clone, Default)]
struct NamedTypes<'a> {
    /// A requirement for each path that is sure to name something in the file.
    certain: BTreeSet<Requirement<'a>>,
    /// The nodes that the other paths may name: macro calls that may define a type, and types that
    /// have the name only under some `cfg`.
    possible: BTreeSet<Fact<'a>>,
}

impl<'a> RuleWriter<'_, 'a> {
    fn add_impl(&mut self, node: NodeId) {
        let tree = self.scanner.tree;
        let header = ImplHeader::of(tree.item(node));
        let module = tree.parent(node);
        let requirements = self.requirements_of_impl(node, module, &header, &Vec::new());
        if !header.is_trait_impl() {
            // An inherent impl needs no rule of its own, because a kept member keeps its parent.
            return self.add_members(node, &requirements);
        }
        self.rules.add(node, &requirements);
        let impl_is_kept = [vec![Fact::Kept(node)]];
        if self.scanner.library_traits(module, &header).is_empty() {
            // Code outside the file calls the methods of a trait such as `Drop` or `Iterator`.
            for member in tree.children(node) {
                self.rules.add(member, &impl_is_kept);
            }
        } else {
            self.add_members(node, &impl_is_kept);
        }
    }

    /// Keeps the members of `owner` once `requirements` are met. A method or a constant also
    /// requires that its name is used.
    fn add_members(&mut self, owner: NodeId, requirements: &[Requirement<'a>]) {
        let tree = self.scanner.tree;
        for member in tree.children(owner) {
            let mut requirements = requirements.to_vec();
            // A name outside ASCII can be spelt in several ways, so its uses cannot be recognised.
            if let Some(name) = tree.name(member).filter(|name| name.is_ascii())
                && tree.kind(member) != ItemKind::TypeAlias
            {
                requirements.push(vec![Fact::MethodUsed(name)]);
            }
            self.rules.add(member, &requirements);
        }
    }

    /// Keeps a node that matters even though nothing uses it. For example, an impl applies
    /// everywhere, even if it is written inside a function that is never called.
    fn add_side_effects(&mut self, node: NodeId) {
        let tree = self.scanner.tree;
        let Some(code) = tree.own_code(node) else { return };
        let item = tree.item(node);
        // Scanning is the main cost here, and most nodes have nothing that could have an effect.
        let may_have_effect = |token: Token| match token.text() {
            "#" => self.has_proc_macros,
            "impl" => token != item.keyword,
            _ => token.macro_arguments().is_some() || token.is_linker_attribute(),
        };
        if !code.tokens().any(may_have_effect) {
            return;
        }
        let scan = self.scanner.scan(node);
        let tokens: Vec<Token> = scan.code(tree).into_iter().flat_map(TokenRange::tokens).collect();
        if tokens.iter().any(|token| token.is_linker_attribute()) {
            // Cargo links every crate that is named, even if only by code that is never used.
            self.rules.add(node, &[vec![Fact::Kept(ROOT)]]);
        }
        if self.calls_unreadable_macro(node, &scan) {
            self.rules.add(node, &[self.crate_is_kept(node)]);
        }
        self.add_inner_impls(node, &scan, &tokens);
    }

    /// Whether the node calls a procedural macro, or is itself a call of a macro that is not in the
    /// file. Either may generate any impl.
    fn calls_unreadable_macro(&mut self, node: NodeId, scan: &Scan<'a>) -> bool {
        let tree = self.scanner.tree;
        let generates_items = tree.kind(node) == ItemKind::MacroCall && !tree.is_member(node);
        scan.own_paths().iter().any(|reference| {
            let macros = self.scanner.called_macros(scan.scope, reference);
            if !macros.is_empty() {
                return macros.iter().any(|&called| tree.nested_crate(called).is_proc_macro);
            }
            let is_outermost_call = reference.usage == Usage::MacroCall
                && reference.token.macro_arguments() == tree.item(node).body();
            let is_harmless = reference.token.is_any(&["compile_error", "thread_local"]);
            generates_items && is_outermost_call && !is_harmless
        })
    }

    /// Keeps the node once any impl can apply that is among `tokens`, the code of its `scan`.
    fn add_inner_impls(&mut self, node: NodeId, scan: &Scan<'a>, tokens: &[Token<'a>]) {
        let tree = self.scanner.tree;
        let mut headers = Vec::new();
        for inner in non_local_impls(tokens) {
            if inner.keyword != tree.item(node).keyword {
                headers.push(ImplHeader::of(inner));
            }
        }
        if has_only_partial_impls(tokens) {
            headers.push(ImplHeader::default());
        }
        if headers.is_empty() {
            return;
        }
        let arguments: Vec<Path> = scan.arguments().cloned().collect();
        let in_arguments = self.any_among(scan.scope, &arguments);
        for header in headers {
            let requirements = self.requirements_of_impl(node, scan.scope, &header, &in_arguments);
            self.rules.add(node, &requirements);
        }
    }

    /// By the orphan rule, an impl is about a type or a trait of its own crate. So no impl is needed
    /// unless its crate is kept. For an impl inside a macro, `in_arguments` is the result of
    /// [`Self::any_among`] for the paths that its metavariables may stand for.
    fn requirements_of_impl(
        &mut self,
        node: NodeId,
        scope: ScopeId,
        header: &ImplHeader<'a>,
        in_arguments: &Requirement<'a>,
    ) -> Vec<Requirement<'a>> {
        // `Type::new()` finds a method of `impl Type<Marker>`, and never names the marker.
        let paths =
            if header.is_trait_impl() { self.required_types(header) } else { header.outer_types() };
        let NamedTypes { certain, mut possible } = self.of_paths(scope, &paths);
        let mut requirements = Vec::from_iter(certain);
        // If the header names no such type or trait for certain, it is a generated one or an
        // argument of the macro.
        if requirements.is_empty() {
            possible.extend(in_arguments);
            requirements.extend((!possible.is_empty()).then(|| Vec::from_iter(possible)));
        }
        requirements.push(self.crate_is_kept(node));
        requirements
    }

    fn crate_is_kept(&self, node: NodeId) -> Requirement<'a> {
        vec![Fact::Kept(self.scanner.tree.crate_root(node))]
    }

    /// A requirement that is met once any type or trait that `paths` may name is kept.
    fn any_among(&mut self, scope: ScopeId, paths: &[Path<'a>]) -> Requirement<'a> {
        let mut types = self.of_paths(scope, paths);
        types.possible.extend(types.certain.into_iter().flatten());
        Vec::from_iter(types.possible)
    }

    fn required_types(&self, header: &ImplHeader<'a>) -> Vec<Path<'a>> {
        match self.granularity {
            Granularity::Items => header.named_types(),
            Granularity::InferredImpls | Granularity::Crates => header.outer_types(),
        }
    }

    fn of_paths(&mut self, scope: ScopeId, paths: &[Path<'a>]) -> NamedTypes<'a> {
        let mut types = NamedTypes::default();
        for path in paths {
            let resolutions = self.scanner.resolver.resolve(scope, path, Namespace::Type);
            self.add_path(&resolutions, &mut types);
        }
        types
    }

    /// Adds what one path names, given all of its `resolutions`.
    fn add_path(&mut self, resolutions: &[Resolution], types: &mut NamedTypes<'a>) {
        let tree = self.scanner.tree;
        let mut candidates = Vec::new();
        let mut names_an_item = false;
        let mut may_name_something_else = false;
        for &resolution in resolutions {
            match resolution {
                Resolution::Item(alias) if tree.kind(alias) == ItemKind::TypeAlias => {
                    // An impl for an alias applies to the aliased type, even if the alias is unused.
                    let aliased = self.of_alias(alias);
                    if resolutions.len() == 1 {
                        types.certain.extend(aliased.certain);
                    } else {
                        candidates.extend(aliased.certain.into_iter().flatten());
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
            types.certain.insert(candidates);
        } else {
            types.possible.extend(candidates);
        }
    }

    fn of_alias(&mut self, alias: NodeId) -> NamedTypes<'a> {
        if let Some(known) = self.aliases.get(&alias) {
            return known.clone();
        }
        // This entry ends the recursion if the alias seems to name itself, as it can through a glob.
        self.aliases.insert(alias, NamedTypes::default());
        let tree = self.scanner.tree;
        let paths = self.required_types(&ImplHeader::of(tree.item(alias)));
        let types = self.of_paths(tree.parent(alias), &paths);
        self.aliases.insert(alias, types.clone());
        types
    }
}

/// Whether the code has no whole impl, but gives the start of one to a macro that completes it, as
/// in `finish!(impl Drop for Guard)`.
fn has_only_partial_impls(tokens: &[Token]) -> bool {
    let keywords = || tokens.iter().filter(|token| token.is("impl"));
    keywords().any(|keyword| keyword.starts_entry() && keyword.parent().called_macro().is_some())
        && keywords().all(|&keyword| Item::with_keyword(keyword).is_none())
}
