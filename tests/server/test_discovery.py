import json
import subprocess

import pytest

from tests.support import BRAINEXEC

CLIENT = {"name": "copilot-cli", "version": "1.0.102"}
ENVELOPE = {
    "_meta": {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientInfo": CLIENT,
        "io.modelcontextprotocol/clientCapabilities": {},
    }
}
HANDSHAKE = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": CLIENT}


@pytest.mark.parametrize("later", [[("tools/list", ENVELOPE)], [("initialize", HANDSHAKE), ("tools/list", {})]])
def test_a_client_gets_the_tools_in_either_protocol_after_a_discovery(tmp_path, later):
    requests = [("server/discover", ENVELOPE), *later]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([*BRAINEXEC, "serve"], cwd=tmp_path, text=True, **pipes) as server:
        for id, (method, params) in enumerate(requests):
            request = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
        results = [json.loads(server.stdout.readline())["result"] for _ in requests]
    assert "2026-07-28" in results[0]["supportedVersions"]
    assert "execute" in [tool["name"] for tool in results[-1]["tools"]]
    assert server.returncode == 0
