"""Source files of the hosts, which run in a submission's sandbox and call it once per case."""

from grader.languages.base import Language, Source
from grader.util.package_files import read_package_file

JAVA_HOST_CLASS = "MazeHost"


def read_host_source(file_name: str) -> str:
    return read_package_file(f"drivers/hosts/{file_name}")


def create_java_host_source(language: Language) -> Source:
    """Return the Java host as a program to build with `language`."""
    file_name = f"{JAVA_HOST_CLASS}.java"
    return Source(
        language, {file_name: read_host_source(file_name).encode()}, (file_name,), driver_entry=JAVA_HOST_CLASS
    )
