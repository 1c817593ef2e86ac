"""Means of sums over a sample: term by term, or by the law of the sum."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pointnull_sym.formula.conditions import between, body_at, canonical, equal, with_ends
from pointnull_sym.formula.data import is_finite_run
from pointnull_sym.formula.draws import draw, indices_of, law_in
from pointnull_sym.formula.labels import is_labelled, label, name_in
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import BINDERS, RELATIONS, Formula, all_of, fresh, node, num, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Goal, Proof, Stuck
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.kernel.rules.named_laws import squared_error, total_law
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.means.arguments import Argument
from pointnull_sym.proof.tactics.means.bodies import Body
from pointnull_sym.proof.tactics.means.polynomials import CONSTANT, Monomial, Polynomial, Polynomials
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.terms import calculus_in, exposed, is_arbitrary, zeros
from pointnull_sym.proof.tactics.writing import as_formula


def is_sample_sum(term: Formula, w: Formula) -> bool:
    return term.op == "Sum" and is_finite_run(term) and not any(w.value in end.symbols for end in term.ends)


def termwise(body: Body, monomial: Monomial, total: Formula) -> Proof:
    """E(Sum(b(j))*rest) is the sum of E(b(j)*rest), whose terms are special where j is an index in the rest."""
    outside, w = body.outside, body.w
    others = frozenset((each, power - (each == total)) for each, power in monomial if (each, power) != (total, 1))
    rest = body.polynomials.written(others)
    term, j, inside = opened(outside.given, total, rest, w)
    term = term * rest if others else term
    means = node("Sum", body.mean_of(term), j, *total.ends)
    argument = outside.anew()
    value = _summed(argument, means, inside, _coincidences(outside, body_at(total, j), rest, j, total))
    spread = node("Sum", term, j, *total.ends)
    argument.by(rules.mean_of_terms, body.mean_of(spread))
    if not body.is_itself(spread):
        at_outcome = outside.anew()
        at_outcome.add(at_outcome.existence(outside.given, total))
        at_outcome.by(rules.termwise, spread, "==", num(0), [(rest, body_at(total, j))])
        same = at_outcome.concluded(equal(body.term, node("add", 0, 1 * spread)))
        argument.add(body.linearly_from(argument, spread, same))
    return argument.equation(body.mean, value)


def factorwise(body: Body) -> Proof:
    """The mean of a product over a sample."""
    run, argument = body.term, body.outside.anew()
    term, j, _ = opened(argument.given, run, body.w)
    means = node("Product", body.mean_of(term), j, *run.ends)
    value = argument.learn(means)
    argument.by(rules.mean_of_terms, body.mean)
    return argument.equation(body.mean, value)


def sum_of_means(outside: Argument, total: Formula) -> Proof:
    term, j, inside = opened(outside.given, total)
    argument = outside.anew()
    value = _summed(argument, node("Sum", term, j, *total.ends), inside, [])
    if canonical(argument.tidied(value)) == canonical(total):
        raise Stuck(f"no closed form was found for {total!s}")
    return argument.equation(total, value)


def _summed(argument: Argument, means: Formula, inside: list[Formula], points: list[Formula]) -> Formula:
    """Adds the value of a sum of means, whose terms follow one formula except at the points."""
    j = means.variable
    general = argument.anew(*inside, *(node("!=", j, point) for point in points))
    usual = general.closed(means.body)
    plain = node("Sum", usual if points else means.body, j, *means.ends)
    everywhere = argument.anew(*inside) if points else general
    if points:
        everywhere.closed(usual)
    polynomials = Polynomials(everywhere.known, j, usual)
    constant, parts = polynomials.parts(polynomials.of(usual))
    linear = everywhere.concluded(equal(plain.body, node("add", constant, *(c * each for c, each in parts))))
    argument.closed(node("add", constant, *(factor for factor, _ in parts)))
    value = argument.by(rules.termwise, plain, "==", constant, parts, ready=(linear,)).args[1]
    for total in (each for each in calculus_in(value) if each.op == "Sum" and not is_arbitrary(each)):
        with suppress(Stuck):
            value = replaced(value, total, argument.value(total))
    if not points:
        return value
    special = {each: argument.learn(each) for each in (body_at(means, point) for point in points)}
    for point in points:
        argument.closed(usual.subs({j.value: point}))
    same = general.concluded(equal(means.body, usual))
    found = replaced(argument.by(rules.exceptions, means, usual, points, ready=(same,)).args[1], plain, value)
    for mean, each in special.items():
        found = replaced(found, mean, each)
    return found


def _indexed(term: Formula) -> Iterator[tuple[str, int, Formula]]:
    for part in (each for each in term.walk() if each.op == "Draw"):
        yield from ((part.value, place, index) for place, index in enumerate(indices_of(part)))


def _coincidences(outside: Argument, term: Formula, rest: Formula, j: Formula, total: Formula) -> list[Formula]:
    """The indices j at which the term and the rest may share a draw."""
    arithmetic, points = arithmetic_of(outside.given), {}
    fixed = [each for each in dict.fromkeys(_indexed(rest)) if each[2].symbols <= rest.symbols - {j.value}]
    for name, place, index in dict.fromkeys(_indexed(term)):
        for other in (each for *where, each in fixed if where == [name, place] and j.value in index.symbols):
            for root in zeros(arithmetic, arithmetic.normal(index - other), j.value):
                in_range = all_of(between(total.low, root, total.high, "<="))
                if arithmetic.holds(in_range):
                    points[arithmetic.normal(root)] = root
                elif not arithmetic.holds(node("Not", in_range)):
                    raise Stuck(f"{root!s} may be an index of the sum", cases=(in_range, node("Not", in_range)))
    return list(points.values())


def by_its_law(body: Body) -> Iterator[Attempt]:
    """Attempts that put one draw in place of a linear combination inside some function or event."""
    for total in (each for each in exposed(body.term) if is_sample_sum(each, body.w)):
        first = body_at(total, total.low)
        entries = [each for each in exposed(first) if each.op == "Draw" and indices_of(each)]
        if any(each in body.draws and each in exposed(body.term) for each in entries):
            yield partial(_without_first, body, total)
            return
    seen = []
    for form in _linear_forms(body, body.term):
        random = {monomial: weight for monomial, weight in form.items() if monomial != CONSTANT}
        is_plain = len(random) == 1 and _atom(next(iter(random))).op == "Draw"
        if not is_plain and random.keys() not in seen:
            seen.append(random.keys())
            yield partial(_as_one_draw, body, random)
            sums = {monomial: weight for monomial, weight in random.items() if _atom(monomial).op == "Sum"}
            if 0 < len(sums) < len(random):  # the single draws may be needed elsewhere too
                yield partial(_as_one_draw, body, sums)


def relabelled(body: Body, drawn: Formula) -> Proof:
    """One entry of a sample as a variable of its own, so that it can be averaged over before the others."""
    return _as_one_draw(body, {frozenset([(drawn, 1)]): body.polynomials.one})


def _without_first(body: Body, total: Formula) -> Proof:
    at_outcome = body.outside.anew()
    second = neat(total.low + 1)
    head, tail = with_ends(total, total.low, second - 1), with_ends(total, second, total.high)
    if not arithmetic_of(at_outcome.given).holds(second <= total.high):
        raise Stuck(
            "the sum may be short", cases=(second <= total.high, equal(total.high, total.low), total.high < total.low)
        )
    first = at_outcome.by(rules.terms, head, 1).args[1]
    at_outcome.by(rules.split, total, second)
    return body.as_that_of(replaced(body.term, total, first + tail), at_outcome)


def _atom(monomial: Monomial) -> Formula:
    return next(iter(monomial))[0]


def _is_square(monomial: Monomial) -> bool:
    atom = _atom(monomial)
    return monomial == frozenset([(atom, 2)]) and _is_normal(atom) and law_in(atom).args[0] == num(0)


def _is_normal(term: Formula) -> bool:
    return term.op == "Draw" and law_in(term).value == "Normal"


def _linear_form(body: Body, term: Formula) -> Polynomial | None:
    """If the term is linear in draws, in squares of centred normal draws, and in sums over samples."""
    if term.is_statement or any(part.op == "Piecewise" for part in exposed(term)):
        return None
    form = body.polynomials.of(term)
    for monomial in form.keys() - {CONSTANT}:
        atom = _atom(monomial)
        is_linear = monomial == frozenset([(atom, 1)]) and (atom.op == "Draw" or is_sample_sum(atom, body.w))
        if not is_linear and not (_is_square(monomial) and len(form.keys() - {CONSTANT}) > 1):
            return None
    return form if form.keys() - {CONSTANT} else None


def _linear_forms(body: Body, term: Formula) -> Iterator[Polynomial]:
    if body.w.value not in term.symbols:
        return
    whole = term.args[0] - term.args[1] if term.op in RELATIONS else term
    if (form := _linear_form(body, whole)) is not None:
        yield form
    if term.op not in BINDERS and term.op != "Draw" and (form is None or term.op in RELATIONS):
        for arg in term.args:
            yield from _linear_forms(body, arg)


def _as_one_draw(body: Body, weights: Polynomial) -> Proof:
    w, z = body.w, fresh("z", [body.term, body.mean.variable])
    lead = min(weights, key=lambda each: str(_atom(each)))
    weights = {monomial: weight / weights[lead] for monomial, weight in weights.items()}
    parts, offset, rewritten = [], num(0), []
    for monomial, weight in sorted(weights.items(), key=lambda item: str(_atom(item[0]))):
        atom = _atom(monomial)
        term = squared_error(atom) if _is_square(monomial) else atom
        if atom.op == "Sum" and atom.body.op != "Draw":
            term, rest = _as_summand(body, atom)
            offset += as_formula(weight) * _total_of(rest)
            rewritten.append((atom, term, rest))
        parts.append((as_formula(weight), term))
    law, _ = total_law(parts, w)

    def in_terms_of_total(term: Formula) -> Formula:
        if w.value not in term.symbols:
            return term
        is_relation = term.op in RELATIONS
        form = _linear_form(body, term.args[0] - term.args[1] if is_relation else term)
        if form and all(each in form and form[each].equals(form[lead] * weights[each]) for each in (lead, *weights)):
            rest = body.polynomials.parts({each: weight for each, weight in form.items() if each not in weights})
            random = [as_formula(form[lead]) * (z + offset), *(factor * each for factor, each in rest.parts)]
            if is_relation:
                return node(term.op, neat(node("add", *random)), neat(-rest.constant))
            return neat(node("add", *random, rest.constant))
        return term if term.op in BINDERS or term.op == "Draw" else term.map(in_terms_of_total)

    outer, name = in_terms_of_total(body.term), _new_label(body)
    if any(_atom(each) in exposed(outer) for each in weights):
        raise Stuck("a term of the sum also stands outside it")
    argument = body.outside.anew()
    value = argument.learn(body.mean_of(outer.subs({z.value: draw(name, w, law)})))
    hints = [(factor, body.bound(term)) for factor, term in parts], body.bound(outer), z, name

    def with_sums(goal: Goal) -> Proof:
        inner = Argument(argument.search, goal.given, argument.provers)
        for whole, term, rest in rewritten if w.value in goal.claim.symbols else ():
            summands = [term, rest] if rest.variable.value in rest.body.symbols else [term]
            constant = num(0) if summands[1:] else rest.body
            inner.by(rules.termwise, whole, "==", constant, [(num(1), body_at(s, whole.variable)) for s in summands])
        return inner.concluded(goal.claim)

    argument.by(rules.law_of_sum, body.mean, *hints, prover=with_sums)
    return argument.equation(body.mean, value)


def _as_summand(body: Body, term: Formula) -> tuple[Formula, Formula]:
    """A sum of weighted draws or squared errors, and a sum that is not random, which together make this sum."""
    summand, j, inside = opened(body.outside.given, term, body.w)
    inner = Body(body.outside.anew(*inside), body.mean_of(summand))
    constant, parts = inner.polynomials.parts(inner.polynomial)
    if len(inner.draws) == 1 and _is_normal(normal := inner.draws[0]) and parts and parts[0][1] == normal**2:
        weight, square = parts[0][0], squared_error(normal)
        constant, rest = inner.polynomials.parts(inner.polynomials.of(inner.term - weight * square))
        parts = [(weight, square), *rest]
    if len(parts) != 1 or (
        parts[0][1].op != "Draw" and parts[0][1] not in map(squared_error, filter(_is_normal, inner.draws))
    ):
        raise Stuck("the terms are not linear in one draw, nor in its squared error")
    weight, drawn = parts[0][0], parts[0][1].subs({inner.w.value: body.w})
    total = node("Sum", drawn if weight == num(1) else node("mul", weight, drawn), j, *term.ends)
    return total, node("Sum", constant, j, *term.ends)


def _total_of(run: Formula) -> Formula:
    return run if run.variable.value in run.body.symbols else neat((run.high - run.low + 1) * run.body)


def _new_label(body: Body) -> str:
    taken = [sym(name_in(part.value)) for part in body.term.walk() if is_labelled(part)]
    return label(fresh("S", [body.term, *body.outside.given, *taken]).value)
