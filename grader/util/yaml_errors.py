"""Messages for invalid YAML, with a remedy for each common cause."""

import re

import yaml

from grader.errors import GraderError

MAX_NESTING_DEPTH = 20
NESTING_ERROR_MESSAGE = f"this value is nested deeper than the limit of {MAX_NESTING_DEPTH} levels; flatten it"

_ERROR_CONTEXT_CHARACTERS = 200  # how many characters around a syntax error are searched for its cause
_HOMOGLYPH_REGEX = r"[\u00a0\u3000\uff1a\uff0c\u201c\u201d]"
_UNQUOTED_SYMBOL_REGEX = r"[:,\[{-]\s+[#@*%&`]|^\s*[@*%]"
# A row that starts with -1, or that uses spaces as open cells, may be indented less than the first row.
_OUTDENTED_ROW_REGEX = r" +(-1\b[-01, ]*|[A-Z+|][-#+| A-Z]*)\s*"


def convert_yaml_error(error: yaml.MarkedYAMLError, text: str) -> GraderError:
    mark = error.problem_mark
    index, line = (mark.index, mark.line + 1) if mark else (0, 1)
    if error.context_mark and ("simple key" in str(error.context) or index >= len(text)):
        index, line = error.context_mark.index, error.context_mark.line + 1
    source_line = text[text.rfind("\n", 0, index) + 1 : index + _ERROR_CONTEXT_CHARACTERS].partition("\n")[0]
    if "nesting" in str(error.problem):  # libyaml reads ahead, so it may reach its own nesting limit first
        return GraderError(NESTING_ERROR_MESSAGE, line=line)
    if "\t" in source_line:
        remedy = "indent with spaces, not tabs"
    elif source_line.startswith("```"):
        remedy = "remove the Markdown fence"
    elif homoglyph := re.compile(_HOMOGLYPH_REGEX).search(
        text, max(0, index - _ERROR_CONTEXT_CHARACTERS), index + _ERROR_CONTEXT_CHARACTERS
    ):
        remedy = f"{homoglyph[0]!a} near this line resembles an ASCII space or punctuation mark; retype it"
    elif re.search(_UNQUOTED_SYMBOL_REGEX, source_line) or "flow" in str(error.context):
        remedy = "close each bracket, and put symbols such as #, @ and * in quotes"
    elif re.fullmatch(_OUTDENTED_ROW_REGEX, source_line):
        remedy = "the first row of a maze may not be indented further than the others, unless you write `maze: |2`"
    else:
        remedy = "write `key: value`, and indent all maze rows equally under `maze: |`"
    return GraderError(f"this is not valid YAML ({error.problem}); {remedy}", line=line)
