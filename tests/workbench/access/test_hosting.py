"""The real server, sent what a TLS proxy would pass on."""

import re
import socket
import threading

import httpx
import pytest

from tests.conftest import PASSWORD
from workbench.addresses import LOOPBACK, Address
from workbench.corpus.limits import UPLOAD_BYTES
from workbench.site.auth import TRIES_PER_NAME
from workbench.site.hosting import site_server

PUBLIC = "https://lab.example"


@pytest.fixture
def serve(quick_hashes, app, workspace):
    servers = []

    def serve(public_url=PUBLIC, proxy=None):
        servers.append(server := site_server(workspace.root, Address(LOOPBACK, 0, public_url, proxy)))
        threading.Thread(target=server.run, daemon=True).start()
        return httpx.Client(base_url=f"http://{LOOPBACK}:{server.effective_port}", trust_env=False)

    yield serve
    for server in servers:
        server.trigger.pull_trigger(server.close)


def sign_in(client, password=PASSWORD, **headers):
    form = client.get("/sign-in")
    fields = {"name": "operator", "password": password, "csrf_token": re.search('token" value="(.*?)"', form.text)[1]}
    cookie = form.headers["Set-Cookie"].partition(";")[0]
    client.cookies.clear()
    answer = client.post("/sign-in", data=fields, headers={"Cookie": cookie, "Referer": f"{PUBLIC}/sign-in"} | headers)
    client.cookies.clear()
    return answer


def test_behind_tls_cookies_are_secure_and_addresses_public(serve):
    client = serve()
    cookies = sign_in(client).headers.get_list("Set-Cookie")
    assert len(cookies) == 2 and all("Secure" in cookie and "HttpOnly" in cookie for cookie in cookies)
    session = "; ".join(cookie.partition(";")[0] for cookie in cookies)
    moved = client.get("/records", headers={"Cookie": session, "X-Forwarded-Host": "other.example"})
    assert moved.headers["Location"] == f"{PUBLIC}/records/"
    assert sign_in(client, Referer="https://other.example/").status_code == 400


def test_no_header_makes_plain_http_pass_for_tls(serve):
    answer = sign_in(serve("http://lab.example"), **{"X-Forwarded-Proto": "https", "Referer": ""})
    assert (answer.status_code, "Secure" in answer.headers["Set-Cookie"]) == (302, False)


@pytest.mark.parametrize(("proxy", "status"), [(None, 429), ("192.0.2.9", 429), (LOOPBACK, 401)])
def test_only_the_named_proxy_is_believed_about_visitors(serve, proxy, status):
    client = serve(proxy=proxy)
    for number in range(TRIES_PER_NAME + 1):
        answer = sign_in(client, "wrong", **{"X-Forwarded-For": f"192.0.2.{number + 100}"})
    assert answer.status_code == status


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(serve):
    with socket.create_connection((LOOPBACK, serve().base_url.port), timeout=30) as connection:
        connection.sendall(f"POST /import/ HTTP/1.1\r\nHost: a\r\nContent-Length: {UPLOAD_BYTES + 1}\r\n\r\n".encode())
        assert b" 413 " in connection.recv(100)
