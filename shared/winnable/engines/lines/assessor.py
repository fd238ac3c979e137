"""A solver that adds the best score or the grade to another's verdicts."""

from collections import Counter
from typing import Self

from winnable.engines.choice import engine_for
from winnable.engines.control import FINISH, Control
from winnable.engines.lines.front import own_search
from winnable.engines.lines.grading import grade_of
from winnable.engines.protocol import Solver, Stopped, WrongSolutionError
from winnable.game.cards import DECK_SIZE, Deck
from winnable.game.measures import score_of
from winnable.game.referee import Board, play_moves
from winnable.jobs.deals import Deals
from winnable.jobs.details import Assessment, byte_of
from winnable.jobs.question import Question
from winnable.outcomes import ChunkResult, Solution, encode, verdict_of


class Assessor(Solver):
    """For the thoughtful player. `nodes` stay those of the verdict."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self.of_verdicts = engine_for(question).solver.of(question)

    @classmethod
    def of(cls, question: Question) -> Self:
        return cls(question)

    @classmethod
    def is_compiled(cls) -> bool:
        return own_search().is_compiled()

    @classmethod
    def warm_up(cls) -> None:
        own_search().warm_up()

    def solve(self, start: Deck | Board, control: Control | None = None) -> Assessment:
        board = start if isinstance(start, Board) else Board(self._question.rules, start)
        return self._assess(board, self.of_verdicts.solve(board, control), control or Control())

    def solve_deals(
        self, deals: Deals, control: Control | None = None, verify: bool = False
    ) -> ChunkResult:
        control, found = control or Control(), list[Assessment]()
        while len(found) < deals.count and not (found and control.signals[FINISH]):
            result = self.of_verdicts.solve_deals(deals.part(len(found), 1), control, verify)
            if not result.outcomes or not (verdict := verdict_of(result.outcomes[0])):
                break
            board = Board(self._question.rules, deals.deck(len(found), self._question.rules))
            try:
                found.append(self._assess(board, Solution(verdict, result.nodes), control))
            except Stopped:
                break
        verdicts, nodes = Counter(each.verdict for each in found), [each.nodes for each in found]
        return ChunkResult(
            bytes(encode(each.verdict, each.nodes) for each in found),
            won=verdicts["won"],
            lost=verdicts["lost"],
            unknown=verdicts["unknown"],
            nodes=sum(nodes),
            hardest_index=nodes.index(max(nodes)) if nodes else 0,
            hardest_nodes=max(nodes, default=0),
            tries_won=bytes(map(byte_of, found)),
        )

    def _assess(self, board: Board, solution: Solution, control: Control) -> Assessment:
        """The search for a score may win a deal that was unknown."""
        question, search = self._question, own_search()
        verdict, moves, score, bound = solution.verdict, solution.moves, DECK_SIZE, DECK_SIZE
        if question.score and verdict != "won":
            search.start_from(board, control)
            moves, bound = search.best_score(question.max_nodes)
            score = score_of(play_moves(board, moves))
            if score == DECK_SIZE and verdict == "lost":
                raise WrongSolutionError("the referee accepts a win of a position proved lost")
            verdict = "won" if score == DECK_SIZE else verdict
        return Assessment(
            verdict,
            solution.nodes,
            moves,
            score=score if question.score else None,
            score_proved=score == bound and verdict != "unknown" if question.score else None,
            grade=grade_of(search, board, control)
            if question.graded and verdict == "won"
            else None,
        )
