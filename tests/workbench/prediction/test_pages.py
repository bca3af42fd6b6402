from annotation.progress import SILENT
from workbench.prediction.predictors import train_as_job


def test_pages_say_so_when_there_is_nothing(site):
    assert "No predictor has been trained yet" in site.get("/prediction/").text
    assert "No reported polymer lacks" in site.get("/prediction/structures").text
    assert "Too few points" in site.post("/prediction/train", follow_redirects=True).text
    assert site.get("/prediction/table?format=csv").text.count("\n") == 1


def test_from_a_file_to_a_prediction_by_keyboard(page, series_file, workspace, monkeypatch):
    def run_at_once(title, operation, **arguments):
        own = type(workspace)(workspace.root)
        return train_as_job(own, SILENT, **arguments)

    monkeypatch.setattr("workbench.site.prediction.run_in_background", run_at_once)
    page.goto("/prediction/")
    page.set_input_files("[type=file]", series_file)
    page.press("[name=unit]", "Enter")
    page.get_by_text("from 28 structures in series.csv").wait_for()

    page.goto("/prediction/1")
    page.locator(".plot .point").nth(27).wait_for()
    assert "<b>polymer" in page.inner_text("table")
    page.keyboard.type("CCO\n")
    assert "two open ends" in page.get_by_role("alert").inner_text()
    page.fill("#smiles", "*CC(*)C(=O)OCCCCCCCC")
    page.keyboard.press("Enter")
    assert "95% interval" in page.get_by_role("status").inner_text()


def test_a_refused_smiles_stays_in_its_field(page, cli, jsonl):
    spans = [(0, 11, "POLYMER"), (18, 20, "PROPERTY_NAME"), (24, 29, "PROPERTY_VALUE")]
    spans = [dict(zip(("start", "end", "label"), span, strict=True)) for span in spans]
    cli("labels", "import", jsonl("a.jsonl", [{"text": "Polyzorbene has a Tg of 40 °C.", "spans": spans}]))
    cli("extract")
    page.goto("/prediction/structures")
    page.locator("[name=smiles]:focus").wait_for()
    page.keyboard.type("*CC(F)\n")
    assert "two open ends" in page.get_by_role("alert").inner_text()
    page.locator("[name=smiles]:focus").press("End")
    page.keyboard.type("*\n")
    page.get_by_text("No reported polymer lacks").wait_for()
    assert "*CC(F)*" in cli("prediction", "table").stdout
