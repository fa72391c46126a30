"""Hint selection from given results, and the form of the hint texts."""

import re

import pytest

from grader.answers.verdict import Verdict
from grader.diagnosis.hints import HintMessages, Observation, select_proven_hints
from grader.diagnosis.registry import BUG_PATTERN_BY_NAME, list_applicable_patterns
from grader.protocols.config.parser import list_preset_names, load_preset

NAME_ONLY_MESSAGES = HintMessages({name: name for name in BUG_PATTERN_BY_NAME})


def select_hints(results, exposed=None, hidden=(), passed="xyz", trivial=()):
    """Return the hints for `results`, which maps a case id to its `verdict[:reason]` and matched pattern names.

    `exposed` maps a pattern name to the ids of the cases that expose it. The cases in `passed` are also accepted.
    """
    observations = []
    for case, result in (dict.fromkeys(passed, "AC") | results).items():
        kind, *matched_patterns = result.split()
        verdict, _, reason = kind.partition(":")
        observations.append(
            Observation(
                case, Verdict(verdict), tuple(matched_patterns), case in hidden, reason or None, case in trivial
            )
        )
    return select_proven_hints(
        NAME_ONLY_MESSAGES, observations, lambda name, case: case in (exposed or {}).get(name, "")
    )


def select_hint_texts(results, exposed=None, **options):
    return [hint.text for hint in select_hints(results, exposed, **options)]


@pytest.mark.parametrize(("trivial", "expected_hints"), [("", ["fails-after-answer"]), ("a", [])])
def test_correct_answer_hint_requires_three_non_trivial_matches(trivial, expected_hints):
    assert select_hint_texts(dict.fromkeys("abc", "RE fails-after-answer"), trivial=trivial) == expected_hints


def test_correct_answer_hint_is_omitted_when_most_failures_lack_the_answer():
    assert select_hint_texts(dict.fromkeys("abc", "WA extra-text") | dict.fromkeys("defg", "WA")) == []


def test_hint_is_omitted_when_matching_outputs_are_equal():
    observations = [Observation(case, Verdict.WA, ("four-directions",), False, answer_key="-1") for case in "abcd"]
    assert select_proven_hints(NAME_ONLY_MESSAGES, observations, lambda name, case: False) == []


@pytest.mark.parametrize(
    ("reason", "expected_hints"), [("leaves-maze", ["order-RDLU"]), ("not-smallest", ["wrong-tie-break"])]
)
def test_prediction_hint_is_kept_only_if_unexplained_failure_has_another_kind(reason, expected_hints):
    results = dict.fromkeys("abc", "WA:not-smallest order-RDLU wrong-tie-break") | {"d": f"WA:{reason}"}
    assert select_hint_texts(results) == expected_hints


def test_input_condition_hint_is_kept_despite_rare_unrelated_failure():
    results = dict.fromkeys("abcde", "WA")
    assert select_hint_texts(results, {"no-unreachable": "abcd"}) == ["no-unreachable"]


def test_fallback_hint_is_omitted_when_input_condition_explains_crash():
    assert select_hint_texts({"a": "RE index-out-of-range"}, {"no-unreachable": "a"}) == ["no-unreachable"]


def test_hint_names_prediction_that_explains_all_wrong_answers():
    assert select_hint_texts({"a": "WA backwards", "b": "WA backwards transposed", "c": "AC"}) == ["backwards"]


def test_hint_is_omitted_when_exposing_case_passes():
    assert select_hint_texts({"a": "WA backwards", "b": "AC"}, {"backwards": "ab"}) == []


def test_hint_is_omitted_when_wrong_answer_is_unexplained():
    assert select_hint_texts({"a": "WA backwards", "b": "WA"}) == []


def test_hint_is_omitted_when_two_predictions_share_a_verdict():
    assert select_hint_texts({"a": "WA backwards", "b": "WA transposed"}) == []


def test_hints_name_separate_bugs_for_wrong_answer_and_timeout():
    assert select_hint_texts({"a": "WA backwards", "b": "TLE marks-when-popped"}) == ["marks-when-popped", "backwards"]


def test_hints_combine_prediction_and_input_condition():
    results = {"a": "WA backwards", "b": "RE", "c": "AC"}
    assert select_hint_texts(results, {"no-unreachable": "b"}) == ["backwards", "no-unreachable"]


def test_input_condition_hint_is_omitted_when_no_case_passes():
    assert select_hint_texts({"a": "RE"}, {"no-unreachable": "a"}, passed="") == []


def test_input_condition_hint_is_omitted_when_crash_is_unexplained():
    assert select_hint_texts({"a": "WA", "b": "RE", "c": "AC"}, {"no-unreachable": "a"}) == []


@pytest.mark.parametrize(("failures", "expected_hints"), [("ab", []), ("abc", ["swapped-sides"])])
def test_broad_condition_hint_requires_three_failures(failures, expected_hints):
    assert (
        select_hint_texts(dict.fromkeys(failures, "RE") | {"y": "AC", "z": "AC"}, {"swapped-sides": failures})
        == expected_hints
    )


def test_hint_is_omitted_when_broad_condition_only_completes_prediction():
    results = dict.fromkeys("abc", "WA never-up-right") | dict.fromkeys("def", "WA")
    assert select_hint_texts(results, {"only-down-and-right": "abcdef"}) == []


def test_hint_is_omitted_when_two_broad_conditions_are_needed():
    results = dict.fromkeys("abcdef", "RE") | {"y": "AC", "z": "AC"}
    assert select_hint_texts(results, {"swapped-sides": "abcd", "never-up": "def"}) == []


@pytest.mark.parametrize(("matched_cases", "expected_hints"), [("a", []), ("ab", ["depth-first"])])
def test_possible_match_counts_as_explained_after_two_definite_matches(matched_cases, expected_hints):
    assert (
        select_hint_texts(dict.fromkeys(matched_cases, "WA depth-first") | {"z": "WA depth-first?"}) == expected_hints
    )


def test_failure_signature_hint_is_kept_despite_unexplained_failures():
    assert select_hint_texts({"a": "RE deep-recursion", "b": "WA", "c": "RE"}) == ["deep-recursion"]


def test_tie_break_hint_is_general_when_move_order_explains_same_failures():
    [text] = select_hint_texts({"a": "WA overwritten-parent order-URLD", "b": "WA overwritten-parent? order-URLD"})
    assert text == "wrong-tie-break"


def test_move_order_hint_lists_equivalent_orders():
    assert select_hint_texts({"a": "WA order-RDLU order-RDUL"})[0] == "order-RDLU or RDUL"


@pytest.mark.parametrize(("hidden", "is_public"), [("a", True), ("ab", False)])
def test_hint_is_public_unless_all_evidence_is_hidden(hidden, is_public):
    [hint] = select_hints({"a": "WA backwards", "b": "WA backwards"}, hidden=hidden)
    assert hint.is_public is is_public


@pytest.mark.parametrize("name", list_preset_names())
def test_format_hint_returns_two_short_sentences_for_each_preset(name):
    protocol = load_preset(name)
    for hint in filter(None, (pattern.format_hint(protocol) for pattern in list_applicable_patterns(protocol))):
        word_counts = [len(sentence.split()) for sentence in re.split(r"\. (?=[A-Z])", hint)]
        assert len(word_counts) == 2 and max(word_counts) <= 18 and "{" not in hint and ";" not in hint, hint
