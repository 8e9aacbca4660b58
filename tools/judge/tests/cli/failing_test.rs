//! A failure names its test, where the input starts with a count of them, and never a wrong one.

use crate::{Folder, Outcome};

/// Test `n` is a line with its length, `n % 3 + 1`, and then a line for each number from `n` up.
fn numbers_of(test: usize) -> Vec<usize> {
    (test..=test + test % 3).collect()
}

fn lines_of(numbers: impl IntoIterator<Item = usize>) -> String {
    numbers.into_iter().map(|number| format!("{number}\n")).collect()
}

fn input_of(tests: std::ops::RangeInclusive<usize>) -> String {
    let each =
        tests.clone().map(|test| format!("{}\n{}", test % 3 + 1, lines_of(numbers_of(test))));
    format!("{}\n{}", tests.count(), String::from_iter(each))
}

/// The right answer to a test is each of its numbers, doubled, on a line of its own.
fn answer_to(tests: std::ops::RangeInclusive<usize>) -> String {
    lines_of(tests.flat_map(numbers_of).map(|number| 2 * number))
}

/// Judges the right solution with `bug` put in before each line is printed. `$first` is the test's number.
fn judged(bug: &str, flags: &[&str]) -> (Folder, Outcome) {
    let folder = Folder::with_case(input_of(1..=30), answer_to(1..=30));
    let solution = format!(
        "read t; while [ $((t -= 1)) -ge 0 ]; do read n || exit 9; first=\n\
         while [ $((n -= 1)) -ge 0 ]; do read x || exit 9; : ${{first:=$x}}; y=$((2 * x)); echo note $first >&2\n\
         {bug}\n echo $y; done; last=$first; done"
    );
    folder.write("solution", solution);
    let outcome = folder.test("sh solution", flags);
    (folder, outcome)
}

#[track_caller]
fn assert_kept(folder: &Folder, tests: std::ops::RangeInclusive<usize>) {
    let kept = ["in", "out"].map(|end| folder.read(&format!("target/outputs/cases/a.test.{end}")));
    assert_eq!(kept, [input_of(tests.clone()), answer_to(tests)]);
}

#[test]
fn a_wrong_answer_or_a_crash_is_shown_with_only_its_own_test() {
    for (bug, verdict, test) in [
        ("[ $first = 17 ] && y=0", "WA", 17),
        ("[ $first = 1 ] && y=0", "WA", 1),
        ("[ $first = 30 ] && y=0", "WA", 30),
        ("[ $first = 8 -o $first = 20 ] && y=$y$y && echo more", "WA", 8),
        ("[ $first = 17 ] && exit 1", "RE", 17),
    ] {
        for flags in
            [&[][..], &["--compare", "tokens"], &["--checker", "sh -c 'cmp -s \"$2\" \"$3\"' sh"]]
        {
            let (folder, outcome) = judged(bug, flags);
            outcome.is(1, &[verdict]).says(&format!("MiB  test {test} of 30\n"));
            assert!(
                outcome
                    .stdout
                    .matches("note ")
                    .eq(outcome.stdout.matches(&format!("note {test}\n")).map(|_| "note "))
            );
            assert_kept(&folder, test..=test);
        }
    }
}

#[test]
fn a_test_that_passes_alone_is_kept_with_the_fewest_before_it() {
    let (folder, outcome) =
        judged("[ $first = 14 ] && stale=1; [ $first$stale = 171 ] && y=0", &[]);
    outcome.is(1, &["WA"]).says("test 17 of 30").says("it passes alone").says("tests 14 to 17");
    assert_kept(&folder, 14..=17);
}

#[test]
fn nothing_is_named_on_a_guess() {
    let is_named = |outcome: Outcome| outcome.stdout.contains("  test ");
    // The solution is not repeatable, loses its place in the input, or prints a line too few.
    for bug in
        ["[ $first = 17 ] && y=$$", "[ $first = 17 ] && n=0", "[ $first$x = 1719 ] && continue"]
    {
        assert!(!is_named(judged(bug, &[]).1), "{bug}");
    }
    // The first number is the length of one list, whose running sums are wanted.
    let sums = lines_of((1..=9).map(|count| count * (count + 1) / 2));
    let folder = Folder::with_case(format!("9\n{}", lines_of(1..=9)), sums);
    for bug in ["s=0", "exit 1"] {
        let solution = format!(
            "read n; for i in $(seq $n); do read x || exit 9; [ $x = 5 ] && {bug}; echo $((s += x)); done"
        );
        assert!(!is_named(folder.test(&solution, &[])), "{bug}");
    }
}
