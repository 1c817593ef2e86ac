"""What a search keeps from one attempt to the next. None of it reaches the kernel's replay, which starts from cold."""

from fractions import Fraction
from functools import lru_cache
from math import comb, prod
from time import monotonic, process_time

from pointnull_sym import work
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.substitution import PART
from pointnull_sym.formula.tree import Formula
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.clauses import Solver
from pointnull_sym.kernel.powers import MAX_WHOLE_POWER
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck
from pointnull_sym.kernel.ratios import MAX_ATOMS, Polynomial, Ratio
from pointnull_sym.proof.samples import forget_samples

MARGIN = 4  # a search gives Z3 this many times less work than a replay does, so that what it finds will replay

# Typical seconds: for a ratio and each of its terms, a normal form, a question to Z3 and each unit of its work.
RATIO, TERM, NORMAL_FORM, QUESTION, Z3_UNIT = 1e-5, 3e-7, 3e-5, 5e-4, 7e-7
WRITTEN_TERM = 2e-5  # for each term of a polynomial that is printed or factored
Z3_PATIENCE = 1.0  # processor seconds; several times what its largest limit stands for


class CountingSolver(Solver):
    """Z3 does not count its work on algebraic numbers, which can go on for ever. Processor time is the backstop."""

    def __init__(self) -> None:
        super().__init__()
        self._used = 0

    def reset(self) -> None:
        super().reset()
        self._used = 0

    def ask(self, script: str, method: str, limit: int, then: str = "") -> str:
        limit, patience = limit // MARGIN, Z3_PATIENCE
        while True:
            start, start_of_processor = monotonic(), process_time()
            answer = super().ask(
                script, f"(try-for {method} {int(1000 * patience)})", limit, f"{then}(get-info :rlimit)"
            )
            answer, _, total = answer.partition("(:rlimit ")
            if total and monotonic() - start < patience:
                break
            self.reset()  # what an interrupted question leaves behind varies
            if not total or process_time() - start_of_processor > Z3_PATIENCE / 2:
                work.spend(Z3_PATIENCE / 2)
                return "unknown"
            patience *= 4  # the machine was busy
        used, self._used = int(total.strip(")")) - self._used, int(total.strip(")"))
        work.spend(QUESTION + used * Z3_UNIT)
        return answer.strip()


class CountingArithmetic(Arithmetic):
    def __init__(self, given: Given, solver: Solver) -> None:
        work.spend(PART * sum(each.size for each in given))
        super().__init__(given, solver)

    def count(self, terms: int) -> None:
        work.spend(RATIO + terms * TERM)

    def _convert(self, term: Formula, exists: bool) -> Ratio:
        work.spend(NORMAL_FORM)
        return super()._convert(term, exists)

    def power(self, base: Ratio, exponent: Ratio) -> Ratio:
        """A high power is paid for before it is multiplied out."""
        size = abs(int(exponent.constant or 0))
        if 1 < size <= MAX_WHOLE_POWER:
            for part in (base.top, base.bottom):
                if len(part) > 1:
                    terms = min(comb(size + len(part) - 1, size), prod(size * int(k) + 1 for k in part.degrees()))
                    work.spend(terms * WRITTEN_TERM)
        return super().power(base, exponent)

    def factored(self, polynomial: Polynomial) -> tuple[Fraction, list[tuple[Ratio, int]]]:
        work.spend(len(polynomial) * WRITTEN_TERM)
        return super().factored(polynomial)


@lru_cache(maxsize=1)
def solver() -> CountingSolver:
    return CountingSolver()


@lru_cache(maxsize=512)
def _kept(given: Given) -> list[Arithmetic]:
    return [CountingArithmetic(given, solver())]


def arithmetic_of(given: Given) -> Arithmetic:
    """The same one each time, so that its work is reused, until it grows crowded."""
    kept = _kept(given)
    if len(kept[0].atoms) > MAX_ATOMS * 2 // 3:
        kept[0] = CountingArithmetic(given, solver())
    return kept[0]


@lru_cache(maxsize=4096)
def by_arithmetic(goal: Goal, limit: int) -> Proof | None:
    """From cold, as in a replay."""
    try:
        CountingArithmetic(goal.given, solver()).establish(goal.claim, limit)
    except (Stuck, Undecided, Undefined):
        return None
    return Proof(goal, rules.arithmetic.__name__, (goal.claim, limit))


def forget_arithmetic() -> None:
    """After an interruption, when what was being built may be incomplete."""
    _kept.cache_clear()


def next_claim() -> None:
    """Within a derivation file, whose claims always come in one order, in a new process: so answers may be kept."""
    forget_arithmetic()
    forget_samples()


def forget(*, thoroughly: bool = True) -> None:
    """Before each claim, so that neither its verdict nor its count of work depends on the claims before it.

    Z3's count of its own work drifts a little unless it is reset `thoroughly`, which costs more than an easy proof.
    """
    by_arithmetic.cache_clear()
    solver().answers.clear()
    if thoroughly:
        solver().reset()
    next_claim()
