"""words(text), from splitting a sentence to predicting with a saved model. The data is invented."""

import doctest
import re
from contextlib import redirect_stdout
from importlib.util import find_spec
from io import StringIO
from random import Random
from unittest import skipUnless
from unittest.mock import patch

import dslr
from dslr import limits
from dslr.maths.matrix import Matrix
from dslr.maths.sparse import MultiHot, OneHot, stack_columns
from dslr.preprocessing.bag_of_words import tokenize
from dslr.preprocessing.config import build_config
from dslr.preprocessing.dataset import build_dataset
from dslr.preprocessing.fit_encoder import fit_encoder
from tests.support import ROOT, Case, as_csv

FILLERS = ["the", "soup", "bread", "was", "quite", "very", "today", "here", "our", "tea"]
TRAIN = ["train", "data.csv", "--target", "mood", "--features", "words(text)"]


def generate_reviews(n=80):
    """One word of each sentence tells its mood, and one is in no other sentence."""
    random = Random(0)
    rows = [["text", "price", "mood"]]
    for i in range(n):
        word, mood = random.choice([("lovely", "glad"), ("awful", "sad")])
        text = " ".join([*random.sample(FILLERS, 4), word, f"table{i}"])
        rows.append([text, random.randint(5, 30), mood])
    return as_csv(rows)


class Tokenization(Case):
    def test_tokenize_keeps_the_letters_of_any_script(self):
        self.assertEqual(tokenize("Très BON, tre\u0300s bon!"), ["très", "bon"])
        self.assertEqual(tokenize("Очень хорошо"), ["очень", "хорошо"])
        self.assertEqual(tokenize("बहुत अच्छा।"), ["बहुत", "अच्छा"])
        self.assertEqual(tokenize("很好。"), ["很", "好"])
        self.assertEqual(tokenize("bus;train|tram, isn\u2019t"), ["bus", "train", "tram", "isn't"])
        self.assertEqual(tokenize(" ... ' "), [])

    def test_tokenize_keeps_only_a_trailing_sign(self):
        for text, expected in {
            "C++;C#|C, F\u266f": ["c++", "c#", "c", "f#"],
            "O- O+ (AB\u2212) 'A+' 18+": ["o-", "o+", "ab-", "a+", "18+"],
            "C++11 C#-based": ["c++", "11", "c#", "based"],
            "slow-moving a+b #tag -5": ["slow", "moving", "a", "b", "tag", "5"],
            "good--bad fine-- ok - '-' ++": ["good", "bad", "fine", "ok"],
        }.items():
            with self.subTest(text):
                self.assertEqual(tokenize(text), expected)

    def test_tokenize_makes_each_emoji_a_token(self):
        family = "👩\u200d👩\u200d👧"
        for text, expected in {
            "good😀😀😡bad": ["good", "😀", "😡", "bad"],
            "❤\ufe0f ❤ ⭐": ["❤", "⭐"],
            f"👍🏽👍{family}": ["👍🏽", "👍", family],
            "🇫🇷🇩🇪": ["🇫🇷", "🇩🇪"],
            "\U0001fae8 20° \ufffd": ["\U0001fae8", "20"],  # unassigned in Python 3.9's tables
        }.items():
            with self.subTest(text):
                self.assertEqual(tokenize(text), expected)

    def test_tokenize_splits_kana_by_character(self):
        self.assertEqual(tokenize("このｶﾞム・高い。"), list("このガム高い"))

    def test_tokenize_version_1_drops_signs_and_emoji_and_joins_kana(self):
        self.assertEqual(tokenize("C++ O- 😀 おいしい", tokenizer=1), ["c", "o", "おいしい"])

    def test_tokenize_versions_agree_without_signs_emoji_or_kana(self):
        random = Random(0)
        for _ in range(200):
            text = "".join(random.choices("aBé1_ '.,;\n好ाб\u200d", k=12))
            with self.subTest(text):
                self.assertEqual(tokenize(text), tokenize(text, tokenizer=1))


class Encoding(Case):
    def build_encoder(self, content, rows, *features):
        config = build_config(features=features)
        return fit_encoder(build_dataset(self.table(content), "y", config), rows, config)

    def test_fit_encoder_takes_the_vocabulary_from_training_rows_only(self):
        content = "t,y\nred hat,a\nRed red shoe,b\ngreen hat,a\n"
        encoder = self.build_encoder(content, [0, 1], "words(t)")
        self.assertEqual(encoder.features[0].vocabulary, ["red", "hat", "shoe"])
        X = encoder.design(self.table(content), [1, 2])
        self.assertEqual(list(map(list, X.rows)), [[1, 1, 0, 1], [1, 0, 1, 0]])

    def test_fit_encoder_keeps_the_most_frequent_words_within_the_term_limit(self):
        content = "t,x,y\none two three,1,a\ntwo three,2,b\nthree,4,a\n"
        with patch.object(limits, "MAX_TERMS", 3):
            encoder = self.build_encoder(content, [0, 1, 2], "words(t)", "x")
        self.assertEqual(encoder.terms, ["intercept", "x", "words(t)=three", "words(t)=two"])

    def test_multi_hot_products_equal_those_of_the_dense_matrix(self):
        random = Random(1)
        for _ in range(20):
            ones = [random.sample(range(5), random.randint(0, 3)) for _ in range(8)]
            labels = OneHot([random.randint(0, 2) for _ in ones], 2)
            x = [random.random() for _ in ones]
            X = stack_columns([[1.0] * 8, MultiHot(ones, 5), labels, x])
            words = [[float(k in row) for row in ones] for k in range(5)]
            full = Matrix([[1.0] * 8, *words, *labels.to_columns(), x])
            w = [random.random() for _ in range(9)]
            self.assertClose(X.multiply_vector(w), full.multiply_vector(w))
            self.assertClose(X.multiply_transposed(x), full.multiply_transposed(x))


