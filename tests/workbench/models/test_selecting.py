from annotation.progress import SILENT
from workbench.selection.aims import Aim
from workbench.selection.choosing import select
from workbench.store.documents import Paper, add_paper


def test_a_trained_model_prefers_what_is_unlike_its_training(trained, rows):
    for row in rows(100, 110):
        add_paper(trained.db, Paper(row["text"], row["id"]), "a file")
    strange = "Polyimide, PEDOT:PSS and P3HT with 5 wt% TiO2 give a band gap of 1.9 eV and a Tg of 80 °C."
    add_paper(trained.db, Paper(strange, "strange"), "a file")
    for strategy in ("default", "uncertainty"):
        (pick,) = select(trained, SILENT, 1, strategy)
        assert trained.db.table("documents").get(pick.document)["id"] == "strange"
        assert pick.reason.startswith("The model is unsure of “")


def test_an_adopted_model_chooses_under_the_workspaces_labels(workspace, bad_checkpoint, cli):
    cli("models", "adopt", bad_checkpoint)
    add_paper(workspace.db, Paper("Polymer films were cast."), "a file")
    (pick,) = select(workspace, SILENT, 1, aim=Aim(label="ORGANIC_MATERIAL"))
    assert "The model is unsure of “" in pick.reason
