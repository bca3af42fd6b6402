import pytest

from guidelines.errors import UserError
from guidelines.loader import STARTERS, Guidelines
from guidelines.properties import load_properties
from workbench.plots import drawing
from workbench.plots.distribution import distribution
from workbench.plots.pairs import find_pairs, pair_figure
from workbench.plots.presets import PRESETS_FILE, load_presets, parse_plot
from workbench.plots.years import by_year
from workbench.search.selecting import open_search

PAIR = {"property": "tensile strength", "against": "elongation"}


def paired(corpus, **settings):
    with open_search(corpus.workspace) as search:
        query, settings = parse_plot("pair", PAIR | settings)
        pairs = find_pairs(search, query, settings)
        return pairs, [(row["x"], row["y"]) for row in pairs.rows()], pair_figure(pairs, settings, "/")


def test_values_pair_only_within_one_sample_of_one_paper(tensile):
    pairs, points, figure = paired(tensile, scale="log", against_scale="log")
    assert points == [(10, 100), (100, 10), (20, 50), (500, 2), (40, 25)]
    assert pairs.ambiguous == 2
    assert pairs.fit.said == "Least squares: log₁₀ y = -1 log₁₀ x + 3; r = -1.00, n = 5."
    assert pairs.fit.y == pytest.approx([100, 2])
    assert figure["layout"]["yaxis"]["title"]["text"] == "tensile strength (MPa)"
    assert "&lt;b&gt;B" in figure["data"][0]["hovertext"][1]


def test_values_in_one_sentence_pair_before_any_others(corpus):
    def said(sentence, strengths, elongations):
        sides = (("tensile strength", "MPa", strengths), ("elongation at break", "percent", elongations))
        return [
            {"material": "A", "property": name, "unit": unit, "value": value, "sentence_start": sentence}
            for name, unit, values in sides
            for value in values
        ]

    corpus.paper("best first", *said(0, [50], []), *said(1, [10], [1]), *said(2, [50], [5]), *said(3, [50], [5]))
    corpus.paper("one more", *said(0, [99], []), *said(1, [20], [2]))
    corpus.paper("equal", *said(0, [30, 40], [3, 3]))
    corpus.paper("rest apart", *said(0, [60], [6]), *said(1, [70], []), *said(2, [], [7]))
    corpus.publish()
    pairs, points, _ = paired(corpus)
    assert (points, pairs.ambiguous) == ([(1, 10), (5, 50), (2, 20), (3, 30), (3, 40), (6, 60), (7, 70)], 0)


def test_ranges_and_bounds_are_drawn_as_such_and_never_fitted(corpus, site):
    strength = {"material": "A", "property": "tensile strength", "unit": "MPa"}
    elongation = {"material": "A", "property": "elongation at break", "unit": "percent", "value": 5}
    corpus.paper("range", strength | {"low": 10, "high": 1000}, elongation)
    corpus.paper("bound", strength | {"value": 7, "qualifier": "above"}, elongation)
    corpus.paper("flagged", strength | {"value": 1e9, "flag": "implausible"}, elongation)
    corpus.publish()
    pairs, points, figure = paired(corpus, scale="log", x_min=1)
    (trace,) = figure["data"]
    assert (points, pairs.fit, trace["y"]) == ([], None, pytest.approx([100, 7]))
    assert trace["error_y"]["array"] == pytest.approx([900, 0])
    assert paired(corpus, min=8)[0].ranges.total == 1
    shown = site.get("/plots/pair", query_string=PAIR).text
    assert all(words in shown for words in ("2 pairs with a range or a bound", "above 7 MPa"))


def test_a_range_or_a_region_narrows_the_pairs_without_changing_them(tensile):
    assert paired(tensile, min=0.008, max=0.03, unit="GPa")[1] == [(100, 0.01), (40, 0.025)]
    pairs, points, _ = paired(tensile, x_max=40, y_min=20, fit="proportional")
    assert points == [(10, 100), (20, 50), (40, 25)]
    assert pairs.fit.slope == 2.5
    assert paired(tensile, x_max=20)[0].fit is None


def test_a_distribution_holds_only_single_trusted_values(papers):
    with open_search(papers.workspace) as search:
        plot = distribution(search, *parse_plot("distribution", {"property": "Tg", "unit": "K"}), "/")
    medians = {group.name: (group.spread.points, group.spread.median) for group in plot.groups}
    assert medians == {"polymethacrylate": (2, pytest.approx(385.65)), "styrenic polymer": (1, 373.15)}
    assert (plot.axis.title, plot.axis.left_out, plot.axis.is_log) == ("glass transition temperature (K)", 4, False)


def test_wide_values_get_a_log_axis_and_statistics_use_the_points_not_drawn(corpus):
    values = [0, *(10 ** (-step / 500) for step in range(2501))]
    corpus.paper("d", *({"property": "ionic conductivity", "unit": "S/cm", "value": value} for value in values))
    corpus.publish()
    with open_search(corpus.workspace) as search:
        plot = distribution(search, *parse_plot("distribution", {"property": "ionic conductivity"}), "/")
    assert (plot.figure["layout"]["xaxis"]["type"], plot.axis.left_out) == ("log", 1)
    assert len(plot.figure["data"][1]["x"]) == drawing.MOST_POINTS
    assert (plot.groups[0].spread.points, plot.groups[0].spread.median) == (2501, pytest.approx(10**-2.5))


def test_years_split_by_the_words_of_a_preset(tensile):
    preset = next(one for one in load_presets(tensile.workspace.guidelines) if one.kind == "years")
    query, settings = parse_plot("years", preset.settings | {"property": "tensile strength"})
    with open_search(tensile.workspace) as search:
        plot = by_year(search, query, settings, "/", dict.fromkeys(settings.series(), "/"))
    assert {series.name: series.years for series in plot.series} == {
        "Fullerene": [{"year": 2002, "records": 2, "papers": 1, "median": 26, "highest": 50}],
        "Non-fullerene": [{"year": 2002, "records": 2, "papers": 1, "median": 25, "highest": 25}],
    }
    assert (plot.undated, plot.unsorted) == (7, 2)


@pytest.mark.parametrize("path", sorted(STARTERS.glob(f"*/{PRESETS_FILE}")), ids=lambda path: path.parent.name)
def test_presets_name_properties_of_their_own_table(path):
    guidelines = Guidelines(path.parent)
    named = {preset.settings.get(part) for preset in load_presets(guidelines) for part in ("property", "against")}
    assert named - {row.name for row in load_properties(guidelines)} == {None}


def test_a_fault_in_a_teams_preset_is_named(workspace):
    (workspace.guidelines.folder / PRESETS_FILE).write_text('[[plot]]\ntitle="Mine"\nkind="pair"\nsettings={x="Tg"}')
    with pytest.raises(UserError, match=r"plots.toml, Mine: There is no filter named 'x'"):
        load_presets(workspace.guidelines)
