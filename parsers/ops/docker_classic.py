"""`docker build` without BuildKit."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Output

from .image_steps import read_steps

SIGNATURE = re.compile(r"Step \d+/\d+ : [A-Z]+ ")

_CONTEXT = re.compile(r"Sending build context to Docker daemon +[\d.]+k?B$")
_ROUTINE = re.compile(
    r" ---> (?:Using cache|(?:Running in |Removed intermediate container )?[\da-f]{12})$"
    r"|Removing intermediate container [\da-f]{12}$"
)


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_CONTEXT)
    yield from read_steps(output, SIGNATURE, _ROUTINE)
