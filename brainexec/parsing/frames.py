"""Places in source code, as stack traces of several languages print them."""

import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Frame:
    path: str
    line: int | None = None
    function: str = ""


_FRAME_FORMATS = (
    r'\s*File "(?P<path>[^"]+)", line (?P<line>\d+)(?:,? in (?P<function>.+))?$',  # Python
    r"\s*at (?:\S+/)?(?P<function>[\w$.<>]+)\((?P<path>[\w$ .-]+)(?::(?P<line>\d+))?\)(?: ~?\[.*\])?$",  # JVM
    r"\s*at (?P<function>.+?) in (?P<path>.+):line (?P<line>\d+)$",  # .NET
    r"\s*at (?:async )?(?P<function>[^(]+?) \((?P<path>.+?):(?P<line>\d+):\d+\)(?: \{)?$",  # V8
    r"\s*at (?:async )?(?P<function>[^(]+?) \((?P<path><anonymous>|native|index \d+|node:\S+)\)(?: \{)?$",
    r"\s*at (?:async )?(?P<path>[^\s(][^(]*?):(?P<line>\d+):\d+(?: \{)?$",  # V8 and Rust, with no function
    r"\s*(?:# |from )?(?P<path>[^\s:]+|<internal:[^>]+>):(?P<line>\d+):in [`'](?P<function>.+)'$",  # Ruby
)
_FRAME = tuple(re.compile(source) for source in _FRAME_FORMATS)

_LIBRARY_PATH = re.compile(
    r"(?:^|[/\\])(?:node_modules|site-packages|dist-packages|\.cargo[/\\]registry|\.rustup|gems|vendor|pkg/mod)[/\\]"
    r"|[/\\][Ll]ib[/\\](?:python3[\d.]*|ruby|go[\d.-]*)[/\\]|[/\\]go/src/(?:runtime|testing|reflect|net|sync)/"
    r"|^(?:node:|bun:|internal/|<|/rustc/|/usr/(?:lib|share|include|local/go)/|native$|index \d|_testmain\.go)"
    r"|^(?:Native Method|Unknown Source)$"
)
_LIBRARY_FUNCTION = re.compile(
    r"(?:java|javax|jakarta|jdk|sun|com\.sun|kotlin|kotlinx|scala|junit|worker\.org|reactor|io\.netty|com\.fasterxml"
    r"|org\.(?:junit|testng|opentest4j|assertj|hamcrest|mockito|apache|gradle|springframework|hibernate|eclipse)"
    r"|System|Microsoft|Xunit|NUnit)\."
)


def read_frame(text: str) -> Frame | None:
    if "at " not in text and 'File "' not in text and ":in " not in text:
        return None
    for pattern in _FRAME:
        if match := pattern.match(text):
            fields = match.groupdict()
            line = int(fields["line"]) if fields.get("line") else None
            return Frame(fields["path"].removeprefix("file://"), line, fields.get("function") or "")
    return None


def is_library(frame: Frame) -> bool:
    return bool(_LIBRARY_PATH.search(frame.path) or _LIBRARY_FUNCTION.match(frame.function))
