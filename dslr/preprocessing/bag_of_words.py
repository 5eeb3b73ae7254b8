"""words(text): a 0/1 term for each word, which says whether a row's text has it.

This is called a bag of words, because the order of the words is lost.
"""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from dslr import limits
from dslr.data.column import Column
from dslr.data.table import Table
from dslr.maths.sparse import MultiHot
from dslr.maths.vectors import subsample_evenly, take

WORDS_FUNCTION = "words"  # the function's name in a term
WORDS_TERM = re.compile(rf"\s*{WORDS_FUNCTION}\((.*)\)\s*")
APOSTROPHES = "'\N{RIGHT SINGLE QUOTATION MARK}"
TEXT_SAMPLE_SIZE = 200  # cells, to tell sentences from names
TOKENIZER = 2  # the version for new models. Version 1 drops signs and emoji, and joins kana.

# Code point ranges, since a Python's Unicode tables lack the emoji that are newer than it.
PICTOGRAPHS = "\u2300-\u23ff\u25a0-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
SYMBOLS = f"-+#{PICTOGRAPHS}\u200d\U000e0020-\U000e007f"  # with the joiner and the tags of emoji
TOKEN = re.compile(
    rf"""
    [\U0001f1e6-\U0001f1ff]{{2}}  # a flag: two regional indicators
    | [{PICTOGRAPHS}]  # an emoji, with its skin tone, its tags and any joined emoji
      (?: [\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f] | \u200d[{PICTOGRAPHS}] )*
    | [^{SYMBOLS} ]+  # a word, with a trailing sign that is no hyphen, dash or infix operator
      (?: (?<!') (?: \+\++ | [+\#](?!\w) | -(?![-\w]) ) )?
    """,
    re.VERBOSE,
)
# The presentation selectors only choose between the text glyph and the color glyph.
EQUIVALENTS = str.maketrans("\N{MINUS SIGN}\N{MUSIC SHARP SIGN}", "-#", "\ufe0e\ufe0f")


class BagOfWordsEncoder(NamedTuple):
    column: str
    vocabulary: Sequence[str]  # the training rows' words, in descending frequency
    has_main_effect: bool = True  # always, since words are never multiplied
    tokenizer: int = TOKENIZER  # a saved model keeps the version that it was trained with

    @property
    def name(self) -> str:
        return f"{WORDS_FUNCTION}({self.column})"

    @property
    def terms(self) -> list[str]:
        return [f"{self.name}={word}" for word in self.vocabulary]

    @property
    def factors(self) -> list[str]:
        return []

    def read(self, table: Table, rows: Sequence[int]) -> list[list[str]]:
        return [tokenize(text, self.tokenizer) for text in take(table[self.column].cells, rows)]

    def transform(self, table: Table, rows: Sequence[int]) -> MultiHot:
        """Encode `rows` of `table`. Out-of-vocabulary words are ignored."""
        index_of = {word: k for k, word in enumerate(self.vocabulary)}
        indices = [
            [index_of[word] for word in text if word in index_of] for text in self.read(table, rows)
        ]
        return MultiHot(indices, len(self.vocabulary))


def tokenize(text: str, tokenizer: int = TOKENIZER) -> list[str]:
    """The distinct tokens of `text`, case-folded, by the given version of the tokenizer.

    >>> tokenize("Don't go: it's 'slow', SLOW-moving.")
    ["don't", 'go', "it's", 'slow', 'moving']
    """
    text = unicodedata.normalize("NFKC", text).casefold()  # é can be typed in two ways
    if tokenizer == 1:
        pieces = "".join(map(_map_character_v1, text)).split()
    else:
        pieces = TOKEN.findall("".join(map(_map_character_v2, text.translate(EQUIVALENTS))))
    return list(dict.fromkeys(word for piece in pieces if (word := piece.strip("'"))))


@cache
def _map_character_v1(character: str) -> str:
    """`character` as it appears in a token, or a space if it separates tokens."""
    if character in APOSTROPHES:
        return "'"
    if unicodedata.name(character, "").startswith("CJK"):
        return f" {character} "  # Chinese has no spaces, and each character has a meaning
    # Letters, numbers, and marks such as the vowels of Hindi, which a regex's \w leaves out
    return character if unicodedata.category(character)[0] in "LNM" else " "


@cache
def _map_character_v2(character: str) -> str:
    """As version 1, but keep signs and emoji for `TOKEN`, and make each kana a token."""
    if re.match(f"[{SYMBOLS}]", character):
        return character
    is_kana = unicodedata.name(character, "").startswith(("HIRAGANA", "KATAKANA"))
    return f" {_map_character_v1(character)} " if is_kana else _map_character_v1(character)


def fit_vocabularies(
    columns: Sequence[Column], rows: Sequence[int], other_term_count: int, logit_count: int
) -> list[BagOfWordsEncoder]:
    """An encoder for each of `columns`, with the most frequent words of `rows` that fit the limits.

    The model has `other_term_count` terms already, and each term has `logit_count` weights.
    """
    capacity = min(limits.MAX_TERMS, limits.MAX_WEIGHTS // logit_count - 1) - other_term_count
    counts = Counter(
        (column.name, word)
        for column in columns
        for text in take(column.cells, rows)
        for word in tokenize(text)
    )
    kept = dict(counts.most_common(capacity))
    return [
        BagOfWordsEncoder(c.name, [word for name, word in kept if name == c.name]) for c in columns
    ]


def is_free_text(column: Column) -> bool:
    """Whether the cells read like sentences or lists of answers, and not like names or codes."""
    cells = [
        cell for cell in subsample_evenly(column.distinct_cells, TEXT_SAMPLE_SIZE) if cell.strip()
    ]
    words = [word for cell in cells for word in tokenize(cell) if word.isalpha()]
    is_list = any(";" in cell or "|" in cell for cell in cells)
    are_names = sum(cell == cell.title() != cell.lower() for cell in cells) > len(cells) / 2
    return len(words) > max(len(cells), len(set(words))) and (is_list or not are_names)
