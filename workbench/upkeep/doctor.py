"""What is wrong with a workspace or this computer, and how to mend it."""

import os
import shlex
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from annotation.progress import SILENT
from guidelines.dictionaries import load_terms
from guidelines.extras import EXTRAS, install_line
from guidelines.topics import load_topic_words
from training.recipes import FAST, recipe_for
from workbench.faults import MEND_DAMAGE, explain
from workbench.labelstudio import install, server
from workbench.models.current import chosen_model, model_folder, open_registered
from workbench.models.encoders import locate_encoder
from workbench.secrets import SECRETS_FILE, read_secret
from workbench.settings import DEFAULT_ENCODER, SETTINGS_FILE
from workbench.store.database import DATABASE_FILE, FORMAT_VERSION, connect, require_sound
from workbench.store.migrations import missing_parts
from workbench.store.models import all_models
from workbench.store.users import all_accounts, operators
from workbench.workspace import Workspace

GIGABYTE = 2**30
# Training the default encoder keeps about this much in checkpoints.
COMFORTABLE_BYTES = 5 * GIGABYTE
LEAST_BYTES = GIGABYTE // 10
HUB_SECONDS = 10

State = Literal["ok", "note", "fault"]
Verdict = tuple[State, str] | tuple[State, str, str]


@dataclass(frozen=True)
class Finding:
    check: str
    state: State
    found: str
    mend: str = ""
    """Empty where `found` says that too."""


def examine(root: Path) -> Iterator[Finding]:
    """Outside a workspace, with none named, it checks the computer alone."""
    if root == Path() and not (root / SETTINGS_FILE).exists():
        yield Finding("workspace", "note", "This folder is none.", "Name one with -w, or run `workbench init DIR`.")
        yield _check("Label Studio", _installation)
        yield _check("encoder", partial(_encoder, DEFAULT_ENCODER, DEFAULT_ENCODER))
    elif (opening := _check("workspace", partial(_opens, root))).state == "fault":
        yield opening
    else:
        yield opening
        with closing(Workspace(root, look_for_damage=False)) as workspace:
            for name, test in WORKSPACE_CHECKS.items():
                yield _check(name, partial(test, workspace))
    yield _check("GPU", _gpu)
    yield _check("extras", _extras)


def _check(name: str, test: Callable[[], Verdict]) -> Finding:
    try:
        return Finding(name, *test())
    except Exception as error:  # A broken library must not keep the other checks from running.
        if message := explain(error):
            return Finding(name, "fault", message)
        return Finding(name, "fault", f"{type(error).__name__}: {error}", "Install the workbench again.")


def _opens(root: Path) -> Verdict:
    with closing(Workspace(root)) as workspace:
        _ = workspace.settings
        require_sound(workspace.db.conn, workspace.root / DATABASE_FILE, with_indexes=True)
        if missing := missing_parts(workspace.db.conn):
            return "fault", f"The database lacks {', '.join(missing)}.", MEND_DAMAGE
        if orphan := workspace.db.execute("pragma foreign_key_check").fetchone():
            return "fault", f"A row of the table {orphan[0]} refers to one that {orphan[2]} lacks.", MEND_DAMAGE
        return "ok", f"{workspace.root}, format {FORMAT_VERSION}. Its database passes the integrity check."


def _guidelines(workspace: Workspace) -> Verdict:
    guidelines = workspace.guidelines
    _ = guidelines.text, load_topic_words(guidelines)
    return "ok", f"{len(guidelines.ontology.labels)} labels and {len(load_terms(guidelines)):,} dictionary terms."


def _models(workspace: Workspace) -> Verdict:
    if (model := chosen_model(workspace)) is None:
        return "ok", "None yet."
    open_registered(workspace, model)
    if lost := [each.name for each in all_models(workspace.db) if not model_folder(workspace, each.name).is_dir()]:
        return (
            "note",
            f"{model.name} loads, but {', '.join(lost)} cannot be found.",
            "Copy them from a backup if needed.",
        )
    return "ok", f"{model.name} loads."


def _secrets(workspace: Workspace) -> Verdict:
    read_secret(workspace, server.TOKEN_SECRET)
    private = [workspace.root / name for name in (SECRETS_FILE, DATABASE_FILE, server.DATA_FOLDER)]
    exposed = [path for path in private if path.exists() and path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)]
    if exposed and os.name == "posix":
        return (
            "fault",
            "Other users of this computer can get at them.",
            f"Run: chmod go= {shlex.join(map(str, exposed))}",
        )
    return "ok", "Only their owner can read them."


