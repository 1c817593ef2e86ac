"""`derive`: a closed form or a posterior, with its conditions, its proof and its derivation.

Everything here proposes, and the kernel decides. Trusted are models.py, posteriors.py and summaries.py, to say which
theorems make a law the posterior, and values.py, to put values into a result.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from pointnull_sym import work, workers
from pointnull_sym.deriving.posteriors import posterior_of
from pointnull_sym.deriving.results import Derived
from pointnull_sym.deriving.summaries import is_summary, summary_of
from pointnull_sym.deriving.terms import closed_form_of
from pointnull_sym.deriving.values import evaluated, read_point
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.data import has_data
from pointnull_sym.formula.inputs import blaming, split
from pointnull_sym.formula.reader import read, read_term
from pointnull_sym.formula.tree import Formula, all_of, infinity, node
from pointnull_sym.kernel.proofs import Given, Stuck
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.outputs import File, check_output
from pointnull_sym.proof.claims import read_under
from pointnull_sym.proof.values import PATIENCE

# A name, one bar, and what is observed. The bars of an absolute value come in pairs.
_POSTERIOR = re.compile(r"\s*\$?([^|∣()$]+?)(?:[|∣]|\\mid\b|\\vert\b)([^|∣$]*)\$?\s*")


def derive(
    term: Any,
    given: Any = (),
    at: Mapping[Any, Any] | None = None,
    *,
    digits: int = 6,
    timeout: float | None = 30,
    latex: bool = False,
    certificate: File | None = None,
) -> Derived:
    """The proved closed form of a term, or for "theta | x" the posterior under the model and the prior in `given`.

    With `at`, also its value, or a posterior's parameters; a sample's entries are given as a list.
    Raises InputError for bad input, and Undefined where the term is proved to diverge or to have no value.
    `certificate` names a file in which to save the proofs, for `verify` to replay.

    >>> derive("Integral(x*exp(-s*x), (x, 0, oo))")
    <Derived 1/s**2>
    """
    rounding, seconds = Rounding(digits).checked(), workers.check_timeout(timeout)
    if certificate:
        check_output(certificate)
    subject, observed, assumptions = _read(term, given, latex)
    values, data = read_point(at or {}, all_of([node("Defined", subject), *assumptions]), latex)
    job = partial(_answers, subject, observed, assumptions, seconds, bool(certificate))
    result = None
    try:
        for result in workers.generate(job, timeout=seconds):  # noqa: B007
            pass
    except Undecided as error:  # a result that came before the time-out stands, with fewer lines
        result = result or Derived(subject, "unknown", conditions=assumptions, reason=str(error))
    assert result is not None
    if result.result is not None and (at or not (result.result.symbols or has_data(result.result))):
        result = workers.run(evaluated, result, values, data, rounding, PATIENCE * seconds, timeout=seconds)
    if certificate:
        from pointnull_sym.proof.certifying import save_certificate

        save_certificate(certificate, result.proofs.items())
    return result


def _answers(subject: Formula, observed: Given, given: Given, seconds: float, certify: bool) -> Iterator[Derived]:
    if observed:
        answers = posterior_of(subject, observed, given, seconds)
    else:
        answers = (summary_of if is_summary(subject, given) else closed_form_of)(subject, given, seconds)
    try:
        for each in answers:
            yield each if certify else replace(each, proofs={})
    except work.OutOfWork:
        raise Undecided("the search reached its limit") from None
    except Stuck as stuck:
        raise Undecided(str(stuck)) from None


def _read(source: Any, given: Any, latex: bool) -> tuple[Formula, Given, Given]:
    """A term, or a parameter and what it is conditional on; and the assumptions."""
    found = _POSTERIOR.fullmatch(source) if isinstance(source, str) else None
    after_bar = split(found[2], ",") if found else []
    with blaming("after the bar"):
        for each in after_bar:  # alone first, so that a message says where the fault is
            read(each, latex=latex)
    (subject, *observed), assumptions = read_under([found[1] if found else source, *after_bar], given, latex=latex)
    if infinity(read_term(subject)):
        raise InputError("oo is not a number")
    return subject, tuple(observed), assumptions
