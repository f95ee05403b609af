import base64
import json
from contextlib import closing
from email.header import decode_header, make_header

import pytest

from support.crash import kill
from support.receiver import Receiver
from support.world import wait_for

PROMPT = "secret 计划 “plan”\r\nX-Evil: 1"


@pytest.fixture
def receiver():
    with closing(Receiver()) as receiver:
        yield receiver


def finish_job(world):
    job = world.queue("add", "-m", PROMPT, "--session", "new")
    world.wait_for_job(job, state="done")
    return job


def title_of(post):
    return str(make_header(decode_header(post["headers"]["X-Title"])))


def test_it_is_off_until_it_is_set_up(stand_in, receiver):
    assert not stand_in.json("push")["enabled"]
    assert "Push is off" in stand_in.run("push", "test", status=1).stderr
    stand_in.run("push", "ntfy", receiver.url)
    stand_in.run("push", "off")
    stand_in.serve()
    finish_job(stand_in)
    wait_for(lambda: "notify_failed" in stand_in.log())

    stand_in.run("push", "ntfy", receiver.url)
    stand_in.run("push", "test")

    assert ["This is a test" in post["body"] for post in receiver.posts] == [True]


@pytest.mark.parametrize("kind", ["ntfy", "webhook"])
@pytest.mark.parametrize("with_text", [False, True])
def test_a_finished_job_is_told_and_its_text_only_if_asked(stand_in, receiver, kind, with_text):
    stand_in.run("push", kind, receiver.url, *["--with-text"] * with_text)
    stand_in.run("config", "notifications", "no")
    stand_in.serve()

    job = finish_job(stand_in)

    (post,) = receiver.wait_for_posts(1)
    if kind == "ntfy":
        title, message = title_of(post), post["body"]
    else:
        event = json.loads(post["body"])
        title, message = event["title"], event["message"]
        assert (event["event"], event["job"], event["state"]) == ("finished", job, "done")
    assert (post["path"], post["headers"]["X-Evil"]) == ("/secret-topic", None)
    if with_text:
        assert "secret 计划" in title
        assert message == "Finished\nAll done, and the tests pass."
    else:
        assert (title, message) == (f"Message {job} · claude", "Finished")


def test_needs_you_and_missed_are_told_without_a_path(stand_in, receiver):
    stand_in.run("push", "webhook", receiver.url)
    folder = stand_in.home / "secret-project"
    folder.mkdir()
    stand_in.run("add", "-m", "x", "--session", "new", "--project", folder, "--at", "+9h")
    stand_in.run("preheat", "+1h")
    folder.rmdir()
    stand_in.age(2 * 3600)

    stand_in.run("tick")

    posts = receiver.wait_for_posts(2)
    assert {json.loads(post["body"])["event"] for post in posts} == {"needs_you", "missed"}
    assert not any("secret" in post["body"] for post in posts)


def test_a_new_address_does_not_inherit_the_leave_to_send_text(stand_in, receiver):
    stand_in.run("push", "ntfy", receiver.url, "--with-text")

    assert not stand_in.json("push", "webhook", f"{receiver.url}2")["with_text"]


def test_a_dead_endpoint_delays_no_job(stand_in, receiver):
    stand_in.run("push", "ntfy", receiver.url)
    receiver.may_answer.clear()
    stand_in.serve()
    finish_job(stand_in)
    receiver.wait_for_posts(1)

    finish_job(stand_in)

    assert stand_in.processes("work", "push")
    assert "push_failed" not in stand_in.log()


def test_a_server_fault_is_tried_again_and_a_refusal_is_logged_once(stand_in, receiver):
    stand_in.run("push", "ntfy", receiver.url)
    receiver.statuses = [503, 403, 403]
    stand_in.serve()

    finish_job(stand_in)
    wait_for(lambda: "push_failed" in stand_in.log())
    finish_job(stand_in)
    receiver.wait_for_posts(3)
    wait_for(lambda: not stand_in.processes("work", "push"))

    assert receiver.posts[0]["body"] == receiver.posts[1]["body"]
    assert stand_in.log().count("push_failed") == 1
    assert "secret-topic" not in stand_in.run("log").stdout


@pytest.mark.parametrize(
    ("login", "sent"),
    [("me:p%40ss", b"me:p@ss"), ("me@work:p@ss", b"me@work:p@ss"), (":tk_abc", b":tk_abc")],
)
def test_a_login_in_the_address_is_sent_and_never_shown(stand_in, receiver, login, sent):
    said = stand_in.run("push", "ntfy", f"http://{login}@{receiver.address}/topic").stdout

    stand_in.run("push", "test")

    scheme, credentials = receiver.posts[0]["headers"]["Authorization"].split()
    assert (scheme, base64.b64decode(credentials)) == ("Basic", sent)
    assert login not in said


