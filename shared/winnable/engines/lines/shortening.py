"""A short line, or the shortest, in place of the one that came with a verdict."""

from collections.abc import Sequence
from dataclasses import replace

from winnable.engines.control import Control
from winnable.engines.lines.assessor import Assessor
from winnable.engines.lines.front import Line, LineSearch, own_search
from winnable.engines.protocol import Solver
from winnable.game.measures import key_of, length_of
from winnable.game.referee import Board, Move, play_moves
from winnable.game.steps import steps
from winnable.jobs.details import Assessment
from winnable.jobs.question import LineKind

# A wider beam follows for as long as the last one found a shorter line, or none.
WIDTHS = (100, 400, 1200)

# If none wins, these care less for the length. Each is a width and a greed.
GREEDY_BEAMS = ((800, 3), (3200, 2))

# If those fail too, a beam takes over after each of these parts of the verdict's line.
HANDOVERS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4)

# A hint looks back over no more of the moves that were played.
MEMORY = 40


def shortened(
    win: Assessment,
    start: Board,
    played: Sequence[Move],
    kind: LineKind,
    max_nodes: int,
    solver: Solver,
    control: Control,
) -> Assessment:
    """The win from the position after the `played` moves, with a line of this kind."""
    solver = solver.of_verdicts if isinstance(solver, Assessor) else solver
    boards = [start, *(step.board for step in steps(start, played))]
    line = _onward_line(boards, played, win.moves, solver, control)
    if kind != "shortest":
        return replace(win, moves=line)
    search = own_search()
    search.start_from(boards[-1], control)
    shorter, bound = search.shortest(length_of(line), max_nodes)
    line = shorter or line
    return replace(win, moves=line, shortest=bound == length_of(line), lower_bound=bound)


def _onward_line(
    boards: list[Board], played: Sequence[Move], known: Line, solver: Solver, control: Control
) -> Line:
    """A short line that does not lead in a circle, if the moves so far were our own hints.

    Each search begins afresh, so one may advise undoing what the last advised. Where a line comes
    by an earlier position, the rest of the line that was given a move ago stands in its place.
    """
    keys = list(map(key_of, boards))

    def line_at(now: int, known: Line) -> Line:
        line = short_line(boards[now], known, solver, control)
        ahead = (key_of(step.board) for step in steps(boards[now], line))
        if not now or now < len(played) - MEMORY or set(keys[:now]).isdisjoint(ahead):
            return line
        before = line_at(now - 1, solver.solve(boards[now - 1], control).moves)
        return before[1:] if before[:1] == (played[now - 1],) else line

    return line_at(len(played), known)


def short_line(board: Board, known: Line, solver: Solver, control: Control) -> Line:
    """`known` wins from the board, or is empty if none is known. No longer line is returned."""
    search = own_search()
    search.start_from(board, control)
    line = _widen(search)
    if line is not None or not known:
        return min(filter(None, (line, known)), key=length_of, default=())
    if opening := search.safe_moves():
        solution = solver.solve(play_moves(board, opening), control)
        known = opening + solution.moves if solution.verdict == "won" else known
    known = _without_loops(board, known)
    for part in HANDOVERS:
        played = max(round(part * len(known)), len(opening))
        search.start_from(play_moves(board, known[:played]), control)
        if search.beam(WIDTHS[1], length_of(known[played:]), greed=2):
            return _without_loops(board, known[:played] + search.line())
    return known


def _widen(search: LineSearch) -> Line | None:
    best = None
    for width in WIDTHS:
        if search.beam(width, None if best is None else length_of(best)):
            best = search.line()
        elif best is not None:
            break
    if best is None and any(search.beam(width, greed=greed) for width, greed in GREEDY_BEAMS):
        best = search.line()
    return best


def _without_loops(board: Board, line: Line) -> Line:
    """From each position, the line goes on as from the last time that it is there."""
    keys = [key_of(board), *(key_of(step.board) for step in steps(board, line))]
    last_time = {key: played for played, key in enumerate(keys)}
    kept, played = [], last_time[keys[0]]
    while played < len(line):
        kept.append(line[played])
        played = last_time[keys[played + 1]]
    return tuple(kept)
