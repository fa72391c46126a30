"""Answer sheets, in the formats that spreadsheets and pandas write."""

import pytest
from helpers.fuzzing import assert_parser_handles_mutations
from helpers.uploads import write_files
from helpers.workspace import OPEN_CASE

from grader.submissions.answer_sheet import read_answer_sheet


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("10.0", b"10"), ("-1.00", b"-1"), ("100", b"100"), ("1.05", b"1.05"), ("0.0 1.0", b"0.0 1.0")],
)
def test_read_answer_sheet_converts_only_whole_decimal_cells(workspace, cell, expected):
    path = workspace.write("sheet.csv", f"contestant,answer\nana,{cell}\nbo,\n")
    assert read_answer_sheet(str(path), ["a"])[0].answers == {"a": expected}


def test_judge_scores_answers_from_spreadsheet_csv(workspace):
    workspace.write("cases/suite.yaml", "protocol: lanqiao-2019")
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("cases/b.yaml", "maze: '00'")
    sheet = "\ufeffRound 1;;\r\nContestant; Case;Answer\r\n=1+1;a;DRR\r\n;;\r\nbo;a; DRR \r\nbo;b;R\r\n"
    workspace.write("sheet.csv", sheet.encode())
    workspace.run("judge", "--answers", "sheet.csv", status=1)
    scores = {name: (record["verdict"], record["score"]) for name, record in workspace.read_scores().items()}
    assert scores == {"=1+1": ("WA", 50), "bo": ("AC", 100)}
    assert "\r\n'=1+1," in workspace.read("reports/scores.csv")


def judge_sheet(workspace, rows, status):
    write_files(workspace, "cases", {"a.yaml": OPEN_CASE, "caf\u00e9.yaml": OPEN_CASE})
    workspace.write("sheet.csv", "contestant,case,answer\n" + "".join(f"{row},3 DRR\n" for row in rows))
    return workspace.run("judge", "--answers", "sheet.csv", status=status)


def test_answer_sheet_rejects_conflicting_answers(workspace):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("sheet.csv", "contestant,case,answer\nbo,a,D\nbo,a,R\n")
    assert "sheet.csv:3" in workspace.run("judge", "--answers", "sheet.csv", status=2).stderr


@pytest.mark.parametrize("space_character", ["\u00a0", "\u202f", "\u3000"])
def test_answer_sheet_treats_unicode_spaces_as_separators(workspace, space_character):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("sheet.csv", f"contestant,answer\nbo,3{space_character}DRR{space_character}\n")
    workspace.run("judge", "--answers", "sheet.csv", status=0)


@pytest.mark.parametrize("variant_name", ["Zoe\u0308 Li", "Zo\u00eb\u00a0Li", "Zo\u00eb  Li"])
def test_answer_sheet_merges_names_that_normalize_equally(workspace, variant_name):
    judge_sheet(workspace, ["Zo\u00eb Li,a", f"{variant_name},caf\u00e9"], status=0)
    assert list(workspace.read_scores()) == ["Zo\u00eb Li"]


def test_answer_sheet_rejects_case_variants_of_name_without_shared_case(workspace):
    error = judge_sheet(workspace, ["ana,a", "Ana,caf\u00e9"], status=2).stderr
    assert "sheet.csv:3" in error and "'ana'" in error and "'Ana'" in error


def test_answer_sheet_separates_case_variants_of_name_with_shared_case(workspace):
    judge_sheet(workspace, ["ana,a", "ana,caf\u00e9", "Ana,a"], status=1)
    assert {name: record["score"] for name, record in workspace.read_scores().items()} == {"ana": 100, "Ana": 50}


def test_answer_sheet_matches_case_id_with_decomposed_accents(workspace):
    judge_sheet(workspace, ["ana,a", "ana,cafe\u0301"], status=0)


def test_read_answer_sheet_parses_or_rejects_mutated_input(workspace):
    sheet = b'contestant,case,answer\nana,a,"3 DRR"\nbo,b,-1\n'
    assert_parser_handles_mutations(
        lambda data: read_answer_sheet(str(workspace.write("a.csv", data)), {"a", "b"}), [sheet]
    )
