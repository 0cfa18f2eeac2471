"""`docker pull` and `push`, and the pulls of `run` and Compose: layers are counted; digest and status stay."""

import re
from collections import Counter
from collections.abc import Iterator

from brainexec.parsing import Finding, Note, Output, matching, plural

SIGNATURE = re.compile(
    r" ?(?P<layer>[\da-f]{12}):? (?P<state>Pulling fs layer|Waiting|Downloading|Verifying Checksum|Download complete"
    r"|Extracting|Pull complete|Already exists|Preparing|Pushing|Pushed|Layer already exists|Mounted from|Retrying)\b"
)


def parse(output: Output) -> Iterator[Finding]:
    progress = list(matching(output.lines, SIGNATURE))
    layers = {match["layer"]: match["state"].removesuffix(" from").lower() for _, match in progress}
    states = ", ".join(f"{count} {state}" for state, count in Counter(layers.values()).most_common())
    yield Note([line for line, _ in progress], f"{plural(len(layers), 'layer')}: {states}")