class DefaultPenalty(Case):
    def test_build_config_penalizes_a_linear_model_only_on_words(self):
        for options, expected in (
            ({"features": ["x", "words(t)"]}, (1.0, "lbfgs")),
            ({"features": ["words(t)"], "l2": 5}, (5, "lbfgs")),
            ({"features": ["words(t)"], "l2": 0}, (0, "newton-cg")),
            ({"features": ["words", "log(words)"]}, (0, "newton-cg")),
        ):
            with self.subTest(**options):
                config = build_config(model="linear", **options)
                self.assertEqual((config.l2, config.optimizer), expected)

    def test_fit_on_words_gives_the_ridge_solution_by_default(self):
        # Centered x is ±0.5 and centered y is ±2, so w = Σxy / (Σx² + l2) = 4 / (1 + 1).
        model = dslr.LinearRegression(features=["words(t)"])
        model.fit({"t": ["good", "good", "", ""]}, [5, 5, 1, 1])
        self.assertClose(list(model.coef_), [2], 1e-3)


class Commands(Case):
    def setUp(self):
        super().setUp()
        self.write(generate_reviews())

    def test_predict_reads_new_sentences_with_a_saved_model(self):
        self.ok(*TRAIN, "price", "--weights", "weights.csv")
        new = {"text": ["LOVELY, unheard-of cake", "an awful cake"], "price": [9, 9]}
        for name in ("model.json", "weights.csv"):
            self.assertEqual(dslr.load_model(name).predict(new), ["glad", "sad"])

    def test_explain_lists_only_the_words_of_its_row(self):
        self.ok(*TRAIN)
        self.write("text,n\nlovely new soup,1\n", "new.csv")
        model = dslr.load_model("model.json")
        weight = dict(zip(model.encoder.terms, model.layers[0][0]))
        terms = ["intercept", "words(text)=lovely", "words(text)=soup"]
        e = dslr.explain(model, "new.csv", 0)
        self.assertCountEqual([each.term for each in e.inputs], terms)
        self.assertClose(e.steps[0][1][0], sum(weight[term] for term in terms))
        self.assertEqual(list(e.influence), terms[1:])
        self.assertNotIn("awful", str(e))

    def test_train_suggests_words_for_an_excluded_text_column(self):
        aside = self.json(*TRAIN[:4])["set_aside"]
        self.assertIn("words(text)", aside["text"])
        self.refused([*TRAIN[:4], "--drop", "price"], "words(text)")

    def test_train_and_report_show_the_words_with_the_largest_weights(self):
        self.ok("report", *TRAIN[1:])
        result = dslr.train("data.csv", "mood", features=["words(text)"])
        for text in (str(result), self.read("report/index.html")):
            self.assertIn("Towards glad: lovely ", text)
            self.assertIn("Towards sad: awful ", text)

    def test_coefficients_says_why_rare_words_have_no_estimate(self):
        self.refused(["coefficients", *TRAIN[1:]], "one class only", "awful")

    def test_empty_text_is_not_a_missing_value(self):
        # The odds are 1/3 with no box ticked, and 3 with the bus: a ratio of 9.
        rows = [["", 0]] * 3 + [["", 1], ["bus", 0]] + [["bus", 1]] * 3
        self.write(as_csv([["t", "y"], *rows, ["bus;car", 0], ["bus;car", 1]]))
        self.assertRegex(
            str(dslr.coefficients("data.csv", "y", features=["words(t)"])), r"=bus +2\.19722"
        )  # ln 9

    def test_train_rejects_words_in_a_product(self):
        self.refused([*TRAIN, "words(text):price"], "stands alone", code=2)


class Lesson(Case):
    @skipUnless(find_spec("sklearn"), "needs scikit-learn")
    def test_lesson_program_runs_with_scikit_learn(self):
        text = (ROOT / "dslr/docs/lessons/13-words.md").read_text(encoding="utf-8")
        notes = doctest.DocTestParser().get_examples(text)[0].source
        with redirect_stdout(StringIO()) as printed:
            exec(notes + re.search(r"```text\n(.*?)```", text, re.S)[1], {})
        self.assertEqual(printed.getvalue(), "['praise']\n")
