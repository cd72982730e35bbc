from xml.etree import ElementTree

import pytest

from boardwidgets.scene import Box, Circle, Group, Panel, Path, Rect, Scene, Text
from boardwidgets.scene.picture import to_png, to_svg
from boardwidgets.scene.themes import THEMES, colour

PAINTS = ["red", "orange", "yellow", "green", "teal", "blue", "purple", "pink", "brown", "grey"]


@pytest.mark.parametrize("words", ['<b>&"', "三隻小狼", "' onload='x", "fill='var(--bw-red)'"])
def test_text_stays_text(words):
    group = Group([Text(0, 0, words), Path(words)], piece=words, move=words, title=words)
    scene = Scene(Panel("p", group, "seat", seat=0))
    root = ElementTree.fromstring(to_svg(scene, names=[words], caption=words))
    assert list(root.itertext()) == [words] * 4
    (marked,) = root.findall(".//*[@data-move]")
    assert marked.attrib == {"data-piece": words, "data-move": words}


def test_letters_that_xml_forbids_are_replaced():
    assert ElementTree.fromstring(Text(0, 0, "a\0\ud800").svg()).text == "a\ufffd\ufffd"


def test_a_group_is_scaled_then_turned_then_moved():
    group = Group(Rect(0, 0, 10, 4), 100, 50, scale=2, turn=90)
    assert group.bounds() == pytest.approx(Box(92, 50, 8, 20))


def test_loose_shapes_become_the_main_panel():
    scene = Scene([Circle(0, 0, 5), None, [Panel("hand", [], "bottom")]])
    assert [(panel.name, panel.place) for panel in scene.panels] == [
        ("table", "main"),
        ("hand", "bottom"),
    ]
    assert scene.panels[0].box == Box(-15, -15, 30, 30)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Rect(0, 0, 1, 1, fill="gray").svg(), "Did you mean 'grey'"),
        (lambda: Rect(0, 0, 1, 1, fill="#fff' x='").svg(), "Unknown colour"),
        (lambda: Group(["words"]), "made of shapes"),
        (lambda: Panel("p", [], "left"), "place is one of"),
        (lambda: Panel("p", [], "seat"), "needs seat="),
        (lambda: Scene(Panel("p", []), Panel("p", [])), "name of its own"),
        (lambda: to_svg(Scene(), "sepia"), "'light' or 'dark'"),
    ],
)
def test_a_bad_drawing_is_refused(make, words):
    with pytest.raises((ValueError, TypeError), match=words):
        make()


def test_only_the_chosen_marks_are_drawn():
    scene = Scene([Group(Text(0, 0, name), line=name) for name in "ab"])
    shown = [ElementTree.fromstring(to_svg(scene, marks=m)).itertext() for m in (None, ["b"], ())]
    assert ["".join(texts) for texts in shown] == ["ab", "b", ""]


@pytest.mark.parametrize("theme", THEMES)
def test_a_picture_has_its_themes_colours(theme):
    svg = to_svg(Scene(Rect(0, 0, 50, 50, fill="red")), theme)
    assert colour("red", theme) in svg
    assert "var(" not in svg
    assert int.from_bytes(to_png(svg, 300)[16:20]) == 300


def luminance(role, theme):
    channels = [value / 255 for value in bytes.fromhex(colour(role, theme)[1:])]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05


@pytest.mark.parametrize("theme", THEMES)
def test_text_has_the_contrast_that_wcag_asks(theme):
    pairs = [("ink", paint) for paint in (*PAINTS, "paper", "table", "slate")]
    pairs += [(f"seat{seat}", "paper") for seat in range(6)]
    pairs += [(role, "paper") for role in ("muted", "accent", "gain", "loss")]
    for pair in pairs:
        darker, lighter = sorted(luminance(role, theme) for role in pair)
        assert lighter / darker >= 4.5, pair


def test_a_halo_is_a_shape_beneath_its_text():
    halo, text = ElementTree.fromstring(Text(0, 0, "falls", size=10, halo="paper").svg())
    assert (halo.tag, halo.get("fill"), halo.get("height")) == ("rect", "var(--bw-paper)", "12")
    assert (text.text, text.get("stroke")) == ("falls", None)


def test_a_faded_group_does_not_hand_its_opacity_down_in_a_picture():
    faded = Group([Rect(0, 0, 9, 9), Circle(0, 0, 4)], opacity=0.5)
    root = ElementTree.fromstring(to_svg(Scene(Panel("p", faded))))
    (inner,) = root.find(".//*[@opacity='0.5']")
    assert (inner.get("opacity"), len(inner)) == ("1", 2)
