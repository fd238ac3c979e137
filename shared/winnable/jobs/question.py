"""The question that is asked of each deal: the rules, and how the deal is to be played."""

from pydantic import BaseModel, ConfigDict, StrictBool

from winnable.game.rules import Rules
from winnable.jobs.fields import NodeBudget
from winnable.limits import DEFAULT_MAX_NODES


class Approach(BaseModel):
    """All of a question but its rules, which a request gives as changes to a variant."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    max_nodes: NodeBudget = DEFAULT_MAX_NODES
    """The search budget of each deal. A deal that exhausts it is unknown."""
    pruning: StrictBool = True
    """False searches without the pruning rules, to audit losses."""

    def under(self, rules: Rules) -> "Question":
        return Question(rules=rules, **self.model_dump(include=set(Approach.model_fields)))


class Asking(Approach):
    """A model that holds a question. Its JSON has the question's fields beside its own."""

    rules: Rules

    @property
    def question(self) -> "Question":
        return self.under(self.rules)


class Question(Asking):
    """With a deck and an engine's version, this is all that a verdict depends on."""

    model_config = ConfigDict(frozen=True, extra="forbid")
