"""The language: who chooses it, where it holds, and where it must not."""

import shutil
import subprocess
import unicodedata

import pytest

from support.chat import Chat
from support.languages import LANGUAGES, make_locale, translate
from support.transcripts import prompt, reply
from support.world import REKINDLE, ROOT, epoch

HELP_TEXT = "Show or choose the language"


def width(text):
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({"LANG": "ru_RU.UTF-8"}, "ru"),
        ({"LANG": "ru_RU.UTF-8", "LC_MESSAGES": "ja_JP.UTF-8"}, "ja"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "de:uk:ru"}, "uk"),
        ({"LANG": "zh_SG.UTF-8"}, "zh_CN"),
        ({"LANG": "zh_TW.UTF-8"}, "en"),
        ({"LANG": "ko_KR.UTF-8", "LANGUAGE": "ko", "LC_ALL": "C"}, "en"),
    ],
)
def test_it_follows_a_system_whose_locale_is_not_installed(world, environment, expected):
    assert translate(expected, HELP_TEXT) in world.run("help", env=environment).stdout


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_choice_beats_the_system_until_it_is_taken_back(world, language):
    name = world.run("lang", language).stdout
    assert name.startswith(translate(language, "Language: %s").removesuffix("%s"))
    for system in ({"LANG": ""}, {"LC_ALL": "C"}, {"LANG": "ja_JP.UTF-8", "LANGUAGE": "ko"}):
        assert translate(language, HELP_TEXT) in world.run("lang", "--help", env=system).stdout
    world.run("lang", "system")
    assert world.json("lang", env={"LANG": "uk_UA"})["language"] == "uk"


def test_english_help_fits_a_terminal(world):
    commands = [
        line.split()[0] for line in world.run("help").stdout.splitlines() if line[:2] == "  "
    ]
    lines = [line for each in commands for line in world.run(each, "--help").stdout.splitlines()]

    assert "resume" in commands
    assert [line for line in lines if len(line) > 80] == []


def test_a_language_that_is_lacking_changes_nothing(world):
    world.run("lang", "zh-CN")
    assert "zh_CN, ja" in world.run("lang", "de", status=2).stderr
    assert world.json("lang")["setting"] == "zh_CN"


def test_each_store_has_its_own_choice(world):
    world.run("--home", world.home / "other", "lang", "ru")
    assert translate("ru", HELP_TEXT) in world.run("help", f"--home={world.home}/other").stdout
    assert HELP_TEXT in world.run("help").stdout


def test_json_is_the_same_in_every_language(stand_in):
    stand_in.run("preheat", "add", "mon-fri", "15:00")
    job = stand_in.queue("add", "--session", "new", "-m", "hello")
    stand_in.serve()
    stand_in.wait_for_job(job, state="done")
    english = stand_in.job(job), stand_in.json("preheat", "list")["rules"]
    stand_in.run("lang", "ru")
    assert translate("ru", "Finished") in stand_in.run("show", job).stdout
    assert (stand_in.job(job), stand_in.json("preheat", "list")["rules"]) == english


@pytest.mark.parametrize("own", [{}, {"LANGUAGE": "de:uk"}])
def test_the_agent_gets_the_users_own_environment(world, own):
    seen, agent = world.home / "seen", world.home / "agent"
    record = f'echo "${{LANGUAGE-unset}} $LANG ${{LC_ALL-}}${{LC_MESSAGES-}}" >>{seen}'
    agent.write_text(f'#!/bin/sh\n{record}\nexec {REKINDLE} stand-in claude "$@"\n')
    agent.chmod(0o755)
    world.env |= own
    world.run("config", "claude.path", agent)
    world.run("lang", "ja")
    job = world.queue("add", "--session", "new", "-m", "hello")
    world.serve()
    world.wait_for_job(job, state="done")
    world.run("doctor", status=None)
    world.run("takeover", job, status=None)
    assert set(seen.read_text().splitlines()) == {f"{own.get('LANGUAGE', 'unset')} C.UTF-8 "}


@pytest.mark.parametrize("how", ["chosen", "system"])
def test_a_notification_from_a_bare_environment_is_translated(stand_in, desktop, how):
    stand_in.run("lang", "ko" if how == "chosen" else "system")
    system = {"LANG": "ko_KR.UTF-8"} if how == "system" else {}
    stand_in.run("add", "--session", "new", "-m", "hello", "--at", "+2s", env=system)
    stand_in.start(REKINDLE, "tick", "--home", stand_in.data, env={})
    desktop.wait_for_notification(translate("ko", "Finished"))


def test_a_chat_takes_a_time_in_one_language_and_replies_in_the_chosen_one(stand_in):
    stand_in.run("lang", "ru")
    chat = Chat(stand_in, prompt("hello"), reply())
    answer = chat.type("/delay at 10日後 go on", env={"LC_ALL": "C"})
    (job,) = chat.jobs()
    assert job["text"] == "go on"
    assert translate("ru", "in %s") % (translate("ru", "%d d") % 10) in answer


