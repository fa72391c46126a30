"""The host for Java, which makes a new class loader for each case.

A new loader resets the program's own static fields, but not the JDK's, nor the sequence of identity hash codes. So a
program is hosted only if its class files refer to nothing but an allowlist of JDK members that expose neither.
`HashMap` and `HashSet` are replaced by subclasses that terminate the host when anything iterates over them.

The default `toString` also exposes an identity hash code. A hosted program may convert an arbitrary object to a string
only with a print method or a redirected member. A run in which the result could be such a string is repeated in a new
process.
"""

import re
import tempfile
from collections.abc import Collection
from pathlib import Path

from grader.build.builder import build_source
from grader.drivers.hosts import JAVA_HOST_CLASS, create_java_host_source
from grader.drivers.java import DRIVER_CLASSES
from grader.languages.class_file import ClassFile, MemberReference
from grader.runtime.reuse.host import HostedProgram, HostInvocation
from grader.sandbox.process import ProcessResult

_DEFAULT_CLASSPATH_ARGUMENTS = ("-cp", ".")  # the static fields of an external library would persist
_C1_ONLY_FLAG = "-XX:TieredStopAtLevel=1"  # each case reloads its classes, so C2 compilation is never amortized
_MAX_CLASS_BYTES = 1024 * 1024

_STATELESS_CLASS_PATTERN = re.compile(
    r"""
    \[.*
    | java/lang/(Object|String|StringBuilder|StringBuffer|CharSequence|Math|StrictMath|Enum|Record|Thread|Throwable
        |Integer|Long|Short|Byte|Character|Boolean|Double|Float|Number|Void|\w+Exception|Exception|\w*Error
        |Iterable|Comparable|Runnable|AutoCloseable|Appendable
        |invoke/LambdaMetafactory|invoke/StringConcatFactory|runtime/\w+)
    | java/util/(\w*List|\w*Queue|\w*Deque|\w*Iterator(\$\w+)?|Stack|Vector|BitSet|Collections?|Arrays|Objects
        |Comparator|(Sorted|Navigable|Sequenced|Tree|Enum|LinkedHash|Hash)?(Map|Set)|Map\$Entry|AbstractMap\$Simple\w+
        |Scanner|StringTokenizer|StringJoiner|Formatter|Locale|Optional\w*|\w+SummaryStatistics|\w+Exception)
    | java/util/(function|stream|regex|concurrent/atomic)/[\w$]+
    | java/util/concurrent/(\w+Queue|\w+Deque|TimeUnit)
    | java/io/(?!Object|Console)\w+
    | java/nio/(\w+|charset/\w+|file/Files|file/Paths?)
    | java/(math|text)/\w+
    | java/awt/Point
    """,
    re.VERBOSE,
)
_STATELESS_MEMBERS = {
    "java/lang/System": {
        *("in", "out", "err", "setIn", "setOut", "setErr", "arraycopy", "lineSeparator"),
        *("currentTimeMillis", "nanoTime", "getProperty", "getenv"),
    },
    "java/lang/Class": {"desiredAssertionStatus", "getName", "getSimpleName"},
}
# Matched by name only, because a submission's class can inherit them.
_STATEFUL_MEMBER_NAMES = {
    *("intern", "setDefault", "deleteOnExit", "parallel", "parallelStream", "parallelSort", "threadId"),
    *("activeCount", "enumerate", "getThreadGroup", "getStackTrace", "getAllStackTraces"),
    *("getContextClassLoader", "setDefaultUncaughtExceptionHandler", "random", "shuffle"),
    *("hashCode", "deepHashCode", "toIdentityString", "newHashMap", "newHashSet"),
}
# The host has a member of the same name for each of these. A name without a descriptor stands for all overloads.
_REDIRECTED_MEMBERS = {
    ("java/lang/System", "exit"),
    ("java/lang/String", "format"),
    ("java/lang/String", "valueOf(Ljava/lang/Object;)Ljava/lang/String;"),  # javac calls it to concatenate an object
    *(("java/io/FileDescriptor", name) for name in ("in", "out", "err")),
    *(("java/util/Objects", name) for name in ("hash", "hashCode")),
}
_REPLACED_CLASSES = {
    "java/util/HashMap": f"{JAVA_HOST_CLASS}$LookupMap",
    "java/util/HashSet": f"{JAVA_HOST_CLASS}$LookupSet",
}
_JDK_PACKAGES = ("java/", "javax/", "jdk/", "sun/", "com/sun/", "org/w3c/", "org/xml/", "org/ietf/", JAVA_HOST_CLASS)
# The path of a device, or the format specifier for a hash code.
_STATEFUL_LITERAL_PATTERN = re.compile(r"^/dev/(?!stdin$)|^/proc/|%[-\d$<.]*+[hH]")

_VALUE_HASH_PATTERN = re.compile(r"java/lang/(String|Integer|Long|Short|Byte|Character|Boolean|Double|Float)\.hashCode")
# These return hash tables that `_REPLACED_CLASSES` does not cover.
_UNORDERED_FACTORY_PATTERN = re.compile(
    r"java/util/(Map|Set)\.(of|copyOf)\w*|java/util/stream/Collectors\.(to\w*(Set|Map)|groupingBy\w*)"
)

