use super::{Edits, Source};
use std::ops::Range;

fn edits(list: &[(Range<usize>, &str)]) -> Edits {
    let mut edits = Edits::default();
    for (bytes, text) in list {
        edits.replace(bytes.clone(), *text);
    }
    edits
}

/// The edited text, which must be the same when the edits are added in the opposite order.
#[track_caller]
fn edited(text: &str, list: &[(Range<usize>, &str)]) -> Result<String, String> {
    let apply = |list: &[(Range<usize>, &str)]| {
        let result = Source::from_file_contents(text, "a.rs").edited(edits(list));
        result.map(|source| source.text).map_err(|error| error.to_string())
    };
    let reversed: Vec<_> = list.iter().rev().cloned().collect();
    assert_eq!(apply(list), apply(&reversed));
    apply(list)
}

#[test]
fn positions_are_those_of_the_unchanged_text() {
    let list = [(0..1, "one"), (1..2, ""), (3..3, "+"), (4..6, "two")];
    assert_eq!(edited("abcdef\n", &list).unwrap(), "onec+dtwo\n");
}

#[test]
fn insertions_at_one_byte_keep_their_order() {
    let source = Source::from("ab").edited(edits(&[(1..2, "B"), (1..1, "2"), (1..1, "1")]));
    assert_eq!(source.unwrap().text, "a21B");
}

#[test]
fn a_removal_drops_the_edits_inside_but_not_insertions_at_its_ends() {
    for inside in [(2..3, "x"), (1..2, "x"), (3..4, ""), (2..2, "x"), (1..4, "x"), (1..4, "")] {
        assert_eq!(edited("abcde\n", &[(1..4, ""), inside]).unwrap(), "ae\n");
    }
    assert_eq!(edited("abcde\n", &[(1..4, ""), (1..1, "<"), (4..4, ">")]).unwrap(), "a<>e\n");
}

#[test]
fn any_other_overlap_is_an_error_with_its_location() {
    for overlapping in [
        [(2..6, "x"), (3..4, "y")],
        [(2..6, "x"), (3..4, "")],
        [(2..6, "x"), (3..3, "y")],
        [(2..6, "x"), (2..6, "y")],
        [(2..5, ""), (4..6, "y")],
        [(2..5, ""), (4..6, "")],
    ] {
        let message = edited("1\nabcde\n", &overlapping).unwrap_err();
        assert!(message.ends_with("overlap, at a.rs:2"), "{message}");
    }
}

#[test]
fn overlaps_can_be_dropped_on_request() {
    let list = [(3..5, "late"), (1..2, "narrow"), (1..4, "X"), (4..5, "Y")];
    let source = Source::from("abcde").edited(edits(&list).without_overlaps());
    assert_eq!(source.unwrap().text, "aXY");
}

#[test]
fn a_removal_takes_its_line_only_if_the_line_would_be_blank() {
    let text = "a\n\tbc\nd\n";
    assert_eq!(edited(text, &[(3..5, "")]).unwrap(), "a\nd\n");
    assert_eq!(edited(text, &[(0..1, ""), (3..5, "")]).unwrap(), "d\n");
    assert_eq!(edited(text, &[(3..4, "")]).unwrap(), "a\n\tc\nd\n");
    assert_eq!(edited(text, &[(4..5, "")]).unwrap(), "a\n\tb\nd\n");
    assert_eq!(edited(text, &[(3..5, ""), (5..5, "x")]).unwrap(), "a\n\tx\nd\n");
}

#[test]
fn locations_survive_edits() {
    let outer = Source::from_file_contents("one\ntwo\nthree\n", "outer.rs");
    let mut edits = edits(&[(0..3, ""), (10..10, "-")]);
    edits.insert(8, Source::from_file_contents("\nguest", "inner.rs"));
    let result = outer.edited(edits).unwrap();
    assert_eq!(result.text, "two\n\nguest\nth-ree\n");
    let location = |text: &str| result.location(result.text.find(text).unwrap()).to_string();
    assert_eq!(
        ["two", "guest", "th", "-", "ree"].map(location),
        ["outer.rs:2", "inner.rs:2", "outer.rs:3", "outer.rs:3", "outer.rs:3"]
    );
}
