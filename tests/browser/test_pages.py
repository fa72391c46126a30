"""Tests of the HTML reports in Chromium."""

import re
import shlex
from random import Random
from xml.etree import ElementTree

import pytest
from helpers.browser import (
    CASE_IDS,
    CORRECT_ANSWER,
    WRONG_ANSWER,
    judge_answers_csv,
    locate_open_result_titles,
    locate_result_titles,
)
from helpers.workspace import EXAMPLE_CONTEST, FAILING_CASE, OPEN_CASE
from playwright.sync_api import expect

import grader
from grader.mazes.families import generate_braided_maze

INJECTION_TEXT = '<img src=x onerror="window.hit=1"></script>\x1b[31m\n::error::x'
REVERSED_PATH_SUBMISSION = EXAMPLE_CONTEST / "submissions/wrong_answer/backwards.py"
PHONE_VIEWPORT = {"width": 360, "height": 700}


def format_case(lines):
    return "maze: |\n" + "".join(f"  {line}\n" for line in lines)


def locate_scoreboard_names(page):
    return page.locator("#scoreboard .name")


def test_index_opens_first_failure_with_diagram(course_workspace, open_report):
    page = open_report(course_workspace)
    expect(locate_open_result_titles(page)).to_have_text(["student 1 on hard/case1"])
    expect(page.locator("figure > svg .actual")).to_have_attribute("d", "M0.5 0.5h2v1")
    expect(page.locator("figure > svg .wrong")).to_be_visible()


def test_failure_url_opens_that_failure_in_new_tab(course_workspace, open_report):
    page = open_report(course_workspace)
    page.get_by_role("button", name="Show more").click()
    page.get_by_text("student 21 on hard/case9").click()
    new_page = open_report(course_workspace, url=page.url)
    expect(locate_open_result_titles(new_page)).to_have_text(["student 21 on hard/case9"])
    expect(new_page.locator("figure > svg")).to_be_in_viewport()


def test_history_navigation_restores_each_view(course_workspace, open_report):
    page = open_report(course_workspace)
    page.get_by_role("link", name="student 3", exact=True).click()
    page.get_by_text("student 3 on sample").click()
    page.go_back()
    expect(locate_open_result_titles(page)).to_have_text(["student 3 on easy/case2"])
    page.go_back()
    expect(page.locator("#count")).to_have_text("2,120 of 2,120 rows")
    expect(page.locator("#scoreboard")).to_be_in_viewport()
    page.go_forward()
    expect(page.locator("#count")).to_have_text("53 of 2,120 rows")


def test_typing_search_adds_one_history_entry(course_workspace, open_report):
    page = open_report(course_workspace)
    page.locator("#search").press_sequentially("sample")
    expect(locate_result_titles(page)).to_have_count(40)
    page.go_back()
    expect(page.locator("#search")).to_have_value("")
    expect(page.locator("#count")).to_have_text("2,120 of 2,120 rows")


def test_reload_preserves_filters(course_workspace, open_report):
    page = open_report(course_workspace)
    page.fill("#search", "easy")
    page.select_option("#verdict", "WA")
    page.reload()
    expect(locate_result_titles(page)).to_have_text(["student 3 on easy/case2"])
    expect(page.locator("#verdict")).to_have_value("WA")


def test_invalid_url_fragment_shows_empty_list(course_workspace, open_report):
    page = open_report(
        course_workspace,
        url=(course_workspace.path / "reports/index.html").as_uri() + "#submission=%&sort=x&scoreboard=x",
    )
    expect(page.locator("#count")).to_have_text("0 of 2,120 rows")


def test_scoreboard_row_has_group_scores_and_feedback_link(course_workspace, open_report):
    page = open_report(course_workspace)
    row = page.locator("tr[data-name='student 3']")
    expect(row.locator(".number")).to_have_text(["40", "57.69", "57.69", "0", "37"])
    row.get_by_role("link", name="page").click()
    expect(page.locator("h1")).to_have_text("student 3")


def test_scoreboard_name_header_sorts_in_natural_order(course_workspace, open_report):
    page = open_report(course_workspace)
    page.get_by_role("button", name="Submission").click()
    expect(locate_scoreboard_names(page)).to_have_text([f"student {number}" for number in range(1, 41)])


def test_scoreboard_score_header_sorts_descending_then_ascending(course_workspace, open_report):
    page = open_report(course_workspace)
    page.get_by_role("button", name="Score of").click()
    expect(locate_scoreboard_names(page).first).to_have_text("student 2")
    page.get_by_role("button", name="Score of").click()
    expect(locate_scoreboard_names(page).first).to_have_text("student 3")


