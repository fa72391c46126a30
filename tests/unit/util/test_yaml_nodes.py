"""The fast path for lists of numbers, compared with the general parser."""

from random import Random

import pytest

from grader.errors import GraderError
from grader.util import yaml_nodes
from grader.util.yaml_nodes import MappingNode, SequenceNode

ROW = "[0, 1, -1, 10,0,\n    1, 01, 7,\r\n    0]"
ROUTE = "[[0, 0], [0,1],[1, 1], [01, 2], [2, 2], [3, 2], [3, 1000], [4, 4], [5, 4]]"
TEXTS = [
    f"é: 1\nmaze:\n  - {ROW}\n  - {ROW}\nexpected: {{distance: 3}}",
    f"maze: &rows [{ROW}, {ROW}]\ncopy: *rows\n---\n{ROW}",
    f"maze: [&row {ROW}, *row, !!seq {ROW}]\n---\n{ROW}",
    f"maze: |\n  {ROW}\nrows: {ROW}",
    f"name: '{ROW}'\nrows: {ROW}",
    f"rows: {ROW}\n# [0, 0, 0, 0, 0, 0, 0, 0]",
    f"é: {ROW}\nexpected: {{path: {ROUTE}}}\ngoal:\n  - {ROUTE}",
    f"name: '{ROUTE}'\npath: {ROUTE}",
]


def describe_node(node):
    if isinstance(node, MappingNode):
        content = {key: describe_node(value) for key, value in node.values.items()}
    else:
        content = list(map(describe_node, node.items)) if isinstance(node, SequenceNode) else node.text
    return content, node.start, node.end, node.line, node.style


def describe_documents(text):
    try:
        return list(map(describe_node, yaml_nodes.parse_documents(text)))
    except GraderError as error:
        return str(error)


@pytest.mark.parametrize("text", TEXTS)
def test_parse_documents_gives_same_nodes_without_number_list_fast_path(monkeypatch, text):
    random = Random(1)
    mutations = [text]
    for _ in range(300):
        index = random.randrange(len(text))
        mutations.append(text[:index] + random.choice("[]{},:#'\"-|\n\t 0") + text[index + random.randrange(2) :])
    actual = list(map(describe_documents, mutations))
    monkeypatch.setattr(yaml_nodes, "_parse_with_blanked_number_lists", lambda text: None)
    assert actual == list(map(describe_documents, mutations))


def test_number_list_fast_path_applies_only_if_every_row_is_a_sequence():
    is_applied = [yaml_nodes._parse_with_blanked_number_lists(text) is not None for text in TEXTS]
    assert is_applied == [True, True, False, False, False, False, True, False]


def test_pair_list_node_gives_same_integers_as_its_items():
    (node,) = yaml_nodes.parse_documents(ROUTE)
    assert list(node.iter_pairs()) == [tuple(int(number.text) for number in pair.items) for pair in node.items]
