//! Problems are built in mirrors, and yet the real Cargo.lock stays as cargo would have it.

use crate::Copy;

const CHECK_LOCK_FILE: &str = "cargo tree --locked --offline --workspace --depth 0";

#[test]
fn a_new_dependency_reaches_the_real_lock_file() {
    let copy = Copy::with(&["a", "b"]);
    copy.run("make test P=b && cargo update --workspace --offline", 0, &[]);
    copy.append("crates/a/Cargo.toml", "[dependencies]\nfastrand.workspace = true");
    copy.run(&format!("make test P=a && {CHECK_LOCK_FILE}"), 0, &[]);

    // Beside a broken problem, it gets there when the whole workspace is next built.
    copy.use_library("b", "../../../factor");
    copy.run("mkdir crates/empty && make test P=b && rmdir crates/empty && make test", 0, &[]);
    copy.run(CHECK_LOCK_FILE, 0, &[]);
    assert!(copy.read("Cargo.lock").contains("name = \"factor\""));
}

/// Makes `local` the name of a registry that is a plain folder.
const LOCAL_REGISTRY: &str = "registries.local.index = 'file:///unused'
    source.local = { registry = 'file:///unused', replace-with = 'folder' }
    source.folder.directory = '../registry'";

/// Adds version `1.N.0` of the library `factor`, whose `FACTOR` is N, to the local registry.
fn publish_factor(copy: &Copy, factor: u64) {
    let folder = format!("../registry/factor-{factor}");
    let manifest = format!("[package]\nname = 'factor'\nversion = '1.{factor}.0'");
    copy.write(&format!("{folder}/Cargo.toml"), &manifest);
    copy.write(&format!("{folder}/src/lib.rs"), &format!("pub const FACTOR: u64 = {factor};"));
    copy.write(&format!("{folder}/.cargo-checksum.json"), r#"{"files": {}}"#);
}

#[test]
fn a_version_that_is_checked_out_during_a_build_stays() {
    let copy = Copy::with(&["a"]);
    copy.write(".cargo/config.toml", LOCAL_REGISTRY);
    let dependency = "[dependencies]\nfactor = { version = '1', registry = 'local' }";
    copy.append("crates/a/Cargo.toml", dependency);
    copy.solve("a", "n * factor::FACTOR");
    publish_factor(&copy, 2);
    copy.run("cargo update --workspace --offline && cp Cargo.lock old.lock", 0, &[]);
    publish_factor(&copy, 3);
    copy.run("cargo update factor --offline && mv Cargo.lock new.lock", 0, &[]);
    copy.run("cp old.lock Cargo.lock", 0, &[]);

    // The build script plays the user who changes branch at that moment.
    let [new, real] = ["new.lock", "Cargo.lock"].map(|name| copy.root.join(name));
    let script = format!("fn main() {{ std::fs::copy({new:?}, {real:?}).unwrap(); }}");
    copy.write("crates/a/build.rs", &script);
    copy.run("make test P=a", 0, &[]);
    assert_ne!(copy.read("old.lock"), copy.read("new.lock"));
    assert_eq!(copy.read("Cargo.lock"), copy.read("new.lock"));
    copy.run("make test P=a", 2, &["WA  a/one"]);
}
