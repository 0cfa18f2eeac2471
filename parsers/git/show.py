"""git show: an annotated tag, and commits as git log prints them."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Note, Output, Rank, in_turn, quiet, sections

from . import log

_TAG = re.compile(r"tag \S+$")
_TAG_FIELD = re.compile(r"Tagger: (?P<tagger>.+?) <|Date: +(?P<date>.+)")
_SIGNATURE_START = re.compile(r"-----BEGIN (?:PGP|SSH) SIGNATURE-----$")
_SIGNATURE_PART = re.compile(r"[\w+/=]*$|-----END ")


def parse(output: Output) -> Iterator[Finding]:
    return in_turn(output, log.parse, _read_tags)


def _read_tags(output: Output) -> Iterator[Finding]:
    for tag in sections(output.lines, _TAG, within=_TAG_FIELD):
        fields = filter(None, (_TAG_FIELD.match(line.text) for line in tag.body))
        details = [field["tagger"] or log.short_date(field["date"]) for field in fields]
        yield Note(tag.lines, " ".join([tag.head.text, *reversed(details)]), Rank.CONTEXT)
    for signature in sections(output.lines, _SIGNATURE_START, within=_SIGNATURE_PART):
        yield Note(quiet(signature.lines), "(has a signature)")
