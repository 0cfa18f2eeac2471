"""`buildah build` and `podman build`."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Output

from .image_steps import read_steps

SIGNATURE = re.compile(r"(?:\[\d+/\d+\] )?STEP \d+(?:/\d+)?: [A-Z]+ ")

_ROUTINE = re.compile(
    r"--> (?:Using cache )?[\da-f]{11,64}$|(?:\[\d+/\d+\] )?COMMIT(?: \S+)?$|Getting image source signatures$"
    r"|Copying (?:blob|config) (?:sha256:)?[\da-f]{10}|Writing manifest to image destination$|Storing signatures$"
    r"|Trying to pull \S+\.\.\.$|Resolved \"\S+\" as an alias "
)


def parse(output: Output) -> Iterator[Finding]:
    return read_steps(output, SIGNATURE, _ROUTINE)
