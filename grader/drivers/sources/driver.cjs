// Calls a submitted JavaScript function with the arguments on stdin, and writes what it returns to a file as JSON.
//
// The submission is loaded as a module, with one line added that can look up its top-level names. A top-level
// statement that calls the function is blanked first. One that throws or exits is blanked, and the file is reloaded.
// A student's own tests therefore neither stop the run nor leave state behind.
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const vm = require("node:vm");

const STATEMENT_START = /^(?=[\w$])(?!(?:else|catch|finally)\b)/m;
const MODULE_SYNTAX = /^import\b[^"'(]*(["']).*?\1|^export\s*\{[^}]*\}|^export\s+(?:default\s+)?/gm;
const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
const DEFINITION = /\bfunction\b[\s*]+[\w$]|\bclass\s|=\s*(?:async\s*)?(?:function\b|\{|[^=;]*=>)/;
const DECLARED_NAME = /\b(?:class|function|const|let|var)\s+([\w$]+)/g;
const LOOKUP_HOOK = ";globalThis.graderDriverLookUp = (name) => eval(name);";
const MAX_LOAD_ATTEMPTS = 100;

// Parses the submission without running it, and returns a function that runs one case.
function prepareRun(file, names, signatureError, resultFile) {
  const text = fs.readFileSync(file, "utf8");
  const statements = removeTopLevelCalls(splitStatements(text), names);
  const owners = ["Solution", ...Array.from(text.matchAll(DECLARED_NAME), (match) => match[1]), "module.exports"];
  const submission = { file: path.resolve(file), statements, owners };
  process.emit("graderWaitForInput"); // a fork server listens, and returns once for each case
  return () => run(submission, names, signatureError, resultFile);
}

function run({ file, statements, owners }, names, signatureError, resultFile) {
  const values = fs.readFileSync(0, "utf8").split(/^\w+ = /m).slice(1).map((text) => JSON.parse(text));
  const exit = process.exit;
  const exitNow = (code) => {
    process.removeAllListeners("exit");
    exit(code);
  };
  const succeed = (value) => {
    fs.writeFileSync(resultFile, value === Infinity ? "Infinity" : JSON.stringify(value ?? null, convertToJson));
    exitNow(0);
  };
  const fail = (...errors) => {
    fs.writeSync(2, errors.filter(Boolean).map(formatError).join("\n") + "\n");
    exitNow(1);
  };
  for (const name of ["log", "info", "debug", "table", "dir"]) console[name] = () => {};
  process.exit = () => {
    throw new Error("process.exit() was called before the function had returned");
  };

  const { lookUp, loadError } = loadSubmission(file, statements, names);
  let callee;
  try {
    callee = lookUp && findFunction(lookUp, names, owners);
    if (!callee) return fail(loadError, `ReferenceError: ${signatureError}`);
    const value = callee(...values);
    if (value instanceof Promise) value.then(succeed).catch(fail);
    else if (value === undefined && callee.length !== values.length) fail(`TypeError: ${signatureError}`);
    else succeed(value);
  } catch (error) {
    const cause = error instanceof ReferenceError && loadError;
    const isSignatureMismatch = error instanceof TypeError && callee?.length !== values.length;
    fail(cause, error, isSignatureMismatch && `TypeError: ${signatureError}`);
  }
}

function blankOut(statement) {
  return statement.replace(/.+/g, "");
}

function removeTopLevelCalls(statements, names) {
  const callPattern = new RegExp(`\\b(?:main|${names.join("|")})\\s*\\(`);
  const isTopLevelCall = (code) => callPattern.test(code) && !DEFINITION.test(code);
  return statements.map((code) => (isTopLevelCall(code.replace(COMMENT, "")) ? blankOut(code) : code));
}

function loadSubmission(file, statements, names) {
  const definition = new RegExp(`\\b(?:${names.join("|")})\\s*(?:=[^=]|\\([^()]*\\)\\s*\\{)`);
  const suffix = `\n${LOOKUP_HOOK}\n//# sourceURL=${encodeURI(file)}`;
  let loadError;
  Error.stackTraceLimit = 50;
  for (let attempt = 0; attempt < MAX_LOAD_ATTEMPTS; attempt++) {
    const module = new Module(file);
    module.filename = file;
    module.paths = Module._nodeModulePaths(path.dirname(file));
    try {
      // Node caches an ES module by name, even if it failed to load.
      module._compile(statements.join("") + suffix, file + "~".repeat(attempt));
      break;
    } catch (error) {
      loadError ??= error;
      let line = parseInt(String(error?.stack).split(`${encodeURI(file)}:`).slice(1).at(-1));
      const failedIndex = statements.findIndex((statement) => (line -= statement.split("\n").length - 1) <= 0);
      if (failedIndex < 0 || statements[failedIndex].startsWith(LOOKUP_HOOK)) break;
      // If the failed statement also contains the function, only the code that ran before the failure is available.
      const statement = statements[failedIndex];
      statements[failedIndex] = definition.test(statement) ? LOOKUP_HOOK + statement : blankOut(statement);
    }
  }
  return { lookUp: globalThis.graderDriverLookUp, loadError };
}

// Splits `text` before each unindented line that follows a complete statement.
function splitStatements(text) {
  const statements = [""];
  for (const fragment of `${text}\n`.split(STATEMENT_START)) {
    if (isValidSyntax(statements.at(-1))) statements.push(fragment);
    else statements[statements.length - 1] += fragment;
  }
  return statements;
}

function isValidSyntax(code) {
  try {
    return Boolean(new vm.Script(code.replace(MODULE_SYNTAX, "")));
  } catch {
    return false;
  }
}

function findFunction(lookUp, names, owners) {
  const getGlobal = (name) => {
    try {
      return lookUp(name);
    } catch {
      return undefined;
    }
  };
  for (const name of names) {
    if (typeof getGlobal(name) === "function") return getGlobal(name);
    for (let owner of owners.map(getGlobal)) {
      if (typeof owner?.prototype?.[name] === "function") owner = new owner();
      if (owner instanceof Object && typeof owner[name] === "function") return owner[name].bind(owner);
    }
  }
}

// A JSON.stringify replacer. It keeps only a cell object's numbers: other fields may reference the whole search tree.
function convertToJson(key, value) {
  if (typeof value === "bigint") return Number(value);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  if (value[Symbol.iterator]) return [...value];
  return Object.fromEntries(Object.entries(value).filter(([, field]) => typeof field === "number"));
}

function formatError(error) {
  const isSubmissionLine = (line) => !line.includes(__filename) && !/^\s+at .*\bnode:/.test(line);
  return String(error.stack ?? error).split("\n").filter(isSubmissionLine).join("\n");
}
