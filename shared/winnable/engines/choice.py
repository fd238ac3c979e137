"""Which engine takes a question. Local runs, workers and the ledger all ask here."""

from pkgutil import resolve_name

from winnable.engines import agnes, blind, general, klondike, lines
from winnable.engines.protocol import Engine, Solver
from winnable.game.rules import Rules
from winnable.jobs.question import Question

ENGINES = (agnes.ENGINE, klondike.ENGINE, blind.ENGINE, general.ENGINE)

_ASSESSOR = f"{lines.__name__}.assessor:Assessor"


def engine_for(question: Question) -> Engine:
    if question.is_blind:
        return blind.ENGINE
    if question.pruning and question.engine == "auto" and not _is_faster_in_general(question.rules):
        for engine in (agnes.ENGINE, klondike.ENGINE):
            if engine.can_play(question.rules):
                return engine
    return general.ENGINE


def _is_faster_in_general(rules: Rules) -> bool:
    """Most such deals can be won, and the Agnes engine is slow to find how."""
    if rules.stock != "reserve":
        return False
    if rules.spaces == "any":
        return rules.take_back or rules.top_on_base or not rules.split_runs
    return rules.spaces == "top-rank" and rules.top_on_base and not rules.split_runs


def solver_for(question: Question) -> Solver:
    solver = resolve_name(_ASSESSOR) if question.needs_lines() else engine_for(question).solver
    found: Solver = solver.of(question)
    return found


def kernels() -> list[lines.Kernel]:
    """All that is compiled."""
    return [*(engine.solver for engine in ENGINES), lines.kernel()]


def compile_all() -> None:
    """Make every engine ready, so that nobody waits for one later."""
    for kernel in kernels():
        kernel.warm_up()
