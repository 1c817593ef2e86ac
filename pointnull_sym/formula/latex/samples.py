"""Sums and products over data: their ranges, and the subscripts that they make indices.

A subscript is otherwise a label. But once x_i is summed over i, x is a sequence, and x_1 and x_{n+1} are its entries.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import entry, is_entry, is_finite_run
from pointnull_sym.formula.declarations import Declarations
from pointnull_sym.formula.latex.forms import Factor, built, equation
from pointnull_sym.formula.latex.indices import RUNNING, index_of, is_index, stem_latex, subscripted_by
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.names import indices
from pointnull_sym.formula.operators import ORDERS, stem_of
from pointnull_sym.formula.tree import BINDERS, OO, TRUE, Formula, ascending, conjuncts, node, num, sym

# The ends of a range that is left to another sum to give. No reader accepts these names.
_FIRST, _LAST = sym("?first"), sym("?last")
_PAIRS = "pairs"  # the spelling of such a sum under i < j or i != j
_ADVICE = {"Sum": r"a sum needs its range: write \sum_{k=0}^{n}", "Product": r"write \prod_{k=1}^{n}"}


def run(sign: Factor, body: Formula, declarations: Declarations, *, is_whole: bool) -> tuple[set[str], Formula]:
    """The names of its variables, and the sum or the product. An operand `is_whole` if it is one factor or bracket."""
    ranges, op = _ranges(sign), sign.value
    names = {x.value for x, _, _ in ranges}
    if op == "Product" and body.op in ("mul", "div") and not is_whole:
        *inside, last = body.args
        if last.op == "Product" and last.variable.value in names and body.op == "mul":
            _, first = run(sign, node("mul", *inside), declarations, is_whole=len(inside) == 1)
            return names, built(sign.at, "mul", first, last)
        if not any(_mentions(last, name) for name in names):
            raise Unreadable("it is not clear where this product ends; put its operand in brackets", sign.at)
    defined = {stem_latex(each.head.args[0] if each.head.op == "pow" else each.head) for each in declarations}
    for x, low, high in reversed(ranges):
        if low != _FIRST:
            body = _with_range(body, x, low, high)
        if _is_pair(sign):
            body = built(sign.at, "Piecewise", body, sign.single(sign.down or ""), num(int(op == "Product")), TRUE)
        body = built(sign.at, op, body, x, low, high, spelling=_PAIRS if _is_pair(sign) else "")
        body = over_entries(body, lambda member: stem_latex(member) not in defined)
    return names, body


def _mentions(term: Formula, index: str) -> bool:
    return index in term.symbols or bool(subscripted_by(term, index))


def _is_pair(sign: Factor) -> bool:
    pair = equation(sign.down, "<", ">", "!=")
    return pair is not None and pair.args[1].op == "sym" and sign.up is None


def _ranges(sign: Factor) -> list[tuple[Formula, Formula, Formula]]:
    """Each variable with its ends, the outermost first."""
    below = sign.down if isinstance(sign.down, list) else []
    *others, last = below or [TRUE]
    if last.op == "==" and sign.up is not None and all(each.op == "sym" for each in (*others, last.args[0])):
        return [(x, last.args[1], sign.single(sign.up)) for x in (*others, last.args[0])]
    if others or sign.up is not None:
        raise Unreadable(_ADVICE[sign.value], sign.at)
    if last.op == "sym" or _is_pair(sign):
        return [(last if last.op == "sym" else last.args[0], _FIRST, _LAST)]
    if last.op == ">=" and last.args[0].op == "sym" and sign.value == "Sum":
        if not (last.args[1].op == "num" and last.args[1].value.denominator == 1):
            raise Unreadable(r"write this sum as \sum_{k=m}^{\infty}", sign.at)
        return [(last.args[0], last.args[1], OO)]
    links = conjuncts(last)  # as in 1 <= i < j <= n
    is_chain = len(links) > 1 and links[0].op == links[-1].op == "<=" and {each.op for each in links} <= {"<", "<="}
    if not is_chain or any(each.args[1].op != "sym" for each in links[:-1]):
        raise Unreadable(_ADVICE[sign.value], sign.at)
    top = links[-1].args[1]
    return [(link.args[1], link.args[0] + 1 if link.op == "<" else link.args[0], top) for link in links[:-1]]


def _is_open(term: Formula) -> bool:
    return term.op in _ADVICE and term.low == _FIRST


def _with_range(term: Formula, x: Formula, low: Formula, high: Formula) -> Formula:
    """Inside a sum over i, one over j != i or j < i has the same range, unless that seems to be only a part."""
    term = term.map(lambda arg: _with_range(arg, x, low, high))
    if not (_is_open(term) and term.spelling == _PAIRS and x in (test := term.body.args[1]).args):
        return term
    if term.variable == x:
        raise InputError(f"it is not clear which index runs in {test!s}; put that one first, and give it a new letter")
    if high == OO or (test.op != ">" and _starts_late(low)) or (test.op != "<" and _stops_early(low, high)):
        raise InputError(f"it is not clear how far the range {test!s} reaches; write its ends")
    return _closed(term, low, high)


def _starts_late(low: Formula) -> bool:
    """As a range from 2 or from i + 1 does."""
    return low.op == "add" or (low.op == "num" and low.value > 1)


def _stops_early(low: Formula, high: Formula) -> bool:
    """As one from 1 to n - 1 does. From 0 to n - 1 there are n terms."""
    return low != num(0) and high.op == "add" and high.args[-1].op == "neg"


def _closed(term: Formula, low: Formula, high: Formula) -> Formula:
    if term.spelling == _PAIRS and (test := term.body.args[1]).op != "!=":
        other = test.args[1]
        ends = (low, other - 1) if test.op == "<" else (other + 1, high)
        return node(term.op, term.body.args[0], term.variable, *ends)
    return node(term.op, term.body, term.variable, low, high)


def check_range(binder: Formula) -> None:
    if _is_open(binder):
        raise InputError(_ADVICE[binder.op])


def over_entries(binder: Formula, admits: Callable[[Formula], bool] = lambda _: True) -> Formula:
    """A finite sum or product, in which each symbol whose subscript holds the variable is an entry."""
    if not is_finite_run(binder):
        return binder
    x = binder.variable

    def is_indexed(member: Formula) -> bool:
        return any(x.value in each.symbols for each in index_of(member)) and admits(member)

    for inner in (part for part in binder.body.walk() if part.op in BINDERS and part.variable == x):
        if any(part.op == "sym" and is_indexed(part) for part in inner.body.walk()):
            raise InputError(f"it is not clear which {x!s} a subscript means; give the inner sum another index")
    return Formula(
        binder.op, (_with_entries(binder.body, is_indexed), binder.variable, *binder.ends), None, binder.spelling
    )


def _with_entries(term: Formula, is_member: Callable[[Formula], bool]) -> Formula:
    if term.op != "sym":
        return term.map(lambda arg: _with_entries(arg, is_member))
    if not index_of(term) or not is_member(term):
        return term
    if r"\prime" in term.spelling:
        raise InputError(f"the prime of {term.spelling} may be a transpose; give the sequence another name")
    places = index_of(term)
    name = entry(_stem_name(term), *places).value
    return Formula("call", tuple(places), name, f"{stem_latex(term)}()")


def _stem_name(member: Formula) -> str:
    """The name without its subscript: x for x_{i}, and x_star for x_{i}^{*}."""
    head = re.match(r"[^_]*(_rm|_bb)?", member.value)
    assert head
    marks = re.findall(r"\*|\\dagger", member.spelling.rpartition("}^")[2] if "}^" in member.spelling else "")
    return "_".join((head[0], *("star" if mark == "*" else "dagger" for mark in marks)))


def as_data(claims: list[Formula], assumptions: list[Formula]) -> tuple[list[Formula], list[Formula]]:
    """Both, with each sequence read alike in all. What a mean stands for is added to the assumptions."""
    formulas, count = [*claims, *assumptions], len(claims)
    whole = Formula("And", tuple(formulas))
    ranges = {part.ends for part in whole.walk() if is_finite_run(part) and not _is_open(part)}
    for low, high in ranges if len(ranges) == 1 and any(map(_is_open, whole.walk())) else ():
        if not (_starts_late(low) or _stops_early(low, high)):
            formulas = [_with_sole_range(each, formulas, low, high) for each in formulas]
    formulas = [_over_all_entries(each) for each in formulas]
    whole = Formula("And", tuple(formulas))
    stems = {stem_of(part.value): len(part.args) for part in whole.walk() if is_entry(part)}
    for statement in (part for part in whole.walk() if part.op == "~" and part.args[0].op == "sym"):
        running = indices(statement.args[0].spelling) & RUNNING  # which its parameters may share
        for member in (part for part in statement.walk() if part.op == "sym"):
            if indices(member.spelling) & running and index_of(member):
                stems[_stem_name(member)] = len(index_of(member))
    if not stems:
        return formulas[:count], formulas[count:]
    bound = {part.variable.value for part in whole.walk() if part.op in BINDERS and part.op not in (*_ADVICE, "ForAll")}
    numbering = (part.args[1:] if is_finite_run(part) else part.args * (part.op == "integer") for part in whole.walk())
    counts = {name for terms in numbering for term in terms for name in term.symbols}

    def is_member(member: Formula) -> bool:
        return _stem_name(member) in stems and is_index(member, counts) and bound.isdisjoint(indices(member.spelling))

    formulas = [_with_entries(each, is_member) for each in formulas]
    whole = Formula("And", tuple(formulas))
    for part in whole.walk():
        is_cell = part.op == "sym" and re.search(r"_\{0[0-9]+\}", part.spelling) and stems.get(_stem_name(part), 1) > 1
        if is_cell or (is_entry(part) and stems[stem_of(part.value)] != len(part.args)):
            name = stem_latex(part).removesuffix("()")
            raise InputError(f"{name} has different numbers of indices; put commas between them, or rename one")
    return formulas[:count], [*formulas[count:], *_means(whole, formulas[count:], stems)]


def _over_all_entries(formula: Formula) -> Formula:
    return over_entries(formula).map(_over_all_entries)


def _with_sole_range(term: Formula, formulas: Sequence[Formula], low: Formula, high: Formula) -> Formula:
    if _is_open(term):  # an inner sum over j < i runs over j alone
        body = term.body
        for x in body.args[1].args if term.spelling == _PAIRS else (term.variable,):
            body = _with_range(body, x, low, high)
        term = Formula(term.op, (body, *term.args[1:]), None, term.spelling)
    term = term.map(lambda arg: _with_sole_range(arg, formulas, low, high))
    if not _is_open(term):
        return term
    if term.spelling != _PAIRS:
        return _closed(term, low, high)
    other = term.body.args[1].args[1]
    elsewhere = [part for each in formulas for part in _outside_pairs(each)]
    # Only an index is summed over. The n of a sum over k < n is an end, and a letter that is unused may be fixed.
    is_pair = {term.variable.value, other.value} == {"i", "j"} or _mentions(term.body.args[0], other.value)
    is_idle = other.value in ("m", "n", "M", "N") or not is_pair
    if other in (low, high) or is_idle or any(_mentions(each, other.value) for each in elsewhere):
        raise InputError(f"it is not clear whether this sum runs over {other!s} too; write its range in full")
    return node(term.op, _closed(term, low, high), other, low, high)


def _outside_pairs(formula: Formula) -> Iterator[Formula]:
    """Its symbols and entries that stand under no sum."""
    if formula.op == "sym":
        yield formula
    elif formula.op not in _ADVICE:
        for arg in formula.args:
            yield from _outside_pairs(arg)


def _means(whole: Formula, assumptions: Sequence[Formula], stems: dict[str, int]) -> Iterator[Formula]:
    """Beside sums of x_i, a bar over x is their mean, unless an assumption says what it is."""
    for part in dict.fromkeys(whole.walk()):
        name = stem_of(part.value) if is_entry(part) else part.value if part.op == "sym" else ""
        head, unbarred = name.partition("_")[0], name.replace("bar", "", 1)
        stem = unbarred if unbarred in stems else head.removesuffix("bar")
        if stem not in stems or not head.endswith("bar"):
            continue
        if any(each.op == "==" and any(side.value == part.value for side in each.args) for each in assumptions):
            continue
        runs = [
            run for run in whole.walk() if is_finite_run(run) and f"{stem}[]" in (each.value for each in run.walk())
        ]
        ranges = {run.ends for run in runs}
        if part.op != "sym" or stem != unbarred or len(ranges) != 1 or not _is_whole_sample(runs[0], whole):
            raise InputError(f"{part!s} may be a mean of the {stem}, but it is not clear of which; define it")
        i, n = runs[0].variable, runs[0].high
        yield node("==", part, node("Sum", entry(stem, i), i, 1, n) / n)
        yield n >= 1


def is_mean(assumption: Formula) -> bool:
    """Whether it has the form of those that say what a bar stands for."""
    return assumption.op == "==" and assumption.args[0].op == "sym" and "bar" in assumption.args[0].value


def _is_whole_sample(run: Formula, whole: Formula) -> bool:
    """It is not if it stops at n - 1, or at a k that is below some n which ends no sum."""
    ends = {part.high for part in whole.walk() if is_finite_run(part)}
    orders = (ascending(part) for part in conjuncts(whole) if part.op in ORDERS)
    is_below = any(small == run.high and large.value in ("n", "N") and large not in ends for small, large in orders)
    return run.low == num(1) and not (is_below or _stops_early(run.low, run.high))


def check_end(operand: Formula, at: int) -> None:
    """In 1/\\sum_i x_i \\cdot c, as in 1/2x, the last factor may stand outside the denominator or the argument."""
    body = operand.body if operand.op == "Sum" else operand
    if body.op in ("mul", "div"):
        last = body.args[-1]
        if operand.op != "Sum" or not _mentions(last, operand.variable.value):
            raise Unreadable("it is not clear how much of the term this sum or product takes; use brackets", at)
