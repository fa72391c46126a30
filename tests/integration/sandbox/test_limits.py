"""Each limit gives its own verdict, and correct programs that approach a limit pass.

A program's name starts with its expected verdict. The expected output is `3 DRR`.
"""

import pytest
from helpers.judged_programs import JudgedPrograms
from helpers.workspace import Workspace

MEGABYTE = 1024 * 1024


def create_c_source(body, declarations=""):
    headers = "".join(f"#include <{name}.h>\n" for name in ("pthread", "stdio", "stdlib", "string", "time", "unistd"))
    return f"{headers}{declarations}\nint main(void) {{\n{body}\n}}\n"


def create_java_source(body, members=""):
    return f"""
        import java.io.*;
        import java.nio.*;
        import java.nio.file.*;
        public class Main {{
            {members}
            public static void main(String[] args) throws Exception {{
                {body}
                System.out.println("3 DRR");
            }}
        }}
    """


C_RECURSIVE_FUNCTION = """
    int depth(int remaining) {
        volatile char frame[100];
        frame[0] = 0;
        return remaining ? depth(remaining - 1) + frame[0] : 3;
    }
"""
C_ALLOCATE_GIGABYTE = """
    for (int i = 0; i < 1000; i++) {
        char *volatile block = malloc(1 << 20);
        memset(block, 1, 1 << 20);
    }
"""

RECURSION_PROGRAMS = {
    "AC-deep.c": create_c_source('printf("%d DRR", depth(1000000));', declarations=C_RECURSIVE_FUNCTION),
    "AC-deep-thread.cpp": f"""
        #include <cstdio>
        #include <thread>
        {C_RECURSIVE_FUNCTION}
        int main() {{ std::thread([] {{ printf("%d DRR", depth(1000000)); }}).join(); }}
    """,
    "AC-deep.py": """
        import functools, sys
        sys.setrecursionlimit(10**7)

        @functools.cache
        def depth(remaining):
            return depth(remaining - 1) if remaining else 3

        print(depth(100_000), "DRR")
    """,
    "AC-deep.js": """
        const depth = (remaining) => (remaining ? depth(remaining - 1) + 0 : 3);
        console.log(depth(1000000), "DRR");
    """,
    "AC-deep.java": create_java_source(
        "depth(1000000);", "static int depth(int remaining) { return remaining == 0 ? 0 : depth(remaining - 1) + 1; }"
    ),
    "AC-deep.rs": """
        fn opaque<T: Copy>(value: T) -> T { unsafe { std::ptr::read_volatile(&value) } }
        fn depth(remaining: u64) -> u64 {
            let frame = opaque([0u8; 64]);
            if remaining == 0 { 3 } else { opaque(depth(remaining - 1)) + frame[1] as u64 }
        }
        fn main() { println!("{} DRR", depth(1000000)); }
    """,
    "MLE-endless-recursion.c": create_c_source("return depth(-1);", declarations=C_RECURSIVE_FUNCTION),
}

SYSTEM_API_PROGRAMS = {
    "AC-reopens.c": create_c_source("""
        int rows;
        if (fscanf(fopen("/dev/stdin", "r"), "%d", &rows) != 1) return 1;
        fputs("3 DRR", fopen("/dev/stdout", "w"));
    """),
    "AC-name-of-a-libc-function.c": """
        int puts(const char *);
        int exit, abort;
        int main() { return puts("3 DRR") < abort; }
    """,
    "AC-threads.py": """
        import threading
        threading.stack_size(512 << 20)
        threading.Thread(target=print, args=["3 DRR"]).start()
    """,
    "AC-numpy.py": """
        import datetime, decimal, hashlib, numpy, random
        print(numpy.arange(3).sum(), "DRR")
    """,
    "AC-asyncio.py": """
        import asyncio
        asyncio.run(asyncio.to_thread(print, "3 DRR"))
    """,
    "AC-lines.js": """
        const lines = require("readline").createInterface({ input: process.stdin });
        lines.on("close", () => console.log("3 DRR"));
    """,
    "AC-measures-itself.js": 'if (process.memoryUsage().rss > 0) console.log("3 DRR");',
    "AC-channels.java": create_java_source("""
        Files.readString(Path.of("/dev/stdin"));
        new FileInputStream(FileDescriptor.in).getChannel().read(ByteBuffer.allocate(8));
    """),
}

