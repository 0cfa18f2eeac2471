"""`apt-get` and `apt`: `install`, `upgrade` and `update`. Lists of what is removed or kept back stay as they are."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Noise, Note, Output, listed, matching, plural, sections

SIGNATURE = re.compile(r"Reading package lists\.\.\.|(?:Get|Hit):\d+ \w+:|Preparing to unpack \S+\.deb ")

_NOISE = re.compile(
    r"(?:Reading package lists|Building dependency tree|Reading state information|Calculating upgrade"
    r"|Solving dependencies)(?:\.\.\.)?(?: Done)?$|(?:Get|Hit|Ign):\d+ \w+:"
    r"|Need to get [\d.,]+ |After this operation, |WARNING: apt does not have a stable CLI"
    r"|Selecting previously unselected package |\(Reading database \.\.\.|Preparing to unpack |Preconfiguring packages"
    r"|Unpacking \S+ \(.*\) \.\.\.$|Processing triggers for |Extracting templates from packages|Conf \S+ \("
    r"|update-alternatives: (?:using |warning: skip creation of /usr/share/man)|Created symlink '?/etc/systemd/"
    r"|debconf: (?:delaying package conf|unable to initialize frontend|falling back to frontend|\()"
    r"|Scanning (?:processes|linux images|candidates)\.\.\.|No (?:services|containers) need to be restarted"
    r"|No (?:user sessions|VM guests) are running outdated|Running kernel seems to be up-to-date"
    r"|Some packages could not be installed\. This may|requested an impossible situation or if"
    r"|distribution that some required packages have|or been moved out of Incoming|The following information may help"
    r"|This may mean that the package is missing, has been|is only available from another source$"
    r"|Use '(?:sudo )?apt(?:-get)? autoremove' to remove"
)
_ASIDE = re.compile(
    r"(?:Suggested|Recommended) packages:$|The following (?:additional|extra) packages will be installed:$"
    r"|The following packages? (?:was|were) automatically installed and (?:is|are) no longer required:$"
)
_PLANNED = re.compile(r"The following (?:NEW )?packages will be (?P<verb>installed|upgraded):$")
_NAMES = re.compile(r"  [a-z\d|][a-z\d +.:|-]*$")
_SETTING_UP = re.compile(r"Setting up (?P<name>[a-z\d+.-]+)(?::\w+)? \((?P<version>\d\S*)\) \.\.\.$")
_SIMULATED = re.compile(r"Inst (?P<name>[a-z\d+.-]+)(?::\w+)? (?:\[(?P<old>\S+)\] )?\((?P<version>\S+) ")
_MOST_NAMED = 30


def parse(output: Output) -> Iterator[Finding]:
    yield output.noise(_NOISE)
    yield from (Noise(aside.lines) for aside in sections(output.lines, _ASIDE, within=_NAMES))
    asked_for = {argument.partition("=")[0] for argument in output.arguments}
    for plan in sections(output.lines, _PLANNED, within=_NAMES):
        names = sorted(
            (name for line in plan.body for name in line.text.split()), key=lambda name: name not in asked_for
        )
        yield Note(plan.lines, f"to be {plan.match['verb']}: {listed(names, _MOST_NAMED)}")
    for label, pattern in (("Setting up", _SETTING_UP), ("simulated:", _SIMULATED)):
        found = list(matching(output.lines, pattern))
        shown = [_version(match) for _, match in found if match["name"] in asked_for or match.groupdict().get("old")]
        others = len(found) - len(shown)
        parts = [listed(shown, _MOST_NAMED), plural(others, "other" if shown else "package") if others else ""]
        yield Note([line for line, _ in found], f"{label} {' and '.join(filter(None, parts))}")


def _version(match: re.Match[str]) -> str:
    old = match.groupdict().get("old")
    return f"{match['name']} {f'{old} -> ' if old else ''}{match['version']}"
