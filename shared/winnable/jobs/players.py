"""What may be done with a job's results, which for a blind player are one version's own."""

from winnable.errors import ConflictError
from winnable.jobs.models import Job
from winnable.jobs.question import Question
from winnable.limits import DEFAULT_MAX_NODES


def require_same_player(job: Job, version: str) -> None:
    """A proof holds whichever engine found it, but a blind game is one version's own."""
    if job.is_blind and job.solver_version != version:
        raise ConflictError(
            f"The job was played by version {job.solver_version} of the {job.player} player, and"
            f" this release has {version}, which plays other games. Start a new job."
        )


def question_for_moves(job: Job, version: str) -> Question:
    """What to ask an engine of this version, so that it finds the moves of a job's deals again."""
    require_same_player(job, version)
    question = job.question.model_copy(update={"graded": False})
    if job.solver_versions == [version]:
        return question
    # It may need more nodes for a win than the version that found it.
    generous = {"max_nodes": max(job.max_nodes, DEFAULT_MAX_NODES), "pruning": True}
    return question.model_copy(update=generous)


def require_a_search(job: Job) -> None:
    """A retry keeps the finished deals, which a blind player would now play otherwise."""
    if job.is_blind:
        raise ConflictError(
            "A blind player finishes every deal, so there is nothing to retry. Start a new job to"
            " give it a larger budget."
        )
    if job.has_details:
        raise ConflictError(
            "A job with scores or grades has one budget for all its deals. Start a new job to give"
            " it a larger one."
        )