# The JDK methods that convert their arguments to strings. `print` and `printf` are omitted: their output is checked.
_STRING_CONVERSIONS = {
    *("toString", "deepToString", "valueOf", "append", "insert", "format", "formatted", "makeConcatWithConstants"),
}
_VALUE_CLASS_PATTERN = re.compile(
    r"java/(lang/(String|StringBuilder|StringBuffer|CharSequence|Integer|Long|Short|Byte|Character|Boolean|Double|Float"
    r"|Class)|math/\w+|util/StringJoiner)"
)
_DEFAULT_TO_STRING_PATTERN = re.compile(rb"[\w$;]@[0-9a-f]")


def create_invocation(program: HostedProgram, ready_path: str) -> HostInvocation | None:
    """Rewrite the classes of `program` and return the host's invocation, or None if `program` cannot be hosted."""
    paths = [path for path in Path(program.build.directory).rglob("*.class") if path.is_file()]
    if (
        program.runtime_argv[-2:] != _DEFAULT_CLASSPATH_ARGUMENTS
        or sum(path.stat().st_size for path in paths) > _MAX_CLASS_BYTES
    ):
        return None
    classes = {
        str(path.relative_to(program.build.directory).with_suffix("")): ClassFile(path.read_bytes()) for path in paths
    }
    # The function driver uses reflection, but has no state, so the host loads and compiles it only once.
    driver_names = DRIVER_CLASSES if program.build.is_entry_point_trusted else ()
    if not _are_classes_stateless(classes, driver_names):
        return None
    host_build = build_source(program.environment, create_java_host_source(program.language))
    if host_build.error:
        return None
    class_directory = tempfile.mkdtemp(prefix="classes-", dir=program.environment.get_temp_path(""))
    for name, class_file in classes.items():
        redirected_members = list(filter(_is_redirected, class_file.list_member_references()))
        bytecode = ClassFile(class_file.redirect_references(redirected_members, JAVA_HOST_CLASS)).replace_classes(
            _REPLACED_CLASSES
        )
        Path(class_directory, name.replace("/", ".")).write_bytes(bytecode)
    java_argv = (*program.runtime_argv[:-2], _C1_ONLY_FLAG, "-cp", host_build.directory)
    return HostInvocation(
        (*java_argv, JAVA_HOST_CLASS, ready_path, class_directory, ",".join(driver_names)),
        readable_paths=(host_build.directory, class_directory),
    )


def has_host_specific_output(process_result: ProcessResult) -> bool:
    """Return whether a hosted run printed a stack trace or an identity hash code, which would differ in a new JVM."""
    outputs = (process_result.stdout, process_result.stderr, process_result.output_file_content or b"")
    return any(
        JAVA_HOST_CLASS.encode() in output or (b"@" in output and _DEFAULT_TO_STRING_PATTERN.search(output))
        for output in outputs
    )


def _are_classes_stateless(classes: dict[str, ClassFile], trusted_names: Collection[str]) -> bool:
    """Return whether `classes`, keyed by name, behave the same in a reused JVM as in a new one."""
    if any(name.startswith(_JDK_PACKAGES) for name in classes):
        return False
    checked_classes = [class_file for name, class_file in classes.items() if name not in trusted_names]
    if any(
        class_file.has_utf8_constant("finalize")
        or any(map(_STATEFUL_LITERAL_PATTERN.search, class_file.list_string_literals()))
        or _may_convert_object_to_string(class_file)
        for class_file in checked_classes
    ):
        return False
    members = [member for class_file in checked_classes for member in class_file.list_member_references()]
    return all(_is_member_stateless(member, member.class_name in classes) for member in members)


def _is_redirected(member: MemberReference) -> bool:
    return any((member.class_name, member.name + suffix) in _REDIRECTED_MEMBERS for suffix in ("", member.descriptor))


def _is_member_stateless(member: MemberReference, is_submission_class: bool) -> bool:
    qualified_name = f"{member.class_name}.{member.name}"
    if _is_redirected(member) or _VALUE_HASH_PATTERN.fullmatch(qualified_name):
        return True
    if member.name in _STATEFUL_MEMBER_NAMES or _UNORDERED_FACTORY_PATTERN.fullmatch(qualified_name):
        return False
    if member.class_name in _STATELESS_MEMBERS:
        return member.name in _STATELESS_MEMBERS[member.class_name]
    return is_submission_class or bool(_STATELESS_CLASS_PATTERN.fullmatch(member.class_name))


def _may_convert_object_to_string(class_file: ClassFile) -> bool:
    """Return whether `class_file` can get the string of an object whose type does not rule out `Object.toString`."""
    signatures = [call for call in class_file.list_dynamic_calls() if call[0] == "makeConcatWithConstants"]
    for member in class_file.list_member_references():
        if (member.name, member.descriptor) == ("toString", "()Ljava/lang/String;"):
            signatures.append((member.name, f"(L{member.class_name};)"))
        elif re.match("java/(?!lang/invoke/)", member.class_name) and not _is_redirected(member):
            signatures.append((member.name, member.descriptor))
    return any(
        not _VALUE_CLASS_PATTERN.fullmatch(parameter_class)
        for name, descriptor in signatures
        if name in _STRING_CONVERSIONS
        for parameter_class in re.findall(r"L([^;]+);", descriptor.partition(")")[0])
    )
