"""`sample`: invented data with the columns of some well-known data sets, and the same lessons.

Nothing here comes from the real files. Each `generate_` function returns CSV texts by file name.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from random import Random

from dslr import limits
from dslr.data.hogwarts import DEFAULT_TARGET
from dslr.data.writer import format_csv
from dslr.errors import UsageError, format_names
from dslr.formatting import Block, add_repr_methods
from dslr.maths.activations import sigmoid

Files = dict[str, str]

HOUSES = {"Gryffindor": 20, "Hufflepuff": 33, "Ravenclaw": 28, "Slytherin": 19}  # percent
# By course: the mean, the within-house standard deviation, and the houses' offsets as z-scores.
COURSES = {
    "Arithmancy": (50_000, 16_000, (0, 0.25, -0.2, 0.05)),
    "Astronomy": (0, 160, (3, 3, -3, -3)),
    "Herbology": (0, 1.7, (-3, 3, 3, -3)),
    "Defense Against the Dark Arts": (0, 0, (0, 0, 0, 0)),  # set from Astronomy
    "Divination": (0, 1.6, (3, 3, 3, -3)),
    "Muggle Studies": (0, 170, (-3, -3, 3, -3)),
    "Ancient Runes": (500, 34, (3, -3, 3, -3)),
    "History of Magic": (0, 1.7, (-3, 3, 3, 3)),
    "Transfiguration": (1000, 18, (-3, 3, 3, 3)),
    "Potions": (6, 2, (-1.5, -0.5, 0.5, 1.7)),
    "Care of Magical Creatures": (0, 1, (0, 0, 0, 0)),
    "Charms": (-243, 2.7, (-3.5, -0.5, 4.4, -2.4)),
    "Flying": (20, 33, (5.2, -0.8, -0.7, -2.8)),
}
HOGWARTS_TEST_ROWS = 420  # not the official 400, so that the two are never matched by accident
POKEMON_TYPES = [
    "Water",
    "Normal",
    "Grass",
    "Bug",
    "Psychic",
    "Fire",
    "Electric",
    "Rock",
    "Dragon",
    "Ice",
]
POKEMON_STATS = ["HP", "Attack", "Defense", "Sp. Atk", "Sp. Def", "Speed"]


def generate_hogwarts(random: Random, rows: int = 1600) -> Files:
    header = ["Index", DEFAULT_TARGET, "First Name", "Last Name", "Birthday", "Best Hand", *COURSES]
    train = format_csv(header, ([i, *_draw_student(random)] for i in range(rows)))
    test = [_draw_student(random) for _ in range(HOGWARTS_TEST_ROWS)]
    return {
        "dataset_train.csv": train,
        "dataset_test.csv": format_csv(header, ([i, "", *s[1:]] for i, s in enumerate(test))),
        "dataset_truth.csv": format_csv(header[:2], ([i, s[0]] for i, s in enumerate(test))),
    }


def _draw_student(random: Random) -> list[object]:
    (house,) = random.choices(range(4), list(HOUSES.values()))
    apparent_house = (house + random.randint(1, 3)) % 4 if random.random() < 0.02 else house
    scores = {
        course: round(mean + std * random.gauss(offsets[apparent_house], 1), 4)
        for course, (mean, std, offsets) in COURSES.items()
    }
    scores["Defense Against the Dark Arts"] = round(-scores["Astronomy"] / 100, 6)
    birthday = date(1997, 1, 1) + timedelta(random.randrange(5 * 365))
    person = [
        _draw_name(random, 2),
        _draw_name(random, 3),
        birthday,
        random.choice(["Left", "Right"]),
    ]
    return [
        list(HOUSES)[house],
        *person,
        *(_mask_randomly(random, m, 0.02) for m in scores.values()),
    ]


def generate_pokemon(random: Random, rows: int = 800) -> Files:
    header = ["#", "Name", "Type 1", "Type 2", "Total", *POKEMON_STATS, "Generation", "Legendary"]
    new = [
        ("Puddlet", "Water", "", 45, 40, 50, 55, 50, 40),
        ("Cinderhorn", "Fire", "Rock", 90, 115, 100, 80, 85, 70),
        ("Aurorath", "Dragon", "Psychic", 110, 130, 105, 140, 115, 110),
    ]
    new_rows = ([i, *row[:3], sum(row[3:]), *row[3:], 6] for i, row in enumerate(new, rows + 1))
    return {
        "pokemon.csv": format_csv(header, ([i + 1, *_draw_creature(random)] for i in range(rows))),
        "pokemon_new.csv": format_csv(header[:-1], new_rows),
    }


def _draw_creature(random: Random) -> list[object]:
    legendary = random.random() < 0.08
    level = random.gauss(103, 8) if legendary else random.triangular(30, 112, 72)
    stats = [max(5, round(level * random.lognormvariate(0, 0.22))) for _ in POKEMON_STATS]
    weights = [
        (5 if legendary and kind in ("Psychic", "Dragon") else 1) / (3 + i)
        for i, kind in enumerate(POKEMON_TYPES)
    ]
    (first,) = random.choices(POKEMON_TYPES, weights)
    second = _mask_randomly(
        random, random.choice([kind for kind in POKEMON_TYPES if kind != first]), 0.48
    )
    return [
        _draw_name(random, 3),
        first,
        second,
        sum(stats),
        *stats,
        random.randint(1, 6),
        legendary,
    ]


def generate_credit(random: Random, rows: int = 4000) -> Files:
    header = [
        "person_age",
        "person_income",
        "person_home_ownership",
        "person_emp_length",
        "loan_intent",
        "loan_grade",
        "loan_amnt",
        "loan_int_rate",
        "loan_status",
        "loan_percent_income",
        "cb_person_default_on_file",
        "cb_person_cred_hist_length",
    ]
    return {"credit.csv": format_csv(header, (_draw_loan(random) for _ in range(rows)))}


def _draw_loan(random: Random) -> list[object]:
    age = 20 + round(random.gammavariate(1.8, 4.2))
    income = max(4000, int(round(random.lognormvariate(10.9, 0.56), -2)))
    (home,) = random.choices(["RENT", "MORTGAGE", "OWN", "OTHER"], [50, 41, 8, 1])
    intents = [
        "EDUCATION",
        "MEDICAL",
        "VENTURE",
        "PERSONAL",
        "DEBTCONSOLIDATION",
        "HOMEIMPROVEMENT",
    ]
    intent = random.choice(intents)
    (grade,) = random.choices(range(7), [33, 32, 19, 10, 3, 2, 1])
    principal = min(35_000, max(500, 25 * round(income * random.betavariate(2, 9.5) / 25)))
    loan_to_income = principal / income
    # Renting interacts with a large loan, which a model without interactions cannot learn.
    logit = (
        -3.2
        + 3 * loan_to_income
        + 0.2 * grade
        + 2 * (grade >= 3)
        + 4 * (home == "RENT" and loan_to_income > 0.3)
    )
    logit += 0.6 * (intent in ("MEDICAL", "DEBTCONSOLIDATION")) - 1.2 * (home == "OWN")
    employed = _mask_randomly(random, min(age - 16, int(random.expovariate(0.2))), 0.03)
    rate = _mask_randomly(random, round(random.gauss(7.5 + 2.4 * grade, 1), 2), 0.09)
    defaulted = int(random.random() < sigmoid(logit))
    prior_default = "Y" if grade >= 2 and random.random() < 0.5 else "N"
    history = max(2, round((age - 19) * random.uniform(0.4, 0.9)))
    return [
        age,
        income,
        home,
        employed,
        intent,
        "ABCDEFG"[grade],
        principal,
        rate,
        defaulted,
        round(loan_to_income, 2),
        prior_default,
        history,
    ]


def generate_handwriting(random: Random, rows: int = 0) -> Files:
    """Two data sets: 9 ordinal features like an examiner's, and 512 bits like an image's."""
    return {
        **_generate_pair_files(
            "handwriting", random, rows or 300, 9, 0.5, 300, lambda: random.randrange(5)
        ),
        **_generate_pair_files(
            "handwriting512", random, rows or 3000, 512, 0.4, 40, lambda: int(random.random() < 0.3)
        ),
    }


def _generate_pair_files(
    name: str,
    random: Random,
    sample_count: int,
    feature_count: int,
    consistency: float,
    partner_count: int,
    draw_feature: Callable[[], int],
) -> Files:
    """Three samples per writer, each compared with up to `partner_count` random others.

    A feature has the writer's typical value with probability `consistency`, or else is redrawn.
    """
    indices = range(sample_count)
    ids = [f"{i // 3 + 1:04d}{'abc'[i % 3]}" for i in indices]

    def generate_features() -> Iterator[list[object]]:
        for i in indices:
            if i % 3 == 0:
                typical = [draw_feature() for _ in range(feature_count)]
            values = [x if random.random() < consistency else draw_feature() for x in typical]
            yield [i, ids[i], *values]

    same = ((ids[a], other, 1) for a in indices for other in ids[a + 1 : a - a % 3 + 3])
    different = (  # sorted by first sample, like the real lists
        (ids[a], ids[b], 0)
        for a in indices
        for b in sorted(random.sample(indices, min(sample_count, partner_count)))
        if b // 3 > a // 3
    )
    header = ["s_no", "img_id", *(f"f{j + 1}" for j in range(feature_count))]
    pair_header = ["img_id_A", "img_id_B", "target"]
    return {
        f"{name}_features.csv": format_csv(header, generate_features()),
        f"{name}_same.csv": format_csv(pair_header, same),
        f"{name}_different.csv": format_csv(pair_header, different),
    }


def generate_tiny(random: Random, rows: int = 6) -> Files:
    """Few enough rows to compute by hand. The first six are not linearly separable."""
    students = [
        (1, 6, "no"),
        (2, 8, "no"),
        (5, 6, "no"),
        (4, 5, "yes"),
        (5, 9, "yes"),
        (7, 8, "yes"),
    ]
    while len(students) < rows:
        study = random.randint(0, 9)
        sleep = random.randint(4, 10)
        students.append((study, sleep, "yes" if random.random() < sigmoid(study - 4) else "no"))
    return {"tiny.csv": format_csv(["study", "sleep", "passed"], students[:rows])}


def generate_admissions(random: Random, rows: int = 0) -> Files:
    """Counts with Simpson's paradox: women do better on each course, and worse overall."""
    counts = """course,gender,admitted,applicants
easy,man,yes,80
easy,man,no,20
easy,woman,yes,18
easy,woman,no,2
hard,man,yes,4
hard,man,no,16
hard,woman,yes,36
hard,woman,no,64
"""
    return {"admissions.csv": counts}


