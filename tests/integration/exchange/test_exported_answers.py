"""Exported answer files, when they are judged or imported again."""

import pytest


@pytest.mark.parametrize(("output", "status"), [("1\nR\n2\nRR\n", 0), ("1\nR\n", 1)])
def test_judge_reads_answer_of_first_case_as_whole_batch(workspace, output, status):
    workspace.write("cases/suite.yaml", "protocol: {extends: default, batch: {size: 2}}")
    workspace.write("cases/a.yaml", "maze: '00'")
    workspace.write("cases/b.yaml", "maze: '000'")
    workspace.run("export", "cases", "pairs", status=0)
    (answer_path,) = workspace.path.glob("pairs/*.out")
    workspace.write(f"answers/ana/{answer_path.name}", output)
    workspace.run("judge", "answers", "--cases", "cases", status=status)


def test_import_omits_long_correct_route(workspace):
    workspace.write("cases/suite.yaml", "protocol: octile")
    workspace.write("cases/a.yaml", f"maze: '{'0' * 1002}'")
    workspace.run("export", "cases", "pairs", status=0)
    workspace.run("import", "pairs", "imported", status=0)
    assert workspace.read("imported/a.yaml").endswith("expected:\n  distance: 1001\n")
