"""The roles and the page that Testing Library prints, an attribute to a line, when a query finds nothing."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from brainexec.parsing import listed

_LONGEST_MARKUP = 450
_MOST_ITEMS = 25

_ROLES = re.compile(r"Here are the (?:accessible|available) roles:$")
_ROLE = re.compile(r"  (?P<role>[a-z]+):$")
_NAME = re.compile(r'  Name (?P<name>".*"):$')
_PAGE = re.compile(r"Ignored nodes: comments, ")
_MARKUP = re.compile(r"[ <>]|/>|\.\.\.$")
_STYLING = re.compile(r'(?:class|style|d)="')
_SPACE_AT_TAG = re.compile(r"(?<=>) | (?=<|/?>)")
_TAG_PART = re.compile(r'<|/?>$|[\w:-]+="')


def with_short_dumps(message: Sequence[str]) -> Iterator[str]:
    position = 0
    while position < len(message):
        text = message[position]
        position += 1
        if _ROLES.match(text):
            dump = list(takewhile(lambda each: each.startswith(" "), message[position:]))
            yield f"roles: {_roles(dump)}"
        elif _PAGE.match(text):
            dump = list(takewhile(_MARKUP.match, message[position:]))
            yield _page(dump)
        else:
            dump = []
            yield text
        position += len(dump)


def _roles(dump: Sequence[str]) -> str:
    role = ""
    found = []
    for text in dump:
        if heading := _ROLE.match(text):
            role = heading["role"]
        elif name := _NAME.match(text):
            found.append(f"{role} {name['name']}".removesuffix(' ""'))
    return listed(list(dict.fromkeys(found)), _MOST_ITEMS)


def _page(dump: Sequence[str]) -> str:
    parts = [text.strip() for text in dump if not _STYLING.match(text.lstrip())]
    markup = _SPACE_AT_TAG.sub("", " ".join(parts))
    if len(markup) <= _LONGEST_MARKUP:
        return f"DOM, less styling: {markup}"
    words = [part for part in parts if not _TAG_PART.match(part) or part.startswith("data-testid")]
    return f"text of the DOM ({len(dump)} lines): {listed(list(dict.fromkeys(words)), _MOST_ITEMS, ' | ')}"
