"""Whether a hint is of the kind that its rule's annotation asks for."""

from collections.abc import Mapping, Sequence
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pointnull_sym.formula.tree import Formula, infinity


def conforms(hint: Any, kind: Any) -> bool:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return type(hint) is parts[0] and _is_of_sort(hint, parts[1])
    if origin is Literal:
        return any(type(hint) is type(option) and hint == option for option in parts)
    if origin in (Union, UnionType):
        return any(conforms(hint, option) for option in parts)
    if origin is Mapping:
        return isinstance(hint, Mapping) and all(conforms(item, tuple[parts]) for item in hint.items())  # type: ignore[valid-type]
    if origin is Sequence or (origin is tuple and parts[-1] is ...):
        return isinstance(hint, list | tuple) and all(conforms(item, parts[0]) for item in hint)
    if origin is tuple:
        return isinstance(hint, list | tuple) and len(hint) == len(parts) and all(map(conforms, hint, parts))
    return type(hint) is kind


def _is_of_sort(hint: Any, sort: str | range) -> bool:
    if isinstance(sort, range):
        return hint in sort
    formula: Formula = hint
    if sort == "statement":
        return formula.is_statement
    if sort == "symbol":
        return formula.op == "sym"
    return not formula.is_statement and (sort == "end" or not infinity(formula))
