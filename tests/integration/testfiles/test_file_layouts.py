"""Cases whose `NAME.files/` directories have different file names."""

from grader.runtime.executable import MAX_OPEN_SETUPS

COUNT_DIRECTORIES_SOURCE = """
import glob
assert len(glob.glob("../../run-*")) <= {max_count}
print(open(input()).read())
"""


def write_package(workspace, case_count):
    workspace.write("cases/problem.yaml", "problem_format_version: 2023-07-draft\nname: Echo\nlimits: {time_limit: 2}")
    for number in range(2 * case_count):  # each file name is used again after its directory was removed
        name, file_name = f"cases/data/secret/{number:02}", f"{number % case_count}.txt"
        workspace.write(f"{name}.in", file_name)
        workspace.write(f"{name}.ans", str(number))
        workspace.write(f"{name}.files/{file_name}", str(number))


def test_judge_removes_old_working_directories_when_file_names_differ(workspace):
    write_package(workspace, MAX_OPEN_SETUPS + 2)
    workspace.write("a.py", COUNT_DIRECTORIES_SOURCE.format(max_count=MAX_OPEN_SETUPS))
    workspace.run("judge", "a.py", "--no-sandbox", "-j", 1, status=0)


def test_judge_restarts_closed_fork_server_when_file_names_recur(workspace):
    write_package(workspace, MAX_OPEN_SETUPS + 2)
    workspace.run("judge", workspace.write("a.py", "print(open(input()).read())"), "-j", 1, status=0)
