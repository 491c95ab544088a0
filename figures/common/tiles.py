"""The figures printed on a surface's tiles."""

from collections.abc import Sequence

import numpy as np

from analysis.common.surface import Plane
from analysis.common.tiles import Tile
from figures.common.plane import TILE_FIGURES_AT
from figures.labels import plain, text_width
from figures.theme import CLEAR, INK, Trace, dots, hover
from text import counts
from text.message import Phrase, say, verbatim

LIFT, SHARE = 0.3, 0.4  # of a tile's height: the figures' centre above its own, and their room
LINE_HEIGHT = 1.25
MOST_HOVERED = 6


def tile_traces(plane: Plane, tiles: Sequence[Tile]) -> list[Trace]:
    """The same figures in ever less room; web/labels.js shows the first form that fits."""
    if not tiles:
        return []
    x, y = _places(plane, tiles)
    forms = zip(*(_forms(plane, tile) for tile in tiles), strict=True)
    wide, tall, short = forms
    sized = ((wide, 13), (wide, 11), (tall, 11), (short, 11), (short, 9))
    printed = [
        {
            "type": "scatter",
            "mode": "text",
            "x": x,
            "y": y,
            "text": ["<br>".join(map(plain, lines)) for lines in labels],
            "textfont": {"size": size, "color": INK},
            "meta": {"needs": _room_needed(plane, labels, size)},
            "showlegend": False,
            "hoverinfo": "skip",
        }
        for labels, size in sized
    ]
    details = [_details(plane, tile) for tile in tiles]
    return [
        *printed,
        dots(x, y, colour=CLEAR, size=24, text=details, hovertemplate=hover("%{text}")),
    ]


def _places(plane: Plane, tiles: Sequence[Tile]) -> tuple[list[float], list[float]]:
    across = [tile.place[0] for tile in tiles]
    if len(plane.axes) == 1:
        return across, [TILE_FIGURES_AT] * len(tiles)
    return across, [tile.place[1] + LIFT * plane.axes[1].tile_size for tile in tiles]


def _rate(share: float) -> str:
    """0% and 100% are kept for none and all."""
    if 0 < share <= 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _forms(plane: Plane, tile: Tile) -> list[list[Phrase]]:
    """Wide, tall and short, line by line."""
    observed, model = _rate(tile.observed[tile.label]), _rate(tile.modelled[tile.label])
    rows = counts.rows(tile.rows)
    both = say("observed {observed}, model {model}", observed=observed, model=model)
    apart = [say("observed {rate}", rate=observed), say("model {rate}", rate=model)]
    brief = verbatim("{observed} / {model}", observed=observed, model=model)
    if len(plane.classes) == 2:
        return [[both, rows], [*apart, rows], [brief, rows]]
    name = plane.classes[tile.label]
    return [[name, both, rows], [name, *apart, rows], [name, brief, rows]]


def _room_needed(plane: Plane, labels: Sequence[Sequence[Phrase]], size: int) -> list[int]:
    """The plot's width and height, in pixels. Rounded up, so that they seldom change."""
    longest = max((str(line) for lines in labels for line in lines), key=len)
    width, height = text_width(longest, size), LINE_HEIGHT * size * len(labels[0])
    across, *up = (float(np.ptp(axis.limits)) / axis.tile_size for axis in plane.axes)
    bands = up[0] / SHARE if up else 5
    return [int(10 * np.ceil(width / 10) * across), int(height * bands)]


def _details(plane: Plane, tile: Tile) -> str:
    commonest = np.argsort(-tile.observed, kind="stable")[:MOST_HOVERED]
    lines = [
        say(
            "{label}: observed {observed:.1%}, model {model:.1%}",
            label=plane.classes[k],
            observed=tile.observed[k],
            model=tile.modelled[k],
        )
        for k in ([1] if len(plane.classes) == 2 else commonest)
    ]
    return "<br>".join(plain(line, 420) for line in [counts.rows(tile.rows), *lines])
