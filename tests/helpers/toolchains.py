"""The commands that a test needs to judge a submission in each language."""

from grader.languages.registry import build_language_table, detect_file_language
from helpers.workspace import require_commands

COMMANDS_BY_LANGUAGE = {
    "c": ["gcc"],
    "cpp": ["g++"],
    "java": ["javac", "java"],
    "python": ["python3"],
    "javascript": ["node"],
    "typescript": ["node"],
    "rust": ["rustc"],
    "go": ["go"],
    "kotlin": ["kotlinc", "java"],
    "csharp": ["mcs", "mono"],
    "ruby": ["ruby"],
    "pascal": ["fpc"],
}


def list_toolchain_commands(file_name):
    return COMMANDS_BY_LANGUAGE[detect_file_language(file_name, build_language_table([])).name]


def require_toolchain(file_name):
    require_commands(*list_toolchain_commands(file_name))
