"""Recognize and parse one date or time, in any of its common formats."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from datetime import MAXYEAR, date, datetime, timedelta
from functools import lru_cache, partial

_MONTH = (
    "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|[eyt]|ust|t?[eo]m?ber)?"
)
_DAY = r"\d\d?(?:st|nd|rd|th|er)?"
_YEAR = r"(?:18|19|20)\d\d"
_QUARTER = r"(?:(?:q|qtr|quarter) ?[1-4]|[1-4]q)"
_WEEK = r"(?:w|wk|week) ?\d\d?"
_PERIOD = (
    rf"{_YEAR}[-/.:_ ]?(?:{_QUARTER}|{_WEEK}(?:-?[1-7])?)|(?:{_QUARTER}|{_WEEK})[-/.,_ ]*{_YEAR}"
)
_DATES = (
    _PERIOD,  # 2001Q1, Q1 2001, 2021-W01, 2021-W01-3
    rf"{_YEAR}-?m(?:0?[1-9]|1[0-2])",  # 2001M01
    r"\d{4}([-/. ])\d\d?\1\d\d?|\d\d?([-/. ])\d\d?\2(?:\d{4}|\d\d)",  # 2024-01-31, 31/1/24
    r"(?:19|20)\d\d[-/](?:0?\d|1[0-2])|\d\d?[-/](?:19|20)\d\d",  # 2024-01, 1/2024
    rf"{_DAY}[-/. ]*{_MONTH}(?:[-/., ]*\d{{2,4}})?",  # 31 Jan 2024, 31-Jan
    rf"(?:\d{{4}}[-/ ])?{_MONTH}[-/. ]+(?:{_DAY}[-/, ]+\d{{2,4}}|{_DAY}|\d{{4}})",  # Jan 31, 2024
    r"\d{4} ?[年년] ?\d\d? ?[月월](?: ?\d\d? ?[日일])?",
    r"(?:[01]?\d|2[0-3]):[0-5]\d(?::\d\d)?(?: ?[ap]m)?",  # a time of day
)
_TIME = r"(?:(\d{1,5}) days?,? )?(\d{1,4}):([0-5]\d)(?::([0-5]\d))?([.,]\d+)? ?([ap]m)?"
_OFFSET = r" ?(?:z|utc|gmt)?([-+])(0\d|1[0-4]|(?<=[tc].)\d):?([0-5]\d)?(?!\d)"  # +02:00, GMT-5
_CLOCK_END = r"\d:\d\d[.,\d]*(?: ?[ap]m)?"
_ZONE = rf"(?:{_OFFSET}| ?(?:z|utc|gmt)\b)"
_DATE = "|".join(_DATES)
# 31 janvier 2024. In a formula, this would also match the `1 and 2000` of x>y+1 and 2000<z.
_NON_ENGLISH_DATE = r"\d\d?\.?[- ](?:de )?[^\W\d]{3,}\.?[- ](?:de )?(?:19|20)\d\d"
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

DateParts = tuple[int, ...]  # (year, month, day, hour, minute, second), cut to the precision given


def is_date(cell: str) -> bool:
    """Whether `cell` is a date, with or without a weekday before it and a time after it."""
    if not any(map(str.isdigit, cell)):
        return False
    pattern = rf"(?:[^\W\d]{{2,9}}\.?,? )??(?:{_DATE}|{_NON_ENGLISH_DATE})(?:[t, ]+\d\d?:\d\d.*)?"
    return bool(re.fullmatch(pattern, cell.strip().lower()))


def is_time(cell: str) -> bool:
    """Whether `cell` is a time of day or a duration, such as 9:30 pm or 47:22."""
    return parse_minutes(cell, short=True) is not None


def is_literal(text: str) -> bool:
    """Whether `text` is one date or time. Unlike `is_date`, it allows nothing after the time."""
    clock = rf"[t, ]+\d?(?:\d:\d)?{_CLOCK_END}(?:{_ZONE}| [a-z]{{2,3}}t)?"
    return bool(re.fullmatch(rf"(?:[a-z]{{3,9}},? )?(?:{_DATE})(?:{clock})?|{_TIME}", text.lower()))


def has_time_zone(cell: str) -> bool:
    """Whether a time in `cell` is followed by Z, UTC or an offset such as +02:00."""
    return bool(re.search(_CLOCK_END + _ZONE, cell.lower()))


def is_date_number(x: float, named_as_date: bool) -> bool:
    """Whether `x` is a date like 20240131 or, if `named_as_date`, a serial date like 45322."""
    if x % 1 == 0 and 1900_00_00 < x < 2100_00_00:
        return 1 <= x // 100 % 100 <= 12 and 1 <= x % 100 <= 31
    return named_as_date and 1_000 < x < 80_000


def parse_minutes(cell: str, short: bool = False) -> float | None:
    """A time in minutes. With `short`, a cell of two parts has minutes and seconds, not hours.

    >>> parse_minutes("1:30"), parse_minutes("1:30", short=True)
    (90.0, 1.5)
    >>> parse_minutes("1:00:30", short=True)
    60.5
    """
    match = re.fullmatch(_TIME, cell.strip().lower())
    if not match:
        return None
    whole_days, first, second, third, fraction, meridiem = match.groups("")
    decimals = float("0" + fraction.replace(",", "."))
    if short and not (third or meridiem or whole_days):
        return int(first) + (int(second) + decimals) / 60
    if not third and (int(first) > 24 or fraction):
        return None  # no clock shows 47:22, or 1:30.5
    hours = 24 * int(whole_days or 0) + _to_24_hour(int(first), meridiem)
    return 60 * hours + int(second) + (int(third or 0) + decimals) / 60


def parse_days(cell: str, day_first: bool, in_utc: bool = False) -> float | None:
    """The days since the start of 1970. A month, a quarter or a week counts from its first day.

    With `in_utc`, the cell's UTC offset is subtracted. Otherwise it is ignored.

    >>> parse_days("2/1/1970 12:00", day_first=True), parse_days("Feb 1970", day_first=True)
    (1.5, 31.0)
    """
    parts = parse_date_parts(cell, day_first)
    has_date_format = is_date(cell) or re.fullmatch(r"\s*(\d{5}|\d{8})([.,]\d*)?\s*", cell)
    if len(parts) < 2 or not has_date_format or parts[0] < 100:  # an hour, so the cell has no date
        return None
    if in_utc:
        parts = _convert_to_utc(parts, cell)
    return (_to_datetime(parts) - datetime(1970, 1, 1)) / timedelta(days=1)


def list_day_orders(cells: Iterable[str]) -> list[bool]:
    """The values of `day_first` under which the most `cells` are valid dates.

    >>> list_day_orders(["1/2/2024", "13/2/2024"]), list_day_orders(["1/2/2024"])
    ([True], [True, False])
    >>> list_day_orders(["1.2.2024"])
    [True]
    """
    ambiguous_cells = [
        cell for cell in cells if re.search(r"(?<!\d)\d\d?[-/. ]\d\d?[-/. ]\d", cell)
    ]
    day_first_margin = sum(
        bool(parse_date_parts(cell, True)) - bool(parse_date_parts(cell, False))
        for cell in ambiguous_cells
    )
    if day_first_margin:
        return [day_first_margin > 0]
    if ambiguous_cells and all(re.search(r"\d\.\d\d?\.\d", cell) for cell in ambiguous_cells):
        return [True]  # the countries that write dots put the day first
    return [True, False]


def list_sort_keys(cells: Sequence[str]) -> list[DateParts]:
    """Each cell's date parts in UTC, as a sort key. Valid unless `has_ambiguous_order(cells)`."""
    day_first = list_day_orders(set(cells))[0]
    return [_convert_to_utc(parse_date_parts(cell, day_first), cell) for cell in cells]


