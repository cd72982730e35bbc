"""What a game draws with: shapes, parts and panels in theme roles. It knows no game."""

from .cards import Card
from .controls import Controls, Placing, Spot, Target
from .panels import Panel, Scene
from .parts import Column, Component, Die, Paragraph, Row, Token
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
    "Grid",
    "Group",
    "HexGrid",
    "Panel",
    "Paragraph",
    "Path",
    "Placing",
    "Polygon",
    "Rect",
    "Row",
    "Scene",
    "Shape",
    "Spot",
    "Target",
    "Text",
    "Token",
    "Track",
    "seat_colour",
]
