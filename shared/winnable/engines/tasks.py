"""Answers what somebody is waiting for, with any engine's solver: solves and reviews."""

from collections.abc import Sequence
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any

from winnable.engines.choice import solver_for
from winnable.engines.control import Control
from winnable.engines.protocol import Solver
from winnable.game.hints import purposes_of
from winnable.game.measures import score_of
from winnable.game.referee import Board, Move, play_moves
from winnable.game.steps import steps
from winnable.jobs.audits import audit_of_a_loss, audit_question
from winnable.jobs.details import Assessment
from winnable.jobs.question import LineKind, Question
from winnable.jobs.solves import SolveSpec
from winnable.outcomes import Solution, Verdict

# The fields that the search fills in for a `Solve` or a `Review`, as JSON.
Findings = dict[str, Any]

# By name, like a solver: it loads the compiler, which those who only send tasks have no need of.
WHY_LOST = "winnable.engines.general.reasons:why_lost"
SHORTENED = "winnable.engines.lines.shortening:shortened"


def run_task(spec: SolveSpec, solver: Solver, control: Control) -> list[Findings]:
    """The findings about each of the spec's starts. Raises `Stopped` if it is stopped."""
    answer = _review if spec.review else _solve
    return [answer(start, spec, solver, control) for start in spec.starts()]


def with_line(
    solution: Solution,
    start: Board,
    played: Sequence[Move],
    question: Question,
    line: LineKind,
    solver: Solver,
    control: Control,
) -> Assessment:
    """The solution of the position after the `played` moves, as it is shown or exported."""
    found = Assessment(**vars(solution))
    if question.is_blind and question.score:
        return replace(
            found, score=score_of(play_moves(start, [*played, *found.moves])), tries_won=None
        )
    if not question.is_blind and found.verdict == "won" and line != "quick":
        shorten = resolve_name(SHORTENED)
        found = shorten(found, start, played, line, question.max_nodes, solver, control)
    return found


def findings_of(solution: Solution) -> Findings:
    return {**vars(solution), "moves": list(map(str, solution.moves))}


def solution_of(findings: Findings) -> Assessment:
    return Assessment(**{**findings, "moves": tuple(map(Move.parse, findings["moves"]))})


def _solve(start: Board, spec: SolveSpec, solver: Solver, control: Control) -> Findings:
    played, question = spec.played(), spec.question
    board = play_moves(start, played)
    solution, more = solver.solve(board, control), {}
    if spec.audit and solution.verdict == "lost":
        second = solver_for(audit_question(spec.question)).solve(board, control)
        more["audit"] = audit_of_a_loss(second.verdict)
        solution = second if second.verdict == "won" else solution
    elif spec.audit:
        # The referee has replayed a win.
        more["audit"] = "confirmed" if solution.verdict == "won" else "open"
    solution = with_line(solution, start, played, question, spec.line, solver, control)
    findings = findings_of(solution) | more
    if spec.explain and solution.moves:
        purposes = purposes_of(board, solution.moves)
        findings |= {"hint": purposes[0], "purposes": purposes}
    if spec.marks:
        findings["marks"] = _marks(board, solution, question, control)
    if spec.explain and solution.verdict == "lost":
        reason = resolve_name(WHY_LOST)(board)
        findings |= {"why": reason.text, "why_cards": list(reason.cards)}
    return findings


def _marks(
    board: Board, solution: Solution, question: Question, control: Control
) -> dict[str, Verdict]:
    """The verdict after each legal move. Those that need a search share the budget evenly."""
    moves = board.legal_moves()
    if solution.verdict == "lost" or not moves:
        return dict.fromkeys(map(str, moves), "lost")
    known = solution.moves[:1] if solution.verdict == "won" else ()
    share = {"max_nodes": max(question.max_nodes // len(moves), 1), "score": False, "graded": False}
    solver = solver_for(question.model_copy(update=share))
    return {
        str(move): "won"
        if move in known
        else solver.solve(play_moves(board, [move]), control).verdict
        for move in moves
    }


def _review(start: Board, spec: SolveSpec, solver: Solver, control: Control) -> Findings:
    """Every position before a won one is won, and every one after a lost one is lost.

    So each verdict halves the positions in doubt. The last goes first, as it clears a sound game.
    All searches share the question's budget. Each may take half of what is left, so that one hard
    position leaves some for the others.
    """
    line, question = spec.played(), spec.question
    boards = [start, *(step.board for step in steps(start, line))]
    in_doubt, played = list(range(len(boards))), len(line)
    won_until = lost_from = None
    win = Solution("unknown", 0)
    nodes = 0
    while in_doubt and (left := question.max_nodes - nodes) > 0:
        share = left if len(in_doubt) == 1 else (left + 1) // 2
        solver = solver.of(question.model_copy(update={"max_nodes": share}))
        solution = solver.solve(boards[played], control)
        nodes += solution.nodes
        place = in_doubt.index(played)
        if solution.verdict == "won":
            won_until, win = played, solution
            del in_doubt[: place + 1]
        elif solution.verdict == "lost":
            lost_from = played
            del in_doubt[place:]
        else:
            del in_doubt[place]
        if in_doubt:
            played = in_doubt[len(in_doubt) // 2]
    win = with_line(win, boards[won_until or 0], (), question, spec.line, solver, control)
    winning_line = list(map(str, win.moves))
    is_pinned = won_until is not None and lost_from == won_until + 1
    still_open = "unknown" if lost_from is None else "lost"
    return {
        "verdict": "won" if won_until == len(line) else still_open,
        "nodes": nodes,
        "first_losing_move": lost_from if is_pinned else None,
        "better_move": winning_line[0] if is_pinned else None,
        "won_until": won_until,
        "lost_from": lost_from,
        "winning_line": winning_line,
    }
