"""Tests of finding a C++ function in source where counting braces is not enough."""

import pytest

FUNCTION = "int solve(std::vector<std::vector<int>>& maze) { return 1; }\n"
SOURCES = {
    "raw_string": 'const char* text = R"x(\n{ )" /*\n)x";\nnamespace lab {\n' + FUNCTION + "}",
    "conditional_signature": "#ifdef LOCAL\nint f(int) {\n#else\nint f() {\n#endif\nreturn 0; }\n"
    f"struct Maze {{ {FUNCTION} }};",
    "conditional_class_head": "#ifdef LOCAL\nstruct Maze : Debug {\n#else\nstruct Maze {\n#endif\n" + FUNCTION + "};",
    "disabled_namespace": "#if 0\nnamespace old { " + FUNCTION + "}\n#endif\n" + FUNCTION,
    "inactive_class": "#ifdef LOCAL\nclass Solution { public: " + FUNCTION + "};\n#endif\n" + FUNCTION,
    "macro_brace": "#define END }\nint f() { return 0; END\nclass Solution { public: " + FUNCTION + "};",
    "macro_namespace": "#define BEGIN namespace maze {\n#define END }\nBEGIN\n" + FUNCTION + "\nEND",
    "macro_namespace_parameter": "#define OPEN {\n#define BEGIN(name) \\\n namespace name OPEN\nBEGIN(a) BEGIN(b)"
    + FUNCTION
    + "}}",
    "macro_brace_before_namespace": "#define END }\nint f() { return 0; END\nnamespace maze { " + FUNCTION + "}",
    "macro_name": "#define search solve\n" + FUNCTION.replace("solve", "search"),
    "anonymous_namespace": "namespace { struct Solution { " + FUNCTION + "}; }",
}


def judge_source(workspace, source, status):
    workspace.write("cases/suite.yaml", "protocol: {function: {name: solve, arguments: [maze], returns: distance}}")
    workspace.write("cases/a.yaml", 'maze: "00"')
    workspace.write("a.cpp", f"#include <vector>\n{source}\n")
    return workspace.run("show", "a.cpp", "a", status=status).stdout


@pytest.mark.needs("g++")
@pytest.mark.parametrize("name", SOURCES)
def test_cpp_driver_finds_function_despite_preprocessor_and_literals(workspace, name):
    assert "AC" in judge_source(workspace, SOURCES[name], status=0)


@pytest.mark.needs("g++")
@pytest.mark.parametrize("source", [f"// {FUNCTION}", "int solve;", f"#ifdef LOCAL\n{FUNCTION}#endif"])
def test_cpp_driver_reports_expected_signature_when_function_is_missing(workspace, source):
    assert "must define `int solve(" in judge_source(workspace, source, status=1)
