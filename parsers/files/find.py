"""Programs that print a path on each line: find, fd, git ls-files, rg --files, grep -l."""

from collections.abc import Iterator

from brainexec.parsing import Finding, Output, Paths, plural, stretches

from .names import is_path, unquoted

_COUNTED_FROM = 20
_PRINT_OTHER_TEXT = ("-exec", "-execdir", "-printf", "-ls", "-x", "-X", "--exec", "--exec-batch")


def parse(output: Output) -> Iterator[Finding]:
    if not output.has_flag(*_PRINT_OTHER_TEXT) or output.has_flag("-l", "-il", "-li"):  # -exec grep -l
        yield from read_paths(output)


def read_paths(output: Output) -> Iterator[Finding]:
    for run in stretches(output.lines, is_path):
        paths = [unquoted(line.text).removeprefix("./") or "./" for line in run]
        folders = {path.rpartition("/")[0] for path in paths}
        is_long = len(paths) >= _COUNTED_FROM
        # Where every folder is listed, its files name it. Elsewhere, that a folder matched is news.
        implied = folders if is_long and folders - {""} <= set(paths) else set()
        yield Paths(run, [path for path in paths if path not in implied], plural(len(paths), "path") * is_long)
