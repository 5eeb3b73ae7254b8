from dslr import Exploration, read_csv, sample
from tests.support import DATASETS, SCHOOL, Case


class Samples(Case):
    def test_sample_reproduces_the_committed_files(self):
        for name in ("hogwarts", "pokemon", "credit", "handwriting", "tiny", "admissions"):
            for file, text in sample(name).items():
                if not file.startswith("handwriting512"):
                    with self.subTest(file):
                        self.assertTrue(text == (DATASETS / file).read_text(encoding="utf-8"))

    def test_sample_hogwarts_has_the_structure_of_the_real_data(self):
        data = Exploration(read_csv(SCHOOL))
        self.assertEqual((len(data.table), len(data.table.columns)), (1600, 19))
        self.assertEqual(data.names_by_homogeneity[0], "Care of Magical Creatures")
        self.assertClose(data.pairs[0], ("Astronomy", "Defense Against the Dark Arts", -1))
        self.assertEqual(len(read_csv(DATASETS / "dataset_truth.csv")), 420)
