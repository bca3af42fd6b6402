"""The few things that the workbench asks of a Label Studio server."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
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
    has_suggestions: bool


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
        with self._explained():
            # A repeated import would double its tasks, so the SDK must never retry.
            self._sdk = LabelStudio(  # type: ignore[no-untyped-call]
                base_url=self.url, api_key=token, max_retries=0, httpx_client=self._http()
            )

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
        form = {"email": email, "password": password, "csrfmiddlewaretoken": visitor.cookies.get("csrftoken")}
        return visitor.post(page, data=form, headers={"Origin": urlsplit(self.url)._replace(path="").geturl()})

    def projects(self) -> list[Project]:
        with self._explained():
            return list(map(_project, self._sdk.projects.list(page_size=100)))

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

    def tasks(self, project: Project) -> list[Task]:
        found: dict[int, Task] = {}
        with self._explained():
            # With `include`, the server would strip annotations of their results.
            listed: Iterable[Any] = self._sdk.tasks.list(project=project.id, page_size=TASKS_PER_REQUEST, fields="all")
            for task in listed:
                raw = task.model_dump(mode="json", warnings=False)
                suggested = any(one["model_version"] == SUGGESTIONS_VERSION for one in raw["predictions"])
                found[raw["id"]] = Task(raw["id"], raw["created_at"], raw["data"], list(raw["annotations"]), suggested)
        return [found[id] for id in sorted(found)]

    def add_tasks(self, project: Project, tasks: Sequence[NewTask]) -> None:
        """Suggestions travel inside their task, so neither can arrive without the other."""
        with self._explained():
            for first in range(0, len(tasks), TASKS_PER_REQUEST):
                batch = [_task_json(task) for task in tasks[first : first + TASKS_PER_REQUEST]]
                self._sdk.projects.import_tasks(project.id, request=batch)  # type: ignore[arg-type]

    def prefill_suggestions(self, project: Project) -> None:
        """Possible only once the project holds some."""
        with self._explained():
            self._sdk.projects.update(project.id, model_version=SUGGESTIONS_VERSION)

    def delete_untouched_task(self, task: Task) -> None:
        """Looks again first, since someone may have submitted it after it was listed."""
        with self._explained():
            if not self._sdk.tasks.get(str(task.id)).total_annotations:
                self._sdk.tasks.delete(str(task.id))


def _project(found: Any) -> Project:
    return Project(found.id, str(found.created_at), found.description or "", found.label_config, found.model_version)


def _task_json(task: NewTask) -> dict[str, Any]:
    if not task.suggestions:
        return {"data": task.data}
    prediction = {
        "model_version": SUGGESTIONS_VERSION,
        "score": sum(span.score for span in task.suggestions) / len(task.suggestions),
        "result": to_result(task.data["text"], task.suggestions),
    }
    return {"data": task.data, "predictions": [prediction]}
