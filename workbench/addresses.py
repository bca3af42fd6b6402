"""Where a server listens, and the address by which people reach it."""

import os
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address
from urllib.parse import urlsplit

from guidelines.errors import UserError

LOOPBACK = "127.0.0.1"
LOCAL_NAMES = (LOOPBACK, "localhost")
EVERY_INTERFACE = "0.0.0.0"
SITE_PORT = 8000
LABEL_STUDIO_PORT = 8080
LABEL_STUDIO_TLS_PORT = 8443
USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    public_url: str
    proxy: str | None = None
    """The one computer that is believed about whose request it passes on."""

    @property
    def is_secure(self) -> bool:
        return self.public_url.startswith("https:")

    @property
    def local_url(self) -> str:
        return f"http://{LOOPBACK if self.host == EVERY_INTERFACE else self.host}:{self.port}"


def plan_addresses(
    host: str,
    port: int | None,
    label_studio_port: int,
    public_url: str | None,
    label_studio_url: str | None = None,
    proxy: str | None = None,
) -> tuple[Address, Address]:
    """The site's address and Label Studio's. A port in an http URL is the site's; in an https one, the proxy's."""
    if ":" in host:
        raise UserError(f"--host takes an IPv4 address or a name, such as {EVERY_INTERFACE}, not {host}.")
    default_name = socket.gethostname() if host == EVERY_INTERFACE else host
    scheme, name, public_port = _parts(public_url or f"http://{default_name}", "--public-url")
    if scheme == "https":
        port, label_studio_public_port = port or SITE_PORT, LABEL_STUDIO_TLS_PORT
    elif host in LOCAL_NAMES and name not in LOCAL_NAMES and not proxy:
        raise UserError(f"Nobody could reach {public_url} while the servers listen on {host}. Add --host 0.0.0.0.")
    else:
        port, label_studio_public_port = port or public_port or SITE_PORT, label_studio_port
        public_port = public_port or (None if proxy else port)
    if port == label_studio_port:
        raise UserError(f"The site and Label Studio cannot both use port {port}. Set --label-studio-port to another.")
    site = Address(host, port, _origin(scheme, name, public_port), proxy and _proxy_address(proxy))
    parts = _parts(label_studio_url, "--label-studio-url") if label_studio_url else None
    label_studio = Address(host, label_studio_port, _origin(*parts or (scheme, name, label_studio_public_port)))
    if site.public_url == label_studio.public_url:
        raise UserError(f"The site and Label Studio cannot both be at {site.public_url}. Set --label-studio-url.")
    return site, label_studio


def _parts(url: str, option: str) -> tuple[str, str, int | None]:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError as error:
        raise UserError(f"{url} is not an address: {error}.") from error
    if parts.scheme not in USUAL_PORTS or not parts.hostname or ":" in parts.hostname or parts.path.strip("/"):
        raise UserError(f"{option} takes http:// or https:// and a host, such as https://lab.example.org, not {url}.")
    return parts.scheme, parts.hostname, port


def _origin(scheme: str, name: str, port: int | None) -> str:
    """As a browser spells it, since the CSRF checks compare the two."""
    return f"{scheme}://{name}" if port in (None, USUAL_PORTS[scheme]) else f"{scheme}://{name}:{port}"


def _proxy_address(proxy: str) -> str:
    try:
        return str(IPv4Address(proxy))
    except ValueError:
        raise UserError(f"--proxy takes the proxy's IPv4 address, such as {LOOPBACK}, not {proxy}.") from None


def require_free(address: Address, option: str) -> None:
    try:
        socket.create_server((address.host, address.port)).close()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise UserError(
            f"Cannot listen on {address.host}:{address.port}: {reason}. Choose another with --host or {option}."
        ) from error


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])
