"""The few things that the workbench asks of a Label Studio server."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import httpx
from label_studio_sdk import LabelStudio
from label_studio_sdk.core.api_error import ApiError

from annotation.documents import Span
from annotation.labelstudio.results import Json, to_result
from guidelines.errors import UserError

# A project pre-fills only one model version, so every round's suggestions share this one.
SUGGESTIONS_VERSION = "workbench"
TASKS_PER_REQUEST = 500
TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class Project:
    id: int
    created_at: str
    description: str
    label_config: str
    model_version: str | None


@dataclass(frozen=True)
class Task:
    id: int
    created_at: str
    data: Json
    annotations: Sequence[Json]
    suggestions_id: int | None
    has_draft: bool

    @property
    def untouched(self) -> bool:
        return not self.annotations and not self.has_draft


@dataclass(frozen=True)
class Pulse:
    """Differs from the last one whenever a project's tasks, or the work on them, have changed."""

    tasks: int
    annotations: int
    last_change: datetime | None


@dataclass(frozen=True)
class NewTask:
    data: dict[str, Any]
    """Holds the `text` that the suggestions refer to."""
    suggestions: Sequence[Span]


class TokenRefusedError(UserError):
    pass


class Client:
    def __init__(self, url: str, token: str, direct: bool = False) -> None:
        """The token may be a legacy one or a personal access token. `direct` ignores the computer's web proxy."""
        self.url = url.rstrip("/")
        self._http = partial(httpx.Client, timeout=TIMEOUT_SECONDS, trust_env=not direct)
        self._connections = self._http()
        with self._explained():
            # A repeated import would double its tasks, so the SDK must never retry.
            self._sdk = LabelStudio(  # type: ignore[no-untyped-call]
                base_url=self.url, api_key=token, max_retries=0, httpx_client=self._connections
            )

    def close(self) -> None:
        self._connections.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        again = "Nothing is lost: run the same step again"
        try:
            yield
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise UserError(f"Label Studio at {self.url} does not answer ({error}). {again} when it does.") from error
        except ApiError as error:
            if error.status_code in (401, 403):
                raise TokenRefusedError(
                    f"Label Studio at {self.url} refuses the access token. Copy a valid one from its "
                    f"Account & Settings page and give it to `workbench connect {self.url}`."
                ) from error
            # Anything but JSON is somebody's error page.
            answer = f"{error.status_code}: {str(error.body)[:400] if isinstance(error.body, dict) else 'a web page'}"
            raise UserError(f"Label Studio at {self.url} answered {answer}. {again} once that is mended.") from error

    def emails(self) -> dict[int, str]:
        with self._explained():
            return {user.id: str(user.email).lower() for user in self._sdk.users.list() if user.id is not None}

    def create_account(self, email: str, password: str) -> None:
        """Through the invitation form, since the users API ignores passwords."""
        with self._explained(), self._http(base_url=self.url) as visitor:
            invitation = self._sdk.organizations.invites.get_invite_link().token
            answer = self._post_credentials(visitor, f"/user/signup/?token={invitation}", email, password)
        if not answer.is_redirect:
            raise UserError(f"Label Studio made no account for {email}. Check that it is a valid e-mail address.")

    def allow_legacy_tokens(self, email: str, password: str) -> None:
        """Any user can switch them off in the organisation's settings."""
        with self._explained(), self._http(base_url=self.url) as visitor:
            self._post_credentials(visitor, "/user/login/", email, password)
            allowed = {"api_tokens_enabled": True, "legacy_api_tokens_enabled": True}
            visitor.post("/api/jwt/settings", json=allowed).raise_for_status()

    def _post_credentials(self, visitor: httpx.Client, page: str, email: str, password: str) -> httpx.Response:
        visitor.get(page)
        _send_cookies_over_http(visitor)
        form = {"email": email, "password": password, "csrfmiddlewaretoken": visitor.cookies.get("csrftoken")}
        answer = visitor.post(page, data=form, headers={"Origin": urlsplit(self.url)._replace(path="").geturl()})
        _send_cookies_over_http(visitor)
        return answer

    def projects(self) -> list[Project]:
        """Without their counts of tasks, which are most of what the server would spend on each poll."""
        wanted = ",".join(field.name for field in fields(Project))
        with self._explained():
            return list(map(_project, self._sdk.projects.list(page_size=100, include=wanted)))

    def create_project(self, title: str, description: str, label_config: str) -> Project:
        with self._explained():
            created = self._sdk.projects.create(title=title[:50], description=description, label_config=label_config)
            assert created.id is not None
            return _project(self._sdk.projects.get(created.id))

    def configure(self, project: Project, label_config: str, instructions: str) -> None:
        with self._explained():
            # Updating alone would accept a screen that strands labels in use.
            self._sdk.projects.validate_label_config(project.id, label_config=label_config)
            self._sdk.projects.update(
                project.id,
                label_config=label_config,
                expert_instruction=instructions,
                show_instruction=True,
                show_collab_predictions=True,
                enable_empty_annotation=True,
            )

    def pulse(self, project: Project) -> Pulse:
        """One short request, whatever the project's size."""
        latest_first = json.dumps({"ordering": ["-tasks:updated_at"]})
        with self._explained():
            page: Any = self._sdk.tasks.list(
                project=project.id, page_size=1, query=latest_first, fields="task_only", include="id,updated_at"
            )
        last_change = page.items[0].updated_at if page.items else None
        return Pulse(page.response.total, page.response.total_annotations, last_change)

    def tasks(self, project: Project, first: int = 0, changed_since: datetime | None = None) -> list[Task]:
        """Those from the id `first` on, and earlier ones that have changed since then."""
        bounds: list[tuple[str, str, object]] = [("id", "Number", first)]
        if changed_since:
            bounds.append(("updated_at", "Datetime", f"{changed_since.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"))
        items = [
            {"filter": f"filter:tasks:{field}", "operator": "greater_or_equal", "type": kind, "value": least}
            for field, kind, least in bounds
        ]
        query = json.dumps({"filters": {"conjunction": "or", "items": items}})
        with self._explained():
            # With `include`, the server would strip annotations of their results.
            listed: Iterable[Any] = self._sdk.tasks.list(
                project=project.id, page_size=TASKS_PER_REQUEST, fields="all", query=query
            )
            found = {task.id: task for task in map(_task, listed)}
        return [found[id] for id in sorted(found)]

    def add_tasks(self, project: Project, tasks: Sequence[NewTask]) -> None:
        """Suggestions travel inside their task, so neither can arrive without the other."""
        with self._explained():
            for first in range(0, len(tasks), TASKS_PER_REQUEST):
                batch = [_task_json(task) for task in tasks[first : first + TASKS_PER_REQUEST]]
                self._sdk.projects.import_tasks(project.id, request=batch)  # type: ignore[arg-type]

    def replace_suggestions(self, task: Task, suggestions: Sequence[Span]) -> None:
        """In place: a browser that has the task open submits the old suggestions' id, which must still exist."""
        prediction = _prediction(task.data["text"], suggestions)
        with self._explained():
            if task.suggestions_id:
                self._sdk.predictions.update(task.suggestions_id, **prediction)
            elif suggestions:
                self._sdk.predictions.create(task=task.id, **prediction)

    def prefill_suggestions(self, project: Project) -> None:
        """Possible only once the project holds some."""
        with self._explained():
            self._sdk.projects.update(project.id, model_version=SUGGESTIONS_VERSION)

    def delete_untouched_task(self, task: Task) -> None:
        """Looks again first, since someone may have submitted it after it was listed."""
        with self._explained():
            if not self._sdk.tasks.get(str(task.id)).total_annotations:
                self._sdk.tasks.delete(str(task.id))


def _send_cookies_over_http(visitor: httpx.Client) -> None:
    """A server behind a TLS proxy marks its cookies secure, but the workbench reaches it directly."""
    for cookie in visitor.cookies.jar:
        cookie.secure = False


def _project(found: Any) -> Project:
    return Project(found.id, str(found.created_at), found.description or "", found.label_config, found.model_version)


def _task(found: Any) -> Task:
    raw = found.model_dump(mode="json", warnings=False)
    ours = next((one["id"] for one in raw["predictions"] if one["model_version"] == SUGGESTIONS_VERSION), None)
    return Task(raw["id"], raw["created_at"], raw["data"], list(raw["annotations"]), ours, bool(raw["draft_exists"]))


def _task_json(task: NewTask) -> dict[str, Any]:
    if not task.suggestions:
        return {"data": task.data}
    return {"data": task.data, "predictions": [_prediction(task.data["text"], task.suggestions)]}


def _prediction(text: str, suggestions: Sequence[Span]) -> dict[str, Any]:
    return {
        "model_version": SUGGESTIONS_VERSION,
        "score": sum(span.score for span in suggestions) / max(len(suggestions), 1),
        "result": to_result(text, suggestions),
    }
