"""Which engine takes a question. Local runs, workers and the ledger all ask here."""

from winnable.engines import agnes, blind, general, klondike
from winnable.engines.protocol import Engine, Solver
from winnable.game.rules import Rules
from winnable.jobs.question import Question

ENGINES = (agnes.ENGINE, klondike.ENGINE, blind.ENGINE, general.ENGINE)


def engine_for(question: Question) -> Engine:
    if question.is_blind:
        return blind.ENGINE
    if question.pruning and question.engine == "auto" and not _is_faster_in_general(question.rules):
        for engine in (agnes.ENGINE, klondike.ENGINE):
            if engine.can_play(question.rules):
                return engine
    return general.ENGINE


def _is_faster_in_general(rules: Rules) -> bool:
    """Nearly all such deals can be won, and the Agnes engine is slow to find how."""
    is_unusual = rules.take_back or rules.top_on_base or not rules.split_runs
    return rules.stock == "reserve" and rules.spaces == "any" and is_unusual


def solver_for(question: Question) -> Solver:
    return engine_for(question).solver.of(question)


def compile_all() -> None:
    """Make every engine ready, so that nobody waits for one later."""
    for engine in ENGINES:
        engine.solver.warm_up()
