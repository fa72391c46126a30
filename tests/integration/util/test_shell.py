"""Quoting of arguments for a shell."""

import subprocess

import pytest

from grader.util.shell import quote_shell_argument


@pytest.mark.needs("bash")
@pytest.mark.parametrize("name", ["plain", "it's $(touch hit) `x`", "line\nend';touch hit;'\x1b[0m", "\u8ff7 \u202e"])
def test_quote_shell_argument_round_trips_through_bash(tmp_path, name):
    quoted_argument = quote_shell_argument(name)
    assert quoted_argument.isprintable()
    assert (
        subprocess.run(["bash", "-c", f"printf %s {quoted_argument}"], capture_output=True, cwd=tmp_path).stdout
        == name.encode()
    )
