from collections import Counter

from dslr import train
from tests.support import DATASETS, Case, rows_of

LISTS = [DATASETS / f"handwriting_{part}.csv" for part in ("features", "same", "different")]


class Pairs(Case):
    def write_inputs(self, same="a1,a2\n", different="a1,b1\n"):
        return [
            "pairs",
            self.write("s_no,img_id,f1,f2\n0,a1,1,5\n1,a2,4,3\n2,b1,0,\n", "f.csv"),
            self.write("img_id_A,img_id_B\n" + same, "s.csv"),
            self.write("img_id_A,img_id_B\n" + different, "d.csv"),
            *("-o", "out.csv", "--combine"),
        ]

    def test_pairs_subtract_writes_absolute_differences(self):
        # |1 - 4| = 3 and |5 - 3| = 2; |1 - 0| = 1, and a missing value propagates.
        self.ok(*self.write_inputs(), "subtract")
        header, *rows = rows_of(self.read("out.csv"))
        self.assertEqual(header, ["id_A", "id_B", "f1", "f2", "target"])
        self.assertCountEqual(rows, [["a1", "a2", "3", "2", "1"], ["a1", "b1", "1", "", "0"]])

    def test_pairs_concatenate_writes_both_feature_vectors(self):
        self.ok(*self.write_inputs(), "concatenate")
        self.assertIn(["a1", "a2", "1", "5", "4", "3", "1"], rows_of(self.read("out.csv")))

    def test_pairs_warns_of_an_id_without_features(self):
        process = self.ok(*self.write_inputs(different="a1,b1\na1,zz\n"), "subtract")
        self.assertIn("'zz'; left out 1 pair", process.err)

    def test_pairs_distinguishes_numeric_ids_from_other_numbers(self):
        self.write(",sample,u\n0,1,10\n1,2,11\n2,3,50\n", "f.csv")
        self.write("a,b\n1,3\n", "d.csv")
        arguments = ["pairs", "f.csv", "s.csv", "d.csv", "--combine", "subtract", "-o", "out.csv"]
        for same in ("label,a,b\n1,1,2\n", "id_a,id_b,writer_id\n1,2,3\n"):
            with self.subTest(same):
                self.write(same, "s.csv")
                self.ok(*arguments)
                self.assertIn(["1", "2", "1", "1"], rows_of(self.read("out.csv")))
        self.write("no,first,second\n1,1,2\n", "s.csv")
        self.refused(arguments, "id_A and id_B")

    def test_pairs_rejects_swapped_lists(self):
        arguments = [
            "pairs",
            LISTS[0],
            LISTS[2],
            LISTS[1],
            "--combine",
            "subtract",
            "-o",
            "out.csv",
        ]
        self.refused(arguments, "same-writer list first")

    def test_pairs_samples_the_whole_list_balanced_and_seeded(self):
        texts = []
        for seed in (0, 0, 1):
            self.ok("pairs", *LISTS, "--combine", "subtract", "-o", "out.csv", "--seed", seed)
            texts.append(self.read("out.csv"))
        self.assertEqual([text == texts[0] for text in texts], [True, True, False])
        rows = rows_of(texts[0])[1:]
        self.assertEqual(Counter(row[-1] for row in rows), {"0": 300, "1": 300})
        # The list's first 300 lines start with only two samples.
        self.assertGreater(len({row[0] for row in rows if row[-1] == "0"}), 100)

    def test_pairs_assigns_writers_to_the_most_groups_possible(self):
        # 100 writers of 3 samples. Two to a group give 50 * 3 * 3 = 450 pairs, and 300 are needed.
        for seed in range(3):
            with self.subTest(seed=seed):
                arguments = [
                    "pairs",
                    *LISTS,
                    "--combine",
                    "subtract",
                    "-o",
                    "out.csv",
                    "--seed",
                    seed,
                ]
                process = self.ok(*arguments)
                self.assertIn("in 50 groups of writers", process.out)
                self.assertEqual(process.err, "")
                header, *rows = rows_of(self.read("out.csv"))
                self.assertEqual(header[:3], ["id_A", "id_B", "group_id"])
                memberships = {(key[:4], row[2]) for row in rows for key in row[:2]}
                self.assertEqual(len(memberships), 100)  # so each writer is in just one group

    def test_train_holds_out_whole_writers(self):
        self.ok("pairs", *LISTS, "--combine", "subtract", "-o", "out.csv")
        rows = rows_of(self.read("out.csv"))[1:]
        result = train("out.csv", "target", holdout=0.2)
        self.assertIn("'group_id'", result.split)
        self.assertEqual(result.cautions, [])
        holdout_rows = set(result.holdout.rows)
        test_writers = {key[:4] for i in holdout_rows for key in rows[i][:2]}
        training_writers = {
            key[:4] for i, row in enumerate(rows) if i not in holdout_rows for key in row[:2]
        }
        self.assertEqual(
            (len(test_writers), len(training_writers), test_writers & training_writers),
            (20, 80, set()),
        )

    def test_pairs_omits_group_id_to_keep_all_pairs_of_a_short_list(self):
        # Every 100th of 44,550 pairs is 446. Ten groups hold about a tenth: 45, and not 300.
        header, *lines = LISTS[2].read_text(encoding="utf-8").splitlines()
        short = self.write("\n".join([header, *lines[::100]]), "short.csv")
        arguments = ["pairs", *LISTS[:2], short, "--combine", "subtract", "-o", "out.csv"]
        process = self.ok(*arguments)
        self.assertIn("300 pairs of each kind", process.out)
        self.assertIn("there is no group_id", process.err)
        self.assertNotIn("group_id", self.read("out.csv"))
        self.assertIn(train("out.csv", "target").evaluations[0].columns, (["id_A"], ["id_B"]))
        self.assertIn("groups of writers", self.ok(*arguments, "--per-class", 20).out)

    def test_pairs_test_output_shares_no_writer_with_the_training_file(self):
        self.ok("pairs", *LISTS, "--combine", "subtract", "-o", "a.csv", "--test-output", "b.csv")
        a, b = (
            {key[:4] for row in rows_of(self.read(f))[1:] for key in row[:2]}
            for f in ("a.csv", "b.csv")
        )
        self.assertEqual((len(a), len(b), a & b), (80, 20, set()))
