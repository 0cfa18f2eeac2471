import re
import socket

import psutil
import pytest

from brainexec.base.errors import BrainError
from brainexec.web import serving as serving_module
from brainexec.web.serving import listen
from tests.web_support import PAGES, serving


def test_it_listens_on_loopback_only(server):
    listening = [each.laddr for each in psutil.Process().net_connections() if each.status == psutil.CONN_LISTEN]
    assert [address.ip for address in listening if address.port == server.port] == ["127.0.0.1"]


def test_a_taken_default_port_gives_way_and_one_that_was_asked_for_is_an_error(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        taken = holder.getsockname()[1]
        monkeypatch.setattr(serving_module, "DEFAULT_PORT", taken)
        with listen(None) as other:
            assert other.getsockname()[1] != taken
        with pytest.raises(BrainError, match=f"cannot listen on port {taken}"):
            listen(taken)


def test_it_stops_when_idle(folder, home):
    with serving(folder, home, idle_seconds=0) as server:
        server.thread.join(30)
        assert not server.thread.is_alive()


def test_every_page_needs_the_token(stranger, server):
    for page in [*PAGES, "/runs/r1", "/?token=", "/?token=wrong", "/?token=é"]:
        assert stranger.get(page).status_code == 401, page
    assert stranger.post(f"/settings?token={server.tokens.change}", headers={"Origin": server.url}).status_code == 401


def test_the_token_moves_into_a_strict_cookie(stranger, server):
    response = stranger.get("/standup", params={"days": 1, "token": server.tokens.change})
    assert response.headers["location"] == "/standup?days=1"
    assert {"httponly", "samesite=strict"} <= set(response.headers["set-cookie"].lower().split("; "))
    assert stranger.get("/standup").status_code == 200


def test_the_viewing_token_changes_nothing(stranger, server, brain):
    entry = brain.memory.library.get(brain.remember("Use tabs").id)
    page = stranger.get("/memories", params={"token": server.tokens.view}, follow_redirects=True)
    assert "Use tabs" in page.text and "for viewing" in page.text and server.tokens.change not in page.text
    form = {"verdict": "approve", "chosen": f"{entry.id}:{entry.revision}"}
    assert stranger.post("/memories", data=form, headers={"Origin": server.url}).status_code == 403
    assert brain.memory.library.get(entry.id).confidence == "PENDING"


def test_the_viewing_token_does_not_lower_a_browsers_access(client, server):
    assert "for viewing" not in client.get("/", params={"token": server.tokens.view}).text


def test_another_host_is_refused(client, server):
    for host in ("dashboard.example.com", f"dashboard.example.com:{server.port}", "127.0.0.1"):
        assert "Wrong address" in client.get("/", headers={"Host": host}).text


def test_a_change_has_to_come_from_our_own_origin(client, server):
    for origin in ("http://dashboard.example.com", "null", f"http://127.0.0.1:{server.port + 1}"):
        assert client.post("/settings", headers={"Origin": origin}).status_code == 403
        assert client.get("/", headers={"Origin": origin}).status_code == 403
    del client.headers["Origin"]
    assert client.post("/settings").status_code == 403


def test_every_response_has_the_policy_and_no_page_needs_more(client, stranger):
    for response in [
        stranger.get("/"),
        client.get("/nowhere"),
        client.get("/static/base.css"),
        *map(client.get, PAGES),
    ]:
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert not re.search(r"<style|<script(?! src=\"/)|\s(style|on\w+)=\"|https?://", response.text)


@pytest.mark.parametrize("back", ["//example.com", "/\\example.com", "https://example.com", "/\t/example.com"])
def test_a_form_leads_back_only_to_this_site(client, brain, back):
    entry = brain.memory.library.get(brain.remember("Use tabs").id)
    form = {"verdict": "flag", "chosen": f"{entry.id}:{entry.revision}", "back": back}
    assert client.post("/memories", data=form, follow_redirects=False).headers["location"] == "/"
