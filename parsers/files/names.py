"""What a file's name says."""

import codecs
import re
from collections.abc import Sequence

_GENERATED = re.compile(
    r"(?:^|/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.(?:work\.)?sum"
    r"|Package\.resolved|\.terraform\.lock\.hcl)$"
    r"|\.(?:lock|lockfile|min\.[cm]?js|min\.css|[cm]?js\.map|css\.map|pb\.go|g\.dart|tsbuildinfo|generated\.\w+)$"
    r"|_pb2(?:_grpc)?\.pyi?$"
)
_ONE_WORD = re.compile(r'(?=.*\w)[^\s:]+$|\.$|".+"$')
_WITH_SPACES = re.compile(r"(?!.*(?:: |  |\t))(?:\.?/\S|\S*/.*\.\w{1,5}$|\w(?:\S* ){1,6}\S+\.[A-Za-z]\w{0,4}$)")


def is_counted_only(path: str, arguments: Sequence[str]) -> bool:
    """A lock file or a generated one, unless the command asked for it by name."""
    return bool(_GENERATED.search(path)) and not any(word.endswith(path.rpartition("/")[2]) for word in arguments)


def is_path(text: str) -> bool:
    """Whether a line with nothing else to go by is a file's name, rather than some program's sentence."""
    return bool(_ONE_WORD.match(text) or _WITH_SPACES.match(text))


def unquoted(path: str) -> str:
    """Undoes git's quoting of unusual bytes. A name that would not print on one line stays quoted."""
    if len(path) < 2 or path[0] != '"' or path[-1] != '"':
        return path
    try:
        name = codecs.decode(path[1:-1].encode(), "unicode_escape").encode("latin-1").decode()
    except UnicodeError:
        return path
    return name if name.isprintable() else path
