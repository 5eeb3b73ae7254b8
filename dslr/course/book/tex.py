"""Convert TeX to MathML, which browsers render natively, by recursive descent.

Each `_parse_` function consumes tokens from the front of `tokens`, and returns MathML.
"""

from __future__ import annotations

import re
from html import escape

TOKEN = re.compile(r"\\(?:text|begin|end)\{[^{}]*\}|\\[a-zA-Z]+|\\.|\d+(?:\.\d+)?|\S")

LETTERS = {r"\alpha": "α", r"\theta": "θ", r"\lambda": "λ", r"\sigma": "σ", r"\partial": "∂"}
OPERATORS = {
    **{sign: sign for sign in "+=<>,"},
    "-": "−",
    r"\cdot": "⋅",
    r"\times": "×",
    r"\approx": "≈",
    r"\ge": "≥",
    r"\le": "≤",
    r"\leftarrow": "←",
    r"\sum": "∑",
}
ACCENTS = {r"\bar": "¯", r"\hat": "ˆ"}
FUNCTIONS = (r"\ln", r"\min", r"\max")
SYMBOLS = {
    **{name: f"<mi>{letter}</mi>" for name, letter in LETTERS.items()},
    **{name: f"<mo>{escape(sign)}</mo>" for name, sign in OPERATORS.items()},
    **{name: f'<mo lspace="0.1em" rspace="0.17em">{name[1:]}</mo>' for name in FUNCTIONS},
    **{sign: f'<mo stretchy="false" lspace="0" rspace="0">{sign}</mo>' for sign in "()[]|/"},
    "'": '<mo lspace="0" rspace="0">′</mo>',
    r"\dots": "<mi>…</mi>",
    r"\,": '<mspace width="0.17em"></mspace>',
    r"\qquad": '<mspace width="2em"></mspace>',
}
UNARY_MINUS = '<mo lspace="0" rspace="0">−</mo>'  # without the spacing of an operator
UNARY_CONTEXTS = {SYMBOLS[token] for token in ("=", "(", "[", ",", r"\approx", r"\leftarrow")}


def convert_to_mathml(tex: str, display: bool = False) -> str:
    """Convert `tex`, in display style if `display`. Unsupported syntax raises ValueError."""
    tokens = [*TOKEN.findall(tex), ""]  # the empty token marks the end
    try:
        row = _parse_row(tokens, "")
    except ValueError as error:
        raise ValueError(f"{error}, in the formula {tex}") from None
    style = ' displaystyle="true"' if display else ""
    return f"<math{style}>{row}</math>"


def _parse_row(tokens: list[str], *terminators: str) -> str:
    """Parse terms up to the first of `terminators`, which is not consumed."""
    terms: list[str] = []
    while tokens[0] not in terminators:
        term = _parse_term(tokens)
        if term == SYMBOLS["-"] and (not terms or terms[-1] in UNARY_CONTEXTS):
            term = UNARY_MINUS
        terms.append(term)
    return f"<mrow>{''.join(terms)}</mrow>"


def _parse_term(tokens: list[str]) -> str:
    """Parse an atom, with its optional subscript and superscript."""
    has_limit = tokens[0] in (r"\sum", r"\max", r"\min")
    base = _parse_atom(tokens)
    subscript = _parse_script(tokens, "_")
    superscript = _parse_script(tokens, "^")
    if subscript and superscript:
        return f"<msubsup>{base}{subscript}{superscript}</msubsup>"
    if subscript:
        element = "munder" if has_limit else "msub"
        return f"<{element}>{base}{subscript}</{element}>"
    if superscript:
        return f"<msup>{base}{superscript}</msup>"
    return base


def _parse_script(tokens: list[str], marker: str) -> str:
    if tokens[0] != marker:
        return ""
    tokens.pop(0)
    return _parse_atom(tokens)


def _parse_atom(tokens: list[str]) -> str:
    token = tokens.pop(0)
    if token in SYMBOLS:
        return SYMBOLS[token]
    if token.isalpha():
        return f"<mi>{token}</mi>"
    if token[:1].isdigit():
        return f"<mn>{token}</mn>"
    if token == "{":
        group = _parse_row(tokens, "}")
        tokens.pop(0)
        return group
    if token.startswith(r"\text{"):
        text = token.removeprefix(r"\text{").removesuffix("}")
        return f"<mtext>{escape(text).replace(' ', '&nbsp;')}</mtext>"
    return _parse_command(token, tokens)


def _parse_command(name: str, tokens: list[str]) -> str:
    if name == r"\frac":
        return f"<mfrac>{_parse_atom(tokens)}{_parse_atom(tokens)}</mfrac>"
    if name == r"\tfrac":
        return f'<mfrac displaystyle="false">{_parse_atom(tokens)}{_parse_atom(tokens)}</mfrac>'
    if name == r"\sqrt":
        return f"<msqrt>{_parse_atom(tokens)}</msqrt>"
    if name in ACCENTS:
        return f'<mover accent="true">{_parse_atom(tokens)}<mo>{ACCENTS[name]}</mo></mover>'
    if name == r"\left":
        delimiter = tokens.pop(0)
        content = _parse_row(tokens, r"\right")
        tokens.pop(0)
        return f"<mrow><mo>{delimiter}</mo>{content}<mo>{tokens.pop(0)}</mo></mrow>"
    if name == r"\begin{cases}":
        return _parse_cases(tokens)
    raise ValueError(f"unsupported TeX {name!r}" if name else "unexpected end of input")


def _parse_cases(tokens: list[str]) -> str:
    rows = []
    terminator = ""
    while terminator != r"\end{cases}":
        value = _parse_row(tokens, "&")
        tokens.pop(0)
        condition = _parse_row(tokens, r"\\", r"\end{cases}")
        terminator = tokens.pop(0)
        rows.append(f"<mtr><mtd>{value}</mtd><mtd>{condition}</mtd></mtr>")
    return f"<mrow><mo>{{</mo><mtable>{''.join(rows)}</mtable></mrow>"
