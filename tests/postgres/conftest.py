import itertools

import pytest

from bench.sync.cluster import Cluster
from brainexec.sharing.sync import cipher
from tests.postgres.devices import Device
from tests.support import shell


@pytest.fixture(autouse=True)
def isolated(home, monkeypatch):
    """No real keyring, and no sync but those that a test asks for."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setenv("BRAINEXEC_BACKGROUND", "0")


@pytest.fixture(scope="session")
def running_cluster():
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def cluster(running_cluster):
    running_cluster.start()
    return running_cluster


@pytest.fixture
def server(cluster):
    return cluster.new_database()


@pytest.fixture
def device(tmp_path, server, monkeypatch):
    """Makes a device with its own clone of one repository. Each spells the remote in its own way."""
    monkeypatch.setattr(cipher, "_SCRYPT_COST", 2**4)
    remotes = itertools.cycle(["git@example.com:acme/shop.git", "https://example.com/Acme/shop"])
    numbers = itertools.count()

    def make(servers=None, **account):
        place = tmp_path / f"device{next(numbers)}"
        shell(f"git init -q {place}/clone && git -C {place}/clone remote add origin {next(remotes)}", tmp_path)
        made = Device(place / "clone", place / "home")
        made.set_up(servers or [server], **account)
        return made

    return make