def test_most_failed_list_includes_all_tied_cases(course_workspace, open_report):
    tied_item = open_report(course_workspace).locator("#hardest li")
    expect(tied_item).to_contain_text(["20 of 40 each (14 cases tie)"])
    expect(tied_item.get_by_role("link")).to_have_text(CASE_IDS[26:40])


def test_grid_keyboard_navigation_opens_focused_cell(course_workspace, open_report):
    page = open_report(course_workspace)
    page.locator("#hardest a").last.focus()
    for key in ("Tab", "ArrowDown", "End", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(locate_result_titles(page)).to_have_text(["student 4 on hard/case26"])
    expect(page.locator("#results-title")).to_be_focused()


def test_grid_legend_lists_verdicts_of_run(course_workspace, open_report):
    expect(open_report(course_workspace).locator("#legend span")).to_have_text(["\u2713 accepted", "W wrong answer"])


def test_print_layout_includes_all_submissions_and_failure_diagrams(course_workspace, open_report):
    page = open_report(course_workspace, viewport={"width": 720, "height": 1000}, color_scheme="dark")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    overflowing_elements = (
        "[...document.querySelectorAll('html, .scroll, .grid')].filter(box => box.scrollWidth > box.clientWidth)"
    )
    assert page.evaluate(f"{overflowing_elements}.length") == 0
    assert page.locator("#scoreboard").evaluate("table => table.parentNode.clientHeight >= table.clientHeight")
    assert page.locator("#printout [role=gridcell]").count() == 40 * 53
    assert page.locator("#printout section:has(figure > svg)").count() == 20
    failure = page.locator("#printout i.fail").first
    expect(failure).to_have_css("color", "rgb(22, 26, 32)")
    expect(failure).to_have_css("font-weight", "700")


def test_pdf_export_uses_print_layout(course_workspace, open_report):
    page_count = len(re.findall(rb"/Type\s*/Page\b", open_report(course_workspace).pdf(format="A4")))
    assert 10 <= page_count <= 30


def test_search_for_verdict_matches_only_that_verdict(program_workspace, open_report):
    page = open_report(program_workspace)
    page.fill("#search", "tle")
    expect(locate_result_titles(page)).to_have_text(["slow.py on a", "slow.py on it's"])
    page.fill("#search", "RE")  # no result has this verdict, but it is a substring of "unreachable"
    expect(locate_result_titles(page)).to_have_count(0)


def test_verdict_filter_preserves_submission_filter(program_workspace, open_report):
    page = open_report(program_workspace)
    page.get_by_role("link", name="bfs.py", exact=True).click()
    page.select_option("#verdict", "AC")
    expect(locate_result_titles(page)).to_have_text(["bfs.py on a", "bfs.py on it's"])


@pytest.mark.parametrize(("sort_key", "expected_first_title"), [("time", "slow.py on"), ("memory", "bfs.py.py on")])
def test_sort_by_resource_lists_highest_usage_first(program_workspace, open_report, sort_key, expected_first_title):
    page = open_report(program_workspace)
    page.select_option("#sort", sort_key)
    expect(locate_result_titles(page).first).to_contain_text(expected_first_title)


def test_index_collapses_compile_error_into_one_row_with_error_line(program_workspace, open_report):
    page = open_report(program_workspace)
    page.select_option("#verdict", "CE")
    expect(page.locator("#results summary")).to_contain_text([re.compile("broken.c:2:.* error: .*missing")])
    expect(locate_result_titles(page)).to_have_text(["broken.c"])


def test_copy_button_copies_working_show_command(program_workspace, open_report):
    page = open_report(program_workspace, permissions=["clipboard-read", "clipboard-write"])
    page.get_by_text("gives up.py on it's").click()
    page.locator("details[open] .advice").last.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    program, *arguments = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    assert (program, arguments[0], arguments[-1]) == ("grader", "show", "it's")
    assert "the answer is unreachable" in program_workspace.run(*arguments).stdout


def test_check_failure_shows_location_and_update_command(workspace, open_report):
    workspace.write("cases/a b.yaml", FAILING_CASE)
    workspace.run("check", status=1)
    page = open_report(workspace)
    expect(page.locator("#results .body > p code")).to_have_text("cases/a b.yaml:5")
    expect(page.locator(".advice pre")).to_have_text("grader update --all 'cases/a b.yaml'")


def test_index_with_baseline_shows_its_date_and_links_new_failure(workspace, open_report):
    workspace.write("cases/a.yaml", FAILING_CASE)
    workspace.run("check", "--report", "yesterday", status=1)
    workspace.write("cases/b.yaml", FAILING_CASE)
    workspace.run("check", "--baseline", "yesterday", status=1)
    page = open_report(workspace)
    date = r"\d{4}-\d\d-\d\d at \d\d:\d\d"
    expect(page.locator("#provenance")).to_contain_text(re.compile(f"Run on {date}.*baseline yesterday.*, of {date}"))
    page.locator("#changes details[open]").get_by_role("link", name="b").click()
    expect(locate_open_result_titles(page)).to_have_text(["b"])


def test_heading_explains_passing_run_with_expected_failures(workspace, open_report):
    workspace.write("cases/a.yaml", OPEN_CASE)
    workspace.write("all/wrong_answer/a.py", "print(-1)")
    workspace.run("judge", "all", status=0)
    page = open_report(workspace)
    expect(page.locator("h1 .badge")).to_have_text("As expected")
    expect(page.locator(".tile")).to_contain_text(["0passed", "0failed", "1failed as expected"])


def test_card_has_full_copyable_input_of_30_by_50_maze(workspace, open_report):
    lines = ["0" * 50 for _ in range(30)]
    workspace.write("cases/a.yaml", format_case(lines))
    judge_answers_csv(workspace, [("ana", "a", "-1")])
    text = open_report(workspace).locator(".texts .copyable").text_content()
    assert text.split("\n") == ["30 50", "0 0 29 49", *lines, ""]


def test_card_highlights_wrong_move_in_long_path(workspace, open_report):
    workspace.write("cases/a.yaml", format_case(["0" * 9000]))
    judge_answers_csv(workspace, [("ana", "a", f"8999 {'R' * 2104}U{'R' * 6894}")])
    page = open_report(workspace)
    expect(page.locator(".texts")).to_contain_text("Around move 2,105")
    expect(page.locator(".moves mark")).to_have_text(["U", "R"])
    expect(page.locator("figcaption")).to_contain_text("Its path: only moves 1,505 to 2,704 of 8,999 are drawn")


def compute_contrast_ratio(*colors):
    """Return the WCAG contrast ratio of two CSS colors."""

    def compute_luminance(color):
        channels = [int(channel) / 255 for channel in re.findall(r"\d+", color)]
        red, green, blue = (
            channel / 12.92 if channel <= 0.04045 else ((channel + 0.055) / 1.055) ** 2.4 for channel in channels
        )
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    dark, light = sorted(map(compute_luminance, colors))
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_error_marker_on_wall_meets_wcag_contrast(workspace, open_report, scheme):
    workspace.write("cases/a.yaml", FAILING_CASE)
    workspace.run("check", status=1)
    diagram = open_report(workspace, color_scheme=scheme).locator("figure > svg")
    wall, disc, cross = (
        diagram.locator(selector).evaluate(f"shape => getComputedStyle(shape).{css_property}")
        for selector, css_property in ((".walls", "fill"), (".wrong circle", "fill"), (".wrong path", "stroke"))
    )
    assert min(compute_contrast_ratio(wall, disc), compute_contrast_ratio(disc, cross)) >= 4.5


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_large_maze_card_fits_phone_viewport(workspace, open_report, scheme):
    maze = generate_braided_maze(301, 501, Random(1))
    workspace.write("cases/maze.txt", str(maze))
    workspace.write("cases/a.yaml", f"maze_file: maze.txt\nexpected: {{path: {grader.solve(maze, order='URLD').path}}}")
    workspace.run("check", status=1)
    page = open_report(workspace, viewport=PHONE_VIEWPORT, color_scheme=scheme)
    expect(page.locator(".card image")).to_be_visible()
    expect(page.locator("figcaption")).to_contain_text("close-up")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE_VIEWPORT["width"]
    background_color = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (background_color == "rgb(255, 255, 255)") == (scheme == "light")


@pytest.mark.parametrize("name", ["index.html", "feedback/student 3.html"])
def test_contest_page_fits_phone_viewport(course_workspace, open_report, name):
    assert (
        open_report(course_workspace, name, viewport=PHONE_VIEWPORT).evaluate("document.documentElement.scrollWidth")
        == PHONE_VIEWPORT["width"]
    )


def test_feedback_summarizes_hidden_group_in_one_row_with_scoring_rule(course_workspace, open_report):
    page = open_report(course_workspace, "feedback/student 3.html")
    expect(page.locator(".result summary b")).to_have_text(["easy/case2", "sample"])
    sample, _, hard = page.locator(".groups tbody tr").all_inner_texts()
    assert sample.split("\t")[:3] == ["Samples", "0 of 1", "none"]
    assert hard.split("\t")[:3] == ["hard hidden, all or nothing", "12 of 26", "0 / 40"]
    assert hard.endswith("Wrong answer on 14 cases: no points, since not every case passed.")
    expect(page.locator("main")).to_contain_text("A hidden case is a test that the organiser keeps secret")


def test_feedback_shows_counterexample_first(program_workspace, open_report):
    page = open_report(program_workspace, "feedback/gives up.py.html")
    expect(page.locator("h2").first).to_have_text("A maze that your program gets wrong")
    expect(page.locator(".counterexample h4")).to_have_text(["Input", "Your output", "Expected output"])
    expect(page.locator(".counterexample figure > svg")).to_be_in_viewport()


def test_submission_panel_shows_counterexample(program_workspace, open_report):
    page = open_report(program_workspace)
    page.get_by_role("link", name="gives up.py").click()
    expect(page.locator("#panel .counterexample figure > svg")).to_be_visible()


def test_reports_escape_markup_and_control_characters_in_user_text(workspace, open_report):
    name = INJECTION_TEXT.replace("/", "")
    workspace.write(f"cases/{name}.yaml", OPEN_CASE)
    workspace.write(f"all/{name}.py", f"import sys; print({INJECTION_TEXT!r}); sys.exit({INJECTION_TEXT!r})")
    workspace.write("all/b.c", '#error <img src=x onerror="window.hit=1">')
    stdout = workspace.run("judge", "all", status=1).stdout
    assert "\x1b" not in stdout and not any(line.lstrip().startswith("::") for line in stdout.splitlines())
    assert "<img src=x" in ElementTree.parse(workspace.path / "reports/junit.xml").find(".//testcase").get("name")
    for name in ("index.html", *(f"feedback/{file.name}" for file in (workspace.path / "reports/feedback").iterdir())):
        page = open_report(workspace, name)
        expect(page.locator("pre", has_text="<img src=x").first).to_be_visible()
        assert page.locator("img").count() == 0 and page.evaluate("window.hit") is None


def test_scoreboard_link_filters_by_name_with_special_characters(workspace, open_report):
    workspace.write("cases/a.yaml", OPEN_CASE)
    judge_answers_csv(workspace, [("a&b=c+d%20#\x1b\ne", "a", WRONG_ANSWER), ("other", "a", CORRECT_ANSWER)])
    page = open_report(workspace)
    locate_scoreboard_names(page).last.get_by_role("link").click()
    expect(page.locator("#count")).to_have_text("1 of 2 rows")


def test_index_of_large_contest_limits_size_and_notes_omitted_diagrams(workspace, open_report):
    random, rows = Random(1), []
    for case in range(100):
        maze = generate_braided_maze(29, 49, random)
        workspace.write(f"cases/{case}.yaml", format_case(maze.format_rows()))
        solution = grader.solve(maze)
        for student in range(300):
            path, move_index = solution.path, student % 70
            submitted_path = path if (student + case) % 2 else f"{path[:move_index]}U{path[move_index:]}"
            rows.append((f"student {student}", case, f"{solution.distance} {submitted_path}"))
    judge_answers_csv(workspace, rows)
    assert workspace.read_report()["summary"]["failed"] == 15_000
    assert (workspace.path / "reports/index.html").stat().st_size < 10_000_000
    page = open_report(workspace)
    expect(page.locator(".note")).to_contain_text("3,000 of the failures are drawn")
    expect(page.locator("figure > svg")).to_be_visible()
    assert page.locator("#grid i.fail").count() == 15_000


def test_scoreboard_of_generated_suite_fits_laptop_viewport(workspace, open_report):
    workspace.run("generate", "cases", "--seed", 1, "--max-size", 9, "--count", 1, status=0)
    workspace.run(
        "judge", workspace.write("a_long_name_of_a_student.py", REVERSED_PATH_SUBMISSION.read_text()), status=1
    )
    page = open_report(workspace, viewport={"width": 1100, "height": 700})
    expect(page.locator("#scoreboard .remarks").last).to_contain_text("backwards")
    assert page.locator("#scoreboard").evaluate("table => table.offsetWidth <= table.parentNode.clientWidth")


def test_index_lists_failures_when_results_exceed_row_limit(workspace, open_report):
    queries = ["  - {expected: {distance: 1}}"] * 41_000 + ["  - {name: last, expected: {distance: 5}}"]
    workspace.write("cases/many.yaml", "maze: '00'\nqueries:\n" + "\n".join(queries))
    workspace.run("check", status=1)
    page = open_report(workspace)
    expect(page.locator("#results")).to_contain_text("many#last")
    expect(page.locator(".note")).to_contain_text("40,000")
