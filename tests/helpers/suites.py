"""Loading of the case files that a test or a command wrote."""

from grader.suites.contest import load_suite_cases
from grader.suites.discovery import discover_case_files


def load_case_directory(directory):
    return load_suite_cases(discover_case_files([str(directory)]))


def load_problems(directory):
    return {case.id: case.problem for case in load_case_directory(directory)}
