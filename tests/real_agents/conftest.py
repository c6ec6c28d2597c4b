import fcntl
import socket
import struct

import pytest

from real_agents.stage import Stage
from real_agents.stand_in import StandIn

SIOCGIFFLAGS = 0x8913


@pytest.fixture(scope="session", autouse=True)
def only_loopback():
    if [name for _, name in socket.if_nameindex() if name != "lo" and _is_up(name)]:
        pytest.exit("These tests start real agents. Run them with `make agents-check`, off the network.", 2)


def _is_up(interface):
    """Some kernels put idle tunnel devices in every namespace."""
    request = interface.encode().ljust(40, b"\0")
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        return struct.unpack_from("H", fcntl.ioctl(probe, SIOCGIFFLAGS, request), 16)[0] & 1


@pytest.fixture
def stage(user_home, repo):
    with StandIn() as model:
        yield Stage(user_home, repo, model)
