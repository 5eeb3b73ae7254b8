"""The keys of `--json` are a public interface, which no rename of a field may change."""

from random import Random

from dslr.cli import COMMANDS
from tests.support import Case

DATA = "data.csv --target y"
SCORE = (
    "accuracy interval baseline commonest classes confusion groups mcnemar_p rows positive "
    "log_loss roc_auc brier average_precision sensitivity specificity"
)
HANDWRITING = "handwriting_features.csv handwriting_same.csv handwriting_different.csv"

# By command line, then by the path to a JSON object, its keys. Later commands read earlier output.
EXPECTED_KEYS = {
    "describe data.csv --by y": {
        "": "columns text groups",
        "columns/a": "count missing mean std min 25% 50% 75% max median variance range iqr "
        "skewness kurtosis",
        "text/y": "kind present missing unique top frequency",
        "groups/no": "columns text",
    },
    f"histogram {DATA}": {"": "ranking", "ranking/0": "feature ks cv bin_variance"},
    f"scatter {DATA}": {"": "ranking", "ranking/0": "x y r"},
    f"pairplot {DATA}": {"": "keep drop command"},
    "train data.csv --target a --model linear": {
        "holdout": "rows rms mse baseline_rms r_squared r_squared_interval"
    },
    f"train {DATA}": {
        "": "status cost epochs features set_aside training validation holdout folds split "
        "cautions suspects without_suspects coefficients evaluations",
        "evaluations/0": "split columns score",
        "holdout": SCORE,
        "holdout/classes/no": "precision recall f1 support",
    },
    "predict data.csv model.json --probabilities -o predictions.csv": {"": "columns"},
    "evaluate predictions.csv data.csv --target y --costs 1,3": {
        "": f"{SCORE} costs best_threshold best_cost cross_validated_cost cost_at_half"
    },
    "explain data.csv model.json --row 0": {
        "": "prediction probabilities scores inputs influence",
        "inputs/1": "term raw scaling x",
    },
    f"compare {DATA}": {
        "": "results evaluations metric set_aside split cautions suspects without_suspects",
        "results/0": "settings accuracy precision recall f1 roc_auc log_loss spread "
        "baseline within_noise folds sensitivity specificity training",
    },
    f"coefficients {DATA}": {
        "": "terms fit tests steps references holds_where clustered_by cautions aliased rows "
        "set_aside",
        "terms/a": "estimate std_error z p odds_ratio odds_interval",
        "tests/a": "statistic df p",
        "steps/a": "step odds_ratio odds_interval",
    },
    f"coefficients {DATA} --diagnostics --bootstrap 5": {
        "terms/a": "estimate std_error z p odds_ratio odds_interval bootstrap_std_error "
        "bootstrap_interval",
        "bootstrap": "resamples failed",
        "diagnostics": "vif hosmer_lemeshow lines fitted residuals leverage cooks_distance "
        "studentized_residuals",
        "diagnostics/hosmer_lemeshow": "statistic df p",
    },
    "coefficients data.csv --target a --model linear": {
        "terms/b": "estimate std_error t p interval"
    },
    f"trace {DATA}": {
        "": "terms steps",
        "steps/0": "classifier step theta cost gradient scores new_theta new_cost",
    },
    f"report {DATA}": {"": "summary files"},
    "sample handwriting": {"": "files"},
    f"pairs {HANDWRITING} --combine subtract --per-class 20 -o pairs.csv": {
        "": "files",
        "files/pairs.csv": "per_class features groups",
    },
    "play": {"": "about features"},
    "learn": {"": "lessons"},
    "practice": {
        "": "passed exercises problem prints finale milestones",
        "exercises/0": "name lesson status message",
        "milestones/0": "name status message",
    },
}


def get_at_path(value, path):
    for key in filter(None, path.split("/")):
        value = value[int(key) if isinstance(value, list) else key]
    return value


class JsonKeys(Case):
    def test_json_of_every_command_has_the_expected_keys(self):
        random = Random(0)
        rows = [
            [random.gauss(0, 100), random.gauss(0, 1), random.choice(["no", "yes"])]
            for _ in range(60)
        ]
        self.write([["a", "b", "y"], *rows])
        self.assertEqual({line.split()[0] for line in EXPECTED_KEYS}, set(COMMANDS))
        for line, keys_by_path in EXPECTED_KEYS.items():
            result = self.json(*line.split())
            for path, keys in keys_by_path.items():
                with self.subTest(line, path=path):
                    self.assertCountEqual(get_at_path(result, path).keys(), keys.split())
