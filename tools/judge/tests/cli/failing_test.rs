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

fn kept_input(folder: &Folder) -> String {
    folder.read("target/outputs/cases/a.failing.in")
}

/// This checker reads as many expected lines as the output has, and names the first wrong one.
const CHECKER: &str = r#"--checker=sh -c 'head -n $(wc -l <"$2") "$3" | paste - "$2" | awk "\$1 != \$2 { print NR; exit 1 }"' sh"#;

#[test]
fn a_wrong_answer_is_shown_with_only_its_own_test() {
    for (bug, test) in [
        ("[ $first = 17 ] && y=0", 17),
        ("[ $first = 1 ] && y=0", 1),
        ("[ $first = 30 ] && y=0", 30),
        ("[ $first = 8 -o $first = 20 ] && y=$y$y", 8),
    ] {
        for flags in [&[][..], &["--compare", "tokens"], &[CHECKER]] {
            let (folder, outcome) = judged(bug, flags);
            outcome.is(1, &["WA"]).says(&format!("MiB  test {test} of 30\n"));
            let notes = |text: &str| outcome.stdout.matches(text).count();
            assert_eq!([notes("note "), notes(&format!("note {test}\n"))], [test % 3 + 1; 2]);
            assert_eq!(kept_input(&folder), input_of(test..=test));
        }
    }
    judged("[ $first = 3 ] && y=0", &[]).1.says(
        "
    input, lines 9 to 10:
      1
      3
    stderr:
      note 3
    first difference at line 6, column 1:
",
    );
}

#[test]
fn a_crash_is_kept_with_the_rest_of_the_input() {
    let (folder, outcome) = judged("[ $first = 17 ] && exit 1", &[]);
    outcome
        .is(1, &["RE"])
        .says("test 17 of 30")
        .says("      3\n      17\n    stderr:\n      note 17\n    exit status 1");
    assert_eq!(kept_input(&folder), input_of(17..=30).replacen("14", "1", 1));
}

#[test]
fn an_earlier_test_is_blamed_only_where_the_runs_show_that() {
    let (folder, outcome) =
        judged("[ $first = 14 ] && stale=1; [ $first$stale = 171 ] && y=0", &[]);
    outcome.is(1, &["WA"]).says("test 17 of 30").says("this test passes alone");
    assert_eq!(kept_input(&folder), input_of(1..=30).replacen("30", "17", 1));
    judged("[ $first$x = 1719 ] && continue", &[])
        .1
        .says("test 18 of 30")
        .says("too many or too few lines");
}

#[test]
fn nothing_is_named_on_a_guess() {
    let is_named = |outcome: &Outcome| outcome.stdout.contains("  test ");
    let (_, unrepeatable) = judged("[ $first = 17 ] && y=$$", &[]);
    assert!(!is_named(
        unrepeatable.says("differs from one run to the next").says("HashMap or HashSet")
    ));
    assert!(!is_named(&judged("[ $first = 17 ] && n=0", &[]).1));
    // This checker rejects every shorter run alike, since its answer is longer.
    assert!(!is_named(
        &judged("[ $first = 17 ] && y=0", &[r#"--checker=sh -c 'cmp -s "$2" "$3"' sh"#]).1
    ));
    // The first number is the length of one list, whose running sums are wanted.
    let sums = lines_of((1..=9).map(|count| count * (count + 1) / 2));
    let folder = Folder::with_case(format!("9\n{}", lines_of(1..=9)), sums);
    let solution = "read n; for i in $(seq $n); do read x || exit 9; [ $x = 5 ] && x=6; echo $((s += x)); done";
    assert!(!is_named(&folder.test(solution, &[])));
}
