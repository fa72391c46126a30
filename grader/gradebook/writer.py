"""`gradebook.csv`: a roster with the scores filled in, and nothing else changed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from msgspec import Struct

from grader.gradebook.matching import RosterMatch
from grader.gradebook.roster import Lms, Roster, Student, parse_max_grade
from grader.results.scoring.scores import convert_to_fraction, round_points
from grader.results.scoring_policy import ScoreAdjustment
from grader.results.summary import RunSummary

_CANVAS_GROUP_NOTE = (
    "These submissions are not named after the student whose id they have, as in a group assignment; "
    "Canvas copies that student's grade to the whole group"
)


class Gradebook(Struct, frozen=True):
    """The CSV file to upload to the LMS, and notes for the organiser."""

    content: bytes
    notes: list[str]


def create_gradebook(roster_match: RosterMatch, run_summary: RunSummary) -> Gradebook:
    """Return the roster with each matched student's score, scaled to the maximum grade, in the grade column."""
    roster = roster_match.roster
    grades: dict[Student, str] = {}
    names_by_note: dict[str, list[str]] = defaultdict(list)
    adjustments = run_summary.run.policy.group_adjustments()
    may_be_pass_fail = _may_be_pass_fail(roster)
    for score in run_summary.scores:
        if not score.counted or score.contestant not in roster_match.students_by_contestant:
            continue
        if not (students := roster_match.students_by_contestant[score.contestant]):
            names_by_note["These submissions do not match exactly one student in the roster"].append(score.contestant)
        for student in students:
            if student.skip_reason or score.score is None:
                names_by_note[f"Not changed ({student.skip_reason or 'ERROR'})"].append(student.name)
                continue
            max_grade, decimal_separator = parse_max_grade(student)
            grade = _scale_score(convert_to_fraction(score.score), convert_to_fraction(score.max_score), max_grade)
            if roster.lms is Lms.MOODLE and (clamped_grade := _clamp_grade(grade, max_grade)) != grade:
                names_by_note[
                    "Clamped to the range from 0 to the maximum grade, since Moodle skips other values"
                ].append(student.name)
                grade = clamped_grade
            grades[student] = str(round_points(grade)).replace(".", decimal_separator)
            for adjustment in adjustments[score.contestant]:
                names_by_note["Adjustments are in the suite's points, and are scaled like the scores"].append(
                    f"{student.name}: {_format_on_both_scales(adjustment, score.max_score, max_grade)}"
                )
            if score.contestant in roster_match.canvas_groups:
                names_by_note[_CANVAS_GROUP_NOTE].append(f"{score.contestant} ({student.name})")
            is_penalised = bool(score.late and run_summary.run.policy.late_penalty and score.raw_score)
            for warning in _list_import_warnings(
                roster.lms, round_points(grade), max_grade, is_penalised, may_be_pass_fail
            ):
                names_by_note[warning].append(student.name)

    matched_students = {student for students in roster_match.students_by_contestant.values() for student in students}
    group_clause = " or belong to one of those groups" if roster_match.canvas_groups else ""
    for student in roster.students:
        if student not in matched_students:
            names_by_note[f"Not changed, since they submitted nothing{group_clause}"].append(student.name)

    text = roster.table.replace_column_values(
        roster.grade_column_index, {student.row: grade for student, grade in grades.items()}
    )
    notes = [f"{note}: {'; '.join(names)}" for note, names in names_by_note.items()]
    return Gradebook(roster.byte_order_mark + text.encode(), [_format_summary(roster_match, len(grades)), *notes])


def _list_import_warnings(
    lms: Lms, grade: float, max_grade: Fraction, is_penalised: bool, may_be_pass_fail: bool
) -> Iterator[str]:
    """Yield a warning for each way in which `lms` may record something other than `grade`."""
    if lms is Lms.MOODLE and grade == 0:
        yield "Moodle 5.3 skips an imported grade of 0 and keeps the previous grade; enter 0 in Moodle for"
    if is_penalised:
        yield (
            f"{lms} applies its own late policy to imported grades; if one is enabled, "
            "omit --late-penalty, or these students are penalised twice"
        )
    if may_be_pass_fail and 0 < convert_to_fraction(grade) < max_grade:
        yield "If the assignment is graded complete/incomplete, Canvas records these partial scores as complete"
    if may_be_pass_fail and not max_grade and grade > 0:
        yield "If the assignment is graded complete/incomplete and has 0 points, Canvas records these as incomplete"


def _may_be_pass_fail(roster: Roster) -> bool:
    """Return whether `roster` may be a pass/fail assignment's. A Canvas export shows only grades, not their type."""
    if roster.lms is not Lms.CANVAS:
        return False
    max_grade, _ = parse_max_grade(roster.students[0])
    cells = (student.row.get_cell(roster.grade_column_index).replace(",", ".") for student in roster.students)
    return not any(
        0 < convert_to_fraction(cell) < max_grade for cell in cells if re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?", cell)
    )


def _scale_score(score: Fraction, max_score: Fraction, max_grade: Fraction) -> Fraction:
    return score * max_grade / max_score if max_grade and max_score else score


def _format_on_both_scales(adjustment: ScoreAdjustment, max_score: float, max_grade: Fraction) -> str:
    """Return text such as "+18 of 100 is +3.6 of 20"."""
    points, sign = convert_to_fraction(adjustment.points), "" if adjustment.sets_score else "+"
    grade = round_points(_scale_score(points, convert_to_fraction(max_score), max_grade))
    return f"{round_points(points):{sign}} of {max_score} is {grade:{sign}} of {round_points(max_grade) or max_score}"


def _clamp_grade(grade: Fraction, max_grade: Fraction) -> Fraction:
    return max(Fraction(), min(grade, max_grade) if max_grade else grade)


def _format_summary(roster_match: RosterMatch, graded_count: int) -> str:
    roster = roster_match.roster
    max_grade, _ = parse_max_grade(roster.students[0])
    scale = f", out of {round_points(max_grade)}" if max_grade else ", which gives no maximum to scale to"
    column = roster.table.header.cells[roster.grade_column_index]
    return f"gradebook.csv has {graded_count} of {len(roster.students)} students graded under {column}{scale}"