@pytest.mark.parametrize(
    "typed",
    [
        "周一至周五下午3点半",
        "平日 午後3時半",
        "월-금 오후 3시 30분",
        "с пн по пт в 15:30",
        "пн-пт о 15:30",
    ],
)
def test_a_rule_is_typed_in_any_language(stand_in, typed):
    (rule,) = stand_in.json("preheat", "add", *typed.split())["rules"]
    assert (rule["days"], rule["reset"]) == (["Mon", "Tue", "Wed", "Thu", "Fri"], "15:30")


@pytest.mark.parametrize("typed", ["in 2 hours", "через 2 часа", "两小时后", "2시간 후"])
def test_a_ping_is_sent_after_a_wait_in_any_language(stand_in, typed):
    job = stand_in.json("preheat", *typed.split())["job"]
    assert epoch(job["next_at"]) - epoch(job["created_at"]) == pytest.approx(7200, abs=60)


def test_the_clock_follows_the_region_and_the_names_the_language(stand_in):
    stand_in.run("preheat", "add", "mon-fri", "15:00")
    american = make_locale(stand_in, "en_US")
    assert "Mon–Fri  3:00 pm" in stand_in.run("preheat", "list", env=american).stdout
    assert stand_in.json("preheat", "list", env=american)["rules"][0]["reset"] == "15:00"
    stand_in.run("lang", "zh")
    assert "周一至周五  下午3:00" in stand_in.run("preheat", "list", env=american).stdout
    assert "周一至周五  15:00" in stand_in.run("preheat", "list").stdout


def test_columns_line_up_with_wide_characters(stand_in):
    stand_in.run("lang", "zh")
    stand_in.run("preheat", "add", "mon", "15:00")
    stand_in.run("preheat", "add", "tue,thu,sat", "15:00")
    rows = stand_in.run("preheat", "list").stdout.splitlines()[1:3]
    assert len({width(row.split("15:00")[0]) for row in rows}) == 1

    options = stand_in.run("lang", "--help", env={"LC_ALL": "C"}).stdout.splitlines()
    rows = [row for row in options if row.startswith(("  --agent=名称", "  --json"))]
    starts = [width(row) - width(row.split("  ")[-1].lstrip()) for row in rows]
    assert starts == [starts[0]] * 2


class Sources:
    """A little project, with the real checker in it."""

    def __init__(self, folder):
        self.folder = folder
        for name in ("po", "src", "ui", "data"):
            (folder / name).mkdir()
        shutil.copy(ROOT / "po/catalogs", folder / "po")
        self.write("po/LINGUAS", "ru\n")
        self.write("src/a.c", '_ ("%1$s of %2$d"); ngettext ("%d leg", "%d legs", n);\n')
        self.write("ui/a.ui", '<interface><a translatable="yes"/></interface>')
        self.write("data/a.desktop.in", "[Desktop Entry]\n")
        self.write("data/a.metainfo.xml.in", "<component/>")
        header = (ROOT / "po/ru.po").read_text().split("\n\n")[0]
        self.write("po/ru.po", f"{header}\n\n{self.ENTRIES}")
        self.write("po/POTFILES", self.run("sources").stdout)

    ENTRIES = (
        'msgid "%1$s of %2$d"\nmsgstr "%2$d: %1$s"\n\nmsgid "%d leg"\nmsgid_plural "%d legs"\n'
        'msgstr[0] "%d a"\nmsgstr[1] "%d b"\nmsgstr[2] "%d c"\n'
    )

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def run(self, verb):
        return subprocess.run([self.folder / "po/catalogs", verb], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("po/ru.po", "%2$d: %1$s", "", "missing"),
        ("po/ru.po", '"%d c"', '""', "msgstr[2]"),
        ("po/ru.po", 'msgid "%1', '#, fuzzy\nmsgid "%1', "fuzzy"),
        ("po/ru.po", "%2$d: %1$s", "%d: %s", "format"),
        ("po/ru.po", 'msgstr[2] "%d c"', "", "nplurals"),
        ("src/a.c", ";\n", '; _ ("New");\n', "missing"),
        ("po/POTFILES", "src/a.c\n", "", "POTFILES"),
    ],
)
def test_the_check_fails_on_each_fault(tmp_path, name, old, new, complaint):
    sources = Sources(tmp_path)
    assert (result := sources.run("check")).returncode == 0, result.stderr
    sources.write(name, (tmp_path / name).read_text().replace(old, new))
    result = sources.run("check")
    assert result.returncode == 1
    assert complaint in result.stderr


def test_an_update_adds_what_is_new_and_keeps_the_rest(tmp_path):
    sources = Sources(tmp_path)
    sources.write("src/b.h", 'N_("New")\n')
    assert "2 translated messages, 1 untranslated" in sources.run("update").stdout
    assert "has missing translations" in sources.run("check").stderr
