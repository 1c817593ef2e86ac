"""An audit's faults for continuous integration: as GitHub's workflow commands, or as SARIF."""

from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from pointnull_sym.audit.findings import ClaimFinding, Notice
from pointnull_sym.audit.results import Audit
from pointnull_sym.manuscripts.summary import in_full
from pointnull_sym.render.blocks import Block, Text
from pointnull_sym.render.terminal import plain_text

_RULES = {
    "refuted": "A step or a printed value is wrong.",
    "unknown": "A step was neither proved nor refuted.",
    "unread": "A formula could not be read.",
}
_BY_EXIT_CODE = {1: "refuted", 2: "unread", 3: "unknown"}


class Annotation(NamedTuple):
    file: str
    line: int
    rule: str
    is_error: bool
    message: str


def annotations(audit: Audit) -> Iterator[Annotation]:
    """One for each thing that keeps the exit code from being 0."""
    for finding in (each for document in audit.documents for each in document.findings if each.exit_code):
        if isinstance(finding, ClaimFinding):
            blocks = finding.faults()
        else:
            blocks = [finding.block()] if isinstance(finding, Notice) else finding.summary()
        rule = _BY_EXIT_CODE[finding.exit_code]
        yield Annotation(finding.place.file, finding.place.line, rule, rule != "unknown", _plain(blocks))
    for manuscript in audit.manuscripts:
        for link in manuscript.links:
            if link.verdict == "refuted" or (manuscript.strict and link.verdict == "unknown"):
                message, is_error = _plain(list(in_full(link, manuscript))), link.verdict == "refuted"
                yield Annotation(link.site.file, link.site.line, link.verdict, is_error, message)
        for entry in manuscript.skipped:
            if manuscript.strict and entry.kind == "unread":
                yield Annotation(entry.site.file, entry.site.line, "unread", False, entry.reason)


def _plain(blocks: list[Block]) -> str:
    return "\n".join(" ".join(plain_text([block]).split()) for block in blocks if isinstance(block, Text))


def _relative(file: str) -> str:
    path = Path(file).resolve()
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def github(audit: Audit) -> Iterator[str]:
    def escaped(text: str, signs: str) -> str:
        return "".join(f"%{ord(each):02X}" if each in signs else each for each in text)

    in_message, in_property = "%\r\n", "%\r\n:,"
    for each in annotations(audit):
        place = f"file={escaped(_relative(each.file), in_property)},line={each.line},title=pointnull {each.rule}"
        yield f"::{'error' if each.is_error else 'warning'} {place}::{escaped(each.message, in_message)}"


def sarif(audit: Audit) -> dict[str, Any]:
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in _RULES.items()]
    tool = {"driver": {"name": "pointnull", "version": version("pointnull-sym"), "rules": rules}}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": tool, "results": list(map(_result, annotations(audit)))}],
    }


def _result(annotation: Annotation) -> dict[str, Any]:
    artifact = {"uri": quote(_relative(annotation.file))}
    return {
        "ruleId": annotation.rule,
        "level": "error" if annotation.is_error else "warning",
        "message": {"text": annotation.message},
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": annotation.line}}}],
    }
