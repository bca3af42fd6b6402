"""One real Label Studio for the whole run, which each test's workspace uses as a team's server."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from annotation.documents import Span
from annotation.labelstudio.results import to_result
from annotation.progress import SILENT
from workbench.addresses import LOOPBACK, Address, free_port
from workbench.labelstudio import server
from workbench.secrets import own_secret
from workbench.store.labels import annotated_documents
from workbench.workspace import Workspace

ABSTRACTS = [
    "Films of polystyrene (PS) had a glass transition temperature of 100 °C.",
    "A 𝑇 sweep  showed that poly(lactic acid) has a melting temperature of 175 °C.",
    "The polyethylene fibres reached a tensile strength of 3.1 GPa.",
    "Membranes of polysulfone gave a water flux of 42 LMH at 2 bar.",
    "Spin-coated polyaniline shows an electrical conductivity of 12 S/cm.",
    "With 5 wt% silica, polypropylene has a Young's modulus of 1.9 GPa.",
]


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """The workspace whose server this is."""
    workspace = Workspace.create(tmp_path_factory.mktemp("host") / "workspace", encoder="fast")
    address = Address(LOOPBACK, free_port(), "")
    with server.run_server(workspace, address, SILENT) as process:
        server.wait_until_ready(workspace, address.local_url, SILENT, process)
        yield workspace


@pytest.fixture(scope="session")
def api(host):
    headers = {"Authorization": f"Token {own_secret(host, server.TOKEN_SECRET)}"}
    with httpx.Client(base_url=server.running_url(host), headers=headers, timeout=60) as client:
        yield client


@pytest.fixture
def connected(host, cli):
    cli("connect", server.running_url(host), "--token", own_secret(host, server.TOKEN_SECRET))


@dataclass
class Person:
    """An annotator who works through Label Studio's API."""

    api: httpx.Client
    name: str
    email: str
    password: str | None
    link: str

    @property
    def project(self):
        return int(self.link.split("/projects/")[1].split("/")[0])

    @property
    def user(self):
        return next(user["id"] for user in self.api.get("/api/users/").json() if user["email"] == self.email)

    def tasks(self):
        query = {"project": self.project, "fields": "all", "page_size": 1000}
        return sorted(self.api.get("/api/tasks/", params=query).json()["tasks"], key=lambda task: task["id"])

    def submit(self, task, spans=None, unsure=False, note="", **fields):
        """Without spans, accepts the suggestions."""
        if spans is None:
            result = task["predictions"][0]["result"] if task["predictions"] else []
        else:
            result = to_result(task["data"]["text"], [Span(*span) for span in spans])
        result = result + to_result("", [], unsure, note)
        body = {"result": result, "completed_by": self.user, "updated_by": self.user, "lead_time": 30, **fields}
        return self.api.post(f"/api/tasks/{task['id']}/annotations/", json=body).raise_for_status().json()


@pytest.fixture
def hire(connected, api, cli):
    def hire(name):
        return Person(api, **json.loads(cli("annotators", "add", name, "--json").stdout))

    return hire


@pytest.fixture
def abstracts(cli, jsonl):
    cli("import", jsonl("abstracts.jsonl", [{"id": f"d{n}", "abstract": text} for n, text in enumerate(ABSTRACTS)]))


@pytest.fixture
def stored(workspace):
    """The store's current labels, as {(document id, annotator): [(text, label), ...]}."""

    def read():
        return {
            (found.document.id, version.annotator): [
                (found.document.text[span.start : span.end], span.label) for span in version.spans
            ]
            for found in annotated_documents(workspace.db, Workspace(workspace.root).guidelines.ontology)
            for version in found.annotations
        }

    return read


class Proxy(ThreadingHTTPServer):
    """Stands in front of Label Studio. `meddle(method, path, forward)` may answer in its place, or delay it."""

    def __init__(self, target):
        super().__init__((LOOPBACK, 0), Forwarder)
        self.target = httpx.Client(base_url=target, timeout=60, trust_env=False)
        self.url = f"http://{LOOPBACK}:{self.server_port}"
        self.requests = []
        self.behave()

    def behave(self):
        self.meddle = lambda method, path, forward: forward()

    def handle_error(self, request, client_address):
        """Clients are killed in mid-request on purpose."""


class Forwarder(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, self.path))
        request = httpx.Request(
            self.command, f"{self.server.target.base_url}{self.path}", headers=dict(self.headers), content=body
        )
        answer = self.server.meddle(self.command, self.path, lambda: self.server.target.send(request))
        if answer is None:
            return
        self.send_response(answer.status_code)
        for name, value in answer.headers.multi_items():
            if name in ("content-type", "set-cookie", "location"):
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.content)

    do_GET = do_POST = do_PATCH = do_DELETE = relay

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(host, connected, cli):
    """From here on, the workspace reaches Label Studio through it."""
    with Proxy(server.running_url(host)) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        cli("connect", proxy.url, "--token", own_secret(host, server.TOKEN_SECRET))
        yield proxy
        proxy.shutdown()
        proxy.target.close()
