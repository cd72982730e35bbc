"""Finding things in a drawing, and games to draw."""

import cmath
import math
from functools import cache
from xml.etree import ElementTree

import boardwidgets as bw
from boardwidgets.scene import Box, Group, Text
from boardwidgets.scene.shapes import Detail

ODD_NAME = "<b>&\"三隻小狼' a very long name that goes on and on and on"
EVERY_TYPE = "living activity sleeping outdoor utility food corridor downstairs"


@cache
def match(players=4, seed=7):
    return bw.play(bw.Castles(players=players), "greedy", seed=seed)


@cache
def sample_states():
    """A few states of each phase that four games go through."""
    by_phase = {}
    for players, seed in ((1, 1), (2, 2), (3, 3), (4, 7)):
        for state in match(players, seed).states:
            by_phase.setdefault((players, state.phase), []).append(state)
    return [state for states in by_phase.values() for state in states[:: len(states) // 3 + 1]]


def panel(state, name, viewer=None):
    return next(panel for panel in state.draw(viewer).panels if panel.name == name)


def walk(shape, version=None, origin=0j, unit=1 + 0j):
    """Each shape within, with the origin and the unit of its place, as complex numbers.

    With a `version`, only that one of each `Detail` is entered.
    """
    yield shape, origin, unit
    if isinstance(shape, Group):
        origin += unit * complex(shape.x, shape.y)
        unit *= cmath.rect(shape.scale, math.radians(shape.turn))
        chosen = isinstance(shape, Detail) and version is not None
        for inner in [shape.shapes[version]] if chosen else shape.shapes:
            yield from walk(inner, version, origin, unit)


def groups(shape, attribute):
    """The groups that have a `piece` or a `line`, by that id."""
    found = (inner for inner, *_ in walk(shape) if isinstance(inner, Group))
    return {getattr(group, attribute): group for group in found if getattr(group, attribute)}


def texts(shape, version=None):
    """The box of each text."""
    found = []
    for inner, origin, unit in walk(shape, version):
        if isinstance(inner, Text):
            corners = (origin + unit * complex(*corner) for corner in inner.bounds().corners())
            found.append((str(inner.text), Box.around((c.real, c.imag) for c in corners)))
    return found


def text_sizes(shape, version=None):
    return [abs(unit) * t.size for t, _, unit in walk(shape, version) if isinstance(t, Text)]


def words(shape):
    root = ElementTree.fromstring(shape.svg())
    return [text.text for text in root.iter("text")]


def middle(box):
    return box.x + box.width / 2, box.y + box.height / 2


def within(inner, outer, slack=0):
    x, y, width, height = outer.padded(slack)
    return all(x <= cx <= x + width and y <= cy <= y + height for cx, cy in inner.corners())


def overlap(a, b):
    across = a.x <= b.x + b.width and b.x <= a.x + a.width
    return across and a.y <= b.y + b.height and b.y <= a.y + a.height
