"""Seeded mutations of a manuscript in each format. Reading and showing one may refuse it, but never crash."""

import json
import random
import re
from itertools import count

import pytest
from displays import BINDERS, DOTS, GUESSES, LAYOUTS, NAMES, UNREAD

from pointnull_sym import InputError
from pointnull_sym.manuscripts.checking import as_typeset, outline_of
from pointnull_sym.manuscripts.page import Mark, article

ROUNDS = 40
TABLES = LAYOUTS + DOTS + BINDERS + NAMES + UNREAD + GUESSES
FORMULAS = [line.split("  =>  ")[0].rpartition(" ¶ ")[2] for line in TABLES.splitlines() if line]
WORD = re.compile(r"\\[A-Za-z]+|\\?.", re.DOTALL)
PIECES = [
    *WORD.findall(" ".join(FORMULAS)),
    *r"$ $$ \[ \] \( \) { } % # ` ``` <!-- @ \def \newcommand \input \begin \end \iffalse \sim \propto \pm θ".split(),  # noqa: SIM905
    *("\n", "\n\n", "\0", "\ue000"),
]
OPENINGS = {
    "tex": "\\documentclass{article}\\newcommand{\\sq}[1]{#1^2}\\begin{document}\\section{One}\n",
    "Rnw": "<<a, echo=FALSE>>=\nx <- d$y\n@\n\\Sexpr{x}\n",
    "Rmd": "---\ntitle: A\nheader-includes: \\def\\sq#1{#1^2}\n---\n# One\n```{r}\nd$y\n```\n> `r x`\n",
    "ipynb": "# One\n",
}


def mutated(text, rng, changes):
    words = WORD.findall(text)
    for _ in range(changes):
        at, other = rng.randrange(len(words) + 1), rng.randrange(len(words) + 1)
        words[at : at + rng.choice((0, 1, 1, 3))] = rng.choice(([], [rng.choice(PIECES)], words[other : other + 4]))
    return "".join(words)


def manuscript(suffix, rng):
    text = OPENINGS[suffix]
    for formula in rng.sample(FORMULAS, 8):
        opener, closer = rng.choice((("$$", "$$"), ("$", "$"), ("\\begin{align}", "\\end{align}")))
        text += f"Let $\\sq{{x}} > 0$, so that\n{opener}{mutated(formula, rng, rng.randrange(4))}{closer}\n\n"
    text = mutated(text, rng, rng.randrange(3))
    if suffix == "ipynb":
        cells = [{"cell_type": "markdown", "source": each.splitlines(keepends=True)} for each in text.split("\n\n")]
        return mutated(json.dumps({"cells": cells}, indent=1), rng, rng.choice((0, 0, 0, 1)))
    return text


@pytest.mark.parametrize("suffix", OPENINGS)
@pytest.mark.parametrize("seed", range(ROUNDS))
def test_a_mutated_manuscript_is_read_or_refused(tmp_path, suffix, seed):
    path, text = tmp_path / f"a.{suffix}", manuscript(suffix, random.Random(f"{suffix}{seed}"))
    path.write_text(text, encoding="utf-8")
    try:
        outline = outline_of(str(path))
    except InputError as error:
        assert re.search("is not a (text file|Jupyter notebook)", str(error))
        return
    assert all(1 <= each.site.line <= text.count("\n") + 1 for each in outline.entries)
    marks = [Mark(each.site.sign, "unread", []) for each in outline.entries]
    assert article(as_typeset(outline.passages), marks, count()).count("<aside") == len(marks)
