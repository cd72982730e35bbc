"""What a game draws with: shapes, parts and panels in theme roles. It knows no game."""

from .cards import Card
from .controls import Controls, Placing, Spot, Target
from .panels import Panel, Reason, Scene, Term, Tray
from .parts import Column, Component, Die, Paragraph, Row, Token
from .piles import Fan, Mark, Stack
from .shapes import Box, Circle, Group, Path, Polygon, Rect, Shape, Text
from .spaces import Grid, HexGrid, Track
from .themes import seat_colour

__all__ = [
    "Box",
    "Card",
    "Circle",
    "Column",
    "Component",
    "Controls",
    "Die",
    "Fan",
    "Grid",
    "Group",
    "HexGrid",
    "Mark",
    "Panel",
    "Paragraph",
    "Path",
    "Placing",
    "Polygon",
    "Reason",
    "Rect",
    "Row",
    "Scene",
    "Shape",
    "Spot",
    "Stack",
    "Target",
    "Term",
    "Text",
    "Token",
    "Track",
    "Tray",
    "seat_colour",
]
