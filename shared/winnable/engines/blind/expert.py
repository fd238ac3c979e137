"""The expert: it plans a whole turn, up to the move that shows the next card."""

from winnable.engines.blind.moves import DEAL, NO_MOVE, play, safe_move
from winnable.engines.blind.search import NOWHERE, Tree, search
from winnable.engines.blind.trials import Head, think_again
from winnable.engines.blind.view import deals_for_free, is_won
from winnable.engines.kernel.compiler import Array, Record, count, inlined, int64, kernel
from winnable.engines.kernel.splicing import spliced


@inlined
def _most_cards_home(tree: Tree, end: int) -> int:
    best = 0
    for index in range(end):
        if count(tree.views[index].home) > count(tree.views[best].home):
            best = index
    return best


@kernel
def _write_plan(game: Record, view: Record, tree: Tree, goal: int, plan: Array) -> int:
    """The steps to a node of the tree, each with the safe moves that the search made after it."""
    steps, size, index = int64(tree.nodes[goal].depth), 0, goal
    while index:
        tree.queue[tree.nodes[index].depth - 1] = tree.nodes[index].move
        index = int64(tree.nodes[index].parent)
    tree.views[0] = view
    ahead, step = tree.views[0], 0
    while not ahead.uncovered:
        move = safe_move(game, ahead)
        if move == NO_MOVE:
            if step == steps:
                break
            move, step = tree.queue[step], step + 1
        play(game, ahead, move)
        plan[size] = move
        size += 1
    return size


@spliced
def plan_turn(game: Record, view: Record, head: Head, signals: Array) -> int:
    """Fill `settings.plan`, and count its moves. With none, the expert gives up.

    A move in it may take a card that only further deals bring to the top of the waste.
    """
    settings, tree = head.settings[0], head.tree
    if view.talon_unseen and deals_for_free(game, view):
        move = safe_move(game, view)
        settings.plan[0] = DEAL if move == NO_MOVE else move
        return 1
    tree.views[0] = view
    goal, end = search(
        game, head.judges[0], tree, 0, settings.budget, settings.patience, settings.is_keen
    )
    settings.nodes += end
    if goal == NOWHERE:
        return _write_plan(game, view, tree, _most_cards_home(tree, end), settings.plan)
    if not is_won(tree.views[goal]):
        goal = think_again(game, head, goal, end, signals)
    size = _write_plan(game, view, tree, goal, settings.plan)
    if tree.views[0].uncovered or is_won(tree.views[0]):
        return size
    settings.plan[size] = DEAL
    return size + 1
