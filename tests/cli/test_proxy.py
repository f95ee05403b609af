"""rekindle-net takes the route that the agents take, or a machine that is online seems offline."""

import socket
import subprocess
import threading

import pytest

from support.world import REKINDLE

SOCKS_GREETING = b"\x05"


def first_bytes(scheme, variables):
    """What is sent to the address HERE, and nothing if the request goes elsewhere."""
    seen = []

    def listen():
        with server.accept()[0] as connection:
            seen.append(connection.recv(100))

    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        here, nowhere = (f"127.0.0.1:{each.getsockname()[1]}" for each in (server, deaf))
        listener = threading.Thread(target=listen)
        listener.start()
        env = dict(each.replace("HERE", here).split("=") for each in variables.split())
        url = f"{scheme}://{nowhere}/".encode()
        subprocess.run([REKINDLE.with_name("rekindle-net")], input=url, env=env, check=False)
        socket.create_connection(server.getsockname()).close()
        listener.join()
    return seen[0]


@pytest.mark.parametrize(
    ("scheme", "variables", "start"),
    [
        ("https", "HTTPS_PROXY=http://HERE", b"CONNECT "),
        ("https", "https_proxy= HTTPS_PROXY=http://HERE", b"CONNECT "),
        ("https", "https_proxy=HERE", b"CONNECT "),
        ("https", "HTTP_PROXY=http://HERE", b"CONNECT "),
        ("https", "ALL_PROXY=socks5://HERE", SOCKS_GREETING),
        ("https", "all_proxy=socks5h://HERE", SOCKS_GREETING),
        ("https", "https_proxy=http://HERE all_proxy=socks5://HERE", b"CONNECT "),
        ("http", "http_proxy=http://HERE no_proxy=example.org", b"HEAD http://"),
    ],
)
def test_a_request_goes_through_the_proxy(scheme, variables, start):
    assert first_bytes(scheme, variables).startswith(start)


@pytest.mark.parametrize(
    ("scheme", "variables"),
    [
        ("http", "https_proxy=http://HERE"),
        ("https", "https_proxy=http://HERE NO_PROXY=example.org,127.0.0.1"),
        ("https", "https_proxy=http://HERE NO_PROXY=*"),
    ],
)
def test_a_request_goes_past_the_proxy(scheme, variables):
    assert first_bytes(scheme, variables) == b""
