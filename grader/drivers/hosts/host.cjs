// The fork server for JavaScript. Node.js preloads this file, after a line that defines `settings`.
//
// Only a child returns from it. Node.js then loads the program as usual, with its real globals and modules. If the
// program is a function driver, the server also runs its start, and forks before it loads the submission.

const fs = require("node:fs");
const { SIGCHLD, SIGKILL } = require("node:os").constants.signals;

const SIG_DFL = 0n;
const SIG_IGN = 1n;
const MAX_STARTUP_DESCRIPTOR = 64;
const SEMI_SPACE_BYTES = 1 << 20; // V8's initial size
const GARBAGE_ARRAY_LENGTH = 1000;

function loadNativeFunctions() {
  const { emitWarning } = process;
  process.emitWarning = () => {}; // node:ffi warns that it is experimental
  const { functions } = require("node:ffi").dlopen(null, {
    _exit: { arguments: ["i32"], return: "void" },
    dup2: { arguments: ["i32", "i32"], return: "i32" },
    fork: { arguments: [], return: "i32" },
    raise: { arguments: ["i32"], return: "i32" },
    signal: { arguments: ["i32", "u64"], return: "u64" },
    uv_default_loop: { arguments: [], return: "pointer" },
    uv_loop_alive: { arguments: ["pointer"], return: "i32" },
    uv_loop_fork: { arguments: ["pointer"], return: "i32" },
  });
  process.emitWarning = emitWarning;
  return functions;
}

// Returns the inode of each open descriptor after the standard three.
function getOpenInodes() {
  const inodes = new Map();
  for (let descriptor = 3; descriptor < MAX_STARTUP_DESCRIPTOR; descriptor++) {
    try {
      inodes.set(descriptor, fs.fstatSync(descriptor).ino);
    } catch {}
  }
  return inodes;
}

// The pipes and epoll instances that a child inherits could carry data to the next child.
function detachFromServer(serverInodes) {
  for (const [descriptor, inode] of serverInodes) {
    // libuv's fork handler has already recreated one pipe.
    if (fs.fstatSync(descriptor).ino === inode) native.dup2(nullDevice, descriptor);
  }
  fs.closeSync(nullDevice);
  if (native.uv_loop_fork(native.uv_default_loop()) !== 0) requestNewProcess();
}

// The tracer repeats the run in a new process if the child sends a signal.
function requestNewProcess() {
  native.raise(SIGKILL);
}

// Node.js waits for its helper threads at shutdown, and a child has none. So a child exits just before the "exit"
// event, which is equivalent only if the exit code is 0 and nothing listens for the event.
function interceptExit() {
  const { emit } = process;
  process.emit = function (event, ...values) {
    if (event !== "exit") return emit.call(this, event, ...values);
    if (values[0] !== 0 || process.listenerCount("exit") > 0) requestNewProcess();
    native._exit(0);
  };
}

// When the event loop is empty, Node.js first waits for the tasks that the garbage collector posted to a helper thread.
// This timer keeps the loop running, and exits once nothing else does.
function exitWhenIdle() {
  const timerCount = process.getActiveResourcesInfo().filter((type) => type === "Timeout").length; // with this one
  if (timerCount > 1 || native.uv_loop_alive(native.uv_default_loop())) return setTimeout(exitWhenIdle);
  // An ES module has no mainModule. Only Node.js knows whether its top-level await has settled.
  const mayBeUnsettled = !process.mainModule && settings.mayHaveTopLevelAwait;
  if (mayBeUnsettled || process.listenerCount("beforeExit") > 0) requestNewProcess();
  process.emit("exit", process.exitCode ?? 0);
}

// Node.js loads, compiles and initializes these on first use, which takes longer than a small case. The grader clears
// the output before each case.
function warmUp() {
  require("node:readline");
  void fs.ReadStream;
  fs.readFileSync("/dev/null", "utf8");
  fs.writeFileSync("/dev/null", fs.readFileSync(nullDevice).toString());
  console.log("");
  clearTimeout(setTimeout(exitWhenIdle));
  process.getActiveResourcesInfo();
}

// Two minor collections move the server's objects to the old generation. Otherwise each child would copy them.
function promoteObjects() {
  for (let size = 0; size < 2 * SEMI_SPACE_BYTES; size += 8 * GARBAGE_ARRAY_LENGTH) Array(GARBAGE_ARRAY_LENGTH);
}

// Only the children return.
function forkForEachInput() {
  promoteObjects();
  const workingDirectory = process.cwd(); // the grader recreates it after a run that modifies it
  process.chdir("/");
  native.signal(SIGCHLD, SIG_IGN); // the kernel reaps the children
  try {
    fs.openSync(settings.readyPath);
  } catch {}
  while (native.fork() !== 0);
  native.signal(SIGCHLD, SIG_DFL);
  process.chdir(workingDirectory);
  detachFromServer(serverInodes);
  setTimeout(exitWhenIdle);
}

const native = loadNativeFunctions();
const serverInodes = getOpenInodes();
const nullDevice = fs.openSync("/dev/null", "r+"); // in a child, this call would count as a write
interceptExit();
warmUp();
if (settings.hasDriver) process.once("graderWaitForInput", forkForEachInput);
else forkForEachInput();
