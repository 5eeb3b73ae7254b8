import dslr
from dslr import LogisticRegression, Table
from tests.support import SCHOOL, Case, first_rows


class Encoding(Case):
    def encode(self, column, new, **options):
        model = LogisticRegression(**options).fit(
            [{"c": value} for value in column], "ab" * (len(column) // 2)
        )
        X = model.encoder.design(Table.from_columns({"c": new}), range(len(new)))
        return model.encoder.terms[1:], [list(row[1:]) for row in X.rows]

    def test_one_hot_encoder_makes_one_column_for_two_categories(self):
        self.assertEqual(self.encode("NYYN", ["Y", "n", "?"]), (["c=Y"], [[1], [0], [2 / 4]]))

    def test_one_hot_encoder_treats_missing_as_a_category(self):
        expected = ["c=a", "c=b", "c=(missing)"], [[0, 1, 0], [0, 0, 1], [2 / 4, 1 / 4, 1 / 4]]
        self.assertEqual(self.encode(["a", "b", None, "a"], ["b", "NA", "new"]), expected)

    def test_one_hot_encoder_drops_the_reference_without_a_penalty(self):
        self.assertEqual(self.encode("abca", ["a"], l2=0), (["c=b", "c=c"], [[0, 0]]))

    def test_one_hot_encoder_gives_an_unseen_category_the_mean_effect(self):
        model = dslr.LinearRegression().fit([["a"], ["b"], ["b"], ["c"]], [900, 200, 200, 100])
        self.assertClose(model.predict([["new"], [None], ["a"]]), [1400 / 4, 1400 / 4, 900])

    def test_one_hot_encoder_merges_infrequent_categories(self):
        rows = [[f"land {i % 150}", i % 150] for i in range(600)] + [["isle", 500], ["rock", 700]]
        model = dslr.train(self.table([["c", "y"], *rows]), "y", model="linear", holdout=0).model
        self.assertEqual(len(model.encoder.terms), 150 + 1)
        dslr.save_model(model, "m.json")
        predictions = dslr.load_model("m.json").predict([["land 149"], ["isle"], ["new"]])
        self.assertClose(predictions, [149, (500 + 700) / 2, (500 + 700) / 2], 1e-6)

    def test_fit_encoder_adds_no_powers_of_a_binary_column(self):
        model = LogisticRegression(degree=2).fit([[0, 1], [1, 2], [1, 4]], "abb")
        self.assertEqual(model.encoder.terms, ["intercept", "x1", "x2", "x1:x2", "x2^2"])

    def test_one_hot_encoder_sorts_numeric_codes_by_value(self):
        expected = ["c=2", "c=9", "c=10"], [[0, 0, 1]]
        self.assertEqual(self.encode([10, 9, 2, 2], [10.0], categorical=["c"]), expected)

    def test_fit_encoder_makes_104_terms_from_13_features_at_degree_2(self):
        # 13 courses, 13 squares and 13·12/2 = 78 products
        table = self.table(first_rows(SCHOOL, 50))
        result = dslr.train(table, drop=["Best Hand"], degree=2, epochs=1, holdout=0)
        self.assertEqual(len(result.model.encoder.terms) - 1, 104)

    def test_train_rejects_models_beyond_the_limits(self):
        self.refused(["train", SCHOOL, "--degree", 9], "Terms", "--degree")
        self.refused(["train", SCHOOL, "--model", "network", "--hidden", 10**9], "Weights")
        self.refused(["train", SCHOOL, "--target", "Last Name"], "classes", "limit is 500")
