import socket

import pytest

from tests.real_hosts.machine import Machine


@pytest.fixture(autouse=True, scope="session")
def only_loopback():
    """A host must never reach a real service."""
    if [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl", "veth"))]:
        pytest.exit("run these with `make test-hosts`, which takes the network away", returncode=2)


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path / "with")


@pytest.fixture
def bare_machine(tmp_path):
    """To compare with: brainexec is never installed here."""
    return Machine(tmp_path / "bare")
