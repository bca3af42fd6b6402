import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from annotation.documents import Span
from annotation.labelstudio.config import instructions_html
from guidelines.errors import UserError
from workbench.guidelines.drafts import Clash, discard_draft, restore_text, save_text, undo_step
from workbench.guidelines.examples import Example, add_example, example_line, examples_in
from workbench.guidelines.labels import add_label, edit_label
from workbench.guidelines.merging import merge
from workbench.guidelines.publishing import publish
from workbench.guidelines.sections import lines_by_label
from workbench.guidelines.versions import current_version, record_current
from workbench.store.guidelines import all_versions
from workbench.workspace import Workspace


def test_every_stamped_version_is_kept_with_its_text(workspace, curator, cli, jsonl):
    def bring(text):
        cli("labels", "import", jsonl("labels.jsonl", [{"text": text, "spans": []}]))

    bring("The first abstract.")
    curator.edit_file("guidelines.md", "Spans never overlap", "Spans never touch")
    bring("The second abstract.")
    curator.reword("never touch", "never meet")
    cli("guidelines", "publish", "--by", "curator-a", "--note", "Plainer")
    history = json.loads(cli("guidelines", "history", "--json").stdout)
    assert [(row["author"], row["note"], row["documents"]) for row in history] == [
        (None, "", 1),
        (None, "", 1),
        ("curator-a", "Plainer", 0),
    ]
    assert [row["stamp"] for row in history[:2]] == [
        row["guideline_version"] for row in workspace.db["annotations"].rows
    ]
    assert "Spans never overlap" in cli("guidelines", "show", 1).stdout
    assert "+- Spans never touch" in cli("guidelines", "diff", 2).stdout
    assert "no version 4" in cli("guidelines", "show", 4, fails=True).output


def test_a_long_job_with_older_guidelines_does_not_bring_them_back(workspace, curator):
    job = Workspace(workspace.root)
    stamp = record_current(job)
    curator.reword("never overlap", "never meet")
    curator.publish()
    assert record_current(job) == stamp
    assert [version.author for version in all_versions(workspace.db)] == [None, "curator-a"]


def test_a_draft_changes_nothing_until_it_is_published(workspace, curator):
    first = current_version(workspace)
    curator.reword("never overlap", "never meet")
    assert current_version(workspace) == first
    assert curator.publish().stamp == Workspace(workspace.root).guidelines.version != first.stamp
    with pytest.raises(UserError, match="nothing to publish"):
        curator.publish()
    restore_text(workspace, 1, "curator-a")
    assert (curator.publish().number, workspace.guidelines.version) == (3, first.stamp)


def test_saves_from_two_open_editors_are_joined_or_shown_side_by_side(workspace, curator):
    opened = curator.draft
    curator.reword("never overlap", "never meet", opened)
    add_example(workspace, "Wet PVA swells.", Span(4, 7, "POLYMER"), "curator-a")
    text = curator.reword("in wt% or mol%", "in wt%", opened, "curator-b").content.text
    assert all(part in text for part in ("never meet", "mostly in wt%.", "Wet **PVA** swells"))

    with pytest.raises(Clash, match="changed by curator-a or curator-b") as refusal:
        curator.reword("never overlap", "never cross", opened, "curator-c")
    assert curator.draft.content.text == text
    assert all(part in refusal.value.text for part in ("never meet", "never cross", "Wet **PVA** swells"))
    save_text(workspace, refusal.value.text, refusal.value.draft.key, "curator-c")
    with pytest.raises(UserError, match="two readings"):
        curator.publish()


def test_nobody_publishes_or_discards_changes_that_they_have_not_seen(workspace, curator):
    seen = curator.reword("never overlap", "never meet")
    latest = curator.reword("in wt% or mol%", "in wt%", author="curator-b")
    for act in (publish, discard_draft):
        with pytest.raises(UserError, match="curator-b"):
            act(workspace, seen.key, "curator-a")
    discard_draft(workspace, latest.key, "curator-a")
    assert curator.draft.content == current_version(workspace).content
    for expected in (latest, seen):
        undo_step(workspace, curator.draft.key)
        assert curator.draft.content == expected.content


def test_publishing_keeps_edits_made_in_the_folder_meanwhile(workspace, curator):
    curator.reword("never overlap", "never meet")
    add_label(workspace, "curator-a", "SOLVENT")
    curator.edit_file("guidelines.md", "in wt% or mol%", "in wt%")
    curator.edit_file("ontology.toml", "A stated repeat unit of a polymer.", "A unit.")
    content = curator.publish().content
    assert all(part in content.text for part in ("never meet", "mostly in wt%.", "## SOLVENT"))
    assert (content.ontology.labels[2].description, content.ontology.names[-1]) == ("A unit.", "SOLVENT")

    edit_label(workspace, "curator-a", "MONOMER", description="Mine.")
    curator.edit_file("ontology.toml", "A unit.", "Theirs.")
    assert curator.draft.content.ontology.labels[2].description == "Theirs."
    assert "must be made again" in curator.draft.summary


@given(*[st.lists(st.integers(0, 5), max_size=8)] * 2)
def test_a_change_on_one_side_only_is_taken_as_it_is(base, changed):
    assert merge(base, changed, base, None) == merge(base, base, changed, None) == changed
    assert merge(base, changed, changed, None) == changed


def test_examples_go_under_their_label_once(workspace, curator):
    text = "It rained. One two three four five six seven glass slides were used. So."
    span = Span(text.index("glass"), text.index(" slides"), "INORGANIC")
    for _ in range(2):
        add_example(workspace, text, span, "curator-a", keep=False)
        add_example(workspace, "Up to 5 MPa.", Span(6, 11, "PROPERTY_VALUE"), "curator-a")
    lines = lines_by_label(curator.draft.content.text, workspace.guidelines.ontology)
    assert lines["INORGANIC_MATERIAL"][2:] == [
        "- Not *glass* in “… two three four five six seven glass slides were used.”"
    ]
    assert "</table>\n<ul>\n<li>“Up to <strong>5 MPa</strong>.”</li>\n</ul>" in instructions_html(
        curator.draft.content.text
    )


PIECES = st.sampled_from([*"a1 *_`[]()<>&\\#|-~°\n", "<b>", "&amp;", "](x)", "_{g}", "\n\n# ", "𝛼"])
WORDS = st.lists(PIECES, max_size=3).map("".join)


@given(WORDS, WORDS.filter(str.strip), WORDS, st.booleans())
def test_an_examples_text_stays_text(before, marked, after, keep):
    line = example_line(before + marked + after, Span(len(before), len(before + marked), "POLYMER"), keep)
    shown, wording = html.fromstring(instructions_html(line)), " ".join(marked.split())
    assert [element.tag for element in shown.iterdescendants()] == ["ul", "li", "strong" if keep else "em"]
    assert shown.find(".//li")[0].text == wording
    assert shown.text_content().split("“")[1].split("”")[0] in " ".join((before + marked + after).split())
    assert list(examples_in(line)) == [Example(wording, keep)]
