"""Public data that users may fetch. Each file is pinned to a commit and a hash."""

import hashlib
import shlex
from dataclasses import dataclass
from pathlib import Path

from annotation.progress import SILENT, Progress
from guidelines.errors import UserError

GITHUB_FILES = "https://raw.githubusercontent.com"
LARGEST_FILE_BYTES = 20_000_000
TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class PublicFile:
    path: str
    sha256: str
    command: str
    """The workbench command that takes the file in, with {} for its path."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class PublicSet:
    name: str
    description: str
    credit: str
    licence: str
    repository: str
    commit: str
    files: tuple[PublicFile, ...]

    @property
    def page(self) -> str:
        return f"https://github.com/{self.repository}/tree/{self.commit}"


POLYMER_ABSTRACTS = PublicSet(
    name="polymer-abstracts",
    description="PolymerAbstracts: abstracts labelled with the polymer ontology, in train, dev and test splits.",
    credit="Labelled by Shetty et al., npj Computational Materials 9, 52 (2023).",
    licence="Georgia Tech Research Corporation's General Public Use License Agreement: non-commercial. "
    "The abstracts' text stays its publishers'.",
    repository="Ramprasad-Group/polymer_information_extraction",
    commit="418b726593f9a0167bf1ee6d37d3877b38df7fa3",
    files=tuple(
        PublicFile(f"data/PolymerAbstracts/{split}.json", sha256, f"labels import {{}} --split {split}")
        for split, sha256 in (
            ("train", "ccd1f3ecb7dcc628f81d0131ae48315eee51fbb394f1514c7b81e5d97d1d8a50"),
            ("dev", "71f0853399db0edb5ccc982d24f3b0d4f8b973bb3b6a3ba75e455a9a874b2786"),
            ("test", "01fcea16ef8672b8f46e285d6d7603d81c43874df617ec5dc18e8b547f73e209"),
        )
    ),
)
POLYMER_NAMES = PublicSet(
    name="polymer-names",
    description="A dictionary of 1,690 polymers with their other names and, for most, a SMILES string.",
    credit="Published by Pranav Shetty with PolymerSolarCellsML.",
    licence="MIT, copyright 2024 Pranav Shetty.",
    repository="pranav-s/PolymerSolarCellsML",
    commit="d20c5a8a689e756e11d1ac5544e7a9ed8772d32e",
    files=(
        PublicFile(
            "metadata/normalized_polymer_dictionary.json",
            "79365d14748bcee9beddad73ff6ccf2315799e2f9579cf350f761c1851675526",
            "dictionary add {}",
        ),
    ),
)
PUBLIC_SETS = {public.name: public for public in (POLYMER_ABSTRACTS, POLYMER_NAMES)}


def terms(public: PublicSet) -> str:
    return (
        f"{public.description}\nCredit: {public.credit}\nLicence: {public.licence}\n"
        f"Source, with the licence in full: {public.page}\n"
    )


def fetch(public: PublicSet, folder: Path, mirror: str = GITHUB_FILES, progress: Progress = SILENT) -> list[str]:
    """Download the files that the folder lacks, and return the commands that take the set in."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "TERMS.txt").write_text(terms(public), "utf-8")
    progress.stage(f"Downloading {public.name}", len(public.files))
    for file in public.files:
        target = folder / file.name
        if not target.exists():
            content = _download(f"{mirror.rstrip('/')}/{public.repository}/{public.commit}/{file.path}", file.sha256)
            draft = target.with_suffix(".part")
            draft.write_bytes(content)
            draft.replace(target)
        elif hashlib.sha256(target.read_bytes()).hexdigest() != file.sha256:
            raise UserError(f"{target} differs from the published file. Move it away to download that again.")
        progress.advance()
    return [file.command.format(shlex.quote(str(folder / file.name))) for file in public.files]


def _download(url: str, sha256: str) -> bytes:
    import httpx

    content = bytearray()
    try:
        with httpx.stream("GET", url, follow_redirects=True, timeout=TIMEOUT_SECONDS) as response:
            if not response.is_success:
                raise httpx.HTTPError(f"the server answered {response.status_code} {response.reason_phrase}")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > LARGEST_FILE_BYTES:
                    break
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise UserError(
            f"{url} cannot be downloaded: {str(error) or type(error).__name__}. Check the connection and try "
            "again; finished files are kept. A proxy is set with HTTPS_PROXY, and another server with --mirror."
        ) from error
    if hashlib.sha256(content).hexdigest() != sha256:
        raise UserError(
            f"{url} is not the published file: its SHA-256 is not {sha256}. It was not saved. "
            "A proxy or a network's sign-in page may have answered in its place; try again from another network."
        )
    return bytes(content)
