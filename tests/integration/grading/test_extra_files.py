"""`NAME.files/` of a package whose inputs a maze protocol describes."""

import pytest

OFF_BY_ONE_SOURCE = "print(int(open('distance.txt').read()) + 1)"


def write_package(workspace, distance_by_case):
    workspace.write("cases/problem.yaml", "problem_format_version: 2023-07-draft\nname: Maze\nlimits: {time_limit: 2}")
    workspace.write("cases/suite.yaml", 'protocol: {input: "{rows} {cols}\\n{maze}", output: "{distance}"}')
    for name, distance in distance_by_case.items():
        workspace.write(f"cases/data/{name}.in", "1 3\n000\n")
        workspace.write(f"cases/data/{name}.ans", "2\n")
        workspace.write(f"cases/data/{name}.files/distance.txt", distance)


def judge_and_read_counterexample(workspace):
    workspace.run("judge", workspace.write("solution.py", OFF_BY_ONE_SOURCE), status=1)
    [entrant] = workspace.read_report()["entrants"].values()
    return entrant["counterexample"]


def test_judge_passes_current_extra_files_under_maze_protocol(workspace):
    workspace.write("solution.py", "print(open('distance.txt').read())")
    for distance, expected_verdict in (("2", "AC"), ("7", "WA")):
        write_package(workspace, {"secret/1": distance})
        workspace.run("judge", "solution.py")
        assert list(workspace.read_verdicts().values()) == [expected_verdict]


def test_search_passes_current_extra_files_that_all_cases_share(workspace):
    for distance, expected_output in (("70", "71"), ("80", "81")):
        write_package(workspace, {"sample/1": distance, "secret/1": distance})
        counterexample = judge_and_read_counterexample(workspace)
        assert (counterexample["verdict"], counterexample["detail"]["output"].strip()) == ("WA", expected_output)


@pytest.mark.parametrize("distance_by_case", [{"sample/1": "70", "secret/1": "80"}, {"secret/1": "70"}])
def test_judge_skips_search_when_extra_files_differ_or_are_hidden(workspace, distance_by_case):
    write_package(workspace, distance_by_case)
    assert judge_and_read_counterexample(workspace) is None