def has_ambiguous_order(cells: Iterable[str]) -> bool:
    """Whether the cells allow both values of `day_first`, and sort differently under each.

    >>> has_ambiguous_order(["1/2/2024", "2/1/2024"]), has_ambiguous_order(["1/2/24", "1/3/24"])
    (True, False)
    """
    unique = set(cells)
    sortings = [
        sorted(unique, key=partial(parse_date_parts, day_first=each))
        for each in list_day_orders(unique)
    ]
    return sortings[0] != sortings[-1]


def parse_period(cell: str) -> tuple[DateParts, DateParts] | None:
    """The first and last month of a quarter, or day of an ISO week. None for any other cell.

    >>> parse_period("Q2 2001"), parse_period("2021-W01")
    (((2001, 4), (2001, 6)), ((2021, 1, 4), (2021, 1, 10)))
    """
    period = re.search(_PERIOD, cell.lower())
    if not period:
        return None
    year = int(max(re.findall(rf"^{_YEAR}|{_YEAR}$", period[0])))
    number, *weekday = map(int, re.findall(r"\d\d?", re.sub(rf"^{year}|{year}$", "", period[0])))
    if "q" in period[0]:
        return (year, 3 * number - 2), (year, 3 * number)
    try:
        dates = [date.fromisocalendar(year, number, day) for day in weekday or (1, 7)]
    except ValueError:  # such as week 54
        return (), ()
    return dates[0].timetuple()[:3], dates[-1].timetuple()[:3]


