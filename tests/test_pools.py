import pytest
from support import IRIS, saved

from weka_ebal.bridge.learners.learner import learner
from weka_ebal.bridge.runtime.jvm import class_name
from weka_ebal.errors import InputError
from weka_ebal.methods.pool import Pool, load_pool


def short_name(java_object):
    return class_name(java_object).rpartition(".")[2]


def live_options(command):
    live = learner(command).untrained()
    match short_name(live):
        case "SMO":
            kernel = live.getKernel()
            getters = ("getExponent", "getGamma", "getOmega", "getSigma", "getCacheSize")
            shape = [getattr(kernel, getter)() for getter in getters if hasattr(kernel, getter)]
            return "SMO", live.getC(), short_name(kernel), *shape
        case "IBk":
            search = live.getNearestNeighbourSearchAlgorithm()
            return (
                "IBk",
                live.getKNN(),
                short_name(search),
                short_name(search.getDistanceFunction()),
            )
        case "J48":
            return "J48", round(float(live.getConfidenceFactor()), 6), live.getMinNumObj()
        case "NaiveBayes":
            return "NaiveBayes", live.getUseKernelEstimator(), live.getUseSupervisedDiscretization()
    search = live.getSearch()
    direction = search.getDirection().getSelectedTag().getID()
    return (
        short_name(live),
        live.getCrossVal(),
        short_name(search),
        direction,
        search.getSearchTermination(),
    )


@pytest.mark.parametrize("name", ["paper", "fast"])
def test_live_weka_objects_have_the_options_of_table_ii(name):
    pool = load_pool(name)
    assert [live_options(member) for member in pool.members] == [
        ("SMO", 1.0, "PolyKernel", 1.0, 250007),
        ("SMO", 0.8, "PolyKernel", 1.0, 250007),
        ("SMO", 1.0, "NormalizedPolyKernel", 2.0, 250007),
        ("SMO", 1.0, "RBFKernel", 0.01, 250007),
        ("SMO", 1.0, "Puk", 1.0, 1.0, 250007),
        ("IBk", 1, "LinearNNSearch", "EuclideanDistance"),
        ("IBk", 3, "LinearNNSearch", "EuclideanDistance"),
        ("IBk", 3, "LinearNNSearch", "ManhattanDistance"),
        ("IBk", 5, "LinearNNSearch", "EuclideanDistance"),
        ("IBk", 5, "LinearNNSearch", "ManhattanDistance"),
        ("J48", 0.25, 2),
        ("J48", 0.20, 2),
        ("J48", 0.10, 2),
        ("J48", 0.05, 2),
        ("NaiveBayes", False, False),
        ("NaiveBayes", True, False),
        ("NaiveBayes", False, True),
        ("DecisionTable", 1, "BestFirst", 1, 5),
        ("DecisionTable", 1, "BestFirst", 1, 3),
        ("DecisionTable", 1, "BestFirst", 1, 7),
    ]
    assert live_options(pool.main) == ("J48", 0.05, 2)
    assert pool.votes_needed == 15


@pytest.mark.parametrize(
    ("size", "agreement", "needed"),
    [(10, 0.7, 7), (3, 2 / 3, 2), (25, 0.28, 7), (7, 0.75, 6), (5, 1, 5), (4, 1e-9, 1)],
)
def test_votes_needed_is_the_ceiling_of_the_exact_share(size, agreement, needed):
    assert Pool(("J48",) * size, agreement=agreement).votes_needed == needed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("members = ['J48']\nagreement = 75", "Write 75% as 0.75"),
        ("member = ['J48']", "'member' is not a pool setting"),
        ("members = []", "from 1 to"),
        ("members = [3]", "Weka command line"),
        ("members = 'J48'", "must be a list"),
        ("members = [J48]", "line 1"),
        ("format = 2\nmembers = ['J48']", "newer format"),
    ],
)
def test_a_bad_pool_file_names_its_fault(text, cause):
    with pytest.raises(InputError, match=cause):
        load_pool(saved("pool.toml", text))


@pytest.mark.parametrize(
    ("member", "cause"),
    [
        ("weka.classifiers.trees.J49", "J49"),
        ("weka.classifiers.trees.J48 -Z 3", "-Z"),
        ("weka.classifiers.trees.J48 -C often", "often"),
        ("weka.clusterers.EM", "weka.clusterers.EM"),
        ("", "empty"),
    ],
)
def test_a_misspelt_member_stops_the_run_before_any_fold(ebal, member, cause):
    pool = saved("pool.toml", f"members = ['NaiveBayes', '{member}']")
    result = ebal("experiment", IRIS, "--out", "out", "--pool", pool, status=2)
    assert cause in result.err
    assert len(result.err.splitlines()) == 1
