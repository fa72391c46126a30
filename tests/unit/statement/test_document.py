"""The Markdown of a statement."""

from grader.statement.document import CodeBlock, Section, make_paragraph, render_markdown


def test_render_markdown_keeps_backticks_inside_code():
    section = Section("", (make_paragraph(t"Print {'`<b>'}."), CodeBlock("```\n<script>\x1b")))
    assert render_markdown([section]) == "Print `` `<b> ``.\n\n````\n```\n<script>\\x1b\n````\n"
