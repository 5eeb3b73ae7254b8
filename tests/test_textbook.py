"""Tables from statistics books. The expected figures are statsmodels'."""

from tests.support import PUBLIC, Case, needs_public_data


@needs_public_data
class Textbook(Case):
    def run_coefficients(self, name, target, features, *options):
        path = PUBLIC / "textbook" / f"{name}.csv"
        return self.json(
            "coefficients", path, "--target", target, "--features", *features.split(), *options
        )

    def assertTerm(self, result, name, *expected):
        self.assertClose(list(result["terms"][name].values())[: len(expected)], expected, 1e-6)

    def test_coefficients_matches_linear_models_of_auto(self):
        line = self.run_coefficients("Auto", "mpg", "horsepower", "--model", "linear")
        self.assertTerm(line, "intercept", 39.935861, 0.717499)
        self.assertTerm(line, "horsepower", -0.157845, 0.006446)
        names = "r_squared", "adjusted_r_squared", "f", "residual_std_error"
        expected = [0.605948, 0.604938, 599.718, 4.905757]
        self.assertClose([line["fit"][name] for name in names], expected, 1e-6)
        curve = self.run_coefficients("Auto", "mpg", "horsepower horsepower^2", "--model", "linear")
        estimates = [term["estimate"] for term in curve["terms"].values()]
        self.assertClose(estimates, [56.900100, -0.466190, 0.001231], 1e-6)
        terms = "log(horsepower) weight year weight:year"
        mixed = self.run_coefficients("Auto", "mpg", terms, "--model", "linear")
        self.assertTerm(mixed, "log(horsepower)", -5.511948, 0.984831)
        self.assertClose(mixed["terms"]["weight:year"]["t"], -8.625, 1e-4)

    def test_coefficients_matches_logistic_model_of_default(self):
        result = self.run_coefficients("Default", "default", "balance")
        self.assertTerm(result, "intercept", -10.651331)
        self.assertClose(
            list(result["fit"].values()), [10000, 1596.4517, 2920.6497, 1600.4517], 1e-7
        )

    def test_train_matches_test_accuracy_on_smarket(self):
        options = ["--target", "Direction", "--features", "Lag1", "Lag2", "--l2", 0]
        result = self.json(
            "train", PUBLIC / "textbook" / "Smarket.csv", *options, "--test", "Year>=2005"
        )
        self.assertClose(result["holdout"]["accuracy"], 141 / 252)

    def test_coefficients_matches_likelihood_ratio_tests_of_birthwt(self):
        product = self.run_coefficients("birthwt", "low", "age smoke age:smoke")
        self.assertTerm(product, "age:smoke", 0.073083, 0.065344)
        self.assertClose(
            list(product["tests"]["age:smoke"].values()), [1.265591, 1, 0.260595], 1e-6
        )
        race = self.run_coefficients("birthwt", "low", "lwt smoke race", "--reference", "race=3")
        self.assertTerm(race, "race=1", -0.970515)
        self.assertClose(list(race["tests"]["race"].values()), [9.325993, 2, 0.009438], 1e-6)

    def test_coefficients_matches_simpsons_paradox_in_admissions(self):
        options = "--frequency", "Freq", "--positive", "Admitted"
        marginal = self.run_coefficients("UCBAdmissions", "Admit", "Gender", *options)
        self.assertEqual(marginal["fit"]["rows"], 4526)
        self.assertTerm(marginal, "Gender=Male", 0.610352, 0.063893)
        adjusted = self.run_coefficients("UCBAdmissions", "Admit", "Gender Dept", *options)
        self.assertTerm(adjusted, "Gender=Male", -0.099870, 0.080846)
