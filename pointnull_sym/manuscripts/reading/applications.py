"""A name before its arguments: a standard function, a law, a moment, a probability or an arbitrary function."""

import re

from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.latex import binders
from pointnull_sym.formula.latex.forms import Bracket, Context, built
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.latex.vocabulary import INDICATOR
from pointnull_sym.formula.names import LETTERS, Name
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.tree import PI, RELATIONS, TRUE, Formula, all_of, node, num, sym
from pointnull_sym.manuscripts.reading import entries
from pointnull_sym.manuscripts.reading.glossary import Doubt, Glossary, names_in
from pointnull_sym.manuscripts.reading.laws import law, law_of_letter
from pointnull_sym.manuscripts.reading.signs import bare
from pointnull_sym.manuscripts.reading.usage import BOTH_PHIS, ESTIMATE, LOWER_BRANCH, Usage

_MOMENTS = {"E": "E", "Var": "Var", "var": "Var", "V": "Var", "Cov": "Cov", "cov": "Cov"}
MOMENTS = tuple(_MOMENTS)
UNKNOWN_LAW = "stands for is not known"  # ends the doubt about a moment with a subscript
_PROBABILITIES = ("P", "Pr", "Prob", "p", "pr")
_EVENT = re.compile(r"[A-HM](cal)?(_\w+)?|m_[0-9]")
_PARAMETER = re.compile(r"(theta|eta|lambda|mu)(_sub_[0-9])?")
_SAMPLE = re.compile(r"([xyXYD](bf)?|[Dd]ata)(_[0o]|\*\*n)?")
_BETA_BINOMIAL = re.compile("Be(ta)?Bin(om|omial)?|BB", re.IGNORECASE)
_OWN_FUNCTION = re.compile(r"(power|characteristic|test|critical|link|loss|risk|survival) function|bayes factor")
_OWN_PI = Formula("sym", (), "pi_", r"\pi")


def standard(name: Name, bracket: Bracket, usage: Usage) -> Formula | None:
    """The function that a letter usually is, at the arguments."""
    word, items, at = bare(name), bracket.items, bracket.at
    if set(bracket.separators) - {","} or name.accents or any(each.is_statement for each in items):
        return None
    if word == "W" and "lambert" in usage.words and len(items) == 1:
        usual = "-1" if LOWER_BRANCH in usage.words else "0"
        branch = re.sub("[ {}]", "", name.subscript[1]) if name.subscript else usual
        return {"0": node("lambertw", items[0]), "-1": node("lambertwm1", items[0])}.get(branch)
    if name.subscript or name.marks or _OWN_FUNCTION.match(usage.descriptions.get(name.plain, "")):
        return None
    if word == "B" and "factor" in usage.words and "beta" not in usage.words:  # a Bayes factor
        return None
    if word in ("B", "beta", "Beta") and len(items) == 2:
        return built(at, "beta", *items)
    if word == "M" and len(items) == 3 and "confluent" in usage.words:
        return built(at, "hyp1f1", *items)
    if len(items) != 1:
        return None
    if word == "psi" and "digamma" in usage.words:
        return built(at, "polygamma", num(0), items[0])
    if word in ("phi", "varphi") and (r"\Phi" in usage.words or {"standard", "normal"} <= usage.own_words):
        is_contested = BOTH_PHIS in usage.words and "normal" not in usage.descriptions.get(name.plain, "")
        return None if word in usage.parameters or is_contested else built(at, "phi", items[0])
    return built(at, {"Gamma": "gamma", "Phi": "Phi"}[word], items[0]) if word in ("Gamma", "Phi") else None


def applied(
    name: Name, bracket: Bracket, usage: Usage, glossary: Glossary, is_law: bool
) -> tuple[Formula, list[Doubt]]:
    word, items, at = bare(name), list(bracket.items), bracket.at
    split = re.search("[|;]", bracket.separators)
    if split or word in _PROBABILITIES:  # nobody conditions on the constant
        items = [node("==", _as_parameter(each.args[0]), each.args[1]) if each.op == "==" else each for each in items]
        items = list(map(_as_parameter, items))
    main, given = (items[: split.start() + 1], items[split.start() + 1 :]) if split else (items, [])
    if (word in ("O", "o") or name.plain == "Theta") and not split:
        raise Unreadable("it holds an O-term", at)
    word = law_of_letter(name, items) or word if is_law else word
    if not name.subscript and (found := _of_law(word, items, usage, is_law=is_law and not split)):
        return found
    if name.accents or (set(name.marks) - {"prime"}):
        return _call(name, bracket, usage, glossary), []
    if word in _MOMENTS and not name.marks and (word != "V" or _is_variance(name, main, usage)):
        return _moment(name, _MOMENTS[word], main, given, at)
    if word in _PROBABILITIES and all(map(_is_condition, main)):
        return _moment(name, "P", [all_of(main)], given, at)
    if word == "I" and not split and all(map(_is_condition, items)):
        return Formula("Piecewise", (num(1), all_of(items), num(0), TRUE), None, INDICATOR), []
    is_density = word in (*_PROBABILITIES, "pi") or (word == "f" and "|" in bracket.separators)
    is_density |= word == "L" and "|" in bracket.separators and all(_SAMPLE.fullmatch(str(each)) for each in main)
    is_density &= bool(split) or not _are_states(items, usage)
    if is_density and not name.subscript and not name.marks and (found := density(main, given, usage, glossary)):
        return found
    return _call(name, bracket, usage, glossary), []


