"""pointnull prove"""

import json
import sys
from typing import Any

import click

from pointnull_sym.cli import common
from pointnull_sym.cli.batches import read_batch
from pointnull_sym.errors import InputError, worst_exit_code
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.outputs import spare_inputs
from pointnull_sym.proof.claims import prove, prove_all
from pointnull_sym.render import terminal
from pointnull_sym.render.blocks import Block, Text


@click.command(
    context_settings=common.FORMULA_SETTINGS,
    epilog='Example: pointnull prove "Phi(-x) < phi(x)/x" --given "x > 0"',
)
@click.argument("claim", required=False)
@click.option("--batch", type=click.File("rb"), metavar="FILE.jsonl", help='Lines of {"id", "claim", "given"}.')
@common.given_option
@common.latex_option
@common.digits_option
@common.timeout_option
@common.json_option
@common.tex_option
@common.certificate_option
def command(
    claim: str | None,
    batch: Any,
    given: tuple[str, ...],
    latex: bool,
    as_json: bool,
    tex: str | None,
    certificate: str | None,
    **limits: Any,
) -> None:
    """Prove or refute CLAIM, for all real values that meet the assumptions."""
    if (claim is None) == (batch is None):
        raise InputError("give either a claim or --batch FILE.jsonl")
    if claim is not None:
        common.show(prove(claim, given, latex=latex, certificate=certificate, **limits), as_json, tex)
    for output in filter(None, (tex, certificate)):
        spare_inputs(output, [batch.name])
    lines = read_batch(batch, given, latex)
    results = prove_all((goal for _, goal in lines if isinstance(goal, Goal)), certify=bool(certificate), **limits)
    codes, shown, judged = [], list[Block](), []
    with common.progress(len(lines), "Proving") as advance:
        for name, goal in lines:
            result = next(results) if isinstance(goal, Goal) else goal
            if isinstance(result, InputError):
                row: dict[str, Any] = {"verdict": "error", "error": common.worded(result)}
                blocks: list[Block] = [Text([row["error"]], "Error:", "bad")]
            else:
                row, blocks = result.json(), result.blocks()
                judged += [(str(name), result)] if certificate else []
            codes.append(2 if isinstance(result, InputError) else result.exit_code)
            head = blocks[0]
            assert isinstance(head, Text)
            blocks[0] = head._replace(parts=[f"[{name}] ", *head.parts])
            print(json.dumps({"id": name} | row)) if as_json else terminal.show(blocks)
            sys.stdout.flush()
            shown += blocks if tex else []
            advance(1)
    if tex:
        from pointnull_sym.render.latex import fragment

        common.save(tex, fragment(shown))
    if certificate:
        from pointnull_sym.proof.certifying import save_certificate

        save_certificate(certificate, judged)
    sys.exit(worst_exit_code(codes))
