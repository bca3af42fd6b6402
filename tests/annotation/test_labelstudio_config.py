from xml.etree.ElementTree import fromstring

from annotation.labelstudio.config import instructions_html, label_config
from guidelines.ontology import Label, Ontology


def labels(config):
    return [label.attrib for label in fromstring(config).iter("Label")]


def test_labels_have_distinct_colours_and_hotkeys_and_descriptions_stay_text():
    ontology = Ontology(name="o", labels=[Label(name=f"L{n}", description='a < b & "c"') for n in range(10)])
    found = labels(label_config(ontology))
    assert len({label["background"] for label in found}) == len({label["hotkey"] for label in found}) == 10
    assert found[0]["hint"] == 'a < b & "c"'


def test_a_renamed_label_stays_in_the_screen_and_a_removed_one_does_not():
    before = label_config(Ontology(name="o", labels=[Label(name="OLD"), Label(name="GONE")]))
    after = label_config(Ontology(name="o", labels=[Label(name="NEW", aliases=["OLD"])]), before)
    assert [label["value"] for label in labels(after)] == ["NEW", "OLD"]


def test_html_in_guidelines_stays_text():
    html = instructions_html("<script>x</script> [a](javascript:x)\n\n| a |\n|---|\n| Tg < 50 |")
    assert "<script" not in html
    assert "href" not in html
    assert "<td>Tg &lt; 50</td>" in html
