import httpx2
import pytest

from tests.web_support import serving


@pytest.fixture
def server(folder, home):
    with serving(folder, home) as running:
        yield running


@pytest.fixture
def stranger(server):
    with httpx2.Client(base_url=server.url, trust_env=False) as client:
        yield client


@pytest.fixture
def client(server):
    """Signed in, and sending what a browser sends from our own pages."""
    with httpx2.Client(
        base_url=server.url, headers={"Origin": server.url}, follow_redirects=True, trust_env=False
    ) as client:
        client.get("/settings", params={"token": server.tokens.change}, follow_redirects=False)
        yield client
