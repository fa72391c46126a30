"""Back and printing in Firefox. Playwright cannot drive a distribution's build, so these tests use Marionette."""

import base64
import shutil
import socket

import pytest
from helpers.browser import extract_page_texts
from helpers.workspace import skip_or_fail, wait_until
from marionette_driver.marionette import Marionette

FIND_SUMMARY = "[...document.querySelectorAll('#results summary b')].find((b) => b.textContent === arguments[0])"


@pytest.fixture(scope="module")
def firefox():
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        skip_or_fail("Firefox is not on PATH")
    with socket.create_server(("127.0.0.1", 0)) as server:
        free_port = server.getsockname()[1]
    client = Marionette(bin=path, port=free_port, headless=True, gecko_log="-")
    client.start_session()
    yield client
    client.quit(in_app=False)
    client.cleanup()


def open_index(firefox, workspace):
    firefox.navigate("about:blank")
    firefox.navigate((workspace.path / "reports/index.html").as_uri())
    wait_until(lambda: firefox.execute_script("return document.getElementById('count').textContent"))


def open_result(firefox, title):
    firefox.execute_script(f"return {FIND_SUMMARY}", [title]).click()


def test_back_after_opening_two_failures_shows_the_first(firefox, course_workspace):
    open_index(firefox, course_workspace)
    open_result(firefox, "student 1 on hard/case3")
    open_result(firefox, "student 9 on hard/case9")
    firefox.go_back()
    wait_until(lambda: "student 1 on hard/case3" in firefox.execute_script("return document.activeElement.textContent"))
    assert 0 <= firefox.execute_script("return document.activeElement.getBoundingClientRect().top / innerHeight") < 1


@pytest.mark.needs("pdftotext")
def test_view_of_one_failure_prints_that_failure_alone(firefox, course_workspace):
    open_index(firefox, course_workspace)
    open_result(firefox, "student 3 on sample")
    pdf = base64.b64decode(firefox._send_message("WebDriver:Print", {}, key="value"))  # the client has no method for it
    text = " ".join(extract_page_texts(pdf))
    assert "student 3 on sample" in text and "0 0 1 2" in text and "Scoreboard" not in text
