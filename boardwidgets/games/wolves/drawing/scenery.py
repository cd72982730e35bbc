"""What lies behind and beneath the street. It is day in the light theme, and night in the dark."""

from functools import lru_cache

from boardwidgets.scene import Circle, Group, Path

BUSH = Group(
    [
        Path(
            "M-17 0a8 8 0 0 1 3-14a11 11 0 0 1 20-2a9 9 0 0 1 10 16z", fill="green", stroke="muted"
        ),
        [Circle(x, y, 2, fill="pink") for x, y in ((-10, -7), (-2, -15), (3, -6), (11, -10))],
    ]
)
_CLOUD = Group(
    Path("M0 0a11 11 0 0 1 3-21a17 17 0 0 1 32-5a13 13 0 0 1 19 10a8 8 0 0 1 1 16z", fill="white")
)
_FIR = Group(Path("M0-44 9-27H5L14-12H8L17 4H-17L-8-12H-14L-5-27H-9z", fill="teal"))

#: How far the scenery runs past the street's box, to fill a panel of any shape.
_BLEED = 520
_ROAD_LINE = 26

# Where each lies: its part of the way across, its height, and its scale.
_CLOUDS = ((0.06, 58, 1.1), (0.3, 40, 0.75), (0.53, 72, 0.95), (0.84, 70, 0.8))
_FIRS = (
    (0.03, 76, 0.8), (0.06, 84, 1), (0.24, 88, 0.9), (0.27, 80, 0.6), (0.42, 50, 1),
    (0.45, 46, 0.7), (0.67, 98, 0.7), (0.7, 104, 1), (0.93, 98, 0.9), (0.965, 82, 0.7),
)  # fmt: skip


@lru_cache(maxsize=16)
def landscape(width: float, ground: float, kerb: float) -> Group:
    """Sky and hills above `ground`, earth from there to the `kerb`, and then the road."""
    # Hills, firs and clouds come again on each side of the street.
    view = _view(width, ground)
    pebbles = "".join(
        f"M{n * 37 - _BLEED} {ground + 10 + n * 23 % (kerb - ground - 14):g}h5"
        for n in range(round((width + 2 * _BLEED) / 37))
    )
    line = f"M{-_BLEED} {kerb + 2 * _ROAD_LINE:g}H{width + _BLEED:g}"
    return Group(
        [
            Path(_band(width, -_BLEED, ground), fill="blue", opacity=0.45),
            Circle(0.93 * width, 42, 30, fill="gold", opacity=0.2),
            Circle(0.93 * width, 42, 21, fill="gold", opacity=0.8),
            [Group(view, side * width) for side in (-1, 0, 1)],
            Path(_band(width, ground, kerb), fill="brown"),
            Path(pebbles, stroke="black", stroke_width=2, opacity=0.15),
            Path(_band(width, ground - 1, ground + 4), fill="green"),
            Path(_band(width, kerb, kerb + _BLEED), fill="grey"),
            Path(line, stroke="white", stroke_width=3, dash=_ROAD_LINE, opacity=0.7),
        ]
    )


def _band(width: float, top: float, bottom: float) -> str:
    return f"M{-_BLEED} {top:g}H{width + _BLEED:g}V{bottom:g}H{-_BLEED}z"


def _view(width: float, ground: float) -> Group:
    """Clouds and hills, which end as high as they begin."""
    w = width / 100
    far = f"M0 {ground}v-70q{14 * w:g}-60 {30 * w:g}-10t{35 * w:g}-15t{35 * w:g} 25V{ground}z"
    near = f"M0 {ground}v-24q{20 * w:g} 22 {42 * w:g}-14t{58 * w:g} 14V{ground}z"
    firs = [Group(_FIR, width * x, ground - y, scale=size) for x, y, size in _FIRS]
    return Group(
        [
            Group([Group(_CLOUD, width * x, y, scale=size) for x, y, size in _CLOUDS], opacity=0.5),
            Group([Path(far, fill="teal"), firs], opacity=0.5),
            Path(near, fill="green", opacity=0.45),
        ]
    )
