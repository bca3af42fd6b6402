"""The site's web server, on its own or behind a TLS proxy."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import waitress

from workbench.addresses import Address
from workbench.corpus.limits import UPLOAD_BYTES
from workbench.site.app import create_app

THREADS = 8


def site_server(root: Path, address: Address) -> Any:
    """Listening, and ready to `run()`."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    app = create_app(root, SESSION_COOKIE_SECURE=address.is_secure)
    # Waitress drops the forwarded headers of anyone else.
    trusted = {"trusted_proxy": address.proxy, "trusted_proxy_headers": "x-forwarded-for"} if address.proxy else {}
    return waitress.create_server(
        _reached_at(address.public_url, app) if address.is_secure else app,
        host=address.host,
        port=address.port,
        threads=THREADS,
        # Waitress takes in a whole request before the site sees it, so it has to do the refusing.
        max_request_body_size=UPLOAD_BYTES + 1,
        **trusted,
    )


def _reached_at(public_url: str, app: WSGIApplication) -> WSGIApplication:
    """The scheme and the host are known, so no header needs to be believed."""
    known = {"wsgi.url_scheme": "https", "HTTP_HOST": urlsplit(public_url).netloc}

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return app(environ | known, start_response)

    return serve
