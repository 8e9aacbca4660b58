use super::{Bindings, Namespace, Resolution, Resolver};
use crate::nest::Nesting;
use crate::prune::tree::{ItemTree, NodeId, ROOT};
use crate::source::Source;
use crate::syntax::{Path, Tokens};

/// Runs `ask` with a resolver for a solution that has no libraries.
fn with_resolver<T>(
    code: &str,
    ask: impl for<'a> FnOnce(&'a ItemTree<'a>, &mut Resolver<'a>) -> T,
) -> T {
    let nesting = Nesting::of_solution_alone();
    let source = Source::from(code);
    let tokens = Tokens::of(&source).unwrap();
    let tree = ItemTree::new(&tokens, &nesting).unwrap();
    ask(&tree, &mut Resolver::new(&tree, Bindings::of(&tree)))
}

/// The full paths of the items that `path` may mean in the root module, sorted.
fn items(code: &str, path: &'static str, namespace: Namespace) -> Vec<String> {
    with_resolver(code, |tree, resolver| {
        let mut segments = Path::default();
        for segment in path.split("::") {
            segments.push(segment);
        }
        let mut items = Vec::new();
        for resolution in resolver.resolve(ROOT, &segments, namespace) {
            match resolution {
                Resolution::Item(node) => items.push(full_path(tree, node)),
                Resolution::External => items.push("external".into()),
                _ => {}
            }
        }
        items.sort();
        items
    })
}

fn full_path(tree: &ItemTree, node: NodeId) -> String {
    let mut names: Vec<&str> = tree.ancestry(node).filter_map(|id| tree.name(id)).collect();
    names.reverse();
    names.join("::")
}

#[test]
fn an_item_hides_a_glob_in_its_own_namespace_only() {
    let code = "use a::*; struct X {} mod a { pub struct X; }";
    assert_eq!(items(code, "X", Namespace::Type), ["X"]);
    assert_eq!(items(code, "X", Namespace::Value), ["a::X"]);
}

#[test]
fn under_a_cfg_an_item_hides_nothing() {
    let code = "use a::*; #[cfg(windows)] fn f() {} mod a { pub fn f() {} }";
    assert_eq!(items(code, "f", Namespace::Value), ["a::f", "f"]);
}

#[test]
fn a_glob_brings_only_what_every_module_on_its_way_can_see() {
    let code = "use a::*;
        mod a { pub use self::b::*; use crate::c::*; fn private() {}
            mod b { pub fn open() {} pub(super) fn near() {} pub(in crate) fn far() {} } }
        mod c { pub fn unshared() {} }";
    for (name, expected) in [("open", 1), ("far", 1), ("near", 0), ("private", 0), ("unshared", 0)]
    {
        assert_eq!(items(code, name, Namespace::Value).len(), expected, "{name}");
    }
}

#[test]
fn cycles_end_and_lose_nothing() {
    let code = "use a::*;
        mod a { pub use crate::b::*; pub use crate::c::x; pub use crate::a::nowhere; }
        mod b { pub use crate::a::*; pub fn y() {} }
        mod c { pub use crate::*; pub use crate::b::y as x; }";
    assert_eq!(items(code, "x", Namespace::Value), ["b::y"]);
    assert!(items(code, "nowhere", Namespace::Value).is_empty());
}

#[test]
fn a_globs_path_may_come_through_other_globs_in_any_order() {
    let code = "use f::*; use c::*; use e::*; use a::*; use d::*; use b::*;
        mod a { pub mod b { pub mod c { pub mod d { pub mod e { pub mod f { pub fn x() {} } } } } } }";
    assert_eq!(items(code, "x", Namespace::Value), ["a::b::c::d::e::f::x"]);
}

#[test]
fn paths_leave_the_file_and_macros_keep_their_scope() {
    let code = "use std::cmp::*; use std::mem as m;
        #[macro_use] mod a { macro_rules! shared { () => {} } }
        mod b { #[macro_use] mod c { macro_rules! own { () => {} } } }";
    assert_eq!(items(code, "m::swap", Namespace::Value), ["external"]);
    assert_eq!(items(code, "shared", Namespace::Macro), ["a::shared"]);
    assert!(items(code, "own", Namespace::Macro).is_empty());
}

/// The work of resolving two names in each of `count` modules, which all import each other through
/// the root. `visibility` is that of their glob imports of the root.
fn work_for_modules(count: usize, visibility: &str) -> usize {
    let mut code = String::from("pub struct Shared;");
    for index in 0..count {
        code += &format!(
            "pub use m{index}::*; use std::ops::*;
            mod m{index} {{ {visibility} use crate::*; pub use crate::Shared; pub fn f{index}() {{}} }}"
        );
    }
    with_resolver(&code, |tree, resolver| {
        let is_function = |&id: &NodeId| tree.name(id).is_some_and(|name| name.starts_with('f'));
        let functions: Vec<NodeId> = tree.ids().filter(is_function).collect();
        for pair in functions.windows(2) {
            let module = tree.parent(pair[0]);
            let next = Path::single(tree.name(pair[1]).unwrap());
            assert_eq!(
                resolver.resolve(module, &next, Namespace::Value),
                [Resolution::Item(pair[1])]
            );
            resolver.resolve(module, &Path::single("Shared"), Namespace::Type);
        }
        resolver.work_done()
    })
}

#[test]
fn work_grows_in_step_with_the_source() {
    for visibility in ["", "pub"] {
        let small = work_for_modules(50, visibility);
        let large = work_for_modules(500, visibility);
        assert!(large < 11 * small, "{visibility:?}");
    }
}
