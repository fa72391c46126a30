"""Truncation of long inputs and outputs."""

from grader.answers.excerpt import make_excerpt


def test_make_excerpt_returns_short_text_unchanged():
    assert make_excerpt("x" * 8000, focus_offset=7000) == "x" * 8000


def test_make_excerpt_truncates_long_text_around_offset_with_omitted_counts():
    before, excerpt, after = make_excerpt("a" * 50_000 + "b" * 50_000, focus_offset=50_000).split("\n")
    assert before == "[49,800 characters before this are left out]"
    assert excerpt == "a" * 200 + "b" * 600
    assert after == "[49,400 more characters are left out]"