MEMORY_PROGRAMS = {
    "AC-small.c": create_c_source('puts("3 DRR");'),
    "AC-fifty-megabytes.c": create_c_source("""
        char *volatile block = malloc(50 << 20);
        memset(block, 1, 50 << 20);
        usleep(block[9]);
        free(block);
        puts("3 DRR");
    """),
    "AC-untouched.c": create_c_source(
        'big[5] = 1; puts("3 DRR");', declarations="static volatile char big[1000000000];"
    ),
    "AC-garbage.js": """
        let retained;
        for (let i = 0; i < 300; i++) retained = new Array(500000).fill(i);
        console.log("3 DRR");
    """,
    "AC-large-garbage.js": """
        let sum = 0;
        for (let i = 0; i < 25; i++) sum += new Array(3500000).fill(i).length;
        if (sum) console.log("3 DRR");
    """,
    "AC-array.java": create_java_source("java.util.Arrays.fill(new int[48_000_000], 1);"),
    "AC-garbage.java": create_java_source(
        "for (int i = 0; i < 200; i++) retained = new int[5_000_000];", "static Object retained;"
    ),
    "MLE-heap.c": create_c_source(C_ALLOCATE_GIGABYTE),
    "MLE-static.c": create_c_source(
        'for (long offset = 0; offset < sizeof big; offset += 4096) big[offset] = 1; puts("3 DRR");',
        declarations="static volatile char big[600000000];",
    ),
    "MLE-unmappable.c": create_c_source("return ((volatile char *)big)[0];", declarations="char big[1L << 44];"),
    "MLE-unlinkable.c": create_c_source(
        "return first[0] + second[0];", declarations="volatile char first[1L << 44], second[1L << 44];"
    ),
    "MLE-thread-outlives-main.c": create_c_source(
        "pthread_t thread; pthread_create(&thread, 0, fill, 0); pthread_exit(0);",
        declarations=f"void *fill(void *unused) {{ usleep(20000); {C_ALLOCATE_GIGABYTE} return 0; }}",
    ),
    "MLE-failed-allocation.cpp": "#include <vector>\nint main() { return std::vector<char>(1L << 45)[7]; }",
    "MLE-null-from-malloc.c": create_c_source("volatile char *big = malloc(1L << 42); big[7] = 1;"),
    "MLE-checks-calloc.c": create_c_source("char *volatile big = calloc(1 << 20, 1 << 22); return big == NULL;"),
    "MLE-null-from-realloc.c": create_c_source("volatile char *big = realloc(malloc(1 << 20), 1L << 42); big[7] = 1;"),
    "MLE-local-array.c": create_c_source("volatile long size = 1L << 40; volatile char big[size]; big[0] = 1;"),
    "MLE-nothrow.cpp": "#include <new>\nint main() { volatile char *big = new (std::nothrow) char[1L << 42]; *big = 1; }",
    "MLE-catches-error.py": "try: bytearray(1 << 42)\nexcept Exception: exit(1)",
    "RE-after-large-malloc.c": create_c_source("char *volatile big = malloc(300 << 20); abort();"),
    "AC-handles-null.c": create_c_source('char *volatile big = malloc(1L << 42); puts(big ? "" : "3 DRR");'),
    "MLE-failed-allocation.py": "bytearray(1 << 45)",
    "MLE-failed-allocation.rs": 'fn main() { println!("{:p}", vec![1u8; 1 << 45].as_ptr()); }',
    "MLE-heap.java": create_java_source("long[] big = new long[400_000_000];"),
    "MLE-heap.js": """
        const retained = [];
        for (let i = 0; i < 200; i++) retained.push(new Array(1000000).fill(i + 0.5));
    """,
}

OTHER_LIMIT_PROGRAMS = {
    "TLE-loop.c": create_c_source("for (volatile int i = 0;; i++);"),
    "TLE-sleep.c": create_c_source("sleep(100);"),
    "TLE-repeated-sleep.c": create_c_source("for (;;) usleep(10000);"),
    "OLE-stdout.c": create_c_source('for (;;) puts("a line that goes on and on and on and on and on");'),
    "OLE-stderr.py": """
        import contextlib, sys
        while True:
            with contextlib.suppress(OSError):
                sys.stderr.write("x" * 100_000)
    """,
    "RE-many-threads.py": """
        import threading
        never = threading.Event()
        for _ in range(400):
            threading.Thread(target=never.wait).start()
    """,
    "RE-after-the-answer.py": "print('3 DRR'); raise SystemExit(3)",
    "RE-null.c": create_c_source("return *(volatile int *)0;"),
    "WA-control-codes.py": r"import sys; sys.stdout.buffer.write(b'\xff\x1b[2J\x00')",
}

PROGRAMS = RECURSION_PROGRAMS | SYSTEM_API_PROGRAMS | MEMORY_PROGRAMS | OTHER_LIMIT_PROGRAMS


def get_expected_verdict(name):
    return name.partition("-")[0]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return JudgedPrograms(Workspace(tmp_path_factory.mktemp("limits")), PROGRAMS)


@pytest.mark.parametrize("name", PROGRAMS)
def test_program_gets_expected_verdict(results, name):
    assert results[name]["verdict"] == get_expected_verdict(name), results[name]["message"]


def test_control_codes_in_output_do_not_reach_terminal(results):
    assert "\x1b" not in results.console


@pytest.mark.parametrize(
    ("name", "min_megabytes", "max_megabytes"), [("AC-small.c", 0, 3), ("AC-fifty-megabytes.c", 50, 54)]
)
def test_reported_memory_is_program_peak(results, name, min_megabytes, max_megabytes):
    assert min_megabytes * MEGABYTE < results[name]["memory"] < max_megabytes * MEGABYTE


def test_program_is_accepted_without_reading_large_input(workspace):
    blocked_row = "01" + "0" * 998
    workspace.write("cases/big.yaml", "maze: |\n" + f"  {blocked_row}\n" * 1000)
    assert workspace.judge_program("a.py", "print(-1)")["verdict"] == "AC"


def test_borderline_timeout_is_rerun_and_not_cached(workspace):
    workspace.write("cases/suite.yaml", "limits: {time: 200ms}\nlanguages: {c: {time_multiplier: 2}}")
    borderline_source = create_c_source('while (clock() < 0.43 * CLOCKS_PER_SEC); puts("3 DRR");')
    for _ in range(2):
        assert workspace.judge_program("a.c", borderline_source, "-v")["verdict"] == "TLE"
        assert workspace.read("reports/grader.log").count("a.c on open: TLE") == 2


@pytest.mark.parametrize("name", ["AC-small.c", "MLE-heap.c", "OLE-stdout.c", "RE-null.c", "TLE-loop.c", "TLE-sleep.c"])
def test_limits_are_enforced_without_sandbox(workspace, name):
    workspace.write("cases/suite.yaml", "limits: {time: 1s}")
    assert workspace.judge_program(name, PROGRAMS[name], "--no-sandbox")["verdict"] == get_expected_verdict(name)
    assert workspace.read_report()["sandbox"] is False
