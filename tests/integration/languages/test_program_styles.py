"""Tests of program styles that other judges accept. Each program solves the open 2x3 maze or prints its answer."""

import pytest
from helpers.uploads import (
    C_PROGRAM,
    JAVA_PROGRAM,
    PYTHON_PROGRAM,
    judge_submissions,
    list_program_ids,
    make_language_judge,
    make_tar,
    make_zip,
)

STDIO = "#include <stdio.h>\n"
IOSTREAM = "#include <iostream>\nusing namespace std;\n"
GO = 'package main\nimport "fmt"\nfunc main() { fmt.Println("3 DRR") }\n'
CSHARP = 'class Program { static void Main() { System.Console.WriteLine("3 DRR"); } }'

CORRECT_PROGRAMS = {
    "c": {
        "-dash and space.c": '\ufeff#include <stdio.h>\r\nint main() { puts("3 DRR"); }\r\n',
        "void-main.c": STDIO + 'void main() { if (puts("3 DRR")) return; }',
        "void-main-with-arguments.c": STDIO + 'void main(int n, char *v[]) { printf("%d DRR", n + 2); }',
        "implicit-int.c": 'main() { int n; scanf("%d", &n); printf("%d DRR", n + 1); return 0; }',
        "int64.c": STDIO + 'int main() { __int64 n = 3; printf("%I64d DRR", n); }',
        "strrev.c": STDIO + '#include <string.h>\nint main() { char s[] = " RRD 3"; puts(strrev(s)); }',
        "gets.c": STDIO + 'int main() { char s[99]; gets(s); printf("%c DRR", s[2]); }',
        "signed-char.c": STDIO + 'int main() { char step[] = {-1}; printf("%d DRR", 4 + step[0]); }',
        "pause.c": STDIO + '#include <stdlib.h>\nint main() { puts("3 DRR"); system("pause"); return 0; }',
        "local-file.c": STDIO
        + 'int main() {\n#ifndef ONLINE_JUDGE\nfreopen("in.txt", "r", stdin); return 1;\n#endif\nputs("3 DRR"); }',
        "restrict-as-a-name.c": STDIO + 'int main() { int restrict = 3; printf("%d DRR", restrict); return 0; }',
        "inline-helper.c": STDIO
        + '__attribute__((noinline)) inline int f(int n) { return n; }\nint main(int n, char **v) { printf("%d DRR", f(n) + 2); }',
        "also-for-cpp.c": "#ifdef __cplusplus\n#include <cstdio>\n#error this is C\n#endif\n" + C_PROGRAM,
        "gbk-comment.c": b"// \xc3\xd4\xb9\xac\n" + C_PROGRAM.encode(),
        "global-in-a-header": {
            "maze.h": "int steps; void solve(void);",
            "main.c": STDIO + '#include "maze.h"\nint main() { solve(); printf("%d DRR", steps); }',
            "solve.c": '#include "maze.h"\nvoid solve(void) { steps = 3; }',
        },
        "directory-named-program": {"program/main.c": C_PROGRAM, "notes.txt": ""},
        "include-directory": {
            "include/my.h": '#define ANSWER "3 DRR"',
            "include/grid/cell.h": "",
            "include/stdio.h": "#error the system's header comes first",
            "src/main.c": STDIO + '#include <my.h>\n#include "grid/cell.h"\nint main() { puts(ANSWER); }',
        },
        "tests-with-a-main": {
            "maze.c": STDIO + 'int steps(void);\nint main() { printf("%d DRR", steps()); }',
            "steps.c": "int steps(void) { return 3; }\n#ifdef TRY\nint main() { return 1; }\n#endif\n",
            "tests/steps.c": '#include "../steps.c"\nint main() { return steps(); }',
            "tests/unit.c": "#include <criterion/criterion.h>\nTest(a, b) {}",
            "tests/run.py": "",
        },
        "two-programs": {
            "generator/Makefile": "",
            "generator/main.c": "int main() { return 1; }",
            "generator/my.c": "int my(void) { return 0; }",
            "solver/Makefile": "",
            "solver/main.c": C_PROGRAM,
            "solver/my.c": "int my(void) { return 0; }",
        },
    },
    "cpp": {
        "cin-into-a-pointer.cpp": IOSTREAM + 'char s[9]; int main() { cin >> s + 1 >> s + 1; cout << s[1] << " DRR"; }',
        "global-size.cpp": IOSTREAM
        + 'int size = 3; int main() { auto f = [](auto n) { return n; }; cout << f(size) << " DRR"; }',
        "gets-and-auto.cpp": '#include <cstdio>\nint main() { char s[99]; auto line = gets(s); printf("%c DRR", line[2]); }',
        "global-next.cpp": IOSTREAM + 'int next = 3; int main() { cout << next << " DRR"; }',
        "to-underlying.cpp": '#include <cstdio>\n#include <utility>\nenum class E { a = 3 }; int main() { printf("%d DRR", std::to_underlying(E::a)); }',
        "no-return.cpp": '#include <cstdio>\n__attribute__((noinline)) int show(int n) { for (int i = 0; i < n; i++) puts("3 DRR"); }\nint main(int n, char **) { show(n); }',
        "no-cstring.cpp": IOSTREAM + 'int main() { cout << strlen("abc") << " DRR"; }',
        "no-algorithm.cpp": IOSTREAM
        + 'int main() { string s = "RRD"; reverse(s.begin(), s.end()); cout << "3 " << s; }',
        "int64.cpp": IOSTREAM + 'typedef unsigned __int64 big;\nint main() { cout << big(3) << " DRR"; }',
        "global-index.cpp": "#include <cstring>\n"
        + IOSTREAM
        + 'int index[2] = {3}; int main() { cout << index[0] << " DRR"; }',
        "strrev.cpp": IOSTREAM + 'int main() { char s[] = "RRD 3"; cout << strrev(s); }',
        "other-processor.cpp": '#pragma GCC optimize("O3")\n#pragma GCC target("avx2,sve")\n#include <cstdio>\nint main() { puts("3 DRR"); }',
        "int-is-long.cpp": '#include <cstdio>\n#define int long long\nsigned main() { printf("%lld DRR", (int)3); }',
        "void-main.cpp": '#include <cstdio>\nvoid main(void)\n{ puts("3 DRR"); }',
        "big-local-array.cpp": '#include <cstdio>\nint main() { volatile int d[3000][3000]; d[0][0] = 3; printf("%d DRR", d[0][0]); }',
        "PLAIN.C": STDIO + '#include <stdlib.h>\nint main() { int *n = malloc(4); *n = 3; printf("%d DRR", *n); }',
        "STREAMS.C": IOSTREAM + 'int main() { cout << "3 DRR"; }',
        "saved-as.c": IOSTREAM + 'int main() { cout << "3 DRR"; }',
        "Mixed.Cpp": C_PROGRAM,
        "utf-16.cpp": C_PROGRAM.encode("utf-16"),
        "with-c": {
            "go.c": STDIO + 'void go(void) { puts("3 DRR"); }',
            "main.cpp": 'extern "C" void go(); int main() { go(); }',
        },
        "c-file-of-cpp": {
            "go.c": '#include <cstdio>\nvoid go() { puts("3 DRR"); }',
            "main.cpp": "void go(); int main() { go(); }",
        },
        "includes-a-source": {
            "go.cpp": STDIO + 'void go() { puts("3 DRR"); }',
            "a.cpp": '#include "go.cpp"\nint main() { go(); }',
        },
        "include-in-a-comment": {
            "go.cpp": STDIO + 'void go() { puts("3 DRR"); }',
            "main.cpp": '// #include "go.cpp"\n/*\n#include "go.cpp"\n*/ void go(); int main() { go(); }',
        },
        "cpp.zip": make_zip(
            {
                "p/m.cpp": '#include "h.h"\nint main() { go(); }',
                "p/h.h": "void go();",
                "p/h.cpp": '#include <cstdio>\nvoid go() { puts("3 DRR"); }',
                "__MACOSX/p/._m.cpp": "junk",
            }
        ),
    },
    "java": {
        "Renamed-1.java": b"\xef\xbb\xbf// public class No \xc3\xd4\xb9\xac\n" + (JAVA_PROGRAM % "Maze").encode(),
        "packaged": {"src/App.java": "package a.b; class Outer { public class In {} } " + JAVA_PROGRAM % "App"},
        "hangul.java": "package \ubc31\uc900; " + JAVA_PROGRAM % "\ubbf8\ub85c",
        "judge-property.java": 'class Main { public static void main(String[] a) { if (System.getProperty("ONLINE_JUDGE") != null) System.out.println("3 DRR"); } }',
        "big-stack-thread.java": 'class Main implements Runnable { public static void main(String... a) { new Thread(null, new Main(), "", 1 << 28).start(); } public void run() { System.out.println("3 DRR"); } }',
        "project": {
            "src/module-info.java": "module maze { requires absent; }",
            "src/Runner.java": "public class Runner { public static void main(String[] a) { System.out.println(Queue.ANSWER); } }",
            "src/Queue.java": 'public class Queue { static String ANSWER = "3 DRR"; public static void main(String[] a) {} }',
            "src/QueueTest.java": "public class QueueTest { public static void main(String[] a) { new Runner(); } }",
            "test/Checks.java": "import org.junit.Test;\npublic class Checks {}",
        },
        "main-among-several": {
            "Main.java": JAVA_PROGRAM % "Main",
            "Other.java": "class Other { public static void main(String[] a) {} }",
        },
        "data-file": {
            "Main.java": 'class Main { public static void main(String[] a) throws Exception { System.out.println(new java.util.Scanner(new java.io.File("answer.txt")).nextLine()); } }',
            "answer.txt": "3 DRR",
        },
    },
    "python": {
        "\u5f20\u4e09.py": "\ufeff" + PYTHON_PROGRAM,
        "open-zero.py": "print(open(0).read().split()[1], 'DRR')",
        "dev-stdin.py": "print(open('dev/stdin').read().split()[1], 'DRR')",
        "sized-read.py": "import io, os\nprint(io.BytesIO(os.read(0, os.fstat(0).st_size)).readline().split()[1].decode(), 'DRR')\nexit()",
        "stack-thread.py": "import sys, threading\nsys.setrecursionlimit(10**6)\nthreading.stack_size(1 << 27)\nthreading.Thread(target=lambda: print('3 DRR')).start()",
        "at-exit.py": "import atexit, os\natexit.register(lambda: os.write(1, b'3 DRR'))",
        "local-file.py": "import os, sys\nif os.path.exists('input.txt'): sys.stdin = open('input.txt')\nprint(input()[2], 'DRR')",
        "utf-16.py": PYTHON_PROGRAM.encode("utf-16"),
        "several": {
            "solve.py": "import helper\nprint(helper.ANSWER)",
            "helper.py": "ANSWER = '3 DRR'",
            ".DS_Store": "x",
            "report.pdf": "x" * 9_000_000,
        },
        "with-tests": {"maze.py": PYTHON_PROGRAM, "test_maze.py": "import maze\nraise SystemExit(1)"},
        "called-test": {"test.py": "import helper\nprint(helper.ANSWER)", "helper.py": "ANSWER = '3 DRR'"},
        "old-zip-beside": {
            "solve.py": PYTHON_PROGRAM,
            "old.zip": make_zip({"main.py": "print(0)", "solve.py": "print(0)"}),
        },
        "zip-beside-a-report": {
            "report.pdf": "%PDF",
            "code.zip": make_zip({"code/main.py": "print(open('a').read())", "code/a": "3 DRR"}),
        },
        "packed.tar.bz2": make_tar({"main.py": PYTHON_PROGRAM}, "w:bz2"),
        "packed.tar.xz": make_tar({"main.py": PYTHON_PROGRAM}, "w:xz"),
        "packed.tar.gz": make_tar({"./p/main.py": PYTHON_PROGRAM, "./p/.git/x.py": ""}),
        "gbk-names.zip": make_zip({"AAAA.py": PYTHON_PROGRAM}).replace(b"AAAA", "\u8ff7\u5bab".encode("gbk")),
    },
    "javascript": {
        "module.js": 'import fs from "node:fs"; fs.readFileSync(0); console.log("3 DRR");',
        "by-platform.js": 'const t = require("fs").readFileSync(process.platform === "linux" ? "/dev/stdin" : "in.txt") + ""; console.log(t[2], "DRR");',
        "dev-stdin.js": 'console.log(require("fs").readFileSync(`dev/stdin`, "utf8")[2], "DRR");',
        "dot-dev-stdin.js": """const fs = require('fs'); fs.writeFileSync("../dev/stdout", fs.readFileSync('./dev/stdin', 'utf8')[2] + ' DRR');""",
        "readline.js": 'const l = []; require("readline").createInterface({ input: process.stdin, output: process.stdout }).on("line", x => l.push(x)).on("close", () => { console.log(l[0][2], "DRR"); process.exit(); });',
        "several": {
            "run.js": 'console.log(require("./maze-solver"))',
            "maze-solver.js": 'module.exports = "3 DRR"',
            "maze.test.js": "1",
        },
    },
    "rust": {
        "my answer.v2.rs": 'fn main() { println!("3 DRR"); }',
        "edition-2015.rs": 'fn main() { let async = 3; println!("{} DRR", async); }',
        "cargo": {
            "Cargo.toml": "",
            "src/main.rs": 'mod grid; fn main() { println!("{} DRR", grid::N); }',
            "src/grid.rs": "pub const N: u8 = 3;",
        },
    },
    "go": {
        "scanner.go": 'package main\nimport ("bufio"; "fmt"; "os")\nfunc main() { var n, m int; fmt.Fscan(bufio.NewReader(os.Stdin), &n, &m); fmt.Println(m, "DRR") }',
        "_2178.go": GO,
        "busy.go": 'package main\nimport "fmt"\nfunc f(n int) int { if n == 0 { return 3 }; return f(n - 1) }\nvar retained []byte\nfunc main() { for i := 0; i < 500; i++ { retained = make([]byte, 1<<20) }; fmt.Println(f(1000000), "DRR") }',
        "module": {
            "go.mod": "module maze\n\ngo 1.18\n",
            "main.go": 'package main\nimport ("fmt"; "maze/grid")\nfunc main() { fmt.Println(grid.N, path) }',
            "path.go": 'package main\nconst path = "DRR"',
            "path_test.go": "package main\nnonsense",
            "grid/grid.go": "package grid\nconst N = 3",
        },
    },
    "kotlin": {
        "2178 maze.kt": 'package boj\nimport java.util.*\nfun main() = with(System.`in`.bufferedReader()) { val (_, m) = readLine().split(" ").map { it.toInt() }; println("${LinkedList(listOf(m)).poll()} DRR") }',
    },
    "csharp": {
        "linq.cs": 'using System; using System.Linq; using System.Collections.Generic; using System.Numerics;\nclass P { static void Main() { var q = new Queue<(int r, int c)>(); var s = Console.ReadLine().Split().Select(int.Parse).ToArray(); q.Enqueue((s[0], s[1])); Console.WriteLine($"{new BigInteger(q.Dequeue().c)} DRR"); } }',
        "implicit-usings.cs": '#define FAST_IO\nclass P { static void Main() { var q = new Queue<string>(new StreamReader(Console.OpenStandardInput()).ReadLine().Split(" ")); Console.WriteLine(q.Last() + " DRR"); } }',
        "only-linq-implicit.cs": 'using System;\nclass P { static void Main() { Console.WriteLine(Console.ReadLine().Last() + " DRR"); } }',
        "busy.cs": 'class P { static byte[] retained; static int F(int n) { return n == 0 ? 3 : F(n - 1) + n / (n + 1); } static void Main() { for (int i = 0; i < 500; i++) retained = new byte[1 << 20]; System.Console.WriteLine(F(250000) + " DRR"); } }',
        "project": {
            "Program.cs": CSHARP,
            "MazeTests.cs": CSHARP.replace("Program", "Tests"),
            "obj/Debug/Info.cs": "global using global::System;",
        },
    },
    "ruby": {
        "gets.rb": 'require "set"\n_, m = gets.split.map(&:to_i)\nputs "#{Set[m].first} DRR"',
        "deep.rb": 'def f(n) = n == 0 ? 3 : f(n - 1)\nputs "#{f(250_000)} DRR"',
        "several": {"run.rb": 'require_relative "grid"\nputs ANSWER', "grid.rb": 'ANSWER = "3 DRR"'},
    },
    "pascal": {
        "readln.pas": "uses math, sysutils; var n, m: longint; begin readln(n, m); writeln(max(n, m), ' DRR') end.",
        "result.pas": "function f: longint; begin result := 3 end; begin writeln(f, ' DRR') end.",
        "with-a-unit": {
            "maze.pas": "program maze; uses grid; begin writeln(n, ' DRR') end.",
            "grid.pas": "unit grid; interface const n = 3; implementation end.",
        },
    },
}
EXPECTED_BUILD_NOTES = {
    ("c", "global-in-a-header"): "built as C99",
    ("c", "restrict-as-a-name.c"): "built as C89",
    ("c", "include-directory"): "",
    ("cpp", "cin-into-a-pointer.cpp"): "built as C++17",
    ("cpp", "global-size.cpp"): "built as C++14",
    ("cpp", "gets-and-auto.cpp"): "built as C++11",
    ("cpp", "global-next.cpp"): "built as C++98",
    ("cpp", "with-c"): "built with its C files as C",
    ("rust", "edition-2015.rs"): "built as Rust 2015",
    ("pascal", "result.pas"): "built as Object Pascal",
}


