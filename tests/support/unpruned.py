"""The reference that the fast engines' pruning rules are held to."""

from winnable.engines.choice import solver_for
from winnable.jobs.question import Question


def unpruned(rules, max_nodes):
    """The general engine with its lemmas off. It shares no search code with the fast engines."""
    return solver_for(Question(rules=rules, max_nodes=max_nodes, pruning=False))
