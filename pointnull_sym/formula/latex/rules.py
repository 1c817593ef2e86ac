"""One method for each rule of latex.lark, which makes the rule's formula from those of its children."""

import re
from collections import deque
from dataclasses import replace
from functools import cache, partial, reduce
from importlib.resources import files
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedToken
from lark.lexer import Lexer

from pointnull_sym.formula.latex import binders, doubts, probability
from pointnull_sym.formula.latex.forms import Bracket, Context, Factor, built, located, size
from pointnull_sym.formula.latex.indices import dependencies
from pointnull_sym.formula.latex.products import Product
from pointnull_sym.formula.latex.proportions import Proportion, proportional
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.laws import has_law
from pointnull_sym.formula.names import FUNCTION_LETTERS
from pointnull_sym.formula.operators import OF_A_LAW
from pointnull_sym.formula.tree import OO, RELATIONS, TRUE, Formula, all_of, node, num

_ADVICE = {
    "RELATION": r"write one sign, such as =, \le or \ne, with a quantity on each side",
    "SIGN": "put a factor that starts with a sign in brackets",
    "COLON": "leave out a label such as H_0:, and write := for a definition",
    "TIMES": "write a power with ^",
    "DIFFERENTIAL": r"a differential needs its own \int; for a product write d \cdot x",
    "PARTIAL": r"write \frac{\partial}{\partial x}",
}


_BRACKETED_SUPERSCRIPT = "a superscript in brackets is a label or a derivative; for a power drop them"


class _Scanned(Lexer):
    """The scanner has already made the tokens, and they are fed to the parser one by one."""

    def __init__(self, _: Any) -> None: ...

    def lex(self, *_: Any) -> Any: ...


@cache
def _parser() -> Lark:
    return Lark(files(__package__).joinpath("latex.lark").read_text("utf-8"), parser="lalr", lexer=_Scanned)


class Parsed(NamedTuple):
    tree: Tree[Token]
    at: int
    names: frozenset[str]
    quantities: frozenset[str]  # the names that stand somewhere as no function or operator could


def parse(signs: list[Token], end: int) -> Parsed:
    parser, signs = _parser().parse_interactive(), probability.with_laws(signs)
    try:
        for sign in signs:
            parser.feed_token(sign)
        tree = parser.feed_token(Token("$END", "", end))
    except UnexpectedToken as error:
        sign, wanted = error.token, error.expected
        found = "the formula ends too soon" if sign.type == "$END" else f"unexpected {sign[:30]}"
        advice = "a quantity is needed here" if "NUMBER" in wanted and "UP" not in wanted else "check the signs"
        if "SET" in wanted and "NAME" not in wanted:
            advice = r"a set must be an interval, a list in braces, \mathbb{R} or \mathbb{Z}"
        kinds = [each.type for each in signs]
        if kinds.count("INTEGRAL") > kinds.count("DIFFERENTIAL"):
            advice = r"each \int needs a differential, such as dx, after its integrand"
        at = end if sign.type == "$END" else sign.start_pos
        raise Unreadable(f"{found}; {_ADVICE.get(sign.type, advice)}", at or 0) from None
    names = frozenset(sign.value.plain for sign in signs if sign.type == "NAME")
    return Parsed(tree, signs[0].start_pos or 0, names, doubts.standing_alone(signs))


class Located(NamedTuple):
    at: int  # of its relation sign
    claim: Formula


