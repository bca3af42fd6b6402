import socket

import pytest

from guidelines.errors import UserError
from workbench.addresses import Address, plan_addresses, require_free


def test_both_servers_stay_on_loopback_by_default():
    site, label_studio = plan_addresses("127.0.0.1", None, 8080, None)
    assert site == Address("127.0.0.1", 8000, "http://127.0.0.1:8000")
    assert label_studio == Address("127.0.0.1", 8080, "http://127.0.0.1:8080")


@pytest.mark.parametrize(("given", "port"), [("http://lab.example", 8000), ("http://lab.example:9000/", 9000)])
def test_the_public_url_names_both_servers(given, port):
    site, label_studio = plan_addresses("0.0.0.0", None, 8080, given)
    assert (site.port, site.public_url) == (port, f"http://lab.example:{port}")
    assert (label_studio.public_url, label_studio.local_url) == ("http://lab.example:8080", "http://127.0.0.1:8080")


@pytest.mark.parametrize("given", ["lab.example", "http://lab.example/path", "http://lab.example:port", "ftp://lab"])
def test_a_public_url_that_cannot_work_is_refused(given):
    with pytest.raises(UserError, match=given):
        plan_addresses("0.0.0.0", None, 8080, given)


def test_a_busy_port_is_named_with_its_option():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match=r"already in use.*--port"):
        require_free(Address("127.0.0.1", taken.getsockname()[1], ""), "--port")


def test_a_public_url_needs_a_host_that_others_can_reach():
    with pytest.raises(UserError, match="Add --host"):
        plan_addresses("127.0.0.1", None, 8080, "http://lab.example")


@pytest.mark.parametrize(
    ("given", "label_studio_url", "expected"),
    [
        ("https://lab.example", None, ("https://lab.example", "https://lab.example:8443")),
        ("https://Lab.example:443/", "https://labels.example/", ("https://lab.example", "https://labels.example")),
        ("https://lab.example:9000", None, ("https://lab.example:9000", "https://lab.example:8443")),
    ],
)
def test_behind_tls_the_public_ports_are_the_proxys(given, label_studio_url, expected):
    site, label_studio = plan_addresses("127.0.0.1", None, 8080, given, label_studio_url)
    assert (site.public_url, label_studio.public_url) == expected
    assert (site.port, label_studio.port, site.proxy) == (8000, 8080, None)


def test_only_one_computer_can_be_named_as_the_proxy():
    with pytest.raises(UserError, match="IPv4"):
        plan_addresses("127.0.0.1", None, 8080, "https://lab.example", proxy="*")
