"""A real MCP client runs a failing test suite and a rejected push through brainexec, searches, and prints the report.

Needs git and pytest. Everything happens in a temporary folder, with a store of its own.
"""

import asyncio
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.types import TextContent

CART = """\
def total(prices, discount=0):
    return sum(prices) - discount
"""
TESTS = """\
import pytest
from cart import total


@pytest.mark.parametrize("price", range(800))
def test_single_item(price):
    assert total([price]) == price


def test_total_is_never_negative():
    assert total([300], discount=500) == 0
"""
# Another clone pushes first, so that ours is rejected.
REPOSITORIES = """
git init --quiet --bare --initial-branch=main ../remote.git
git init --quiet --initial-branch=main
git remote add origin ../remote.git
git add . && git commit --quiet -m "Add the cart" && git push --quiet origin main
git clone --quiet ../remote.git ../other
git -C ../other commit --quiet --allow-empty -m "Change the prices" && git -C ../other push --quiet
git commit --quiet --allow-empty -m "Add discounts"
"""
CALLS = (
    ("execute", {"command": "pytest -v"}, "1 failed, 800 passed"),
    ("execute", {"command": "git push origin main"}, "fetch first"),
    ("search", {"query": "test_single_item[417]", "limit": 1}, "PASSED"),
)


def environment(scratch: Path) -> dict[str, str]:
    return {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(scratch),
        "BRAINEXEC_HOME": str(scratch / "store"),
        "CLAUDE_PROJECT_DIR": str(scratch / "shop"),
        **{f"GIT_{role}_NAME": "dev" for role in ("AUTHOR", "COMMITTER")},
        **{f"GIT_{role}_EMAIL": "dev@example.com" for role in ("AUTHOR", "COMMITTER")},
    }


async def act_as_agent(project: Path, env: dict[str, str]) -> None:
    async with Client(StdioServerParameters(command="brainexec", args=["serve"], cwd=project, env=env)) as client:
        await client.list_tools()
        for tool, arguments, expected in CALLS:
            result = await client.call_tool(tool, arguments)
            reply = "".join(part.text for part in result.content if isinstance(part, TextContent))
            print(f"→ {tool} {arguments}\n{reply}\n", flush=True)
            if expected not in reply:
                sys.exit(f"the reply should have said: {expected}")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project, env = Path(scratch) / "shop", environment(Path(scratch))
        project.mkdir()
        (project / "cart.py").write_text(CART)
        (project / "test_cart.py").write_text(TESTS)
        subprocess.run(["sh", "-ec", REPOSITORIES], cwd=project, env=env, check=True)
        asyncio.run(act_as_agent(project, env))
        print("→ brain-stats", flush=True)
        subprocess.run(["brain-stats"], cwd=project, env=env, check=True)


if __name__ == "__main__":
    main()
