"""What lies behind and beneath the street. It is day in the light theme, and night in the dark."""

from functools import lru_cache

from boardwidgets.scene import Circle, Group, Path, Rect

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

# Where each lies: its part of the way across, its height, and its scale.
_CLOUDS = ((0.06, 58, 1.1), (0.3, 40, 0.75), (0.53, 72, 0.95), (0.84, 70, 0.8))
_FIRS = (
    (0.03, 76, 0.8), (0.06, 84, 1), (0.24, 88, 0.9), (0.27, 80, 0.6), (0.42, 50, 1),
    (0.45, 46, 0.7), (0.67, 98, 0.7), (0.7, 104, 1), (0.93, 120, 0.9), (0.965, 108, 0.7),
)  # fmt: skip


@lru_cache(maxsize=16)
def landscape(width: float, ground: float, bottom: float) -> Group:
    """Sky and hills above `ground`, and earth from there to `bottom`."""
    w = width / 100
    far = f"M0 {ground}v-70q{14 * w:g}-60 {30 * w:g}-10t{35 * w:g}-15t{35 * w:g}-5V{ground}z"
    near = f"M0 {ground}v-24q{20 * w:g} 22 {42 * w:g}-14t{58 * w:g} 4V{ground}z"
    firs = [Group(_FIR, width * x, ground - y, scale=size) for x, y, size in _FIRS]
    pebbles = "".join(
        f"M{17 + n * 37 % (width - 34):g} {ground + 12 + n * 23 % (bottom - ground - 16):g}h5"
        for n in range(48)
    )
    return Group(
        [
            Rect(0, 0, width, ground + 8, 8, fill="blue", opacity=0.45),
            Circle(93 * w, 42, 30, fill="gold", opacity=0.2),
            Circle(93 * w, 42, 21, fill="gold", opacity=0.8),
            Group([Group(_CLOUD, width * x, y, scale=size) for x, y, size in _CLOUDS], opacity=0.5),
            Group([Path(far, fill="teal"), firs], opacity=0.5),
            Path(near, fill="green", opacity=0.45),
            Rect(0, ground, width, bottom - ground, fill="brown"),
            Path(pebbles, stroke="black", stroke_width=2, opacity=0.15),
            Rect(0, ground - 1, width, 5, fill="green"),
        ]
    )
