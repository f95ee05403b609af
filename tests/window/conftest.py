import pytest

from support.busy_week import BusyWeek, set_hour, use_agent
from support.screen import Dunst, Screen
from support.window import Window
from support.world import REKINDLE


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_call(item):
    """A test that fails leaves a picture of its screen in the build folder."""
    outcome = yield
    if outcome.excinfo and (screen := item.funcargs.get("screen")):
        (folder := REKINDLE.parent / "failures").mkdir(exist_ok=True)
        screen.grab().save(folder / f"{item.name}.png")


@pytest.fixture
def screen(world, request):
    """A test may name a size for it, as an indirect parameter."""
    screen = Screen(world, *getattr(request, "param", ()))
    yield screen
    screen.close()


@pytest.fixture
def dunst(screen):
    return Dunst(screen)


@pytest.fixture
def window(screen):
    """Not open yet. Anything that it writes to stderr fails the test.

    It is ended as at a logout, in whatever state the test has left it, and must go cleanly.
    """
    window = Window(screen)
    yield window
    window.end()
    window.check()


@pytest.fixture
def quiet(world):
    """A world at about 15:00 that is past the first run, with an agent that answers at once."""
    set_hour(world)
    use_agent(world)
    world.sql("INSERT INTO notes VALUES ('welcomed', 'yes')")
    return world


@pytest.fixture
def week(world):
    return BusyWeek(world)