@pytest.fixture(scope="module")
def get_results(tmp_path_factory):
    return make_language_judge(tmp_path_factory, CORRECT_PROGRAMS)


@pytest.mark.parametrize(("language", "name"), list_program_ids(CORRECT_PROGRAMS))
def test_judge_accepts_correct_program_in_any_style(get_results, language, name):
    result = get_results(language)[name]
    assert result["verdict"] == "AC", result["message"]


@pytest.mark.parametrize(("language", "name"), EXPECTED_BUILD_NOTES)
def test_build_note_names_fallback_variant(get_results, language, name):
    assert get_results(language)[name]["build_note"] == EXPECTED_BUILD_NOTES[language, name]


def test_judge_keeps_file_name_when_run_command_names_it(workspace):
    result = judge_submissions(
        workspace, {"code.py": PYTHON_PROGRAM}, "languages: {python: {run: [python3, code.py]}}"
    )["code.py"]
    assert result["verdict"] == "AC", result["message"]


def test_judge_rejects_cpp_in_c_file_when_suite_configures_c(workspace):
    result = judge_submissions(
        workspace, {"a.c": CORRECT_PROGRAMS["cpp"]["saved-as.c"]}, "languages: {c: {flags: [-std=c99]}}"
    )["a.c"]
    assert result["verdict"] == "CE"