def _users(workspace: Workspace) -> Verdict:
    accounts = all_accounts(workspace.db)
    if not accounts:
        return "ok", "None yet. `workbench serve` makes an operator."
    if not operators(workspace.db):
        return "note", "None is an operator.", "Run `workbench users role NAME operator`."
    return "ok", f"{len(accounts)} in all. Operators: {', '.join(each.name for each in operators(workspace.db))}."


def _disk(workspace: Workspace) -> Verdict:
    free = shutil.disk_usage(workspace.root).free
    found = f"{free / GIGABYTE:,.1f} GB are free."
    if free < COMFORTABLE_BYTES:
        return "fault" if free < LEAST_BYTES else "note", found, "Make room, or move the workspace to a larger disk."
    return "ok", found


def _label_studio(workspace: Workspace) -> Verdict:
    if workspace.settings.label_studio.url or server.running_url(workspace):
        from workbench.labelstudio.connection import label_studio

        with label_studio(workspace, SILENT) as client:
            client.emails()
            return "ok", f"It answers at {client.url} and takes the token."
    if (database := workspace.root / server.DATA_FOLDER / install.DATABASE_FILE).exists():
        with closing(connect(database)) as connection:
            require_sound(connection, database)
    return _installation()


def _installation() -> Verdict:
    if install.installation().is_complete:
        return "ok", f"Version {install.VERSION} is installed. `workbench serve` runs it."
    return "note", "It is not installed.", "`workbench serve` installs it, which takes 1 GB and a connection."


def _own_encoder(workspace: Workspace) -> Verdict:
    name = workspace.settings.training.encoder
    return _encoder(name, locate_encoder(workspace, name)[0])


def _encoder(name: str, located: str) -> Verdict:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache

    source = recipe_for(located).source
    mend = f"Connect, or set training.encoder in {SETTINGS_FILE} to a downloaded folder, to compact, or to fast."
    weights = ("model.safetensors", "pytorch_model.bin")
    if (folder := Path(source)).is_dir():
        for needed in (("config.json",), weights, ("tokenizer.json", "vocab.txt", "vocab.json")):
            if not any(any(folder.glob(f"{file}*")) for file in needed):
                return "fault", f"The folder {folder} lacks {' or '.join(needed)}.", "Copy the whole model into it."
        return "ok", f"{name} is in {folder}."
    try:
        if any(isinstance(try_to_load_from_cache(source, file), str) for file in weights):
            return "ok", f"{name} is downloaded."
        get_hf_file_metadata(hf_hub_url(source, "config.json"), timeout=HUB_SECONDS)
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        found = f"{source} is not on this computer, and the Hugging Face hub did not give it ({type(error).__name__})."
        if name == FAST:
            return "note", found, "fast trains without it, a little less accurately. Train again once connected."
        return "fault", found, mend
    return "ok", f"{name} is on the Hugging Face hub. The first training downloads it."


def _gpu() -> Verdict:
    import torch

    if torch.cuda.is_available():
        # A card that this build of torch has no code for shows only when it is used.
        (torch.ones(2, device="cuda") * 2).sum().item()
        return "ok", f"{torch.cuda.get_device_name()} works."
    if shutil.which("nvidia-smi"):
        mend = "Install the build of torch for your driver's CUDA version: https://pytorch.org/get-started/locally/"
        return "note", f"NVIDIA's driver is installed, but torch {torch.__version__} finds no GPU.", mend
    return "note", "There is none, so models run on the processor.", "The encoders compact and fast are made for that."


def _extras() -> Verdict:
    if missing := [library for library in EXTRAS if find_spec(library) is None]:
        lines = "\n".join(dict.fromkeys(map(install_line, missing)))
        return "note", f"Not installed: {', '.join(missing)}. Where a command asks for one, run its line:", lines
    return "ok", f"Installed: {', '.join(EXTRAS)}."


WORKSPACE_CHECKS: dict[str, Callable[[Workspace], Verdict]] = {
    "guidelines": _guidelines,
    "models": _models,
    "secrets": _secrets,
    "users": _users,
    "disk": _disk,
    "Label Studio": _label_studio,
    "encoder": _own_encoder,
}
