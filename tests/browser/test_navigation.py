"""Back and Forward, scrolling, search and the class overview in `index.html`."""

import pytest
from helpers.browser import CORRECT_ANSWER, WRONG_ANSWER, judge_answers_csv, locate_result_titles
from helpers.workspace import EXAMPLE_CONTEST, FAILING_CASE, OPEN_CASE, Workspace
from playwright.sync_api import expect


def locate_summary(page, title):
    return page.locator("#results summary").filter(has=page.get_by_text(title, exact=True))


@pytest.fixture(scope="module")
def buggy_class_workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("class"))
    workspace.run("generate", "cases", "--seed", 1, "--max-size", 9, "--count", 2, status=0)
    for name, path in {"ana": "accepted/bfs", "bo": "wrong_answer/backwards", "cy": "wrong_answer/backwards"}.items():
        workspace.write(f"all/{name}.py", (EXAMPLE_CONTEST / f"submissions/{path}.py").read_text())
    workspace.write("all/di.py", "def explore_neighbors():\n    raise ValueError\nexplore_neighbors()")
    workspace.write("all/ed.py", "def")
    workspace.run("judge", "all", status=1)
    return workspace


def test_back_after_opening_two_failures_shows_and_focuses_the_first(course_workspace, open_report):
    page = open_report(course_workspace)
    locate_summary(page, "student 1 on hard/case3").click()
    locate_summary(page, "student 9 on hard/case9").click()
    page.go_back()
    expect(locate_summary(page, "student 1 on hard/case3")).to_be_in_viewport()
    expect(locate_summary(page, "student 1 on hard/case3")).to_be_focused()


def test_back_restores_scoreboard_scroll_position_and_focus(course_workspace, open_report):
    page = open_report(course_workspace)
    link = page.get_by_role("link", name="student 3", exact=True)  # the last row
    link.click()
    page.evaluate("document.querySelector('.scroll').scrollTo(0, 0)")
    page.go_back()
    expect(link).to_be_in_viewport()
    expect(link).to_be_focused()


def test_forward_restores_rows_added_by_show_more_and_scroll_position(course_workspace, open_report):
    page = open_report(course_workspace)
    page.select_option("#verdict", "WA")
    page.get_by_role("button", name="Show more").click()
    page.evaluate("scrollTo(0, 6000)")
    page.go_back()
    expect(locate_result_titles(page)).to_have_count(100)
    page.go_forward()
    expect(locate_result_titles(page)).to_have_count(200)
    assert page.evaluate("scrollY") == 6000


def test_back_from_feedback_page_restores_scoreboard_scroll_position(course_workspace, open_report):
    page = open_report(course_workspace)
    link = page.locator("tr[data-name='student 3']").get_by_role("link", name="page")
    link.click()
    expect(page.locator("h1")).to_have_text("student 3")
    page.go_back()
    expect(link).to_be_in_viewport()


def test_grid_is_reached_with_two_tabs_and_enter(course_workspace, open_report):
    page = open_report(course_workspace)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#grid [tabindex]")).to_be_focused()


def test_grid_case_names_stay_visible_when_scrolled_to_last_row(course_workspace, open_report):
    page = open_report(course_workspace)
    page.locator("#grid").evaluate("grid => { grid.scrollIntoView(); grid.scrollTo(0, grid.scrollHeight); }")
    expect(page.locator("#grid .column-headers i").first).to_be_in_viewport(ratio=0.9)


def test_sticky_scoreboard_header_does_not_cover_focused_link(course_workspace, open_report):
    page = open_report(course_workspace)
    page.locator("#scoreboard a").last.focus()
    is_uncovered = (
        "() => { const box = document.activeElement.getBoundingClientRect();"
        " return document.elementFromPoint(box.x + 2, box.y + box.height / 2) === document.activeElement; }"
    )
    for _ in range(50):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(is_uncovered)


def test_scoreboard_counts_hidden_rows_until_scrolled_to_end(course_workspace, open_report):
    page = open_report(course_workspace)
    expect(page.locator(".scroll-note").first).to_contain_text("more rows")
    page.locator(".scroll").first.evaluate("box => box.scrollTo(0, box.scrollHeight)")
    expect(page.locator(".scroll-note").first).to_have_text("")


def test_index_lists_results_without_uint8array_from_base64(course_workspace, open_report):
    page = open_report(course_workspace, init_script="delete Uint8Array.fromBase64")
    expect(page.locator("#count")).to_have_text("2,120 of 2,120 rows")


@pytest.mark.parametrize(
    ("query", "expected_submissions"),
    [
        ("run-time error", {"di.py"}),
        ("runtime error", {"di.py"}),
        ("compile error", {"ed.py"}),
        ("failed", {"bo.py", "cy.py", "di.py", "ed.py"}),
        ("explore_neighbors", {"di.py"}),
        ("reverse", {"bo.py", "cy.py"}),
    ],
)
def test_search_finds_verdict_names_tracebacks_and_hints(
    buggy_class_workspace, open_report, query, expected_submissions
):
    page = open_report(buggy_class_workspace)
    page.fill("#search", query)
    titles = locate_result_titles(page).all_inner_texts()
    assert {title.partition(" on ")[0] for title in titles} == expected_submissions


def test_unknown_case_in_url_matches_no_result(buggy_class_workspace, open_report):
    url = (buggy_class_workspace.path / "reports/index.html").as_uri() + "#case=nope"
    expect(locate_result_titles(open_report(buggy_class_workspace, url=url))).to_have_count(0)


def test_most_failed_count_equals_failures_in_linked_list(buggy_class_workspace, open_report):
    page = open_report(buggy_class_workspace)
    expect(page.locator("#hardest b").first).to_contain_text("4 of 5")
    page.locator("#hardest a").first.click()
    expect(page.locator("#results summary .fail")).to_have_count(4)


def test_overview_counts_submissions_for_each_bug(buggy_class_workspace, open_report):
    first_row = open_report(buggy_class_workspace).locator("#common-bugs tbody tr").first
    expect(first_row.locator("b")).to_have_text("2")
    expect(first_row).to_contain_text("backwards")


def test_overview_counts_scores_in_each_bin(course_workspace, open_report):
    counts = open_report(course_workspace).locator("#score-distribution td b").all_inner_texts()
    assert counts == ["20", "0", "0", "0", "19", "1", "0", "0", "0", "0", "0"]


def test_heading_of_class_with_failures_is_graded(workspace, open_report):
    workspace.write("cases/a.yaml", OPEN_CASE)
    judge_answers_csv(workspace, [("ana", "a", CORRECT_ANSWER), ("bo", "a", WRONG_ANSWER)])
    expect(open_report(workspace).locator("h1 .badge")).to_have_text("Graded")


def test_index_has_singular_error_tile_and_no_literal_backticks(workspace, open_report):
    workspace.write("cases/a.yaml", FAILING_CASE)
    workspace.write("cases/b.yaml", "maze: S.G\nexpectd: 2")
    workspace.run("check")
    page = open_report(workspace)
    locate_summary(page, "a").click()
    expect(page.locator(".tile").last).to_have_text("1error")
    expect(page.locator(".advice code")).to_have_text("expected")
    assert "`" not in "".join(page.locator("#results :is(summary, .advice), .note").all_inner_texts())
