"""Timing another solver's program, and ours beside it, in CPU seconds on one core."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence

from winnable.engines.choice import engine_for, solver_for
from winnable.game.numbering import Numbering
from winnable.game.rules import Rules
from winnable.jobs.question import Question
from winnable.outcomes import Verdict, verdict_of


def program(text: str) -> str:
    """An argument that names a program."""
    if not (found := shutil.which(text)):
        raise argparse.ArgumentTypeError(f"{text} is not a program")
    return found


def children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def run_peer(command: Sequence[object]) -> tuple[str, float]:
    """Its output and its seconds."""
    before = children_seconds()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed: {done.stderr[-500:]}")
    return done.stdout, children_seconds() - before


def run_ours(
    rules: Rules, first: int, deals: int, numbering: Numbering = "winnable"
) -> tuple[list[Verdict | None], float]:
    """Our verdicts at the default budget, and our seconds without those of compiling."""
    question = Question(rules=rules)
    engine_for(question).solver.warm_up()
    began = time.process_time()
    outcomes = solver_for(question).solve_range(first, deals, numbering).outcomes
    return list(map(verdict_of, outcomes)), time.process_time() - began
