"""Which engine takes a question. Local runs, workers and the ledger all ask here."""

from winnable.engines import agnes, blind, general, klondike
from winnable.engines.protocol import Engine, Solver
from winnable.errors import InputError
from winnable.jobs.question import Question

ENGINES = (agnes.ENGINE, klondike.ENGINE, blind.ENGINE, general.ENGINE)


def engine_for(question: Question) -> Engine:
    if question.is_blind:
        if not blind.ENGINE.can_play(question.rules):
            raise InputError("The blind players do not play by these rules.", "player")
        return blind.ENGINE
    if question.pruning and question.engine == "auto":
        for engine in (agnes.ENGINE, klondike.ENGINE):
            if engine.can_play(question.rules):
                return engine
    return general.ENGINE


def solver_for(question: Question) -> Solver:
    return engine_for(question).solver.of(question)


def compile_all() -> None:
    """Make every engine ready, so that nobody waits for one later."""
    for engine in ENGINES:
        engine.solver.warm_up()
