"""Writes a position in a random style. It shares no code with the readers or the writers.

A style is `usual` while it keeps to what the manual promises to read. Any other may be refused.
Each shows which end of a pile is which, or else follows the manual: no reader could do more.
"""

import json
import textwrap

from winnable.game.cards import card_name

SIGNS = str.maketrans("CDHS", "♣♦♥♠")
SPELLINGS = [
    str,
    str,
    lambda name: name.replace("T", "10"),
    lambda name: name.lower(),
    lambda name: name.replace("T", "10").translate(SIGNS),
    lambda name: name.translate(SIGNS)[::-1],
]
STOCK = ["Stock", "Talon", "Deck", "Draw pile", "stock", "TALON"]
WASTE = ["Waste", "Discard", "waste pile"]
COLUMN = ["Column {}", "Pile {}", "Tableau {}", "Tableau{}", "col {}", "T{}", "{}"]


class Writer:
    def __init__(self, board, deck, rng):
        """`deck` is None for a game in play."""
        self.board, self.deck, self.rng = board, deck, rng
        self.usual = True
        self.states_other_rules = False
        self.unknown = set()
        self.spell = rng.choice(SPELLINGS)
        self.sign = self.pick([" ", " ", ", ", ",", ";", "\t"], [" | ", "-", "/", ""])

    def pick(self, usual, odd=(), chance=0.15):
        if odd and self.rng.random() < chance:
            self.usual = False
            return self.rng.choice(odd)
        return self.rng.choice(usual)

    def text(self):
        forms = [self.as_board] * 5 + [self.unlabelled] * 2 + [self.as_json]
        if self.deck:
            forms += [self.as_sequence] + [self.as_table] * (sum(self.board.rules.columns) == 28)
        return self.rng.choice(forms)()

    def names(self, cards):
        return [self.spell(card_name(card)) for card in cards]

    def pile(self, cards):
        return self.sign.join(self.names(cards))

    def columns(self):
        """The text of each column, with its face-down cards marked."""
        board = self.board
        marks = ["<{}>", "({})", "[{}]", "small", "??", "?", "##"] + ["{}"] * 3 * bool(self.deck)
        mark = self.pick(marks, ["*{}", "{}*", "-{}", "_{}", "{{{}}}", "bar", "up"], 0.3)
        divider = self.rng.choice([" | ", "|", " / ", " - ", " // ", " : "])
        is_shown = any(board.hidden) and mark != "{}" and divider.strip() != self.sign.strip()
        free_first = is_shown and self.pick([False], [True], 0.25)
        if mark == "small":
            self.spell = str
        texts = []
        for column, hidden in zip(board.columns, board.hidden, strict=True):
            down, up = self.names(column[:hidden]), self.names(column[hidden:])
            if mark == "small":
                down = [name.lower() for name in down]
            elif mark == "up":
                up = [f"*{name}" for name in up]
            elif mark != "bar":
                down = [mark.format(name) for name in down]
                self.unknown.update(column[:hidden] if "{" not in mark else ())
            groups = [up[::-1], down[::-1]] if free_first else [down, up]
            joint = divider if mark == "bar" else self.sign
            texts.append(joint.join(self.sign.join(group) for group in groups if group))
        return texts

    def labelled(self, label, cards, colon):
        """A pile on its label's line, or wrapped, or under a heading."""
        shape = self.pick(["line", "line", "line", "heading"], ["wrapped", "backward"])
        if shape == "backward":
            return [f"{label} (from the other end){colon}{self.pile(cards[::-1])}"]
        if shape == "wrapped" and cards:
            half = len(cards) // 2
            return [label + colon + self.pile(cards[:half]), "      " + self.pile(cards[half:])]
        if shape == "heading" and cards:
            return [label + colon, self.pile(cards), ""]
        return [label + colon + self.pile(cards)]

    def as_board(self):
        board, rng = self.board, self.rng
        colon = self.pick([": ", ": ", ":", ":\t", " : "], [" ", " = ", " - "])
        texts, label = self.columns(), self.pick([*COLUMN, ":", "", "heading"], ["Lane {}", "- "])
        empty = self.pick(["empty", "(empty)", "-", "[]"], ["", "none left", "__"])
        lines = [text or empty for text in texts]
        if "{}" in label:
            lines = [label.format(n) + colon + text for n, text in enumerate(lines, 1)]
            lines = rng.choice([lines, lines, lines[::-1], rng.sample(lines, len(lines))])
        else:
            lead = {":": ": ", "heading": ""}.get(label, label)
            lines = ["Tableau:"] * (label == "heading") + [lead + text for text in lines]
        parts = [lines, self.labelled(self.pick(STOCK, ["Rest", "Supply"]), board.stock, colon)]
        if board.waste:
            parts.append(self.labelled(self.pick(WASTE, ["Turned"]), board.waste, colon))
        if tops := [pile[-1] for pile in board.foundations if pile]:
            dashed = " ".join("-".join(card_name(top)[::-1]) for top in tops)
            parts.append(["Foundations" + colon + rng.choice([dashed, self.pile(tops)])])
        if any(board.cells):
            slots = " ".join(self.pile(cell) or "-" for cell in board.cells)
            parts.append([rng.choice(["Freecells", "Cells", "FC"]) + colon + slots])
        if board.reserves:
            piles = enumerate(board.reserves, 1)
            parts.append([f"Reserve {n}{colon}{self.pile(pile)}" for n, pile in piles])
        if not self.deck:
            facts = [f"Base: {card_name(board.base_rank)[0]}", f"Redeals: {board.redeals}"]
            parts.append(facts + ["Face down: none"] * (not any(board.hidden)))
        rng.shuffle(parts)
        # Without a label of their own, columns cannot be told from the lines of another pile.
        if label in ("", ":") and any(len(part) == 3 and not part[-1] for part in parts):
            self.usual &= parts[0] is lines
        lines = [line for part in parts for line in [*part, *[""] * rng.randint(0, 1)]]
        return "\n".join(self.heading() + lines)

    def heading(self):
        draw = self.pick([self.board.rules.draw], [self.board.rules.draw + 1])
        stated = [f"{word}{draw}" for word in ("Draw: ", "draw=", "Klondike, draw ", "Turn: ")]
        self.states_other_rules = draw != self.board.rules.draw
        others = [] if self.states_other_rules else ["", "", "", "My game", "# Friday", "Name: x"]
        return [self.rng.choice(stated + others)]

    def unlabelled(self):
        """Piles that only their grouping or their marks tell apart."""
        self.usual, board = False, self.board
        between = self.rng.choice(["\n", "\n\n", " | ", " / ", "  ", "; ", ", ", "\t", "], ["])
        between = self.rng.choice([between] * 5 + [";\n", "\n  ", "\n-\n", " # pile\n"])
        self.sign = self.rng.choice([sign for sign in (" ", ",", "\n", "") if sign != between])
        if any(board.hidden) and self.rng.random() < 0.3:
            between = self.sign = " "
            mark = self.rng.choice(["<{}>".format, "({})".format, "{}*".format, str.lower])
            self.spell = str
            columns = [
                " ".join(mark(name) if n < hidden else name for n, name in enumerate(self.names(c)))
                for c, hidden in zip(board.columns, board.hidden, strict=True)
            ]
        else:
            # In a game without a stock, bare columns are a board, whose direction is fixed.
            step = self.rng.choice([1, -1]) if board.rules.stock_size else 1
            columns = [self.pile(pile[::step]) for pile in board.columns]
        others = [board.stock, board.waste, *board.foundations, *board.cells, *board.reserves]
        parts = [columns, *([self.pile(pile)] for pile in others)]
        self.rng.shuffle(parts)
        return between.join(text for part in parts for text in part if text)

    def as_sequence(self):
        names, size = self.names(self.deck), self.rng.choice([1, 4, 13, 26, 52])
        lines = [self.sign.join(names[start : start + size]) for start in range(0, 52, size)]
        if self.rng.random() < 0.3:
            lines = textwrap.wrap(" ".join(names), self.rng.randint(60, 100))
            # A break just before the stock is also what a layout would have.
            self.usual &= len(lines[-1].split()) != self.board.rules.stock_size
        elif size == 1 and self.rng.random() < 0.5:
            lines = [f"{number}. {name}" for number, name in enumerate(names, 1)]
            lines = self.pick([lines], [sorted(lines), lines[::-1]], 0.5)
        return "\n".join(self.heading() + lines)

    def as_table(self):
        rules, names = self.board.rules, self.names(self.deck)
        base = int(rules.base == "dealt")
        parts = {
            "base": names[:base],
            self.pick(["tableau", "Tableau"], ["layout", "board"]): names[base:][:28],
            self.pick(["stock", "talon", "deck", "draw pile"], ["rest"]): names[base + 28 :],
        }
        cells = [(heading, " ".join(part)) for heading, part in parts.items() if part]
        if self.rng.random() < 0.5:
            parts = self.rng.choice([parts, {self.rng.choice(["card", "pos", "c"]): names}])
            numbered = ((h, n, name) for h in parts for n, name in enumerate(parts[h], 1))
            cells = [(f"{heading} {n}", name) for heading, n, name in numbered]
        cells.append(("name", "mine"))
        self.rng.shuffle(cells)
        return "\n".join(map(self.rng.choice(",;\t").join, zip(*cells, strict=True)))

    def as_json(self):
        board, self.spell = self.board, self.rng.choice(SPELLINGS[:3])
        if self.deck and self.rng.random() < 0.4:
            key = self.rng.choice(["deck", "cards", "order", "2024-03-01"])
            return json.dumps(
                self.rng.choice([[{key: self.names(self.deck)}], {key: self.pile(self.deck)}])
            )
        deal = {
            "columns": list(map(self.names, board.columns)),
            "hidden": board.hidden,
            "foundations": dict(zip("CDHS", map(self.names, board.foundations), strict=True)),
            "stock": self.names(board.stock),
            "waste": self.names(board.waste),
            "reserves": list(map(self.names, board.reserves)),
            "cells": list(map(self.names, board.cells)),
            "base": card_name(board.base_rank)[0],
            "redeals": board.redeals,
        }
        if self.pick([False], [True], 0.4):  # Another app's keys, and its own end of the stock.
            deal["tableau"], deal["stock"] = deal.pop("columns"), deal["stock"][::-1]
        keys = self.rng.sample(list(deal), len(deal))
        return json.dumps({key: deal[key] for key in keys}, indent=self.rng.choice([None, 2]))
