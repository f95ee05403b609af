"""Installing the chat commands from the first run, Preferences and the check-up."""

import shutil

from support.busy_week import use_agent
from support.window import like
from support.world import wait_for


def test_set_up_installs_what_it_has_named_and_asks_for_trust(world, codex, window):
    window.open().find(like("Adds hooks to ~/.codex/hooks.json"), "label")

    window.open_by(lambda: window.click("Set Up"))

    window.find(like("hook --agent codex"), "label")
    assert "trusted_hash" not in (codex.home / "config.toml").read_text()
    window.click("Trust")
    wait_for(lambda: (codex.home / "config.toml").read_text().count("trusted_hash") == 4)


def test_set_up_can_leave_the_hooks_out(world, window):
    use_agent(world)
    window.open().click("Install Chat Commands", "list item")

    window.click("Set Up")

    window.find("Nothing Is Planned")
    window.close()
    assert not (world.config / "settings.json").exists()


def test_preferences_install_ask_tap_and_remove(quiet, window):
    settings, skill = quiet.config / "settings.json", quiet.config / "skills/delay/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("Another tool's")
    window.open().open_by(lambda: window.key("ctrl+comma"))
    window.click("Agents", "tab")

    window.open_by(lambda: window.click("Install"))
    assert skill.read_text() == "Another tool's"
    window.click("Replace")
    window.find("/delay and /rekindle work in the chat", "label")

    window.click("Status Line of Claude Code", "list item")
    window.find(like("Put the tap in front"), "label")
    assert "statusLine" in settings.read_text()

    window.click("Remove")
    window.find(like("Not installed"), "label")
    assert not settings.exists() and skill.read_text() == "Another tool's"


def test_the_checkup_mends_half_an_installation(quiet, window):
    quiet.run("install")
    shutil.rmtree(quiet.config / "skills/delay")
    window.open().open_by(lambda: window.key("ctrl+k"))

    window.click("Fix", row=like("Only some of the hooks"))

    wait_for((quiet.config / "skills/delay/SKILL.md").exists)
    window.wait_until_gone(like("Only some of the hooks"))
