import pytest

from support.chat import Service
from support.clock import Clock
from support.model import Model


@pytest.fixture
def model(world):
    service = Service(world)
    yield Model(world)
    service.shutdown()


@pytest.fixture
def clock(world):
    return Clock(world)


@pytest.fixture
def tally(request, record_property):
    """Takes a Crashes, whose outcomes a slow test then adds to the closing table."""
    taken = []
    yield lambda crashes: taken.append(crashes) or crashes
    for crashes in taken if request.node.get_closest_marker("slow") else []:
        for outcome, number in (+crashes.tally).items():
            record_property(f"{request.node.originalname}, {crashes.name}: {outcome}", number)