class Rules:
    def __init__(self, parsed: Parsed, context: Context) -> None:
        symbols = context.symbols | {name for name in parsed.names if context.declarations.quantity(name)}
        quantities = context.quantities | symbols | parsed.quantities
        laws = context.laws or not parsed.names.isdisjoint(OF_A_LAW)
        self.context = replace(context, symbols=symbols, quantities=quantities, operands={}, laws=laws)
        self.chains: dict[int, tuple[Formula, list[Located]]] = {}  # by id; holding the formula keeps its id its own
        self.subjects: dict[int, str] = {}
        self.at = parsed.at
        values: dict[int, Any] = {}
        with located(parsed.at):
            for self.tree in parsed.tree.iter_subtrees():  # children first, and without recursion
                children = [values[id(child)] if isinstance(child, Tree) else child for child in self.tree.children]
                self.at = next((child.start_pos or 0 for child in children if isinstance(child, Token)), self.at)
                values[id(self.tree)] = getattr(self, self.tree.data)(*children)
            whole = values[id(parsed.tree)]
            self.groups = self.listed(whole) if isinstance(whole, list) else [self.links(whole)]
            self.formula = self.chain([link for group in self.groups for link in group])
            size(built(parsed.at, "Defined", self.formula))
            if probability.has_stray_event(self.formula):
                raise Unreadable("a name stands where a condition is needed", parsed.at)
            if laws and not context.laws and has_law(self.formula):
                raise Unreadable("a distribution is not a quantity; write its pdf or its cdf", parsed.at)

    def links(self, formula: Formula) -> list[Located]:
        return self.chains.get(id(formula), (formula, [Located(self.at, formula)]))[1]

    def chain(self, links: list[Located]) -> Formula:
        formula = links[0].claim if len(links) == 1 else built(links[0].at, "And", *(link.claim for link in links))
        self.chains[id(formula)] = formula, links
        return formula

    def joined(self, listing: Formula | list[Formula]) -> Formula:
        if isinstance(listing, Formula):
            return listing
        return self.chain([link for group in self.listed(listing) for link in group])

    def listed(self, listing: list[Formula]) -> list[list[Located]]:
        """Statements with commas between them. In a, b > 0 the relation holds for each name."""
        groups = []
        waiting: list[Formula] = []
        doubts.check_shared_bounds(listing, self.at)
        for item in listing:
            if not item.is_statement:
                waiting.append(item)
                continue
            own = self.links(item)
            subject = self.subjects.get(id(item))
            if (waiting and subject is None) or any(each.op != "sym" for each in waiting):
                break
            groups.append([Located(own[0].at, item.subs({subject: name})) for name in waiting if subject] + own)
            waiting = []
        if waiting:
            advice = r"write a decimal point, or \cdot for a product"
            raise Unreadable(f"a comma or \\quad may only separate statements; {advice}", self.at)
        return groups

    def listing(self, *children: Any) -> list[Formula]:
        return list(children[::2])

    def quantified(self, sign: Token, head: Formula, _: Token, body: Formula) -> Formula:
        name = head.value if head.op == "sym" else self.subjects.get(id(head))
        if name is None:
            raise Unreadable(rf"write {sign} x\colon or {sign} x > 0\colon before the statement", self.at)
        if head.is_statement:
            body = built(self.at, "Implies" if sign.value == "ForAll" else "And", head, body)
        x = next((part for part in head.walk() if part.op == "sym" and part.value == name), Formula("sym", (), name))
        return self.chain([Located(self.at, built(self.at, sign.value, body, x))])

    def implication(self, *children: Any) -> Formula:
        links = []
        for left, sign, right in zip(children[::2], children[1::2], children[2::2], strict=False):
            op, sides = ("Implies", (right, left)) if sign.value == "Follows" else (sign.value, (left, right))
            links.append(Located(sign.start_pos, built(sign.start_pos, op, *sides)))
        return self.chain(links)

    def disjunction(self, *children: Any) -> Formula:
        if (greatest := self.extreme("Max", r"\vee", children)) is not None:
            return greatest
        if children[1] == "or" and any(getattr(each, "data", "") == "conjunction" for each in self.tree.children):
            raise Unreadable("words do not say whether 'and' or 'or' comes first; use brackets", self.at)
        return self.chain([Located(self.at, built(self.at, "Or", *map(probability.event, children[::2])))])

    def conjunction(self, *children: Any) -> Formula:
        if (least := self.extreme("Min", r"\wedge", children)) is not None:
            return least
        parts = built(self.at, "And", *map(probability.event, children[::2])).args
        return self.chain([link for part in parts for link in self.links(part)])

    def extreme(self, op: str, sign: str, children: tuple[Any, ...]) -> Formula | None:
        """Between quantities the sign is a minimum or maximum. Authors differ on how tightly it binds."""
        if all(part.is_statement for part in children[::2]) or any(each != sign for each in children[1::2]):
            return None
        if not all(map(_is_factor, self.tree.children[::2])) or any(part.is_statement for part in children[::2]):
            raise Unreadable(rf"it is not clear what this {sign} joins; write \{op.lower()}(a, b)", self.at)
        extreme: Formula = reduce(partial(built, self.at, op), children[::2])
        return extreme

    def negation(self, _: Token, statement: Formula) -> Formula:
        return self.chain([Located(self.at, built(self.at, "Not", probability.event(statement)))])

    def relation(self, *children: Any) -> Formula:
        links: list[Located] = []
        for left, sign, right in zip(children[::2], children[1::2], children[2::2], strict=False):
            if links and links[-1].claim.op == sign.value == "!=" and left.symbols:
                raise Unreadable("this may say that all three differ; state each pair by itself", sign.start_pos)
            if isinstance(sign.value, Proportion):
                links.append(Located(sign.start_pos, proportional(sign, left, right)))
            else:
                links.append(Located(sign.start_pos, built(sign.start_pos, sign.value, left, right)))
        return self.about(children[0] if len(links) == 1 else TRUE, self.chain(links), children[2])

    def about(self, subject: Formula, statement: Formula, *others: Formula) -> Formula:
        """Note the symbol that a condition such as x > 0 is about."""
        if subject.op == "sym" and not any(subject.value in other.symbols for other in others):
            self.subjects[id(statement)] = subject.value
        return statement

    def membership(self, term: Formula, sign: Token, kind: Token | Bracket) -> Formula:
        at = self.at
        if isinstance(kind, Token):
            whole = built(at, "integer" if "integers" in kind.value else "Defined", term)
            bound = {"positive": ">", "nonnegative": ">="}.get(kind.value.split()[0])
            parts = [whole] if "integers" in kind.value or not bound else []
            inside = all_of([*parts, *([built(at, bound, term, num(0))] if bound else [])])
        elif kind.shape == "{}" and set(kind.separators) <= {","}:
            options = [built(at, "==", term, item) for item in kind.items]
            inside = built(at, "Or", *options) if len(options) > 1 else options[0]
        elif kind.shape in ("()", "[]", "(]", "[)") and kind.separators == ",":
            low = built(at, "<" if kind.shape[0] == "(" else "<=", kind.items[0], term)
            high = built(at, "<" if kind.shape[1] == ")" else "<=", term, kind.items[1])
            if kind.items[1] == OO:  # a supremum takes its variable from the left
                low = node(low.op.replace("<", ">"), term, kind.items[0])
            ends = [link for link, far in ((low, -OO), (high, OO)) if far not in link.args]
            inside = all_of(ends or [node("Defined", term)])
        else:
            raise Unreadable(r"write an interval such as (0, 1], a list such as \{0, 1\}, or \mathbb{Z}", kind.at)
        statement = self.chain([Located(at, inside if sign.value == "in" else node("Not", inside))])
        return self.about(term, statement, *getattr(kind, "items", ()))

    def defined(self, formula: Formula, _: Token) -> Formula:
        return built(self.at, "Defined", formula)

    def continuous(self, body: Formula, _: Token, where: Formula) -> Formula:
        x, point = where.args if where.op == "==" else (where, where)
        return built(self.at, "Continuous", body, x, point)

    def truth(self, word: Token) -> Formula:
        return Formula(word.value)

    def sum(self, *children: Any) -> Formula:
        terms: list[Formula] = []
        bound: set[str] = set()
        for sign, child in zip((None, *children), children, strict=False):
            if isinstance(child, Token):
                continue
            formula, variables, at = child
            if bound and bound & dependencies(formula, self.context.declarations):
                advice = "put the operator's whole operand in brackets"
                raise Unreadable(f"this term may belong to the sum or limit before it; {advice}", at)
            bound |= variables
            if isinstance(sign, Token) and sign.value == "-":
                formula = _negated(at, formula)
            terms.append(formula)
        return built(self.at, "add", *terms) if len(terms) > 1 else terms[0]

    def term(self, *children: Any) -> tuple[Formula, set[str], int]:
        doubts.check_integer_part(children)
        term = Product(self.context, deque(children))
        return term.product(), term.bound, children[0].at

    def script(self, sign: Token, _: Token, content: Any, __: Token) -> tuple[Token, list[Formula] | str]:
        inner = _lone_bracket(self.tree.children[2])
        if sign.type == "UP" and inner is not None and _is_atomic(inner.children[1]):
            raise Unreadable(_BRACKETED_SUPERSCRIPT, self.at)
        if isinstance(content, Token):
            return sign, content.value
        return sign, content if isinstance(content, list) else [content]

    def factor(self, head: Any, *scripts: Any) -> Factor:
        if isinstance(head, Factor):
            factor = head
        else:
            factor = Factor(head, head.type, self.at) if isinstance(head, Token) else Factor(head, "bracket", head.at)
        scripted = _scripted(factor, scripts)
        written = (each.children for each in self.tree.children[1:] if isinstance(each, Tree))
        is_bracketed = any(sign == "^" and _lone_bracket(content) is not None for sign, _, content, _ in written)
        is_name = factor.kind == "NAME" and head.value.plain != "e"
        is_function = is_name and (head.value.plain in FUNCTION_LETTERS or self.context.is_function(head.value))
        is_label = is_name and _counts_steps(scripted.exponent() if is_bracketed else None)
        if is_bracketed and (factor.kind == "FUNCTION" or is_function or is_label):
            raise Unreadable(_BRACKETED_SUPERSCRIPT, factor.at)
        if scripts and factor.kind in ("integral", "fraction", "numeric fraction") and not _is_side(scripts[0]):
            raise Unreadable("put what this script belongs to in brackets", factor.at)
        return scripted

    def construction(self, sign: Token, *parts: Formula) -> Factor:
        at = self.at
        if sign.type == "FRAC":
            numeric = all(part.op == "num" for part in parts)
            return Factor(built(at, "div", *parts, spelling="frac"), "numeric fraction" if numeric else "fraction", at)
        if sign.type != "ROOT":
            return Factor(built(at, "sqrt" if sign.type == "SQRT" else "binomial", *parts), "formula", at)
        degree, radicand = parts
        power = built(at, "div", num(1), degree)
        root = built(at, "pow", radicand, power)
        if degree.op == "num" and degree.value % 2 == 1 and radicand.op != "num":  # an odd root keeps the sign
            root = node("Piecewise", root, radicand >= 0, -((-radicand) ** power), TRUE)
        return Factor(root, "formula", at)

    def integral(self, sign: Token, *children: Any) -> Factor:
        head = _scripted(Factor(sign, "INTEGRAL", self.at), [child for child in children if isinstance(child, tuple)])
        body = next((child for child in children if isinstance(child, Formula)), num(1))
        return Factor(binders.integral(head, body, binders.variable(children[-1].value, self.at)), "integral", self.at)

    def cases(self, *children: Any) -> Factor:
        cases = sorted(children[1::2], key=lambda case: case[1] == TRUE)  # "otherwise" comes last, wherever it stands
        return Factor(built(self.at, "Piecewise", *(part for case in cases for part in case)), "formula", self.at)

    def case(self, value: Formula, *rest: Any) -> tuple[Formula, Formula]:
        if isinstance(rest[-1], list):
            doubts.check_alternatives([each for each in rest[-1] if each.op in RELATIONS], self.at)
        return value, TRUE if isinstance(rest[-1], Token) else self.joined(rest[-1])

    def argument(self, _: Token, formula: Formula, __: Token) -> Formula:
        return formula

    def bracket(self, left: Token, *rest: Any) -> Bracket:
        first, separators = self.tree.children[1], "".join(sign.value for sign in rest[1:-1:2])
        doubts.check_shared_bounds(rest[:-1:2], self.at)
        holds_sum = isinstance(first, Tree) and first.data == "sum" and len(first.children) > 2 and not separators
        return Bracket(left.value + rest[-1].value, rest[:-1:2], separators, self.at, holds_sum, _is_atomic(first))


