"""Normalize, match and sort labels. A missing value is the empty label, ""."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf

from dslr.data.numbers import is_missing_cell, is_number, parse_quantity
from dslr.errors import emit_warning, format_names
from dslr.formatting import strip_control_characters

# Fewer than among numbers: "None", "-" and "Na" are valid labels.
MISSING_LABELS = {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "#N/A", "<NA>"}
MAX_TYPO_FRACTION = 0.1  # of a label's rows; rarer variants in another case are typos
BOOLEAN_VALUES: dict[object, float] = {"true": 1.0, "false": 0.0}
RANGE_PATTERN = (
    r"(?:(?P<below>[<≤]|under|below|less than|up to)|(?P<above>[>≥]|over|above|more than))?"
    r"[=(\[ ]*[$€£]?(?P<number>-?\d+(?:[.,]\d+)*)"
)


def normalize_label(cell: str) -> str:
    """Remove the insignificant differences from `cell`: spacing, Unicode form, 1.0 for 1.

    >>> normalize_label("  New   York "), normalize_label("1.0"), normalize_label("007")
    ('New York', '1', '007')
    """
    if cell.isalnum() and cell.isascii():
        return cell
    if "'" in cell:  # undo the escapes that `writer.escape_cell` puts after a separator
        cell = re.sub(r"""([;\t\n][ "]*)'(?=[-=+@])""", r"\1", cell)
    text = " ".join(
        unicodedata.normalize("NFC", strip_control_characters(" ".join(cell.split()))).split()
    )
    if text.endswith("0") and re.fullmatch(r"[-+]?\d+[.,](0|00|0{4,})|[-+]?0[.,]000", text):
        return text.rstrip("0")[:-1]
    if text.startswith(("'=", "'+", "'-", "'@")):
        return text[1:]  # the apostrophe that kept it from being a formula
    return text


def make_match_key(label: str) -> str | float:
    """Reduce a normalized `label` to a key that ignores case, a final period and _ for a space."""
    if label.isalpha() and label.isascii():
        return label.lower()
    # A longer run of digits does not fit a float.
    may_be_number = label[-1:].isdigit() and (len(label) < 16 or "e" in label.lower())
    quantity = parse_quantity(label) if may_be_number else None
    if quantity and not (quantity.unit or quantity.is_bound):
        return quantity.number
    return unicodedata.normalize("NFKC", label).casefold().replace("_", " ").removesuffix(".")


def sort_labels(labels: Iterable[str]) -> list[str]:
    """Sort numbers and ranges numerically, then text ignoring case, then the missing label.

    >>> sort_labels(["b", "", "10", "A", "9"]), sort_labels(["120+", "80-119", "40-79", "<40"])
    (['9', '10', 'A', 'b', ''], ['<40', '40-79', '80-119', '120+'])
    """
    return sorted(set(labels), key=lambda label: (not label, _make_sort_key(label), label))


def _make_sort_key(label: str) -> tuple[float, int, str]:
    """Return the leading number of `label`, -1 or 1 for below or above it, and its text."""
    text = make_match_key(label)
    if not isinstance(text, str):
        return text, 0, ""
    match = re.match(RANGE_PATTERN, text)
    quantity = match and (parse_quantity(match["number"]) or parse_quantity(match["number"], ","))
    if not match or not quantity:
        return inf, 0, text
    return quantity.number, bool(match["above"]) - bool(match["below"]), text


def format_label(label: str) -> str:
    return label or "(missing)"


def infer_labels(spellings: Iterable[str], cells: Sequence[str], location: str) -> dict[str, str]:
    """Map each of `spellings`, the distinct `cells` of the column at `location`, to its label."""
    labels = {spelling: normalize_label(spelling) for spelling in spellings}
    renamed = dict.fromkeys(_find_missing_labels(set(labels.values()), location), "")
    groups = _group_by_match_key(label for label in labels.values() if label not in renamed)
    if variants := [sort_labels(group) for group in groups.values() if len(group) > 1]:
        renamed |= _merge_typos(variants, Counter(labels[cell] for cell in cells), location)
    return {spelling: renamed.get(label, label) for spelling, label in labels.items()}


def match_known_labels(spellings: Iterable[str], known: Sequence[str]) -> dict[str, str]:
    """Map each of `spellings` to the `known` label that it matches, or else to its own."""
    known_set = set(known)
    label_by_key = index_by_match_key(known)
    for word, number in BOOLEAN_VALUES.items():  # TRUE is 1 and FALSE is 0, whichever is known
        if equivalent := label_by_key.get(word) or label_by_key.get(number):
            label_by_key = {word: equivalent, number: equivalent, **label_by_key}
    is_numeric = _are_all_numbers(known_set)

    def match_label(label: str) -> str:
        if label in known_set:
            return label
        if label in MISSING_LABELS or (is_numeric and is_missing_cell(label)):
            return ""
        return label_by_key.get(make_match_key(label), label)

    return {spelling: match_label(normalize_label(spelling)) for spelling in spellings}


def index_by_match_key(labels: Iterable[str]) -> dict[object, str]:
    """Map each match key that only one of `labels` has to that label."""
    groups = _group_by_match_key(labels)
    return {key: group.pop() for key, group in groups.items() if len(group) == 1}


def _group_by_match_key(labels: Iterable[str]) -> dict[object, set[str]]:
    groups: dict[object, set[str]] = {}
    for label in labels:
        groups.setdefault(make_match_key(label), set()).add(label)
    return groups


def _are_all_numbers(labels: set[str]) -> bool:
    """Whether `labels` has two or more values that are not missing, and all are numbers."""
    values = [label for label in labels if not is_missing_cell(label)]
    return len(values) > 1 and all(map(is_number, values))


def _find_missing_labels(labels: set[str], location: str) -> set[str]:
    """Return the labels that mean a missing value in a column with these `labels`."""
    if _are_all_numbers(labels):
        return set(filter(is_missing_cell, labels))
    others = labels - MISSING_LABELS
    code_count = sum(len(label) == 2 and label.isalpha() and label.isupper() for label in others)
    if "NA" in labels and code_count > len(others) / 2:
        emit_warning(
            f"{location}: 'NA' is among other two-letter codes, so it is not a missing value"
        )
        return MISSING_LABELS - {"NA"}
    return MISSING_LABELS


def _merge_typos(groups: list[list[str]], counts: Counter[str], location: str) -> dict[str, str]:
    """Map the rare variants in each of `groups` to its most frequent one, if they are typos."""
    renamed: dict[str, str] = {}
    unmerged: list[str] = []
    for group in groups:
        most_frequent = max(group, key=counts.__getitem__)
        total = sum(counts[label] for label in group)
        typo_count = total - counts[most_frequent]
        is_rare = typo_count <= MAX_TYPO_FRACTION * total or (typo_count == 1 and total >= 4)
        # In 3.1 and 3.10, or in AA and Aa, the small difference is the meaning.
        if is_rare and not re.fullmatch(r"(?i)[-+\d.,]*\d|(?:(\w)\1)+", most_frequent):
            renamed |= {label: most_frequent for label in group if label != most_frequent}
        else:
            unmerged += group
    if renamed:
        emit_warning(
            f"{location}: read {format_names(renamed, 3)} as {format_names(renamed.values(), 3)}"
        )
    if unmerged and len(counts) * 2 <= sum(counts.values()):  # in free text, variants do not matter
        emit_warning(
            f"{location}: {format_names(unmerged, 6)} are similar, but none is clearly a typo, "
            "so all are kept"
        )
    return renamed


def group_rows_by_label(labels: Sequence[str]) -> dict[str, list[int]]:
    """Map each of `labels` to the indices at which it occurs."""
    groups: dict[str, list[int]] = {}
    for i, label in enumerate(labels):
        groups.setdefault(label, []).append(i)
    return groups
