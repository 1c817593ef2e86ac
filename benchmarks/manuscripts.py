"""What `check` finds in manuscripts. Run: python benchmarks/manuscripts.py [--mutants N] [--seed N] FILE_OR_FOLDER ...

It prints the coverage and every refutation, to be read. Then it draws proved links uniformly, changes one token of one
side in the source text, and checks the links near that side again. A mutant is caught if a link that has the changed
side is refuted. One that is still true is listed and left out; any other verdict is a miss. No file is changed.
The targets are that two in three refutations are real errors, and that 85% of the mutants are caught.
"""

import argparse
import re
from collections import Counter
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from pointnull_sym.formula.names import LETTERS
from pointnull_sym.manuscripts import formats
from pointnull_sym.manuscripts.checking import checked, outline_of
from pointnull_sym.manuscripts.finding import manuscripts_in
from pointnull_sym.manuscripts.judging.inquiries import Effort
from pointnull_sym.manuscripts.results import Link, Site

EFFORT = Effort(10, 12, False)
NEAR = 2  # links on each side that are checked again, since they are evidence
GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
ARGUMENT = rf"(?:{GROUP}|\\[A-Za-z]+|\w)"
# Words, labels and the subscripts that are part of a name are passed over. The limits of a sum or an integral are not.
TOKEN = re.compile(
    rf"%.*|\\(?:text\w*|mbox|math(?:rm|bb|sf|op|cal)|operatorname|label|tag|begin|end|eqref|color|[hv]space)\s*{GROUP}"
    rf"|Var|Cov|\\\\\[.*?\]|\\(?:sum|prod|int|lim)(?:\\limits)?\s*_|_{ARGUMENT}|(?P<power>\^\s*(?:\d|\{{-?\d\}}))"
    rf"|(?P<symbol>(?:\\(?:bar|hat|tilde)\s*{ARGUMENT}|(?P<macro>\\[A-Za-z]+)|[A-Za-z])(?:_{ARGUMENT})?)"
    r"|(?P<digit>\d)|(?P<sign>[-+])|\\."
)


class Mutant(NamedTuple):
    path: str
    site: Site  # of the proved link
    start: int
    end: int
    new: str
    shown: str


def changes(latex, others, random):
    """For each kind, the changes that may be made. `others` is the text of the link's other side."""

    def symbols(text):
        found = (each for each in TOKEN.finditer(text) if each["symbol"] and each[0] not in ("e", "d"))
        letters = (each for each in found if not each["macro"] or each["macro"] in LETTERS)
        return [each for each in letters if not re.match(r"[A-Za-z]{2}|\s*(\\left|\\big)?[(\[]", text[each.end() :])]

    tokens, own = list(TOKEN.finditer(latex)), symbols(latex)
    names = sorted({each[0] for each in (*own, *symbols(others))})
    digits = [each.end() - 1 - each[0].endswith("}") for each in tokens if each["digit"] or each["power"]]
    factors = [each for each in (*own, *tokens) if each in own or each["digit"]]
    return [
        [(*each.span(), "+" if each[0] == "-" else "-") for each in tokens if each["sign"]],
        [(at, at + 1, random.choice([d for d in "123456789" if d != latex[at]])) for at in digits],
        [(*each.span(), f" {random.choice([x for x in names if x != each[0]])} ") for each in own if names[1:]],
        [(*each.span(), " ") for each in tokens if each["power"]]
        + [(*each.span(), " ") for each in factors if is_factor(latex[: each.start()], latex[each.end() :])],
    ]


def is_factor(before, after):
    """Whether a token opens a product, so that the text still reads without it."""
    opens = re.search(r"(^|[-+({]|\\cdot|\\,)\s*$", before) and not re.search(r"_\{$", before)
    return opens and re.match(r"\s*(\\,\s*)?([A-Za-z(]|\\(?!right|cdot|times|mid|[lg]e|in\b|c[au]p)[a-z]{2})", after)


def mutant_of(path, manuscript, site, random):
    """None if the link has no token to change."""
    sides = [site.left, site.right]
    random.shuffle(sides)
    for side, other in (sides, sides[::-1]):
        latex = manuscript.source(side)
        if kinds := [each for each in changes(latex, manuscript.source(other), random) if each]:
            start, end, new = random.choice(random.choice(kinds))
            shown = f"{latex[max(0, start - 15) : start]}«{latex[start:end]}→{new}»{latex[end : end + 10]}"
            return Mutant(path, site, side.start + start, side.start + end, new, " ".join(shown.split()))
    return None


def rechecked(mutant):
    """The entry of the link that was proved, or None if it is gone, and whether the mutant was caught."""
    load, growth = formats._loaded, len(mutant.new) - (mutant.end - mutant.start)

    def changed(name, text, offset):
        loaded = load(name, text, offset)
        if name != mutant.site.file:
            return loaded
        text = loaded.text[: mutant.start] + mutant.new + loaded.text[mutant.end :]
        return load(name.replace(".ipynb", ".md"), text, offset)._replace(lines=loaded.lines)

    with patch.object(formats, "_loaded", changed):
        outline = outline_of(mutant.path)
    sign = mutant.site.file, mutant.site.sign.start + (growth if mutant.start < mutant.site.sign.start else 0)
    at = next((at for at, each in enumerate(outline.entries) if (each.site.file, each.site.sign.start) == sign), None)
    if at is None:
        return None, False
    outline.entries = outline.entries[max(0, at - NEAR) : at + NEAR + 1]
    manuscript = checked(outline, EFFORT)
    entry = manuscript.entries[min(at, NEAR)]
    side = entry.site.left if mutant.start < mutant.site.sign.start else entry.site.right
    return entry, any(each.verdict == "refuted" and side in each.site[1:] for each in manuscript.links)


def outcome(entry, is_caught):
    if is_caught:
        return "caught"
    is_true = isinstance(entry, Link) and (entry.verdict == "proved" or "holds at the sample points" in entry.reason)
    return "still true" if is_true else "missed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--mutants", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    coverage, proved = Counter(), []
    for path in (str(each) for top in options.paths for each in (manuscripts_in(top) if top.is_dir() else [top])):
        manuscript = checked(outline_of(path), EFFORT)
        coverage.update(manuscript.counts())
        for link in manuscript.links:
            if link.verdict == "refuted":
                print(f"{link.id}: refuted: {link.statement}", flush=True)
            if link.verdict == "proved":
                proved.append((path, manuscript, link.site))
    print("Links:", dict(coverage))
    random, counts = Random(options.seed), Counter()
    random.shuffle(proved)
    for mutant in filter(None, (mutant_of(*each, random) for each in proved)):
        if counts["caught"] + counts["missed"] >= options.mutants:
            break
        entry, is_caught = rechecked(mutant)
        counts[result := outcome(entry, is_caught)] += 1
        if not is_caught:
            print(f"{mutant.site.file}:{mutant.site.line}: {result}: {mutant.shown}", flush=True)
    share = counts["caught"] / max(1, counts["caught"] + counts["missed"])
    print(f"Mutants: {dict(counts)}; {share:.0%} of the false ones are refuted.")


if __name__ == "__main__":
    main()
