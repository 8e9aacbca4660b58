//! The search against solutions that are functions, with bugs that are planted in a known test.

mod solution;

use super::search::{Search, least};
use super::{Doubt, FailingTest, Ran};
use fastrand::Rng;
use judge_bytes::compare::{Comparison, Mode};
use solution::{Answer, Bug, Layout, Solution, TRIGGER};

fn search(
    run: impl Fn(&str, bool) -> Ran,
    input: &str,
    expected: Option<(&str, Comparison)>,
) -> Result<FailingTest, Doubt> {
    let search = Search {
        run: &|input, is_checked| Ok(run(input, is_checked)),
        count: input.split_whitespace().next().unwrap().parse().unwrap(),
        input: input.split_inclusive('\n').collect(),
        whole: &run(input, false),
        expected: expected.map(|(text, comparison)| (text.lines().collect(), comparison)),
    };
    search.failing_test()
}

fn text_of(list: &[u64], layout: Layout) -> String {
    let separator = if layout == Layout::LinePerNumber { "\n" } else { " " };
    format!("{}\n{}\n", list.len(), Vec::from_iter(list.iter().map(u64::to_string)).join(separator))
}

fn input_of(lists: &[Vec<u64>], layout: Layout) -> String {
    let offset = match layout {
        Layout::SecondNumber => " 4",
        Layout::SharedLine => "\n4",
        _ => "",
    };
    format!(
        "{}{offset}\n{}",
        lists.len(),
        String::from_iter(lists.iter().map(|list| text_of(list, layout)))
    )
}

/// Returns the lists, and the number of the first that has the trigger. Later ones may have it too.
fn planted(random: &mut Rng) -> (Vec<Vec<u64>>, usize) {
    let count = random.usize(2..40);
    let (first, share_of_later) =
        (random.usize(1..=count), random.choice([0.0, 0.1, 0.9]).unwrap());
    let lists = (1..=count).map(|test| {
        let mut list = Vec::from_iter((0..random.usize(1..5)).map(|_| random.u64(1..10)));
        if test == first || test > first && random.f64() < share_of_later {
            list.insert(random.usize(..=list.len()), TRIGGER);
        }
        list
    });
    (lists.collect(), first)
}

#[test]
fn whatever_is_named_is_the_planted_test_and_whatever_is_saved_is_valid() {
    use {Answer as A, Bug as B, Layout as L};
    let random = &mut Rng::with_seed(37);
    let (mut rightly, mut with_caveat, mut not_placed, mut wrongly) = (0, 0, 0, 0);
    for _ in 0..4000 {
        let solution = Solution {
            layout: random
                .choice([L::OneLine, L::LinePerNumber, L::SecondNumber, L::SharedLine])
                .unwrap(),
            answer: random
                .choice([
                    A::Sum,
                    A::NumberedSum,
                    A::YesOrNo,
                    A::LinePerNumber,
                    A::AllOnOneLine,
                    A::RunningMaximum,
                ])
                .unwrap(),
            bug: random
                .choice([
                    B::WrongValue,
                    B::LeftOver,
                    B::ExtraLine,
                    B::MissingLine,
                    B::MissingWord,
                    B::StopsReading,
                    B::CrashWhileReading,
                    B::CrashAfterReading,
                ])
                .unwrap(),
            is_buffered: random.bool(),
        };
        let (lists, mut culprit) = planted(random);
        if solution.bug == B::LeftOver && culprit == 1 {
            culprit =
                (2..=lists.len()).find(|&test| lists[test - 1].contains(&TRIGGER)).unwrap_or(0);
        }
        let input = input_of(&lists, solution.layout);
        let expected = solution.mended().run(&input, false).output;
        let comparison = Comparison {
            mode: random.choice([Mode::Lines, Mode::Tokens]).unwrap(),
            ..Comparison::LINES
        };
        let passes = |input: &str| {
            let (right, ran) = (solution.mended().run(input, false), solution.run(input, false));
            assert!(right.crash.is_none(), "{solution:?} saved an invalid input\n{input}");
            ran.crash.is_none() && comparison.accepts(&right.output, &ran.output)
        };
        if passes(&input) {
            continue;
        }
        let has_checker = random.u8(..4) == 0;
        let Ok(test) = search(
            |input, is_checked| solution.run(input, is_checked),
            &input,
            (!has_checker).then_some((&expected, comparison)),
        ) else {
            not_placed += 1;
            continue;
        };
        let context = format!(
            "{solution:?}, checker: {has_checker}, test {} for {culprit}\n{input}",
            test.number
        );
        let still_fails = !passes(&test.as_input);
        let alone = input_of(&lists[test.number - 1..test.number], solution.layout);
        assert!(!test.passes_alone || passes(&alone), "{context}");
        if test.number == culprit {
            assert!(still_fails, "{context}");
            assert!(
                text_of(&lists[culprit - 1], solution.layout).starts_with(&test.lines),
                "{context}"
            );
            assert_eq!(test.stderr, format!("test {culprit}\n"), "{context}");
            rightly += 1;
        } else if test.number > culprit
            && (test.output_is_shifted || test.start_is_unsure || test.passes_alone)
        {
            with_caveat += 1;
        } else {
            // Unread numbers can happen to form valid tests that add up, and no run can tell.
            assert_eq!(solution.bug, B::StopsReading, "{context}");
            wrongly += 1;
        }
    }
    println!(
        "{rightly} rightly, {with_caveat} later with a caveat, {not_placed} not placed, {wrongly} wrongly"
    );
    assert!(rightly > not_placed && 500 * wrongly < rightly);
}

