"""The games that the expert learns from. Only `scripts/train_expert.py` compiles this."""

import numpy as np

from winnable.engines.blind.disorder import disorder
from winnable.engines.blind.features import MAX_FEATURES, describe
from winnable.engines.blind.hidden import end_turn
from winnable.engines.blind.judgment import CERTAIN, chance, stage_of
from winnable.engines.blind.search import NOWHERE, Tree, search
from winnable.engines.blind.seating import seat
from winnable.engines.blind.view import deals_for_free, is_won
from winnable.engines.kernel.compiler import Array, entry
from winnable.engines.kernel.dealing import shuffle
from winnable.game.cards import DECK_SIZE

# The view at the end of one turn, and the chance of winning that later turns showed it to have.
EXAMPLE = np.dtype(
    [
        ("chance", "f4"),
        ("disorder", "i2"),
        ("stage", "i2"),
        ("size", "i2"),
        ("facts", "u2", MAX_FEATURES),
    ],
    align=True,
)


@entry
def rehearse(
    games: Array,
    judges: Array,
    tree: Tree,
    hiddens: Array,
    dealers: Array,
    decks: Array,
    budget: int,
    patience: int,
    foresight: float,
    examples: Array,
) -> tuple[int, int, int]:
    """Play until `examples` is nearly full, and count the examples, the games and the wins.

    A turn's chance is that of the next turn: the share `foresight` of it as later turns showed it,
    and the rest as it was judged at the time. This is Sutton's TD(λ).
    """
    game, judge, hidden, dealer, view = games[0], judges[0], hiddens[0], dealers[0], tree.views[0]
    size, played, won = 0, 0, 0
    while size + DECK_SIZE < len(examples):
        shuffle(dealer, decks, played)
        seat(game, dealer.piles, view, hidden)
        while view.talon_unseen and deals_for_free(game, view):
            end_turn(game, view, hidden)
        first = size
        while True:
            best, _ = search(game, judge, tree, 0, budget, patience, False)
            if best == NOWHERE or is_won(tree.views[best]):
                break
            tree.views[0], example = tree.views[best], examples[size]
            example.size = describe(game, view, judge.survey, example.facts)
            example.disorder, example.stage = disorder(game, view), stage_of(game, view)
            example.chance = chance(tree.nodes[best].odds) / CERTAIN
            size += 1
            end_turn(game, view, hidden)
        played, won, later = played + 1, won + (best != NOWHERE), 1.0 * (best != NOWHERE)
        for index in range(size - 1, first - 1, -1):
            judged, examples[index].chance = examples[index].chance, later
            later = foresight * later + (1 - foresight) * judged
    return size, played, won
