import shutil

import pytest

from annotation.formats import read_label_files
from workbench.adjudication.downloads import DOWNLOADS

TEXT = "🧪 Films of PEO and PVA were cast."


@pytest.mark.parametrize("format", DOWNLOADS)
def test_downloaded_labels_read_back(workspace, desk, site, tmp_path, format):
    address = f"/adjudication/downloads/settled/{format}"
    assert address in site.get("/adjudication/downloads").text
    assert "no labels to export yet" in site.get(address).text
    desk.label(TEXT, "annotator-a", "PEO", "PVA")
    desk.label(TEXT, "annotator-b", "PEO")
    peo, both = desk.spans(TEXT, "PEO"), desk.spans(TEXT, "PEO", "PVA")
    for whose, expected in (("settled", {None: peo}), ("everyone", {"annotator-a": both, "annotator-b": peo})):
        answer = site.get(f"/adjudication/downloads/{whose}/{format}")
        path = tmp_path / answer.headers["Content-Disposition"].partition("filename=")[2]
        path.write_bytes(answer.data)
        if path.suffix == ".zip":
            shutil.unpack_archive(path, path := path.with_suffix(""))
        (found,) = read_label_files([path], workspace.guidelines.ontology).texts
        assert (found.text, {one.annotator: one.spans for one in found.annotations}) == (TEXT, expected)
