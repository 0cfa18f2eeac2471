"""`curl -v`, `-i` and `-I`: the chatter and the routine headers go. The body is never claimed."""

import re
from collections.abc import Iterator

from brainexec.parsing import Finding, Noise, Output, matching, sections

_CHATTER = re.compile(
    r"[{}] \[\d+ bytes data\]$|Note: Unnecessary use of -X"
    r"|\* +(?:Trying \S+\.\.\.$|TCP_NODELAY set|Host \S+ was resolved|IPv[46]: |ALPN[:,] |CA(?:file|path): "
    r"|\(?(?:TLSv[\d.]+|\d+)\)? \((?:IN|OUT)\), TLS (?:handshake|header|change|app)|successfully set certificate"
    r"|Certificate level \d|[Uu]sing HTTP/?[\d.x]+|h2(?:h3)? \[|\[HTTP/[23]\] \[\d+\] |Using Stream ID|Copying HTTP/2"
    r"|Connection state changed|old SSL session ID|Mark bundle as not|Request completely sent off|Found bundle for"
    r"|upload completely sent off|We are completely uploaded|Connection #\d+ to host \S+ left intact|Closing connection"
    r"|Uses proxy env variable no_proxy"
    r"|Re-using existing|Can not multiplex|Ignoring the response-body|HTTP 1\.0, assume close|shutting down connection)"
)
_REQUEST = re.compile(r"> [A-Z]+ \S+ HTTP/[\d.]+$")
_DEFAULT_HEADER = re.compile(r"> (?:User-Agent: curl/|Accept: \*/\*$|Content-Length: )|>$", re.IGNORECASE)
_RESPONSE = re.compile(r"(?:< )?HTTP/[\d.]+ \d{3}\b")
_HEADER = re.compile(r"(?:< )?[\w-]+:|<$|\* ")
_ROUTINE = re.compile(
    r"(?:< )?(?:date|connection: keep-alive|keep-alive|accept-ranges|alt-svc|nel|report-to|reporting-endpoints)"
    r"(?::|$)|<$",
    re.IGNORECASE,
)


def parse(output: Output) -> Iterator[Finding]:
    if any(matching(output.lines, _REQUEST)) or output.has_flag("-v", "--verbose"):
        yield output.noise(_CHATTER)
    for request in sections(output.lines, _REQUEST, within=re.compile(">")):
        yield Noise([line for line, _ in matching(request.body, _DEFAULT_HEADER)])
    if not any(re.match(r"-[a-zA-Z]*I|--head$", argument) for argument in output.arguments):
        for response in sections(output.lines, _RESPONSE, within=_HEADER):
            yield Noise([line for line, _ in matching(response.body, _ROUTINE)])
