#!/usr/bin/env bash
# Usage: make-zip.sh CASES autograder.zip
# Creates a zip file with setup.sh, run_autograder, the cases, and the grader's source from this checkout.
set -euo pipefail
cases=$(realpath "$1")
# On macOS, realpath fails for a file that does not exist.
output_directory=$(realpath "$(dirname "$2")")
zip=$output_directory/$(basename "$2")
script_directory=$(dirname "$(realpath "$0")")
if [[ -e $zip ]]; then
  echo "$2 exists already; remove it, or choose another name" >&2
  exit 2
fi

staging_directory=$(mktemp -d)
trap 'rm -rf "$staging_directory"' EXIT
cp "$script_directory/setup.sh" "$script_directory/run_autograder" "$staging_directory"
cp -RL "$cases" "$staging_directory/cases"
mkdir "$staging_directory/maze-grader"
tar -C "$script_directory/../.." -c --exclude '*.so' --exclude __pycache__ grader LICENSE README.md pyproject.toml setup.py |
  tar -C "$staging_directory/maze-grader" -x
cd "$staging_directory"
python3 -m zipfile -c "$zip" ./*
