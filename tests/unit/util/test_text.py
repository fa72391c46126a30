"""Sorting of names."""

from grader.util.text import make_natural_sort_key


def test_natural_sort_key_orders_digit_sequences_numerically():
    names = ["1", "a", "Case2", "case010", "case11", "case" + "9" * 5000]
    assert sorted(names[3:] + names[:3], key=make_natural_sort_key) == names
