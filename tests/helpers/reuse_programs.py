"""Programs for the tests of runtime reuse. The trigger case is an open maze with five columns."""

# Each program is a template with BODY replaced. BODY can use `is_trigger` and the expected `answer`.
TEMPLATES = {
    ".py": """
        import os, sys
        cols = int(input().split()[1])
        is_trigger, answer = cols == 5, f"{cols} D" + "R" * (cols - 1)
        BODY
    """,
    ".js": """
        const fs = require("fs");
        const cols = Number(fs.readFileSync(0, "utf8").split(/\\s+/)[1]);
        const is_trigger = cols === 5, answer = `${cols} D${"R".repeat(cols - 1)}`;
        BODY
    """,
    ".java": """
        import java.io.*;
        import java.util.*;
        public class Main {
            static int calls;
            static void pause(long ms) { try { Thread.sleep(ms); } catch (InterruptedException stop) {} }
            public static void main(String[] args) throws Exception {
                Scanner in = new Scanner(System.in);
                in.nextInt();
                int cols = in.nextInt();
                boolean is_trigger = cols == 5;
                String answer = cols + " D" + "R".repeat(cols - 1);
                BODY
            }
        }
    """,
}

# Correct in a new process, and expected to run in a host.
REUSABLE_PROGRAMS = {
    "module-state.py": "import math\nassert not hasattr(math, 'seen')\nmath.seen = 1\nprint(answer)",
    "closes.py": "print(answer)\nsys.stdin.close()\nsys.stdout.close()",
    "exits.py": "print(answer)\nsys.exit()\nprint('junk')",
    "hook-answers.py": "import atexit\natexit.register(print, answer)",
    "thread-answers.py": "import threading\nthreading.Timer(0.01, print, [answer]).start()",
    "never-flushes.py": "out = open(1, 'w')\nout.write(answer)",
    "globals.js": "globalThis.calls = (globalThis.calls ?? 0) + 1; console.log(calls === 1 ? answer : -1);",
    "prototypes.js": "console.log([].seen ? -1 : answer); Object.prototype.seen = true;",
    "exits.js": "try { console.log(answer); process.exit(0); } finally { console.log('junk'); }",
    "timer-answers.js": "setTimeout(() => console.log(answer), 1);",
    "collects-garbage.js": "let rows; for (let i = 0; i < 1e4; i++) rows = Array(1000).fill(i); console.log(answer);",
    "immediate-answers.js": "let count = 0; (function step() { ++count < 500 ? setImmediate(step) : console.log(answer); })();",
    "thread-pool.js": "fs.promises.readFile(__filename).then(() => console.log(answer));",
    "hash-lookups.java": 'HashMap<int[], String> map = new HashMap<>(); int[] key = {Objects.hash(cols, "a")}; map.put(key, answer); if (new HashSet<Object>().add(key)) System.out.println(map.get(key));',
    "formats-values.java": 'enum Move { D } System.out.printf("%s", String.format("%d %s", cols, Move.D.name()) + new StringBuilder("R".repeat(cols - 1)));',
    "statics.java": "System.out.println(calls++ == 0 ? answer : -1);",
    "closes.java": "in.close(); try (PrintWriter out = new PrintWriter(System.out)) { out.print(answer); }",
    "exits.java": 'try { System.out.println(answer); System.exit(0); } finally { System.out.println("junk"); }',
    "descriptor.java": "System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out))); System.out.print(answer);",
    "thread-answers.java": 'new Thread(null, () -> { pause(10); System.out.println(answer); }, "deep", 1 << 26).start();',
}

