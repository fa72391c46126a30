"""The `doctor` command."""


def test_doctor_passes_every_check_on_test_machine(workspace):
    assert "NO" not in workspace.run("doctor", status=0).stdout


def test_doctor_reports_missing_compiler(workspace):
    workspace.env["PATH"] = "/nowhere"
    assert "`javac` is not on PATH; install it" in workspace.run("doctor").stdout
