//! A refusal names the user's own dependency, and its remedy works.

use crate::bundle_like_cargo;
use crate::package::Package;

/// The message that refuses a solution which prints `expression`.
fn refusal_of(package: &Package, expression: &str, flags: &[&str]) -> String {
    package.write("src/main.rs", &format!("fn main() {{ print!(\"{{}}\", {expression}) }}"));
    package.bundle(flags).unwrap_err()
}

/// The value of the `--keep` that `message` advises.
fn crates_to_keep(message: &str) -> &str {
    let (_, rest) = message.split_once("--keep ").expect(message);
    rest.lines().next().unwrap()
}

#[test]
fn the_crate_to_keep_is_one_that_a_manifest_of_the_users_lists() {
    let (package, _) = package!("published");
    let message = refusal_of(&package, "kit::width()", &[]);
    assert!(
        message.contains("at numbers/src/lib.rs:2") && !message.contains("in the source"),
        "{message}"
    );
    assert_eq!(crates_to_keep(&message), "vectors");
    bundle_like_cargo(&package, &["--keep", "vectors"]);

    let message = refusal_of(&package, "matrices::random()", &[]);
    assert!(message.starts_with("error: cannot inline matrices,"), "{message}");
    assert_eq!(crates_to_keep(&message), "matrices");

    let message = refusal_of(&package, "kit::one()", &["--max-bytes=10"]);
    assert!(message.contains(" vectors, with numbers\n"), "{message}");
}

#[test]
fn the_line_for_a_seeded_rand_can_replace_an_inherited_one() {
    let (package, sections) = package!("published");
    let message = refusal_of(&package, "rand::SmallRng(1).0", &[]);
    let line = message.lines().last().unwrap();
    package.write("Cargo.toml", &sections["Cargo.toml"].replace("rand.workspace = true", line));
    package
        .write("src/main.rs", "fn main() { print!(\"{}\", rand::SmallRng::seed_from_u64(1).0) }");
    bundle_like_cargo(&package, &[]);
}