fn search_among_thirty(
    layout: Layout,
    answer: Answer,
    bug: Bug,
    failing: &[usize],
) -> Result<FailingTest, Doubt> {
    let list = |test: usize| {
        [if failing.contains(&test) { TRIGGER } else { 2 }, 5, test as u64 + 20][..2 + test % 2]
            .to_vec()
    };
    let input = input_of(&Vec::from_iter((1..=30).map(list)), layout);
    let solution = Solution { layout, answer, bug, is_buffered: false };
    let expected = solution.mended().run(&input, false).output;
    search(
        |input, is_checked| solution.run(input, is_checked),
        &input,
        Some((&expected, Comparison::LINES)),
    )
}

#[test]
fn a_test_is_named_and_saved_alone_in_the_usual_formats() {
    let most = Vec::from_iter(8..=30);
    for (layout, answer, failing, saved) in [
        (Layout::OneLine, Answer::NumberedSum, &[8][..], "1\n2\n13 5\n"),
        (Layout::SecondNumber, Answer::Sum, &[8], "1 4\n2\n13 5\n"),
        (Layout::OneLine, Answer::YesOrNo, &[8], "1\n2\n13 5\n"),
        (Layout::OneLine, Answer::LinePerNumber, &most, "1\n2\n13 5\n"),
        (Layout::LinePerNumber, Answer::LinePerNumber, &[8, 20], "1\n2\n13\n5\n"),
    ] {
        let test = search_among_thirty(layout, answer, Bug::WrongValue, failing).unwrap();
        assert_eq!((test.number, test.count, &test.as_input[..]), (8, 30, saved));
        assert!(!test.passes_alone && !test.output_is_shifted && !test.start_is_unsure);
    }
}

#[test]
fn a_test_that_passes_alone_is_saved_with_those_before_it() {
    let test = search_among_thirty(Layout::OneLine, Answer::Sum, Bug::LeftOver, &[8]).unwrap();
    assert!(test.passes_alone && test.as_input.starts_with("8\n3\n2 5 21\n"));
    assert_eq!((test.first_line, &test.lines[..]), (16, "2\n13 5\n"));
}

#[test]
fn a_crash_in_the_middle_of_reading_is_saved_with_the_rest_of_the_input() {
    let test =
        search_among_thirty(Layout::LinePerNumber, Answer::Sum, Bug::CrashWhileReading, &[1])
            .unwrap();
    assert_eq!(test.lines, "3\n13\n");
    assert!(test.as_input.starts_with("1\n3\n13\n5\n21\n2\n"));
}

#[test]
fn a_line_too_few_may_be_the_fault_of_an_earlier_test() {
    let test = search_among_thirty(Layout::OneLine, Answer::Sum, Bug::MissingLine, &[8]).unwrap();
    assert!(test.number == 9 && test.output_is_shifted && !test.passes_alone);
    let at_the_end = search_among_thirty(Layout::OneLine, Answer::Sum, Bug::MissingLine, &[30]);
    assert_eq!(at_the_end.err(), Some(Doubt::OutputEndsEarly));
}

#[test]
fn the_length_of_a_list_is_no_count_of_tests() {
    let sorted_wrongly = |input: &str, _: bool| {
        let mut words = input.split_whitespace();
        let length = words.next().unwrap().parse().unwrap();
        let mut list = Vec::from_iter(words.take(length));
        list.sort();
        Ran { output: list.join("\n"), stderr: String::new(), crash: None, check: None }
    };
    for expected in ["2\n3\n10\n40\n", "55\n"] {
        let found =
            search(sorted_wrongly, "4\n40\n3\n10\n2\n", Some((expected, Comparison::LINES)));
        assert_eq!(found.err(), Some(Doubt::NoSeparateTests));
    }
}

#[test]
fn the_least_is_found_from_any_guess_in_few_tries() {
    for (answer, guess) in (1..=70).flat_map(|answer| (0..=80).map(move |guess| (answer, guess))) {
        let tries = std::cell::Cell::new(0);
        let found = least(1, 70, guess, |number| {
            tries.set(tries.get() + 1);
            Ok(number >= answer)
        });
        assert_eq!(found, Ok(answer));
        assert!(tries.get() <= if guess == answer { 2 } else { 9 }, "{answer} {guess}: {tries:?}");
    }
}
