"""The JavaScript and TypeScript driver: adds an entry file, based on driver.cjs, that calls the function."""

import json
import re

from msgspec.structs import replace

from grader.drivers.signatures import format_signature_error
from grader.drivers.source_files import decode_source_file, find_defining_file, read_driver_source
from grader.languages.base import Source
from grader.languages.typescript import get_javascript_name
from grader.protocols.function.model import RESULT_FILE, FunctionEnvironment, FunctionSpec

_DRIVER_FILE_NAME = "grader_driver.cjs"
_QUEUE_CLASS_PATTERN = re.compile(r"\b(?:Deque|Queue|(?:Min|Max)?PriorityQueue)\b")
_QUEUE_PACKAGES = ("deque", "queue", "priority-queue")


def add_javascript_driver(source: Source, function: FunctionSpec) -> Source:
    def defines_function(file: str, name: str) -> object:
        definition_pattern = (
            rf"\bfunction[\s*]++{name}\b|\b(?:const|let|var)\s++{name}\s*+:"
            rf"|\b{name}\s*+(?:=[^=>]|:\s*+(?:function|\()|\([^()]*+\)\s*+[{{:])"
        )
        return re.search(definition_pattern, decode_source_file(source, file))

    file = find_defining_file(source, source.compiled_files, function, defines_function)
    files = dict(source.files)
    signature_error = format_signature_error(function, source.language.name)
    run_arguments = [get_javascript_name(file), function.names, signature_error, RESULT_FILE]
    parts = [read_driver_source("driver.cjs"), f"const runCase = prepareRun(...{json.dumps(run_arguments)});"]
    if function.environment is FunctionEnvironment.LEETCODE and _QUEUE_CLASS_PATTERN.search(
        decode_source_file(source, file)
    ):
        files["grader_queues.cjs"] = read_driver_source("leetcode.cjs").encode()
        parts.append('Object.assign(globalThis, require("./grader_queues.cjs"));')
        for package in _QUEUE_PACKAGES:
            files[f"node_modules/@datastructures-js/{package}.js"] = (
                b'module.exports = require("../../grader_queues.cjs");'
            )
    parts.append("runCase();\n")
    files[_DRIVER_FILE_NAME] = "\n".join(parts).encode()
    return replace(source, files=files, entry_file=file, driver_entry=_DRIVER_FILE_NAME)
