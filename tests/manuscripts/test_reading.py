"""What the formulas of an unmarked manuscript are read as. A misreading is far worse than a link that is unread."""

import pytest
from displays import BINDERS, DOTS, GUESSES, LAYOUTS, NAMES, UNREAD

from pointnull_sym.manuscripts.checking import outline_of
from pointnull_sym.manuscripts.reading.glossary import names_in


def rows(table):
    for line in table.strip().splitlines():
        written, expected = line.rsplit("  =>  ", 1)
        prose, _, display = written.rpartition(" ¶ ")
        yield pytest.param(prose, display, expected, id=display[:60])


@pytest.fixture
def read(tmp_path):
    def last_display(prose, display):
        (tmp_path / "a.tex").write_text(f"{prose}\n\\begin{{align}} {display} \\end{{align}}\n", encoding="utf-8")
        outline = outline_of(str(tmp_path / "a.tex"))
        return [each for each in outline.entries if each.site.line > 1], outline.glossary.unknowns

    return last_display


@pytest.mark.parametrize(("prose", "display", "expected"), [*rows(LAYOUTS), *rows(DOTS), *rows(BINDERS), *rows(NAMES)])
def test_what_is_read(read, prose, display, expected):
    entries, _ = read(prose, display)
    assert "; ".join(str(each.statement) for each in entries) == expected


@pytest.mark.parametrize(("prose", "display", "reason"), list(rows(UNREAD)))
def test_what_is_left_unread(read, prose, display, reason):
    (entry,), unknowns = read(prose, display)
    if entry.statement is None:
        assert reason in entry.reason
    else:
        assert any(reason in unknowns[name].reason for name in names_in(entry.statement) & unknowns.keys())


@pytest.mark.parametrize(("prose", "display", "doubt"), list(rows(GUESSES)))
def test_a_guess_is_noted(read, prose, display, doubt):
    (entry,), _ = read(prose, display)
    assert any(doubt in each.reason for each in entry.doubts)


def test_an_unread_term_costs_only_its_own_links(read):
    entries, _ = read("", r"a = b + O(1) = c = d")
    assert [str(each.statement) for each in entries] == ["None", "None", "c == d"]


def test_an_unread_part_leaves_its_coefficient_out(read):
    (entry,), _ = read("", r"2 (Q\{a : b\} + \own) = 2 Q\{a : b\} + 2 \own")
    assert str(entry.statement) == "2*(Q__2 + unread__1) == 2*Q__2 + 2*unread__1"


def test_the_same_unread_part_has_the_same_name_and_another_has_not(read):
    (same, other), _ = read("", r"2 \sum_{x \in A} x = \sum_{x \in A} 2x = \sum_{x \in B} 2x")
    assert names_in(same.left) == names_in(same.right) != names_in(other.right)
