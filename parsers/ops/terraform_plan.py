"""The resources of a Terraform plan, each with only what changes in it."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from brainexec.parsing import Finding, Line, Noise, Note, Rank, Section, grouped, listed, matching, sections

_ACTIONS = re.compile(r"(?:Terraform|OpenTofu) (?:will perform|planned) the following actions")
_RESOURCE = re.compile(r"  # (?P<address>[\w-]+\.\S.*?) (?P<action>(?:will|must|has|is tainted,) .*)")
_OUTPUTS = re.compile(r"Changes to Outputs:$")
_END = re.compile(r"Plan: |Changes to Outputs:|[─╷]|Error: |Warning: |Unless you have made|\S+: [A-Z]\w+ing\.\.\.")
_REASON = re.compile(r" +# (?P<reason>\(.*\))$")
_DECLARATION = re.compile(r' *(?:[-+~./<=]{1,3} +)?(?:resource|data) "')
_ENTRY = re.compile(r"(?P<margin> +)(?:(?P<sign>[-+~]) )?(?P<text>.*?)(?P<forces> # forces replacement)?$")
_OPENS = re.compile(r"(?:[{\[(]|<<-?EOT)(?: # whitespace changes)?$")
_CLOSES = re.compile(r"(?:[}\])]|EOT),?(?: -> .*)?$")
_PADDING = re.compile(r'^("[^"]*"|\S+) += ')
_NAMING = re.compile(r'"?(?:name|Name|key|Sid|bucket|identifier|filename)"? = ')
_UNKNOWN = "(known after apply)"
_CREATE, _DESTROY = "will be created", "will be destroyed"
_VERBS = {
    _CREATE: "create",
    _DESTROY: "destroy",
    "will be updated in-place": "update",
    "must be replaced": "replace",
}
_LONGEST_LINE = 300
_MOST_NAMED = 12


@dataclass(slots=True)
class _Attribute:
    sign: str = ""
    text: str = ""
    forces: str = ""
    column: int = 0
    closing: str = ""
    children: list["_Attribute"] = field(default_factory=list)

    @property
    def is_heredoc(self) -> bool:
        return self.text.endswith(("<<-EOT", "<<EOT"))

    @property
    def is_unknown(self) -> bool:
        return (self.closing or self.text).endswith(_UNKNOWN) and not self.forces


def read_plan(lines: Sequence[Line], begun: Collection[str]) -> Iterator[Finding]:
    """`begun` are the resources that an apply has reached. From then on, a new resource needs only its name."""
    openings = [line for line, _ in matching(lines, _ACTIONS)]
    yield Noise(openings)
    new: list[tuple[list[Line], str, str]] = []
    for resource in sections(lines, _RESOURCE, until=_END):
        address, action = resource.match["address"], resource.match["action"]
        claimed, reasons, attributes = _read_resource(resource)
        heading = " ".join([f"{_VERBS[action]} {address}" if action in _VERBS else f"{address} {action}", *reasons])
        if action == _CREATE:
            values = "" if begun else _in_lines([_shown(each, "+") for each in attributes if not each.is_unknown])
            if address in begun:
                yield Noise(claimed)
            else:
                new.append((claimed, " ".join([address, *reasons]), values))
            continue
        if action == _DESTROY:
            names = [each.text.removesuffix(" -> null") for each in attributes if _NAMING.match(each.text)]
            text = f"{heading}: {', '.join(names)}" if names else heading
        else:
            text = "\n  ".join([heading, *_changes(attributes)])
        destructive = "destroyed" in action or "replaced" in action
        # Sharing the plan's first line puts these before the other resources.
        opening = [line for line in openings if destructive and line.number < resource.head.number][-1:]
        yield Note([*opening, *claimed], text, Rank.CONTEXT if destructive else Rank.WARNING)
    for alike in grouped(new, lambda each: each[2]):
        addresses = listed([address for _, address, _ in alike], _MOST_NAMED)
        text = f"{'not yet created:' if begun else 'create'} {addresses}\n  {alike[0][2]}".rstrip()
        yield Note([line for claimed, _, _ in alike for line in claimed], text)
    for outputs in sections(lines, _OUTPUTS, within=re.compile("  ")):
        changes = [_shown(each) for each in _read_attributes(outputs.body) if each.sign]
        yield Note(outputs.lines, "" if begun else "\n  ".join(["outputs to change:", *changes]))


def _read_resource(resource: Section) -> tuple[list[Line], list[str], list[_Attribute]]:
    claimed, reasons = [resource.head], []
    body: list[Line] = []
    declared = False
    for line in resource.body:
        if not declared and (reason := _REASON.match(line.text)):
            reasons.append(reason["reason"])
        elif not declared and _DECLARATION.match(line.text):
            declared = True
            reasons += ["(new one first)"] if line.text.startswith("+/-") else []
        elif declared and line.text == "    }":
            claimed.append(line)
            break
        elif declared and line.text.startswith("      "):
            body.append(line)
        else:
            continue
        claimed.append(line)
    return claimed, reasons, _read_attributes(body)


def _read_attributes(lines: Sequence[Line]) -> list[_Attribute]:
    stack = [_Attribute()]
    for _, entry in matching(lines, _ENTRY):
        parent, sign, text = stack[-1], entry["sign"] or "", entry["text"]
        if parent.is_heredoc and entry.start("text") > parent.column:
            # Further right, a dash is the text's own, as in YAML.
            if sign and len(entry["margin"]) <= parent.column + 2:
                parent.children.append(_Attribute(sign, text))
        elif not sign and stack[1:] and _CLOSES.match(text):
            parent.closing = text.removesuffix(" -> null").rstrip(",")
            parent.forces = parent.forces or entry["forces"] or ""
            stack.pop()
        elif not text.startswith("# ("):
            text = _PADDING.sub(r"\1 = ", text).rstrip(",")
            parent.children.append(_Attribute(sign, text, entry["forces"] or "", entry.start("text")))
            if _OPENS.search(text):
                stack.append(parent.children[-1])
    return stack[0].children


def _changes(attributes: Sequence[_Attribute]) -> list[str]:
    changed = [each for each in attributes if each.sign or each.forces or each.text.startswith("# Warning")]
    unknown = [each.text.partition(" ")[0] for each in changed if each.is_unknown]
    known = [_shown(each) for each in changed if not each.is_unknown]
    return [*known, f"known after apply: {listed(unknown, _MOST_NAMED)}"] if unknown else known


def _shown(attribute: _Attribute, implied: str = "~") -> str:
    """An unchanged name stays, since it says which of several like blocks this is."""
    sign = "" if attribute.sign in ("", implied) else f"{attribute.sign} "
    children = [
        _shown(child, attribute.sign)
        for child in attribute.children
        if child.sign or child.forces or _NAMING.match(child.text)
    ]
    if attribute.is_heredoc:
        inside = "".join(f"\n    {child}" for child in children) + ("\n  " if children else " … ")
    else:
        elided = len(children) < len(attribute.children) and attribute.text.endswith("[")
        inside = _in_lines([*children, "…"] if elided else children)
    text = attribute.text.removesuffix(" -> null") if attribute.sign == "-" else attribute.text
    return f"{sign}{text}{inside}{attribute.closing}{attribute.forces}"


def _in_lines(parts: Sequence[str]) -> str:
    return (", " if sum(map(len, parts)) <= _LONGEST_LINE else "\n  ").join(parts)
