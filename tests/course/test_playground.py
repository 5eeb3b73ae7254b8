import dslr
from dslr.course.playground.samples import sample_demo_data
from tests.support import DATASETS, SCHOOL, Case, slow


class UserTableTests(Case):
    def test_sample_demo_data_binarizes_multiclass_target(self):
        data = sample_demo_data(dslr.read_csv(SCHOOL), None, (), "ravenclaw")
        self.assertEqual(data.threshold_sample.labels, ["not Ravenclaw", "Ravenclaw"])
        # In the invented school, Ravenclaw alone leads in these two courses.
        self.assertIn(data.univariate.feature_names[0], ["Muggle Studies", "Charms"])
        self.assertIn(
            "Of its 1,600 rows, the demos with one feature use a sample of 40", data.description[1]
        )

    @slow
    def test_play_escapes_markup_in_six_row_table(self):
        self.write("</script>x,y\n1,<b>\n2,<b>\n5,<b>\n4,z\n5,z\n7,z\n")
        self.assertIn("too few rows", self.ok("play", "data.csv", "--target", "y").out)
        page = self.read("playground.html")
        self.assertEqual(page.count("</script>"), page.count("<script"))
        self.assertGreater(page.count("&lt;b&gt;"), 5)

    @slow
    def test_play_accepts_huge_value(self):
        self.ok("play", self.write("x,y\n1e90,a\n2,a\n3,b\n4,b\n5,b\n"), "--target", "y")
        self.assertIn("Run gradient descent", self.read("playground.html"))

    def test_play_rejects_unsuitable_target_or_features(self):
        self.refused(["play", self.write("c,y\np,a\nq,b\n"), "--target", "y"], "numeric feature")
        self.refused(["play", DATASETS / "credit.csv", "--target", "loan_amnt"], "needs classes")
        self.refused(["play", SCHOOL, "--features", "Best Hand", "Flying"], "numeric feature")
        self.refused(["play", "--target", "y"], "DATA", code=2)
