def queued(lab, *options):
    return [(one["document"], one["kind"]) for one in lab.json("review", "queue", *options)]


def test_outliers_are_queued_until_decided(lab):
    lab.measure("polystyrene", [100, 101, 99, 100, 110, 100, 373, -100])
    lab.measure("polyimide", [100, 100, 100, 100, 100, 400], prefix="family")
    lab.measure("P1", [100, 100, 100, 100, 100, 400], prefix="code")
    lab.extract(filled="<M Polystyrene> with 5 wt% <I SiO2> has a <P Tg> of <V 200 °C>.")
    assert queued(lab) == [("p6", "outlier"), ("p7", "outlier")]
    assert lab.json("review", "queue")[0]["reason"] == "The median of 8 papers is 100 °C."
    lab.decide("confirm", "p6")
    lab.decide("reject", "p7")
    assert queued(lab) == queued(lab, "--refresh") == []
    lab.cli("review", "undo", 1)
    assert queued(lab) == [("p6", "outlier")]


def test_values_that_vary_by_decades_are_compared_by_their_ratio(lab):
    lab.measure("PEO", ["1e-5", "1e-4", "3e-5", "2e-4", "5e-6", "1e-3", "1e-13"], "ionic conductivity", "S/cm")
    lab.extract()
    assert queued(lab) == [("p6", "outlier")]


def test_a_contradiction_ends_when_either_side_is_mended(lab):
    lab.measure("PMMA", [105, 15])
    lab.measure("PVC", [80, 85], prefix="alike")
    lab.extract(
        cold="<M Nafion> has a <P proton conductivity> of <V 0.01 S/cm> at 20 °C.",
        hot="<M Nafion> gives a <P proton conductivity> of <V 0.2 S/cm> at 90 °C.",
    )
    assert sorted(queued(lab)) == [("p0", "contradiction"), ("p1", "contradiction")]
    lab.decide("confirm", "p0")
    assert queued(lab) == [("p1", "contradiction")]
    lab.cli("review", "undo", 1)
    lab.decide("edit", "p1", "--value", "115")
    assert queued(lab) == []
