"""Locators and report builders for the browser tests."""

import csv
import subprocess

CORRECT_ANSWER, WRONG_ANSWER = "3 DRR", "3 RRD"
CASE_IDS = [f"{group}/case{number}" for group in ("easy", "hard") for number in range(1, 27)]


def judge_answers_csv(workspace, rows, *options):
    with open(workspace.path / "answers.csv", "w", newline="") as file:
        csv.writer(file).writerows([("contestant", "case", "answer"), *rows])
    workspace.run("judge", "--answers", "answers.csv", *options, status=1)


def locate_result_titles(page):
    return page.locator("#results summary b")


def locate_open_result_titles(page):
    return page.locator("#results details[open] summary b")


def extract_page_texts(pdf):
    """Return the text of each page of the PDF document `pdf`, with whitespace collapsed."""
    text = subprocess.check_output(["pdftotext", "-layout", "-", "-"], input=pdf).decode()
    return [" ".join(page_text.split()) for page_text in text.split("\f")]
