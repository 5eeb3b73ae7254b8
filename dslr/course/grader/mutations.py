"""Mutation operators: edits to a function's syntax tree, each of which undoes a common typo.

These are only candidates, and most are wrong. `repair` runs each mutant, and keeps one that passes.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from copy import copy
from functools import lru_cache
from itertools import combinations, permutations, product
from typing import Any

from dslr.course.grader.execution import Function

ARITHMETIC_OPERATORS = [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow]
COMPARISON_OPERATORS = [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE]
CONFUSABLE_FUNCTIONS = [
    ["min", "max"],
    ["sum", "mean", "len", "std"],
    ["round", "int", "math.floor", "math.ceil"],
    ["math.log", "math.log10", "math.log2", "math.exp"],
]
# Operations that may have been omitted around an expression, for which @ is the placeholder
WRAPPERS = [
    *("-@", "@ - 1", "@ + 1", "1 - @", "@ ** 2", "sigmoid(@)", "math.sqrt(@)", "math.exp(@)"),
    *("math.log(@)", "len(@)", "sum(@)", "mean(@)", "list(@)", "sorted(@)", "[@]"),
    *("0.9 * @", "2.0 * @", "@ / 2"),  # an integer 2 could also repeat a list
]
VARIABLE_WRAPPERS = ["range(@)", "range(len(@))", "enumerate(@)", "@.items()", "@[0]"]
# By the operator that the student wrote
OPERATOR_HINTS = {
    ast.FloorDiv: "`//` rounds down.",
    ast.BitXor: "A power is written `**`.",
}

Replacements = dict[ast.AST, Any]  # each node's replacement: a node, or a list of statements
Mutation = tuple[str, Replacements]  # with its description for the student
Mutations = Iterator[Mutation]


def generate_mutations(function: ast.FunctionDef) -> Mutations:
    """Yield the most likely first, since the student is shown the first one that passes."""
    variables = _list_variables(function)
    blocks = _list_blocks(function)
    statements = [statement for block in blocks for statement in block]
    for block in blocks:
        yield from _move_across_loops(block)
    for statement in statements:
        yield from _mutate_statement(statement, variables)
        yield from _insert_assignment(statement, function.body[0])
    yield from _replace_negative_slice_bounds(function)
    yield from _mutate_expressions(function, variables)
    for statement in statements:
        yield f"{_quote_line(statement)} should be removed.", {statement: ast.Pass()}


def apply_replacements(node: Any, replacements: Replacements) -> Any:
    """Copy a tree, or a list of trees, with each of `replacements` applied once."""
    if isinstance(node, list):
        items = [apply_replacements(item, replacements) for item in node]
        return [child for item in items for child in (item if isinstance(item, list) else [item])]
    if not isinstance(node, ast.AST) or replacements.keys().isdisjoint(_collect_subtree(node)):
        return node
    if node in replacements:
        remaining = dict(replacements)
        return apply_replacements(remaining.pop(node), remaining)
    fields = {
        name: apply_replacements(value, replacements) for name, value in ast.iter_fields(node)
    }
    return _copy_node(node, **fields)


@lru_cache(maxsize=1000)
def _collect_subtree(node: ast.AST) -> frozenset[ast.AST]:
    return frozenset(ast.walk(node))


def _mutate_expressions(function: ast.FunctionDef, variables: list[str]) -> Mutations:
    """Apply each expression operator below to every node that it suits."""
    nodes = _list_nodes(function)
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    expressions = list(filter(_is_value_expression, nodes))
    callees = [node.func for node in nodes if isinstance(node, ast.Call)]
    operands = [node for node in expressions if node not in callees]
    non_constants = [node for node in operands if not isinstance(node, ast.Constant)]
    conditions = [node.test for node in nodes if isinstance(node, (ast.If, ast.IfExp))]
    conditions += [condition for node in nodes for condition in getattr(node, "ifs", [])]

    def apply_operator(operator: Function, targets: list[Any], *arguments: object) -> Mutations:
        for node in targets:
            for replacement, hint in operator(node, *arguments):
                context = node
                is_leaf = isinstance(node, (ast.Name, ast.Constant))
                if is_leaf and isinstance(parents[node], (ast.expr, ast.Assign)):
                    context = parents[node]  # the same name may occur twice in one line
                new_context = apply_replacements(context, {node: replacement})
                yield _describe_edit(context, new_context, hint), {node: replacement}

    regroupings = list(apply_operator(_move_parentheses, operands))
    yield from regroupings
    yield from apply_operator(_compare_with_none, conditions)
    yield from apply_operator(_remove_operation, operands)
    yield from apply_operator(_replace_operator_or_order, operands)
    yield from apply_operator(_replace_name, expressions, variables)
    yield from apply_operator(_replace_constant, operands, variables)
    # A precedence mistake is often made twice. Its hint is given once.
    for (first_text, first), (second_text, second) in combinations(regroupings, 2):
        yield f"{first_text.partition('`. ')[0]}`. {second_text}", first | second
    yield from apply_operator(_wrap_expression, non_constants)
    yield from apply_operator(_append_operand, non_constants, variables)


def _move_across_loops(block: list[ast.stmt]) -> Mutations:
    """Move a statement into or out of a loop of `block`."""
    for index, loop in enumerate(block):
        if not isinstance(loop, (ast.For, ast.While)):
            continue
        loop_name = f"the loop of line {loop.lineno}"
        for inner in ast.walk(loop):
            move_before: Replacements = {inner: ast.Pass(), loop: [copy(inner), loop]}
            move_after: Replacements = {inner: ast.Pass(), loop: [loop, copy(inner)]}
            if isinstance(inner, ast.Return):
                text = f"{_quote_line(inner)} is inside {loop_name}, and ends it early."
                yield f"{text} Move it after the loop.", move_after
            elif isinstance(inner, (ast.Assign, ast.AugAssign, ast.Expr)):
                text = f"{_quote_line(inner)} is inside {loop_name}, so it runs in every iteration."
                yield f"{text} Move it before the loop.", move_before
                yield f"{text} Move it after the loop.", move_after
        first, last = loop.body[0], loop.body[-1]
        for outer in block[:index]:
            if isinstance(outer, ast.Assign):
                text = f"{_quote_line(outer)} runs only once, so the variable is never reset."
                remedy = f"Move it inside {loop_name}, at the top."
                yield f"{text} {remedy}", {outer: [], first: [copy(outer), first]}
        for outer in block[index + 1 : index + 2]:
            text = f"{_quote_line(outer)} runs only once, after {loop_name}."
            yield f"{text} Indent it into the loop.", {outer: [], last: [last, copy(outer)]}


def _mutate_statement(node: ast.stmt, variables: list[str]) -> Mutations:
    """Replace a statement that discards a value, or stores it in the wrong way."""

    def replace_with(code: str, hint: str = "") -> Mutation:
        replacement = ast.parse(code).body[0]
        return _describe_edit(node, replacement, hint), {node: replacement}

    if isinstance(node, ast.Assign) and isinstance(node.targets[0], (ast.Name, ast.Subscript)):
        target, value = ast.unparse(node.targets[0]), ast.unparse(node.value)
        hint = "`=` overwrites the previous value."
        yield replace_with(f"{target} += {value.lstrip('+')}", hint)
        yield replace_with(f"{target} -= {value.lstrip('-')}", hint)
        yield replace_with(f"{target}.append({value})", hint)
        if isinstance(node.value, ast.Call):
            yield replace_with(value, "That call modifies the list in place, and returns None.")
    if isinstance(node, ast.AugAssign):
        for operator in ["=", "+=", "-=", "*=", "/=", "**="]:
            yield replace_with(f"{ast.unparse(node.target)} {operator} {ast.unparse(node.value)}")
    if isinstance(node, ast.Expr):
        value = ast.unparse(node.value)
        if value.startswith("print("):
            hint = "`print` only displays the result; `return` passes it to the caller."
            yield replace_with(f"return {value.removeprefix('print')}", hint)
        for prefix in ["return", *(f"{name} =" for name in variables)]:
            yield replace_with(f"{prefix} {value}", "The result is computed, and then discarded.")
    if isinstance(node, ast.Break):
        yield replace_with("continue", "`break` exits the whole loop.")


def _insert_assignment(node: ast.stmt, first_statement: ast.stmt) -> Mutations:
    """Add the missing initialization of a running total, or update of a running maximum."""
    if isinstance(node, ast.Assign) and isinstance(name := node.targets[0], ast.Name):
        accumulation = ast.AugAssign(name, ast.Add(), node.value)
        hint = f"`=` overwrites the previous value. Initialize `{name.id} = 0` before the loop."
        prologue = [*ast.parse(f"{name.id} = 0").body, first_statement]
        if node is not first_statement:
            description = _describe_edit(node, accumulation, hint)
            yield description, {node: accumulation, first_statement: prologue}
    if isinstance(node, ast.If) and isinstance(condition := node.test, ast.Compare):
        for best, candidate in permutations([condition.left, condition.comparators[0]]):
            if isinstance(best, ast.Name):
                code = f"{best.id} = {ast.unparse(candidate)}"
                text = f"Line {node.lineno}: this `if` does not update `{best.id}`. Add `{code}`."
                yield text, {node: _copy_node(node, body=[*node.body, *ast.parse(code).body])}


def _replace_negative_slice_bounds(function: ast.FunctionDef) -> Mutations:
    """Replace every slice bound `-n` with `len(xs) - n` in one mutation, as they come in pairs."""
    replacements: Replacements = {}
    for node in _list_nodes(function):
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            for bound in (node.slice.lower, node.slice.upper):
                if isinstance(bound, ast.UnaryOp):
                    template = f"len({ast.unparse(node.value)}) - @"
                    replacements[bound] = _parse_expression(template, bound.operand)
    for old, new in list(replacements.items())[:1]:
        hint = "-0 is 0, so that bound counts from the start. The same applies to each such slice."
        yield _describe_edit(old, new, hint), replacements


# Expression operators: each yields replacements for `node`, with a hint or ""
Candidates = Iterator[tuple[ast.AST, str]]


def _move_parentheses(node: ast.expr) -> Candidates:
    hint = "Parentheses decide the order of operations."
    if isinstance(node, ast.BinOp):
        left, right = node.left, node.right
        if isinstance(left, ast.BinOp):
            yield _copy_node(left, right=_copy_node(node, left=left.right)), hint
        if isinstance(right, ast.BinOp):
            yield _copy_node(right, left=_copy_node(node, right=right.left)), hint
        if isinstance(left, ast.Call) and len(left.args) == 1:
            yield _copy_node(left, args=[_copy_node(node, left=left.args[0])]), hint
        if isinstance(left, ast.UnaryOp):
            yield _copy_node(left, operand=_copy_node(node, left=left.operand)), hint
        if isinstance(left, ast.Call) and left.args and hasattr(items := left.args[0], "elt"):
            element = _copy_node(node, left=items.elt)  # of a comprehension
            yield _copy_node(left, args=[_copy_node(items, elt=element)]), hint
    if isinstance(node, ast.Call) and node.args and isinstance(inner := node.args[0], ast.BinOp):
        yield _copy_node(inner, left=_copy_node(node, args=[inner.left, *node.args[1:]])), hint


def _compare_with_none(node: ast.expr) -> Candidates:
    hint = "0 is not a missing value, but `if` treats both 0 and None as false."
    if isinstance(node, ast.Name):
        yield _parse_expression("@ is not None", node), hint
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield _parse_expression("@ is None", node.operand), hint


def _replace_operator_or_order(node: ast.expr) -> Candidates:
    """Replace an operator, swap adjacent operands, or turn nested loops into `zip`."""
    swap_hint = "The two are in the wrong order."
    if isinstance(node, ast.BinOp):
        yield _copy_node(node, left=node.right, right=node.left), swap_hint
        for operator in ARITHMETIC_OPERATORS:
            yield _copy_node(node, op=operator()), OPERATOR_HINTS.get(type(node.op), "")
    if isinstance(node, ast.Compare) and len(node.ops) == 1:
        is_identity_test = isinstance(node.ops[0], (ast.Is, ast.IsNot))
        for comparison in [ast.Is, ast.IsNot] if is_identity_test else COMPARISON_OPERATORS:
            yield _copy_node(node, ops=[comparison()]), ""
    if isinstance(node, ast.BoolOp):
        yield _copy_node(node, op=ast.Or() if isinstance(node.op, ast.And) else ast.And()), ""
    if isinstance(node, ast.IfExp):
        yield _copy_node(node, body=node.orelse, orelse=node.body), swap_hint
    items = node.args if isinstance(node, ast.Call) else getattr(node, "elts", [])
    for first, second in zip(items, items[1:]):
        yield apply_replacements(node, {first: copy(second), second: copy(first)}), swap_hint
    loops = getattr(node, "generators", [])
    if len(loops) == 2:
        targets = ast.Tuple([loop.target for loop in loops], ast.Store())
        zipped = ast.Call(ast.Name("zip"), [loop.iter for loop in loops], [])
        hint = "Nested loops pair every element with every other element."
        yield _copy_node(node, generators=[ast.comprehension(targets, zipped, [], 0)]), hint


def _remove_operation(node: ast.expr) -> Candidates:
    if isinstance(node, ast.Call) and node.args:
        is_rounding = ast.unparse(node.func) in ("round", "int")
        yield (
            node.args[0],
            "The number is rounded, but its digits are needed." if is_rounding else "",
        )
        yield _copy_node(node, keywords=[]), ""
        yield _copy_node(node, args=node.args[1:]), ""
    if isinstance(node, ast.SetComp):
        yield ast.ListComp(node.elt, node.generators), "A set drops duplicate values."
    if isinstance(node, (ast.BinOp, ast.BoolOp, ast.UnaryOp, ast.Subscript, ast.IfExp)):
        for operand in filter(_is_value_expression, ast.iter_child_nodes(node)):
            yield operand, ""


def _replace_name(node: ast.expr, variables: list[str]) -> Candidates:
    name = ast.unparse(node)
    for group in [variables, *CONFUSABLE_FUNCTIONS]:
        if name in group:
            yield from ((_parse_expression(other), "") for other in group if other != name)
    if name in variables:
        for other in variables:
            yield _parse_expression(f"{other}[{name}]"), "That is the index, not the element."
            yield _parse_expression(f"{name}[{other}]"), "That is the whole list, not one element."


def _replace_constant(node: ast.expr, variables: list[str]) -> Candidates:
    """Replace a number that is wrong or hard-coded, or a variable that should be a number."""
    unsigned = node.operand if isinstance(node, ast.UnaryOp) else node
    if isinstance(unsigned, ast.Constant) and not isinstance(unsigned.value, str):
        for code in ["0", "1", "2", "0.5", "0.9", "math.e"]:
            yield _parse_expression(code), ""
        yield _parse_expression("-math.inf"), "Nothing else is sure to be below every number."
        for code in _list_operands(variables):
            yield _parse_expression(code), "The number depends on the input."
    if isinstance(node, ast.Name) and node.id in variables:
        yield _parse_expression("0"), ""
        yield _parse_expression("1"), ""
    if isinstance(node, ast.List) and node.elts and isinstance(node.elts[0], ast.Constant):
        for name, subscript in product(variables, ["", "[0]"]):
            replacement = _parse_expression(f"[@] * len({name}{subscript})", node.elts[0])
            yield replacement, "The length depends on the input."


def _wrap_expression(node: ast.expr) -> Candidates:
    for template in WRAPPERS + VARIABLE_WRAPPERS if isinstance(node, ast.Name) else WRAPPERS:
        yield _parse_expression(template, node), ""
    if isinstance(node, ast.Tuple):
        yield _parse_expression(f"zip{ast.unparse(node)}"), "`zip` is what makes the pairs."
    bounds = getattr(node, "slice", None)
    if isinstance(bounds, ast.Slice) and bounds.lower and bounds.upper:
        stop = ast.BinOp(bounds.lower, ast.Add(), bounds.upper)
        hint = "A slice's second number is its end index, not its length."
        yield _copy_node(node, slice=_copy_node(bounds, upper=stop)), hint


def _append_operand(node: ast.expr, variables: list[str]) -> Candidates:
    for operand, operator in product(_list_operands(variables), "*/-+"):
        yield _parse_expression(f"@ {operator} {operand}", node), ""


def _list_operands(variables: list[str]) -> list[str]:
    """Source code for each variable, its length and its sum."""
    return [form.format(name) for form in ("{}", "len({})", "sum({})") for name in variables]


def _list_variables(function: ast.FunctionDef) -> list[str]:
    names = [parameter.arg for parameter in function.args.args]
    for node in _list_nodes(function):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
    return list(dict.fromkeys(names))


def _list_nodes(function: ast.FunctionDef) -> list[ast.AST]:
    return [node for statement in function.body for node in ast.walk(statement)]


def _list_blocks(function: ast.FunctionDef) -> list[list[ast.stmt]]:
    fields = product(ast.walk(function), ["body", "orelse"])
    blocks = [getattr(node, field, None) for node, field in fields]
    return [block for block in blocks if isinstance(block, list)]


def _is_value_expression(node: ast.AST) -> bool:
    """Whether `node` is evaluated, and can be replaced by any other expression."""
    is_target = isinstance(getattr(node, "ctx", None), ast.Store)
    is_fragment = isinstance(node, (ast.Slice, ast.Starred, ast.JoinedStr, ast.FormattedValue))
    return isinstance(node, ast.expr) and not is_target and not is_fragment


def _copy_node(node: Any, **fields: object) -> Any:
    """A shallow copy of `node`, with `fields` replaced."""
    clone = copy(node)
    vars(clone).update(fields)
    return clone


def _parse_expression(template: str, operand: ast.expr | None = None) -> ast.expr:
    """Parse `template`, with `operand` substituted for the placeholder @."""
    if operand:
        template = template.replace("@", f"({ast.unparse(operand)})")
    return ast.parse(template, mode="eval").body


def _describe_edit(old: ast.AST, new: ast.AST, hint: str) -> str:
    return f"{_quote_line(old)} should be `{ast.unparse(new).splitlines()[0]}`. {hint}".strip()


def _quote_line(node: Any) -> str:
    return f"Line {node.lineno}: `{ast.unparse(node).splitlines()[0]}`"
