"""Total rows and empty rows."""

from tests.data.support import ReaderCase


class NonDataRows(ReaderCase):
    def test_drop_non_data_rows_warns_only_of_interior_empty_rows(self):
        self.assertEqual((len(self.table("a,b\n1,2\n,\n,\n")), self.notes), (1, ""))
        self.assertEqual(len(self.table("a,b\n1,2\n,\n3,4\n")), 2)
        self.assertIn("line 3", self.notes)

    def test_drop_non_data_rows_warns_of_an_unlabeled_total(self):
        self.compute_means("x\n1\n2\n3\n4\n5\n15\n")
        self.assertIn("line 7: kept as data", self.notes)

    def test_drop_non_data_rows_requires_a_label_and_matching_sums(self):
        self.assertEqual(self.read_line_numbers("k,x\na,60\na,71\nb,55\nTotal,66\n"), [2, 3, 4, 5])
        self.assertEqual(self.read_line_numbers("k,x\na,60\na,71\nb,55\nTotal,186\n"), [2, 3, 4])
        self.assertEqual(
            self.read_line_numbers("k,x,z\na,1,5\na,2,6\nb,4,7\nc,7,18\n"), [2, 3, 4, 5]
        )
        parts = "k,x\nN,10\nN,20\nSubtotal,30\nS,5\nS,7\nSubtotal,12\nTotal sales,42\n"
        self.assertEqual(self.read_line_numbers(parts), [2, 3, 5, 6])

    def test_evaluate_aligns_predictions_across_empty_and_total_rows(self):
        self.write("id,x,y\n7,1,a\n,,\n5,2,a\n6,8,b\n4,9,b\nTotal,20,\n")
        self.ok("train", "data.csv", "--target", "y")
        self.assertEqual(self.ok("predict", "data.csv").out.count("\n"), 1 + 6)
        self.ok("predict", "data.csv", "-o", "predictions.csv")
        score = self.json("evaluate", "predictions.csv", "data.csv")
        self.assertEqual((score["rows"], score["accuracy"]), (4, 1))
