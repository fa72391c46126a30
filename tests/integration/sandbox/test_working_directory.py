"""The writable directories of a run: their isolation from other runs, and their quota."""

import ctypes
import json
import os
import subprocess
import sys
import tempfile

import pytest
from helpers.judged_programs import JudgedPrograms, use_test_interpreter
from helpers.toolchains import require_toolchain
from helpers.workspace import OPEN_CASE, Workspace

from grader.util.directory_tree import remove_tree

PR_SET_SECUREBITS = 28
SECBIT_NOROOT = 1

# Prints a wrong answer if it sees any trace of an earlier run's `action`.
STATE_PROGRAM = """
import mmap, os, shutil, signal
home = os.environ["HOME"]
is_clean = (
    sorted(os.listdir()) == ["data", "main.py"] and os.listdir("data") == ["note"] and not os.listdir(home)
    and open("data/note").read() == "note"
    and {{os.stat(path).st_mtime for path in (".", "..", home, "data", "data/note")}} == {{1e9}}
    and os.stat(".").st_size <= 4096 and os.stat("data/note").st_mode & 0o700 == 0o700
)
{action}
print("3 DRR" if is_clean else -1)
"""
STATE_ACTIONS = {
    "create": "open('debug.log', 'w').write('x')",
    "create-read-only": "os.open('flag', os.O_RDONLY | os.O_CREAT)",
    "create-in-home": "os.makedirs(home + '/.cache/tool')",
    "append": "open('data/note', 'a').write('x')",
    "write-same-content": "open('data/note', 'w').write('note')",
    "write-through-mapping": "view = mmap.mmap(os.open('data/note', os.O_RDWR), 0); view[0] = view[0] + 1",
    "change-mode": "os.unlink('data/note'); os.write(os.open('data/note', os.O_WRONLY | os.O_CREAT, 0o400), b'note')",
    "delete-build": "os.unlink('main.py'); shutil.rmtree('data')",
    "create-unreadable-file": "os.open('flag', os.O_WRONLY | os.O_CREAT, 0)",
    "rename": "os.rename('data', 'state')",
    "grow-directory": "for name in [str(n) * 50 for n in range(300)]: os.mkdir(name)\n"
    "for name in [str(n) * 50 for n in range(300)]: os.rmdir(name)",
    "write-before-fallback": "open('debug.log', 'w').close(); os.kill(os.getpid(), signal.SIGCONT)",
}
WRITING_PROGRAMS = {
    "a.c": '#include <stdio.h>\nint main() { puts(fopen("log", "r") || !fopen("log", "w") ? "-1" : "3 DRR"); }',
    "a.js": 'const fs = require("fs"); fs.writeFileSync("log", "", { flag: "wx" }); console.log("3 DRR");',
    "Main.java": """
        public class Main {
            public static void main(String[] arguments) throws Exception {
                // The first cases write nothing, so that a host starts.
                boolean isOneRow = new java.util.Scanner(System.in).nextInt() == 1;
                System.out.println(!isOneRow ? "3 DRR" : new java.io.File("log").createNewFile() ? "1 R" : "-1");
            }
        }
    """,
}
DENIED_ACTIONS = {
    "write-parent": "open('../state', 'w')",
    "remove-home": "os.rmdir(os.environ['HOME'])",
    "set-attribute": "os.setxattr('.', 'user.state', b'x')",
    "chmod": "os.chmod('.', 0o755)",
    "utime": "os.utime('.', (1, 1))",
    "symlink": "os.symlink('/', 'link')",
    "hard-link": "os.link(__file__, 'link')",
    "read-birth-time": "check(ctypes.CDLL(None).syscall(STATX, -100, b'.', 0, 0x800, bytes(256)))",
}
DENIED_ACTION_PROGRAM = """
import ctypes, os
STATX = {{"x86_64": 332}}.get(os.uname().machine, 291)
def check(result):
    if result < 0:
        raise OSError
try:
    {action}
except OSError:
    print("3 DRR")
"""
WRITE_TO_DELETED_FILES = """
import ctypes, os, time
for _ in range(4):
    descriptor = os.open("file", os.O_RDWR | os.O_CREAT)
    os.unlink("file")
    os.write(descriptor, bytes(400_000))
    {}
time.sleep(9)
"""
OVERSIZED_PROGRAMS = {
    "large-file.py": "open('log', 'wb').write(bytes(2_000_000))",
    "large-total.py": "for name in 'abc': open(name, 'wb').write(bytes(400_000))",
    "large-home.py": "import os\nfor name in 'abc': open(os.path.expanduser(f'~/{name}'), 'wb').write(bytes(400_000))",
    "endless-files.py": "import itertools\nfor index in itertools.count(): open(str(index), 'w')",
    "endless-nesting.py": "import os\nwhile True: os.mkdir('d'); os.chdir('d')",
    "deleted-open.py": WRITE_TO_DELETED_FILES.format(""),
    "deleted-mapped.py": WRITE_TO_DELETED_FILES.format(
        "ctypes.CDLL(None).mmap(None, 4096, 1, 1, descriptor, ctypes.c_long(0)); os.close(descriptor)"
    ),
}
WITHIN_QUOTA_PROGRAM = """
import tempfile, time
for index in range(990): open(str(index), "wb").write(bytes(900))
with tempfile.TemporaryFile() as file:
    file.write(b"x")
    time.sleep(0.1)
print("3 DRR")
"""


