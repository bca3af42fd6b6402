import io
import os

from playwright.sync_api import expect

from annotation.progress import SILENT
from workbench.corpus.uploads import import_uploads, keep_uploads
from workbench.site import upload


def export(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_files_are_imported_through_the_browser(workspace, page):
    page.goto("/import/")
    rows = "Title,Body\nGels,Gels swell.\n1 <marquee> 2,N/A\n"
    page.set_input_files("#files", [export("rows.csv", rows), export("rows.csv", "Text\nFilms crack.\n")])
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".alert-danger")).to_contain_text("Its columns are: Title, Body", timeout=60_000)
    expect(page.locator(".alert-danger")).to_contain_text("Added 1,")

    page.set_input_files("#files", [export("rows.csv", rows)])
    page.fill("#text_column", "Body")
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".alert-success")).to_contain_text("Added 1, duplicates 0, skipped 1.", timeout=60_000)
    expect(page.locator("tbody")).to_contain_text("1 <marquee> 2")
    assert [row["text"] for row in workspace.db["corpus"].rows] == ["Films crack.", "Gels swell."]
    assert not list(workspace.runtime.glob("upload-*"))


def test_the_upload_has_its_own_size_limit(app, site, workspace, monkeypatch):
    app.config.update(WTF_CSRF_ENABLED=True, MAX_CONTENT_LENGTH=10)
    monkeypatch.setattr(upload, "UPLOAD_BYTES", 2000)
    small, large = (site.post("/import/", data={"files": (io.BytesIO(b"x" * size), "a.txt")}) for size in (100, 3000))
    assert (small.status_code, "CSRF" in small.text) == (400, True)
    assert (large.status_code, "workbench import" in large.text) == (413, True)
    assert not list(workspace.runtime.glob("upload-*"))


def test_any_file_name_stays_inside_the_workspace_and_keeps_its_ending(workspace):
    folder = keep_uploads(workspace, [(name, io.BytesIO()) for name in ("../../a.csv", "論文.csv", "x" * 300 + ".csv")])
    assert [path.suffix for path in folder.glob("*/*")] == [".csv"] * 3


def test_what_a_killed_upload_left_is_cleared_by_a_later_one(workspace):
    killed, arriving, folder = (keep_uploads(workspace, [("a.txt", io.BytesIO(b"Gels swell."))]) for _ in range(3))
    os.utime(killed, (0, 0))
    import_uploads(workspace, SILENT, str(folder), None)
    assert list(workspace.runtime.glob("upload-*")) == [arriving]
