"""Installs HEAD from a wheel and from a git URL, and runs the demo in each: python -m benchmarks.installing"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from workbench.addresses import free_port

CHECKOUT = Path(__file__).resolve().parents[1]
HELP_SECONDS = 0.3
# Nothing of the checkout may be found by way of these.
CLEAN = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}


def run(*command: object, folder: Path) -> float:
    began = time.perf_counter()
    subprocess.run(list(map(str, command)), cwd=folder, env=CLEAN, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def requirement(source: str, folder: Path) -> str:
    url = f"git+{CHECKOUT.as_uri()}"
    if source == "git":
        return url
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", url, folder=folder)
    return str(next(folder.glob("*.whl")))


def visit(printed: str) -> int:
    """Signs in, and opens every page of the menu and Label Studio's sign-in page."""
    site, password, label_studio = re.findall(r"Workbench: +(\S+)\n.* password (\S+)\nLabel Studio: (\S+)", printed)[0]
    with httpx.Client(base_url=site, follow_redirects=True, trust_env=False, timeout=120) as client:
        token = re.findall(r'name="csrf_token" value="(.*?)"', client.get("/sign-in").text)[0]
        home = client.post("/sign-in", data={"name": "operator", "password": password, "csrf_token": token})
        pages = re.findall(r'class="nav-link" href="(.*?)"', home.raise_for_status().text)
        for page in (*pages, label_studio):
            text = client.get(page).raise_for_status().text
            for asset in re.findall(r'(?:src|href)="(/[^"]*\.(?:js|css))"', text if page in pages else ""):
                client.get(asset).raise_for_status()
    return len(pages)


def try_demo(workbench: Path, folder: Path) -> str:
    ports = ["--port", str(free_port()), "--label-studio-port", str(free_port())]
    began, printed = time.perf_counter(), ""
    with subprocess.Popen(
        [workbench, "demo", *ports], cwd=folder, env=CLEAN, stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            for line in demo.stdout or ():
                printed += line
                if "Ctrl+C" in line:
                    seconds = time.perf_counter() - began
                    return f"the demo is ready in {seconds:.0f} s, and its {visit(printed)} pages open"
        finally:
            demo.terminate()
    sys.exit("The demo stopped before it was ready.")


def check(source: str, folder: Path) -> None:
    run(sys.executable, "-m", "venv", "environment", folder=folder)
    programs = folder / "environment" / "bin"
    pinned = ("--constraint", CHECKOUT / "constraints.txt")
    seconds = run(
        programs / "pip", "install", "--quiet", "--no-compile", *pinned, requirement(source, folder), folder=folder
    )
    print(f"{source}: installed in {seconds:.0f} s; {try_demo(programs / 'workbench', folder)}", flush=True)
    run(programs / "workbench", "-w", "demo-workspace", "doctor", folder=folder)
    median = statistics.median(run(programs / "workbench", "--help", folder=folder) for _ in range(9))
    print(f"{source}: doctor finds no fault; --help takes {median:.2f} s (target: under {HELP_SECONDS})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("wheel", "git"))
    only = parser.parse_args().only
    for source in [only] if only else ["wheel", "git"]:
        with tempfile.TemporaryDirectory() as folder:
            check(source, Path(folder))


if __name__ == "__main__":
    main()
