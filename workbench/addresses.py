"""Where a server listens, and the address by which people reach it."""

import os
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from guidelines.errors import UserError

LOOPBACK = "127.0.0.1"
LOCAL_NAMES = (LOOPBACK, "localhost")
EVERY_INTERFACE = "0.0.0.0"
SITE_PORT = 8000
LABEL_STUDIO_PORT = 8080


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    public_url: str

    @property
    def local_url(self) -> str:
        return f"http://{LOOPBACK if self.host == EVERY_INTERFACE else self.host}:{self.port}"


def plan_addresses(
    host: str, port: int | None, label_studio_port: int, public_url: str | None
) -> tuple[Address, Address]:
    """The site's address and Label Studio's, which share a host name. A port in `public_url` is the site's."""
    if ":" in host:
        raise UserError(f"--host takes an IPv4 address or a name, such as {EVERY_INTERFACE}, not {host}.")
    default_name = socket.gethostname() if host == EVERY_INTERFACE else host
    try:
        public = urlsplit(public_url or f"http://{default_name}")
        public_port = public.port
    except ValueError as error:
        raise UserError(f"{public_url} is not an address: {error}.") from error
    if public.scheme != "http" or not public.hostname or public.path.strip("/"):
        raise UserError(f"--public-url takes http:// and a host, such as http://lab-pc.example.org, not {public_url}.")
    if host in LOCAL_NAMES and public.hostname not in LOCAL_NAMES:
        raise UserError(f"Nobody could reach {public_url} while the servers listen on {host}. Add --host 0.0.0.0.")
    port = port or public_port or SITE_PORT
    if port == label_studio_port:
        raise UserError(f"The site and Label Studio cannot both use port {port}. Set --label-studio-port to another.")
    base = f"{public.scheme}://{public.hostname}"
    return (
        Address(host, port, f"{base}:{public_port or port}"),
        Address(host, label_studio_port, f"{base}:{label_studio_port}"),
    )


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