def _as_parameter(term: Formula) -> Formula:
    return _OWN_PI if term == PI else term


def is_moment(name: Name) -> bool:
    """Whether a name is an E or a Var in such a font that it can only be that operator."""
    return (
        (bare(name) in ("E", "Var", "var") or name.stem[1] == r"\mathbb{V}")
        and name.stem[1].startswith((r"\mathbb", r"\mathrm"))
        and not (name.accents or name.marks)
    )


def _is_variance(name: Name, operands: list[Formula], usage: Usage) -> bool:
    """A plain V may also be a potential, or the variance as a function of the mean."""
    is_own = re.match("potential|(variance|value) function", usage.descriptions.get(name.plain, ""))
    return "mathbb" in name.latex or ("variance" in usage.words and bool(names_in(*operands)) and not is_own)


def _are_states(items: list[Formula], usage: Usage) -> bool:
    """Of a Markov chain, so that pi(i) and pi(j) are values of one function."""
    if "transition" in usage.own_words and len(items) == 2 and all(each.op == "sym" for each in items):
        return True  # p(x, y) is then the density of a move, and no joint one
    letters = "ijklmnNs" if "stationary" in usage.words or "markov" in usage.words else "ij"
    return all(each.op == "sym" and each.value in {*letters} for each in items)


def _of_law(word: str, items: list[Formula], usage: Usage, *, is_law: bool) -> tuple[Formula, list[Doubt]] | None:
    """A law, or with one more argument its density."""
    if word in ("phi", "varphi") and len(items) == 3 and "normal" in usage.words:
        word = "N"
    if _BETA_BINOMIAL.fullmatch(word) and len(items) == 4 and not (is_law or any(each.is_statement for each in items)):
        x, n, a, b = items
        mass = node("binomial", n, x) * node("beta", a + x, b + n - x) / node("beta", a, b)
        return mass, [Doubt("authors differ on the order of the parameters of a beta-binomial law", "decisive")]
    if word in ("t", "F", "U") and not is_law and len(items) < (3 if word == "U" else 4):
        return None
    found = law(word, items if is_law else items[1:], usage.words, usage.descriptions)
    if found is None or (items[0].is_statement and not is_law):
        return None
    term, doubt = found
    return term if is_law else Formula("pdf", (term, items[0])), [Doubt(doubt, "parameters")] if doubt else []


def _moment(name: Name, op: str, main: list[Formula], given: list[Formula], at: int) -> tuple[Formula, list[Doubt]]:
    """A subscript that is no parameter names some other law. That is read as one more thing which is given."""
    doubts = []
    if op != "P" and (conditions := _over(name, main)) is not None:
        if op == "E" and len(main) == 1 and not main[0].is_statement and not _may_hold_data(main[0]):
            return main[0], [Doubt(f"nothing under {name.latex} is taken to be random", "decisive")]
        given = list(dict.fromkeys((*given, *conditions)))
        doubts.append(Doubt(f"the law that {name.latex} {UNKNOWN_LAW}"))
    elif name.subscript and not re.fullmatch("theta|mu|lambda|p", name.subscript[0]):
        given = [*given, sym(f"under_{name.subscript[0]}")]
        doubts.append(Doubt(f"the law that {name.latex} {UNKNOWN_LAW}"))
    if len(main) != (2 if op == "Cov" else 1) or any(each.is_statement != (op == "P") for each in main):
        raise Unreadable(f"these arguments of {op} are not read", at)
    given = [each.args[0] if each.op == "pow" and not each.args[1].symbols else each for each in given]
    if any(each.op not in ("sym", "call") and not _is_condition(each) for each in given):
        raise Unreadable(f"this condition of {op} is not read", at)
    return Formula(op, (*main, *given), None, name.latex if name.subscript else ""), doubts


def _over(name: Name, operands: list[Formula]) -> list[Formula] | None:
    """What is held fixed in a mean over the data, as E_y and E_{y | theta} are: each Greek letter."""
    subscript = re.sub(r"[ {}]", "", name.subscript[1]) if name.subscript else ""
    found = re.fullmatch(r"(?:\\bar)?[xyXY](?:(?:\||\\mid)((?:\\[a-z]+(?:\^2)?,?)+))?", subscript)
    if found is None:
        return None
    letters = {LETTERS.get(each, "") for each in re.findall(r"\\[a-z]+", found[1] or "")}
    inside = {each for operand in operands for each in operand.symbols if each in LETTERS.values()}
    return [sym(each) for each in sorted((letters | inside) - {"", "pi"})]