@lru_cache(10_000)  # dates repeat
def parse_date_parts(cell: str, day_first: bool) -> DateParts:
    """The parts of the date in `cell`, or () if it is invalid. A lone time has only its three.

    The tuple's length is the precision, which a `datetime` would lose: 2024-01 is a whole month.
    """
    if serial := re.fullmatch(r"\s*(\d{5})([.,]\d*)?\s*", cell):  # a spreadsheet's serial date
        return (date(1899, 12, 30) + timedelta(int(serial[1]))).timetuple()[:3]
    if period := parse_period(cell):
        return period[0]
    cell = re.sub(r"^\s*(\d{4})(\d\d)(\d\d)\b", r"\1-\2-\3", cell.lower())
    time: DateParts = ()
    if match := re.search(r"(\d\d?):(\d\d)(?::(\d\d))?[.\d]* ?([ap]m)?", cell):
        hour, minute, second = map(int, match.groups("0")[:3])
        time = _to_24_hour(hour, match[4]), minute, second
        cell = cell[: match.start()]
    numbers = list(map(int, re.findall(r"\d{1,4}", cell)))
    month = re.search(rf"{_MONTH}(?![a-z])", cell)
    if not numbers:
        return time
    if month and len(numbers) == 1 and not re.search(r"\d{4}|[a-z]-\d\d", cell):
        return ()  # 31 Jan has no year, though a spreadsheet's Jan-24 has
    if not month and len(numbers) == 2 and re.search(r"\d\W+[^\W\d]{2}", cell):
        return ()  # the month's name is not English
    if numbers[0] < 100:  # the year comes last
        numbers = numbers[::-1] if day_first or month else [numbers[-1], *numbers[:-1]]
    if month:
        numbers.insert(1, 1 + _MONTHS.index(month[0][:3]))
    if numbers[0] < 100:  # a two-digit year
        numbers[0] += 2000 if numbers[0] < 69 else 1900
    parts = (*numbers[:3], *time)
    try:
        _to_datetime(parts)
    except (ValueError, OverflowError):  # such as a thirteenth month
        return ()
    return parts


def pad_date_parts(parts: DateParts) -> DateParts:
    """`parts` with all six fields: a month starts on its first day, and a day at midnight."""
    return parts + (0, 1, 1, 0, 0, 0)[len(parts) :]


def _to_datetime(parts: DateParts) -> datetime:
    year, month, day, hour, minute, second = pad_date_parts(parts)
    return datetime(year, month, day) + timedelta(hours=hour, minutes=minute, seconds=second)


def _convert_to_utc(parts: DateParts, cell: str) -> DateParts:
    """`parts` less the UTC offset that follows the time in `cell`, if there is one."""
    offset = re.search(_CLOCK_END + _OFFSET, cell.lower())
    if not offset or len(parts) < 6 or parts[0] == MAXYEAR:  # 9999-12-31 could overflow
        return parts
    sign, hour, minute = offset.groups("0")
    shift = timedelta(hours=int(sign + hour), minutes=int(sign + minute))
    return (_to_datetime(parts) - shift).timetuple()[:6]


def _to_24_hour(hour: int, meridiem: str) -> int:
    """`hour` on the 24-hour clock. `meridiem` is "am", "pm" or empty."""
    return hour % 12 + 12 * (meridiem == "pm") if meridiem else hour