def test_the_test_names_the_cause_and_follows_no_redirect(stand_in, receiver):
    stand_in.run("push", "ntfy", receiver.url)
    receiver.statuses = [307]

    assert "status 307" in stand_in.run("push", "test", status=1).stderr
    assert len(receiver.posts) == 1
    receiver.close()
    assert "refused" in stand_in.run("push", "test", status=1).stderr


def test_an_address_is_https_unless_it_says_otherwise_and_no_host_is_guessed(stand_in):
    assert (
        stand_in.json("config", "push-url", "push.example/t")["value"] == "https://push.example/t"
    )
    for bad in (
        "my-topic",
        "ftp://push.example/t",
        "https://push.example/two words",
        "push.example/two\nlines",
    ):
        assert "HTTP address" in stand_in.run("push", "ntfy", bad, status=2).stderr


def test_the_failure_of_a_new_address_is_told_too(stand_in, receiver):
    receiver.statuses = [403, 403]
    stand_in.serve()

    for count in (1, 2):
        stand_in.run("push", "ntfy", f"{receiver.url}{count}")
        finish_job(stand_in)
        receiver.wait_for_posts(count)
        wait_for(lambda: not stand_in.processes("work", "push"))

        assert stand_in.log().count("push_failed") == count


def test_nothing_is_tried_again_once_push_is_off(stand_in, receiver):
    stand_in.run("push", "ntfy", receiver.url, "--with-text")
    receiver.statuses = [503]
    receiver.may_answer.clear()
    stand_in.serve()
    finish_job(stand_in)
    receiver.wait_for_posts(1)

    stand_in.run("push", "off")
    receiver.may_answer.set()

    wait_for(lambda: not stand_in.processes("work", "push"))
    assert len(receiver.posts) == 1


def test_the_list_of_settings_gives_no_login_or_topic_away(stand_in, receiver):
    address = f"http://me:secret@{receiver.address}/secret-topic?auth=secret"
    stand_in.run("push", "ntfy", address)
    stand_in.run("config", "proxy", f"me:secret@{receiver.address}")

    for listed in (stand_in.run("config").stdout, stand_in.run("config", "--json").stdout):
        assert "secret" not in listed
        assert listed.count(receiver.address) == 2
    assert stand_in.json("config", "push-url")["value"] == address


def queue_messages(world, count):
    """Jobs whose folder is gone, so that one pass has news of them all."""
    folder = world.home / "gone"
    folder.mkdir()
    options = ["--session", "new", "--project", folder, "--at", "+9h"]
    jobs = [world.queue("add", "-m", "x", *options) for _ in range(count)]
    folder.rmdir()
    world.run("tick")
    return jobs


def test_a_message_that_fails_does_not_take_the_others_with_it(stand_in, receiver):
    stand_in.run("push", "webhook", receiver.url)
    receiver.statuses = [400, 503]

    first, second, third = queue_messages(stand_in, 3)

    posts = receiver.wait_for_posts(4)
    assert [json.loads(post["body"])["job"] for post in posts] == [first, second, second, third]
    assert stand_in.log().count("push_failed") == 1


@pytest.mark.parametrize("kills", [1, 3])
def test_a_killed_worker_is_replaced_until_the_tries_are_spent(stand_in, receiver, kills):
    stand_in.run("push", "webhook", receiver.url)
    receiver.may_answer.clear()
    first, second = queue_messages(stand_in, 2)

    for count in range(1, kills + 1):
        receiver.wait_for_posts(count)
        kill(stand_in.processes("work", "push"))
        wait_for(lambda: not stand_in.processes("work", "push"))
        stand_in.run("tick")
    receiver.may_answer.set()

    wait_for(lambda: not stand_in.sql("SELECT 1 FROM log WHERE next_push"))
    told = [json.loads(post["body"])["job"] for post in receiver.posts]
    assert told == [first] * min(kills + 1, 3) + [second]
    assert ("push_failed" in stand_in.log()) == (kills == 3)


@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
def test_a_schedulers_push_takes_the_proxy_of_the_shell(stand_in, receiver, variable):
    proxy = receiver.url.split("/")[2]
    stand_in.run("push", "ntfy", "http://127.0.0.1:9/topic")
    stand_in.queue("add", "-m", "task", "--session", "new", env={variable: proxy})

    stand_in.run("tick")

    (post,) = receiver.wait_for_posts(1)
    assert post["headers"]["Host"] == "127.0.0.1:9"
