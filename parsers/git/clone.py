"""git clone and git submodule update, without their progress."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Output

from .transfer import PROGRESS

SIGNATURE = re.compile(r"Cloning into (?:bare repository )?'")

_REGISTERED = re.compile(r"Submodule '.+' \(.+\) registered for path '")


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(PROGRESS)
    yield output.noise(_REGISTERED)
