"""The share of each variant's first lost deals that the core proves lost again."""

import argparse
import json
import resource
import time
from collections.abc import Iterator
from pathlib import Path

from common import describe_machine, positive
from winnable.engines.choice import solver_for
from winnable.game.variants import VARIANTS, resolve_rules
from winnable.jobs.audits import audit_question
from winnable.jobs.deals import Deals
from winnable.jobs.question import Question

RESULTS = Path(__file__).parent / "rates" / "audits.json"
_BATCH = 50


def lost_deals(question: Question, wanted: int, seconds: float) -> list[int]:
    """The first lost deals, or as many as turn up in the time."""
    solver, found, first = solver_for(question), [], 1
    solver.warm_up()
    deadline = time.process_time() + seconds
    while len(found) < wanted and time.process_time() < deadline:
        outcomes = solver.solve_deals(Deals(first, _BATCH)).outcomes
        found += [deal for deal, byte in enumerate(outcomes, first) if byte & 3 == 2]
        first += _BATCH
    return found[:wanted]


def second_opinions(question: Question, deals: list[int], seconds: float) -> Iterator[int]:
    solver = solver_for(audit_question(question))
    deadline = time.process_time() + seconds
    for deal in deals:
        yield solver.solve_deals(Deals(deal, 1), verify=True).outcomes[0] & 3
        if time.process_time() > deadline:
            return


def measure(variant: str, losses: int, seconds: float) -> dict[str, float]:
    question = Question(rules=resolve_rules(variant))
    deals = lost_deals(question, losses, seconds / 3)
    solver_for(audit_question(question)).warm_up()
    began = time.process_time()
    verdicts = list(second_opinions(question, deals, seconds))
    return {
        "losses": len(verdicts),
        "confirmed": verdicts.count(2),
        "refuted": verdicts.count(1),
        "cpu_seconds": round(time.process_time() - began, 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=list(VARIANTS))
    parser.add_argument("--losses", type=positive, default=1000, help="the most for a variant")
    parser.add_argument("--seconds", type=positive, default=1000, help="of CPU time, likewise")
    parser.add_argument("--results", type=Path, default=RESULTS, help="kept for the win-rate page")
    options = parser.parse_args()
    print(describe_machine())
    for variant in options.variants:
        row = measure(variant, options.losses, options.seconds)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 // 10**6
        print(f"{variant}: {row}, peak memory so far {peak} MB", flush=True)
        kept = json.loads(options.results.read_text("utf-8")) if options.results.exists() else {}
        options.results.write_text(json.dumps(kept | {variant: row}, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
