from annotation.progress import SILENT
from workbench.labelstudio.sync import synchronise
from workbench.store.labels import annotated_documents
from workbench.workspace import Workspace


def test_a_published_version_reaches_annotators_with_the_abstracts_to_relabel(hire, abstracts, api, cli, workspace):
    person = hire("annotator-a")
    cli("round", "start", "--size", 1)
    person.submit(person.tasks()[0], [(0, 1, "MONOMER")])
    first = workspace.guidelines.version
    cli("guidelines", "merge-label", "MONOMER", "ORGANIC_MATERIAL")
    cli("guidelines", "add-label", "SOLVENT")
    assert "that it affects: 1" in cli("guidelines", "publish").stdout
    # As at the end of a long job, which opened the workspace before that.
    synchronise(workspace, SILENT)
    project = api.get(f"/api/projects/{person.project}/").json()
    assert "<h2>SOLVENT</h2>" in project["expert_instruction"]
    assert 'value="SOLVENT"' in project["label_config"]

    assert "Round 2 has the abstracts" in cli("guidelines", "affected", "--relabel").stdout
    again = person.tasks()[1]
    assert [item["value"]["labels"] for item in again["predictions"][0]["result"]] == [["ORGANIC_MATERIAL"]]
    person.submit(again, [(0, 1, "SOLVENT")])
    cli("round", "sync")
    changed = Workspace(workspace.root).guidelines
    assert [row["guideline_version"] for row in workspace.db["annotations"].rows] == [first, changed.version]
    assert next(annotated_documents(workspace.db, changed.ontology)).settled.spans[0].label == "SOLVENT"
    assert "Chosen abstracts: 0" in cli("guidelines", "affected").stdout