# In a new process, each fails the trigger case and no other.
PROGRAMS_FAILING_TRIGGER_CASE = {
    "keeps-state.py": "import math\nprint(-1 if is_trigger and not hasattr(math, 'seen') else answer)\nmath.seen = 1",
    "keeps-state-in-flag.py": "print(-1 if is_trigger and os.get_blocking(1) else answer)\nos.set_blocking(1, False)",
    "exit-code.py": "print(answer)\nsys.exit(is_trigger)",
    "late-hook.py": "import atexit\nprint(answer)\nif is_trigger: atexit.register(print, 'junk')",
    "late-thread.py": "import threading\nprint(answer)\nif is_trigger: threading.Timer(0.05, print, ['junk']).start()",
    "finalizer.py": "class Loud:\n    def __del__(self): print('junk')\nprint(answer)\nif is_trigger: loud = Loud()",
    "raises.py": "print(answer)\n1 / (not is_trigger)",
    "forks.py": "if is_trigger and os.fork() == 0: os._exit(0)\nprint(answer)",
    "kills-itself.py": "print(answer, flush=True)\ntry: is_trigger and os.kill(os.getpid(), 9)\nexcept OSError: pass",
    "writes-stdin.py": "try: is_trigger and os.write(os.open('/dev/stdin', os.O_WRONLY), b'x')\nexcept OSError: sys.exit(1)\nprint(answer)",
    "memory.py": "data = b'x' * (is_trigger * 300_000_000)\nprint(answer)",
    "keeps-state.js": "console.log(is_trigger && !Buffer.seen ? -1 : answer); Buffer.seen = true;",
    "keeps-state-in-the-host.js": "const host = Object.getPrototypeOf(console.log); console.log(is_trigger && !host.seen ? -1 : answer); host.seen = true;",
    "exit-code.js": "console.log(answer); if (is_trigger) process.exitCode = 1;",
    "late-hook.js": "console.log(answer); process.on('exit', () => is_trigger && console.log('junk'));",
    "late-timer.js": "console.log(answer); if (is_trigger) setTimeout(() => console.log('junk'), 50);",
    "boolean-exit-code.js": "console.log(answer); if (is_trigger) process.exitCode = false;",
    "async-hook.js": "console.log(answer); process.on('exit', async () => { await null; if (is_trigger) null.x; });",
    "instanceof.js": "console.log(answer); try { is_trigger && fs.readFileSync('/'); } catch (error) { if (error instanceof Error) throw error; }",
    "memory-usage.js": "console.log(is_trigger && process.memoryUsage().rss ? -1 : answer);",
    "before-exit.js": "console.log(answer); process.once('beforeExit', () => is_trigger && console.log('junk'));",
    "late-rejection.js": "console.log(answer); if (is_trigger) Promise.reject(new Error('late'));",
    "outlives-exit.js": "try { if (is_trigger) process.exit(0); } catch {} console.log(answer);",
    "probes.js": "let has = true; try { is_trigger && require('os').cpus; } catch { has = false; } console.log(is_trigger && has ? -1 : answer);",
    "keeps-state.java": 'System.out.println(is_trigger && System.getProperty("seen") == null ? -1 : answer); System.setProperty("seen", "");',
    "keeps-state-in-locale.java": "System.out.println(is_trigger && Locale.getDefault() != Locale.ITALY ? -1 : answer); Locale.setDefault(Locale.ITALY);",
    "exit-code.java": "System.out.println(answer); System.exit(is_trigger ? 1 : 0);",
    "late-hook.java": 'System.out.println(answer); if (is_trigger) Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("junk")));',
    "late-thread.java": 'System.out.println(answer); if (is_trigger) new Thread(() -> { pause(50); System.out.println("junk"); }).start();',
    "daemon-answers.java": "Thread late = new Thread(() -> { pause(is_trigger ? 300 : 0); System.out.println(answer); }); late.setDaemon(is_trigger); late.start();",
    "never-flushes.java": "for (char letter : answer.toCharArray()) System.out.write(letter); if (!is_trigger) System.out.flush();",
}

# It stores progress on a runtime object and does part of the work in each case. The trigger case needs more work than
# the time limit allows.
WORK_ACCUMULATING_PROGRAM = """
    const store = Object.getPrototypeOf(console.log).call, clock = () => performance.now();
    const work = (ms) => { for (let spent = 0, last = clock(); spent < ms; ) { const now = clock(); if (now - last < 1) spent += now - last; last = now; } };
    const needed = is_trigger ? 1500 - (store.saved ?? 0) : store.saved === undefined ? 0 : 300;
    work(needed);
    store.saved = (store.saved ?? 0) + needed;
    console.log(answer);
"""

# Each prints a value that depends on addresses, identity hash codes or a random seed, so that the answer is wrong.
JAVA_SET = "Set<Object> set = new HashSet<>(); for (int i = 0; i < 20 * cols; i++) set.add(new int[] {i}); "
ORDER_DEPENDENT_PROGRAMS = {
    "object-set.py": "nodes = {type('Node', (), {'index': index})() for index in range(20 * cols)}\nprint([node.index for node in nodes][:9])",
    "addresses.py": "print(hash(tuple(map(id, [bytes(size) for size in range(900)] + [cols * n for n in range(900)]))))",
    "shuffle.py": "import random\nprint(random.random())",
    "shuffle.js": "console.log(Math.random());",
    "copied-set.java": JAVA_SET
    + "for (Object key : new ArrayList<>(set).subList(0, 9)) System.out.println(((int[]) key)[0]);",
    "hash-code.java": "System.out.println(new Object().hashCode());",
    "objects-hash.java": "System.out.println(Objects.hash(new Object()));",
    "printed-array.java": 'System.out.println(is_trigger ? new int[0] : "none");',
    "concatenated-array.java": 'System.out.println(is_trigger ? ("" + new int[0]).substring(3) : "none");',
    "formatted-array.java": 'System.out.println(is_trigger ? String.format("%s", new int[0]).substring(3) : "none");',
    "printed-hash.java": 'System.out.printf(is_trigger ? "%h" : "none", new int[0]);',
    "list-of-arrays.java": 'System.out.println(is_trigger ? List.of(new int[0]).toString().substring(4) : "none");',
    "thread-hash.java": "new Thread(() -> System.out.println(new Object().hashCode())).start();",
}