def _may_hold_data(term: Formula) -> bool:
    """Any name may be a statistic, except for a plain Greek letter and a sample size."""
    return not names_in(term) <= {*LETTERS.values(), "n", "N"}


def _is_condition(item: Formula) -> bool:
    return item.op in RELATIONS or (item.op in ("And", "Or", "Not") and all(map(_is_condition, item.args)))


def density(
    main: list[Formula], given: list[Formula], usage: Usage, glossary: Glossary
) -> tuple[Formula, list[Doubt]] | None:
    """p(x | theta), p(theta | x) and p(x) are three functions, each named by its variables and events."""
    values = [each for item in (*main, *given) for each in item.symbols]
    parts = [[_variable(item, values, usage) for item in items] for items in (main, given)]
    if any(each is None for part in parts for each in part):
        return None
    of, conditions = (sorted(filter(None, part), key=lambda each: str(each[0])) for part in parts)
    name = glossary.density([each[0] for each in of], [each[0] for each in conditions])
    return Formula("call", tuple(value for _, value in (*of, *conditions) if value is not None), name), []


def _variable(item: Formula, others: list[str], usage: Usage) -> tuple[str | Formula, Formula | None] | None:
    """An event, or the name of a variable and its value. theta_0 and theta-hat are values of theta."""
    if (event := as_event(item)) is not None:
        return event, None
    if item.op == "==" and (named := _variable(item.args[0], others, usage)) and named[1] is not None:
        return named[0], item.args[1]
    if item.op == "==" and item.args[0].op == "Sum" and is_entry(item.args[0].body):
        return f"{stem_of(item.args[0].body.value)}_total", item.args[1]
    if item.op == "pow" and re.fullmatch(r"[xyzXYZ]\*\*n", str(item)):  # a sample of that size
        item = item.args[0]
    if is_entry(item):
        return f"{stem_of(item.value)}_i", item
    if item.op == "pow" and item.args[0].op == "sym" and item.args[1] == num(2):
        return f"{ESTIMATE.sub('', item.args[0].value, count=1)}_squared", item
    if re.fullmatch(r"1/(sigma|tau)(_\w+)?\*\*2", str(item)):
        return f"precision_{min(item.symbols)}", item
    if item.op == "sym":
        stem = ESTIMATE.sub("", item.value, count=1)
        return item.value if stem in others or item.value in usage.variables else stem, item
    return None


def as_event(item: Formula) -> Formula | None:
    if item.op == "sym" and (found := re.fullmatch(r"([A-H])bar", item.value)):
        return node("Not", sym(found[1]))
    if item.op == "sym":
        return sym(item.value) if _EVENT.fullmatch(item.value) else None
    is_complement = item.op == "pow" and str(item.args[1]) in ("c", "c_rm", "C")
    if item.op == "mul":  # AB is an intersection
        item = Formula("And", item.args)
    if item.op in ("And", "Or", "Not") or is_complement:
        parts = [each for arg in item.args[: 1 if is_complement else None] if (each := as_event(arg)) is not None]
        if len(parts) == len(item.args) or (is_complement and parts):
            return Formula("Not" if is_complement else item.op, tuple(parts))
    return None


def _call(name: Name, bracket: Bracket, usage: Usage, glossary: Glossary) -> Formula:
    """A function with an index, such as f_i(x) or p_theta(x), takes it as a further argument."""
    if any(each.is_statement or each.op == "to" for each in bracket.items):
        raise Unreadable(f"these arguments of {name.latex} are not read", bracket.at)
    is_derivative = set(name.marks) == {"prime"} and len(bracket.items) == 1
    own = name._replace(marks=()) if is_derivative else name
    head = entries.symbol(own, usage.indices)
    parameter = _PARAMETER.fullmatch(own.subscript[0]) if own.subscript and bare(name) in "pfqFL" else None
    if parameter and not any(each.startswith(parameter[1]) for item in bracket.items for each in item.symbols):
        head = entry(f"{own._replace(subscript=None).plain}_{parameter[1]}", sym(parameter[0].replace("_sub", "")))
    plain = f"{stem_of(head.value)}_at" if is_entry(head) else own.plain
    if bare(name) in (*_PROBABILITIES, "pi", "f", "q") and "|" in bracket.separators:  # q(x | y) is not q(y | x)
        plain += "_of_" + "_".join("_".join(sorted(each.symbols)[:1]) for each in bracket.items[:1])
    plain = glossary.function(plain, bracket.separators)
    spelling = "" if is_entry(head) else f"{own.latex}({bracket.separators})"
    if not is_derivative:
        return Formula("call", (*bracket.items, *head.args), plain, spelling)
    body = Formula("call", (binders.ARGUMENT, *head.args), plain, spelling)
    if (usual := standard(own, bracket._replace(items=[binders.ARGUMENT]), usage)) is not None:
        body = usual
    return binders.primed(Context(), body, bracket.items[0], len(name.marks), bracket.at)
