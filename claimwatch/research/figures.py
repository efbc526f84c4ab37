"""Where things go in a deep check's two drawings. The templates do the drawing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from claimwatch.core.types import Stance
from claimwatch.research.graph import Node
from claimwatch.research.messages import Ruled

_TOP, _NODE_ROOM, _REBUTTAL_ROOM = 92, 54, 50
_MOST_A_SIDE = 8
_LEFT, _RIGHT, _CEILING, _FLOOR = 78, 318, 22, 182


class Box(NamedTuple):
    number: int
    node: Node
    y: int
    rebuttals: Sequence[int]
    """The y of each."""


class Column(NamedTuple):
    boxes: Sequence[Box]
    bottom: int
    more: int


class Point(NamedTuple):
    ruled: Ruled
    x: float
    y: float
    low: float
    high: float


@dataclass(frozen=True)
class Figures:
    nodes: Sequence[Node]
    rounds: Sequence[Ruled]

    def column(self, against: bool) -> Column:
        """A rebutted origin is always drawn, however many outweigh it."""
        side = [(n, node) for n, node in enumerate(self.nodes, start=1) if (node.stance is Stance.REFUTES) == against]
        boxes, y = [], _TOP
        for place, (number, node) in enumerate(side):
            if place < _MOST_A_SIDE or node.objections:
                below = [y + _NODE_ROOM + _REBUTTAL_ROOM * each for each in range(len(node.objections))]
                boxes.append(Box(number, node, y, below))
                y += _NODE_ROOM + _REBUTTAL_ROOM * len(below)
        return Column(boxes, y, len(side) - len(boxes))

    @property
    def points(self) -> list[Point]:
        gaps = len(self.rounds) - 1
        return [
            Point(
                ruled,
                round(_LEFT + (_RIGHT - _LEFT) * (place / gaps if gaps else 0.5), 1),
                *map(self.height, [ruled.confidence or 0, *(ruled.interval or (0, 1))]),
            )
            for place, ruled in enumerate(self.rounds)
        ]

    @staticmethod
    def height(chance: float) -> float:
        return round(_FLOOR - (_FLOOR - _CEILING) * chance, 1)