SAMPLES: dict[str, Callable[..., Files]] = {
    "hogwarts": generate_hogwarts,
    "pokemon": generate_pokemon,
    "credit": generate_credit,
    "handwriting": generate_handwriting,
    "tiny": generate_tiny,
    "admissions": generate_admissions,
}


@add_repr_methods
class Sample(dict[str, str]):
    """CSV texts by file name."""

    def format_blocks(self) -> list[Block]:
        return [f"Invented data: {format_names(self)}"]


def sample(name: str, rows: int | None = None, seed: int = 0) -> Sample:
    """Generate the data set `name` from `seed`, with `rows` rows or its default number."""
    if name not in SAMPLES:
        raise UsageError(f"the sample must be one of {format_names(SAMPLES)}, got {name!r}")
    if rows is None:
        return Sample(SAMPLES[name](Random(int(seed))))
    if rows < 1:
        raise UsageError(f"--rows must be 1 or more, got {rows}")
    cells = rows * (512 if name == "handwriting" else 20)
    limits.require_within(limits.MAX_CELLS, cells, "Cells to invent", "Lower --rows")
    return Sample(SAMPLES[name](Random(int(seed)), rows))


def _draw_name(random: Random, syllable_count: int) -> str:
    syllables = (
        random.choice("bdfgklmnprstvz") + random.choice("aeiou") for _ in range(syllable_count)
    )
    return "".join(syllables).title() + random.choice(["", "n", "r", "s", "th"])


def _mask_randomly(random: Random, value: object, probability: float) -> object:
    """`value`, or a missing value with the given `probability`."""
    return "" if random.random() < probability else value