def drop_root_capabilities():
    """Make file modes apply to the next executed program, as they do for any user but root."""
    ctypes.CDLL(None).prctl(PR_SET_SECUREBITS, SECBIT_NOROOT, 0, 0, 0)


@pytest.fixture(scope="module", params=["default", "tmpfs"])
def state_scores(request, tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("state"))
    for name in "abc":
        workspace.write(f"cases/{name}.yaml", OPEN_CASE)
    for name, action in STATE_ACTIONS.items():
        workspace.write(f"all/{name}/data/note", "note")
        workspace.write(f"all/{name}/main.py", STATE_PROGRAM.format(action=action))
    with tempfile.TemporaryDirectory(dir="/dev/shm" if request.param == "tmpfs" else None) as temp_directory:
        workspace.env["TMPDIR"] = temp_directory
        workspace.run("judge", "all", "-j", 1, preexec_fn=drop_root_capabilities)
        assert os.listdir(temp_directory) == []
    return workspace.read_scores()


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    programs = {f"{name}.py": DENIED_ACTION_PROGRAM.format(action=action) for name, action in DENIED_ACTIONS.items()}
    programs |= OVERSIZED_PROGRAMS | {"within-quota.py": WITHIN_QUOTA_PROGRAM}
    return JudgedPrograms(Workspace(tmp_path_factory.mktemp("quota")), programs, suite="limits: {output: 1MB}")


@pytest.mark.parametrize("name", STATE_ACTIONS)
def test_write_is_invisible_to_next_run(state_scores, name):
    assert state_scores[name]["verdict"] == "AC"


@pytest.mark.parametrize("name", WRITING_PROGRAMS)
def test_each_run_creates_file_anew(workspace, name):
    require_toolchain(name)
    for index in range(9):
        workspace.write(f"cases/{index}.yaml", 'maze: "00"' if name == "Main.java" and index > 1 else OPEN_CASE)
    workspace.write(name, WRITING_PROGRAMS[name])
    workspace.run("judge", name, "-j", 1, status=0, preexec_fn=drop_root_capabilities)


@pytest.mark.parametrize("name", DENIED_ACTIONS)
def test_metadata_access_is_denied_in_writable_directory(results, name):
    assert results[f"{name}.py"]["verdict"] == "AC"


@pytest.mark.parametrize("name", OVERSIZED_PROGRAMS)
def test_exceeding_disk_quota_gives_ole(results, name):
    assert results[name]["verdict"] == "OLE"
    assert results[name]["message"].startswith("wrote more than the 1")


def test_program_within_disk_quota_is_accepted(results):
    assert results["within-quota.py"]["verdict"] == "AC"


def test_output_file_is_not_read_through_symlink_to_outside_file(workspace):
    answer_path = workspace.write("answer", "3 DRR")
    workspace.write("cases/suite.yaml", json.dumps({"protocol": {"extends": "default", "output_file": "maze.out"}}))
    source = f"import os; os.symlink('{answer_path}', 'link'); os.rename('link', 'maze.out')"
    assert workspace.judge_program("a.py", source, "--no-sandbox")["verdict"] == "WA"


def test_program_can_save_image_with_pillow(workspace):
    use_test_interpreter(workspace)
    source = "from PIL import Image; Image.new('RGB', (9, 9)).save('maze.png'); print('3 DRR')"
    assert workspace.judge_program("a.py", source)["verdict"] == "AC"


def test_remove_tree_removes_deep_directories_without_permissions(tmp_path):
    script = "import os\nfor _ in range(3000): os.mkdir('d', 0o300); os.chdir('d')"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    remove_tree(str(tmp_path / "d"))
    assert os.listdir(tmp_path) == []