def _negated(at: int, formula: Formula) -> Formula:
    """The sign in \\to -1^+ belongs to the point."""
    if formula.op == "side":
        return Formula("side", (built(at, "neg", formula.args[0]),), formula.value)
    return built(at, "neg", formula)


def _counts_steps(exponent: Formula | None) -> bool:
    """As the t + 1 does in theta^{(t+1)}, or as -i names the observation that is left out."""
    return bool(re.fullmatch(r"[ijkmnrst] [-+] [0-9]|-[ij]", str(exponent)))


def _scripted(factor: Factor, scripts: Any) -> Factor:
    for script in scripts:
        sign, content = (script, script.value) if isinstance(script, Token) else script
        slot = {"UP": "up", "DOWN": "down", "BANG": "factorial", "SIDE": "side"}[sign.type]
        if getattr(factor, slot) or (slot == "factorial" and factor.up) or (slot == "up" and isinstance(content, str)):
            raise Unreadable(f"this {sign} is ambiguous; put what it belongs to in brackets", sign.start_pos or 0)
        factor = factor._replace(**{slot: content})
    return factor


def _sole(tree: Any) -> Any:
    """The primary that a sum consists of, or else the first part of it that has several children."""
    while isinstance(tree, Tree) and len(tree.children) == 1:
        tree = tree.children[0]
    return tree


def _is_atomic(tree: Any) -> bool:
    return isinstance(_sole(tree), Token)


def _is_factor(tree: Any) -> bool:
    return _is_atomic(tree) or _sole(tree).data in ("factor", "bracket", "construction")


def _lone_bracket(tree: Any) -> Any:
    sole = _sole(tree)
    return sole if isinstance(sole, Tree) and sole.data == "bracket" and sole.children[0] in ("(", "[") else None


def _is_side(script: Any) -> bool:
    return isinstance(script, Token) and script.type == "SIDE"
