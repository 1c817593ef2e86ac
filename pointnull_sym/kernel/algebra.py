"""The normal form of a term: a ratio of polynomials in atoms, equal to it wherever the assumptions hold.

A term gets one only when each operation in it is known to be defined, so no law is used outside its domain.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import floor, prod

from pointnull_sym.formula.calculus import domain
from pointnull_sym.formula.conditions import canonical, unfolded
from pointnull_sym.formula.draws import in_support, indices_of, law_in, outcome_of
from pointnull_sym.formula.text import instance, template
from pointnull_sym.formula.tree import BINDERS, PI, Formula, branches, infinity, node, num
from pointnull_sym.functions import FUNCTIONS, Function
from pointnull_sym.kernel.powers import MAX_STEPS, PowerLaws
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Ratio

# These bear on what is found, never on whether it is right.
MAX_SHIFTS = 24  # of one in several parameters, whose steps are dearer
MAX_MULTIPLE = 8  # of an angle, or of the factors of a binomial coefficient, that is still expanded

Arguments = tuple[Ratio, ...]


class Algebra(PowerLaws):
    """The laws of the functions. A subclass knows the assumptions, and answers `shows`, `holds` and `assume`."""

    def __init__(self) -> None:
        super().__init__()
        self._normal: dict[Formula, Ratio] = {}
        self._in_laws: set[str] = set()  # the functions whose laws are being tried
        self.applications: dict[Formula, tuple[tuple[Ratio, ...], Ratio]] = {}

    def assume(self, statement: Formula) -> None:
        raise NotImplementedError

    def decides(self, test: Formula) -> bool:
        """Whether a statement is true, or else false. Raises Stuck, with the two cases, where that is not known."""
        if self.holds(test):
            return True
        if self.holds(node("Not", test)):
            return False
        raise Stuck(f"it is not known whether {test!s}", cases=(test, unfolded(node("Not", test))))

    def case_of(self, piecewise: Formula) -> Formula:
        """The value in the first case that holds."""
        for value, test in branches(piecewise):
            if self.decides(test):
                return value
        raise Stuck(f"no case of {piecewise!s} applies")

    def normal(self, term: Formula, exists: bool = False) -> Ratio:
        """`exists` says that the term is known to be defined, as one in an assumption is."""
        if term not in self._normal:
            self._normal[term] = self._convert(term, exists)
        return self._normal[term]

    def binder_key(self, binder: Formula, exists: bool = False) -> tuple[object, tuple[Ratio, ...]]:
        """The kind and the arguments of a binder's atom. Infinite ends belong to the kind, and finite ones do not."""
        shape = Formula(binder.op, (binder.body, binder.variable, *(num(infinity(end)) for end in binder.ends)))
        return canonical(shape), tuple(self.normal(end, exists) for end in binder.ends if not infinity(end))

    def _convert(self, term: Formula, exists: bool) -> Ratio:
        op = term.op
        if op == "num":
            return self.ratio(term.value)
        if op in ("sym", "pi"):
            return self.atom(term, (), term)
        if op == "oo":
            raise Stuck("oo is not a number")
        if op == "Piecewise":
            return self.normal(self.case_of(term), exists)
        if op in BINDERS:
            kind, ends = self.binder_key(term, exists)
            if not (exists or self.find(kind, ends)):
                raise Stuck(f"{term!s} is not known to exist", needs=node("Defined", term))
            return self.atom(kind, ends, term)
        if op == "Draw":
            return self._drawn(term, exists)
        args = tuple(self.normal(arg, exists) for arg in term.args)
        if exists:
            self.assume(domain(term))
        elif not self.holds(domain(term)):
            raise Stuck(f"{term!s} is not known to be defined", needs=domain(term))
        match op:
            case "add":
                return reduce(Ratio.__add__, args)
            case "mul":
                return reduce(Ratio.__mul__, args)
            case "neg":
                return -args[0]
            case "div":
                return args[0] / args[1]
            case "pow":
                return self.power(*args)
            case "call":
                written = Formula(op, tuple(arg.formula() for arg in args), term.value)
                return self.atom(("call", term.value, len(args)), args, written)
        value = self._function(FUNCTIONS[op], term, args)
        self.applications[term] = args, value
        return value

    def _drawn(self, term: Formula, exists: bool) -> Ratio:
        """A draw is an atom that lies in the support of its law."""
        law = law_in(term)
        args = tuple(self.normal(arg, exists) for arg in (outcome_of(term), *indices_of(term)))
        for parameter in (part for each in law.walk() if each.op == "law" for part in each.args):
            if parameter.op != "law" and not infinity(parameter):
                self.normal(parameter, exists)
        if exists:
            self.assume(domain(term))
        elif not self.holds(domain(term)):
            raise Stuck(f"the parameters of {law!s} are not known to be valid", needs=domain(term))
        value = self._normal[term] = self.atom(("Draw", term.value, len(args), canonical(law)), args, term)
        self.assume(in_support(law, term))
        return value

    def _function(self, function: Function, term: Formula, args: tuple[Ratio, ...]) -> Ratio:
        x = args[0]
        match function.name:
            case "exp":
                return self.exp(x)
            case "log":
                return self.log(x)
            case "Abs":
                return self.size(x)
            case "Min" | "Max":  # (x + y - |x - y|)/2 and (x + y + |x - y|)/2
                gap = self.size(x - args[1])
                return (x + args[1] + (gap if function.name == "Max" else -gap)) / 2
            case "sin" | "cos":
                cosine, sine = self._angle(x)
                return sine if function.name == "sin" else cosine
            case "binomial" if args[1].constant in range(MAX_MULTIPLE):  # x*(x - 1)*...*(x - k + 1)/k!
                return prod(((x - k) / (k + 1) for k in range(int(args[1].constant or 0))), start=self.ratio(1))
            case "floor" if x.constant is not None:
                return self.ratio(floor(x.constant))
            case "floor" if self.holds(node("integer", term.args[0])):
                return x
            case "besseli" if x.constant is not None and x.constant < 0 and x.constant.denominator == 1:
                return self.normal(node(term.op, -x.constant, term.args[1]))
            case "betainc_regularized" if not args[2].is_zero:
                a, b, start, end = term.args
                return self.normal(node(term.op, a, b, 0, end) - node(term.op, a, b, 0, start))
        if function.equals:
            try:
                return self.normal(instance(function, function.equals, term.args))
            except Stuck as stuck:
                if stuck.cases:
                    raise
        known = self._known(function, *args)
        if known is None and function.name not in self._in_laws:  # a law may lead back to the value that is sought
            self._in_laws.add(function.name)
            try:
                known = self._by_a_law(function, args)
            finally:
                self._in_laws.remove(function.name)
        return known or self.atom(function.name, args, node(function.name, *(arg.formula() for arg in args)))

    def _by_a_law(self, function: Function, args: Arguments) -> Ratio | None:
        """The value by the reflection or a law of the table, if that needs only values that are known."""
        if function.reflection:
            mirror = self.normal(template(function.centre)) * 2 - args[0]
            if self._known(function, mirror) is not None:
                return self.normal(instance(function, function.reflection, (mirror.formula(),)))
        if not function.laws:
            return None
        named = {name: arg.formula() for name, arg in zip(function.parameters, args, strict=True)}
        for text in function.laws:
            others = (part.subs(named) for part in template(text).walk() if part.op == function.name)
            with suppress(Stuck):  # the law is not known to be defined
                if all(self._is_known(function, other) for other in others):
                    return self.normal(template(text).subs(named))
        return None

    def _is_known(self, function: Function, term: Formula) -> bool:
        args = tuple(map(self.normal, term.args))
        return self._known(function, *args) is not None and self.holds(domain(term))  # the dearer test last

    def _known(self, function: Function, *args: Ratio) -> Ratio | None:
        """The value inside the domain, from the inverse, or from a special or earlier one that is whole steps away."""
        x = args[0]
        for atom in x.atoms:
            if atom.kind in FUNCTIONS and FUNCTIONS[str(atom.kind)].inverse == function.name and x.equals(atom.value):
                return atom.args[0]
        most = MAX_STEPS if len(args) == 1 else MAX_SHIFTS
        for start, source in self._starts(function, args):
            gaps = {name: (to - at).constant for name, at, to in zip(function.parameters, start, args, strict=True)}
            steps = {name: int(gap) for name, gap in gaps.items() if gap is not None and gap.denominator == 1}
            reachable = all(name in function.steps and abs(count) <= most for name, count in steps.items() if count)
            if len(steps) == len(args) and reachable:
                with suppress(Stuck):
                    value = source if isinstance(source, Ratio) else self._at(function, source, start)
                    return self._stepped(function, start, value, steps)
        return None

    def _starts(self, function: Function, args: Arguments) -> Iterator[tuple[Arguments, Ratio | str]]:
        """Arguments, each with the function's value there, or with a formula in the table for that."""
        if len(args) > 1 or not args[0].symbols:
            named = dict(zip(function.parameters, args, strict=True))
            for places, text in function.values:
                yield tuple(self._pattern(place.strip(), named) for place in places.split(",")), text
        if len(args) == 1:
            yield from [(atom.args, atom.value) for atom in self.atoms.values() if atom.kind == function.name]
        else:
            yield from [found for term, found in self.applications.items() if term.op == function.name]

    def _pattern(self, text: str, named: dict[str, Ratio]) -> Ratio:
        if text in named:
            return named[text]
        return self.normal(template(text).subs({name: named[name].formula() for name in template(text).symbols}))

    def _at(self, function: Function, text: str, args: Iterable[Ratio]) -> Ratio:
        """One of the formulas in a function's entry."""
        return self.normal(instance(function, text, tuple(arg.formula() for arg in args)))

    def _stepped(self, function: Function, start: Arguments, value: Ratio, steps: dict[str, int]) -> Ratio:
        """By the recurrences, one parameter after another. Both ends are in the domain, so each point between is."""
        point = dict(zip(function.parameters, start, strict=True))
        for name, count in steps.items():
            for _ in range(abs(count)):
                lower = point if count > 0 else point | {name: point[name] - 1}
                factor, addend = (self._at(function, text, lower.values()) for text in function.steps[name])
                value = value * factor + addend if count > 0 else (value - addend) / factor
                point = point | {name: point[name] + 1} if count > 0 else lower
        return value

    def _angle(self, angle: Ratio) -> tuple[Ratio, Ratio]:
        """The cosine and the sine, by the addition formulas over the terms of the angle."""
        cosine, sine = self.ratio(1), self.ratio(0)
        for times, atoms in angle.terms:
            unit = self.ratio(1) / self.ratio(angle.bottom)
            for atom, power in atoms:
                unit *= atom.value**power
            for across, up in self._turns(times, unit):
                cosine, sine = cosine * across - sine * up, cosine * up + sine * across
        return cosine, sine

    def _turns(self, times: Fraction, unit: Ratio) -> list[tuple[Ratio, Ratio]]:
        """The cosines and sines of angles that add up to times*unit, but for whole turns."""
        if not unit.symbols and unit.equals(self.normal(PI)):
            quarters, rest = divmod(2 * times, 1)
            turns = [(self.ratio(0), self.ratio(1)) for _ in range(quarters % 4)]
            if rest:
                turns.append(self._turn(unit * rest / 2))
            return turns
        if unit.symbols and any(atom.kind == PI for atom in unit.atoms):
            half_turns = unit * times / self.normal(PI)
            if self.holds(node("integer", half_turns.formula())):
                return [(self.power(self.ratio(-1), half_turns), self.ratio(0))]
        # Any number of equal parts is right. This one makes them angles that other terms are likely to share.
        count = abs(times.numerator) if abs(times.numerator) <= MAX_MULTIPLE else 1
        if times.denominator == 1 and self.find("cos", (unit / 2,)):
            count *= 2
        cosine, sine = self._turn(unit * abs(times) / count)
        return [(cosine, sine if times > 0 else -sine) for _ in range(count)]

    def _turn(self, angle: Ratio) -> tuple[Ratio, Ratio]:
        """The cosine and the sine: special values, or atoms whose squares add up to 1."""
        if tangent := angle.argument_of("atan"):  # the angle is between -pi/2 and pi/2, so its cosine is positive
            secant = self.power(tangent**2 + 1, self.ratio(Fraction(1, 2)))
            return secant**-1, tangent / secant
        cosine, sine = (self._known(FUNCTIONS[name], angle) for name in ("cos", "sin"))
        if cosine is None or sine is None:
            cosine, sine = (self.atom(name, (angle,), node(name, angle.formula())) for name in ("cos", "sin"))
            self.relate(sine, 2, -(cosine**2) + 1, root=False)
            if angle.symbols and any(atom.kind == PI for atom in angle.atoms):
                half_turns = (angle / self.normal(PI)).formula()
                if self.holds(node("Not", node("integer", half_turns))):
                    self.assume(node("!=", node("sin", angle.formula()), 0))
        return cosine, sine
