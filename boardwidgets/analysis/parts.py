"""Which parts are strong, and which kinds score together?"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from pandas import DataFrame, concat

from ..core import brief, counted, features_of, unknown
from ..scene.themes import ROLES, seat_colour
from . import charts
from .arguments import MIN_SEEDS, check_count
from .plots import Analysis, ForestPlot, Panel, error_bars, height_for, plot_matrix
from .sample import Sample
from .stats import DIGITS, Array, Clusters, Estimate, against_leader, misses
from .trials import Survey
from .wording import Interval, listed, quoted, shorten, signed, with_range
from .worths import compared, in_hands, run_trials, survey_of, unit_of_worth, worths_of


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Real) and math.isfinite(value)


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_points_by_kind(value: Any) -> bool:
    return isinstance(value, Mapping) and all(
        _is_text(kind) and _is_number(points) for kind, points in value.items()
    )


# The keys of a use. docs/analyses.md explains each.
_KEYS = {
    "seat": (_is_number, "a seat"),
    "part": (_is_text, "text"),
    "name": (_is_text, "text"),
    "kind": (_is_text, "text"),
    "peers": (_is_text, "text"),
    "colour": (lambda value: _is_text(value) and value in ROLES, "a role such as 'red'"),
    "number": (_is_number, "a number"),
    "points": (_is_number, "a number"),
    "price": (_is_number, "a number"),
    "drafted": (lambda value: isinstance(value, bool), "True or False"),
    "with": (_is_points_by_kind, "a dict from kinds to points"),
}


def _read_uses(sample: Sample) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """Each time that a seat had a part, with the game's row in the sample."""
    name = type(sample.game).__name__
    for row, match in enumerate(sample.matches()):
        if not features_of(match.states[0]).parts:
            raise TypeError(
                f"{name} does not list its parts. Give it a method part_uses(self, states, moves) "
                'that yields a dict such as {"seat": 0, "part": "sword"} for each part a seat had.'
            )
        for use in sample.game.part_uses(match.states, match.moves) or ():
            if fault := _fault(use, sample.players):
                raise ValueError(f"{name}.part_uses gave {brief(use)}. {fault}")
            yield row, use


def _fault(use: Any, players: int) -> str | None:
    if not isinstance(use, Mapping) or "part" not in use or use.get("seat") not in range(players):
        return f"A use is a dict with a 'part', and a 'seat' from 0 to {players - 1}."
    for key, value in use.items():
        if key not in _KEYS:
            return unknown("key", key, _KEYS)
        if not _KEYS[key][0](value):
            return f"{key!r} is {_KEYS[key][1]}, not {brief(value)}."
    return None


# What a price usually buys: the least-squares line of points on price.

# With fewer parts, the others lie on some line whichever one is left out.
_MIN_PARTS = 5
# A part is an outlier if the others, without it, keep less than this share of the scatter.
_MAX_SCATTER_LEFT = 0.2


@dataclass(frozen=True, eq=False)
class _Purchases:
    """A row for each use of a part that has both a price and points."""

    clusters: Clusters
    price: Array
    points: Array
    #: The number of its group of peers. The groups' lines share a slope, but not a height.
    peers: Array
    #: Each part's rows.
    rows: Mapping[str, Array]

    @cached_property
    def surpluses(self) -> dict[str, Estimate]:
        """Each part's mean points above the line. Empty if prices do not vary, so there is none."""
        if not self.rows or not self._slope(self.fitted).seeds:
            return {}
        return {part: self._surplus(part, self.fitted) for part in self.rows}

    @cached_property
    def fitted(self) -> Array:
        """The rows that the line goes through: all but those of a part that is far off the rest.

        Such a part would pull the line towards itself, and make well priced parts seem off.
        """
        everything = self._without(None)
        if len(self.rows) < _MIN_PARTS:
            return everything
        scatters = {part: self._scatter(self._without(part)) for part in self.rows}
        part = min(scatters, key=lambda part: scatters[part])
        others = self._without(part)
        is_outlier = scatters[part] < _MAX_SCATTER_LEFT * self._scatter(everything)
        if is_outlier and self._surplus(part, others).is_clear(len(self.rows)):
            return others
        return everything

    def _without(self, part: str | None) -> Array:
        fitted = np.ones(len(self.price), dtype=bool)
        if part is not None:
            fitted[self.rows[part]] = False
        return fitted

    def _centred(self, values: Array, fitted: Array) -> Array:
        """Each value less the mean of its peers; 0 for the rows that are not fitted."""
        means = np.bincount(self.peers, values * fitted) / np.bincount(self.peers, fitted).clip(1)
        centred = values - means[self.peers]
        # Equal values must give exactly 0, or rounding errors would have a slope.
        return np.where(fitted & (centred.round(DIGITS) != 0), centred, 0.0)

    def _slope(self, fitted: Array) -> Estimate:
        x, y = self._centred(self.price, fitted), self._centred(self.points, fitted)
        return self.clusters.ratio(x * y, x * x)

    def _surplus(self, part: str, fitted: Array) -> Estimate:
        rows = self.rows[part]
        peers = fitted & (self.peers == self.peers[rows[0]])
        points, price = (
            self.clusters[rows].mean(values[rows]) - self.clusters.mean(values, peers)
            for values in (self.points, self.price)
        )
        return points - self._slope(fitted) * price

    def _scatter(self, fitted: Array) -> float:
        """The sum of squares of the parts' mean distances from the line."""
        slope = self._slope(fitted)
        if not slope.seeds:
            return np.inf
        off = self._centred(self.points, fitted) - slope.value * self._centred(self.price, fitted)
        return float(sum(off[rows].sum() ** 2 / len(rows) for rows in self.rows.values()))


# The ranking of the parts.

_SHOWN_AT_EACH_END = 6
_NAME_LENGTH = 40


class _Scale(NamedTuple):
    """What the parts are ranked by."""

    column: str
    #: For a plot's axis.
    label: str
    #: To follow so many points in a finding.
    words: str
    unit: str = "points"

    def in_unit(self, unit: str) -> "_Scale":
        return self._replace(label=self.label.replace(self.unit, unit), unit=unit)


_WORTH = _Scale("worth", "Worth: its holder’s gain in points", "for its holder")
_FOR_PRICE = _Scale(
    "per_price", "Worth in points, for each 1 spent on it", "for each 1 spent on it"
)
_SURPLUS = _Scale(
    "surplus", "Points above the usual for its price", "against the usual for its price"
)
_AMONG_PEERS = _Scale(
    "surplus", "Points above peers at its price", "against its peers at that price"
)


def parts(
    sample: Sample, part: str | None, trials: int | None, jobs: int | None, progress: bool
) -> Analysis:
    trials = None if trials is None else check_count("trials", trials, MIN_SEEDS)
    uses = DataFrame([{**use, "with": None, "row": row} for row, use in _read_uses(sample)])
    if uses.empty:
        raise ValueError(f"No seat had a part in these {len(sample):,} games.")
    purchases = _purchases(sample, uses)
    by_surplus = bool(purchases.surpluses) and _are_points_earned(uses)
    survey = Survey() if by_surplus else survey_of(sample, uses)
    unused = survey.offered.keys() - set(uses["part"])
    offers = DataFrame([{**survey.offered[key], "with": None, "row": 0} for key in sorted(unused)])
    known = concat([uses, offers], ignore_index=True)
    table = known.groupby("part", sort=False).first().reset_index()
    table = table[[c for c in ("part", "name", "kind", "number", "colour") if c in table]]
    table["uses"] = table["part"].map(uses["part"].value_counts()).fillna(0).astype(int)
    names = table["name"].fillna(table["part"]) if "name" in table else table["part"]
    named = None if part is None else _find(part, table.assign(name=names), sample)

    measures, opening = _means(sample, known), sample.opening
    if purchases.surpluses:
        measures["surplus"] = purchases.surpluses
    tried = [] if survey.is_hand_played else survey.chosen
    held = in_hands(sample) if survey.is_hand_played else uses[~uses["part"].isin(tried)]
    measures["worth"] = compared(sample, held) if len(held) else {}
    scale = _WORTH if not by_surplus else _AMONG_PEERS if "peers" in uses else _SURPLUS
    if tried:
        results, who = run_trials(sample, uses, survey, trials, jobs, progress)
        worths, of_one = worths_of(sample, uses, results)
        measures["worth"] |= worths
        opening += f", and {counted(len(results), 'trial')}{who} that deny or force a part"
        if per_price := _per_price(measures["worth"] | of_one, measures.get("price", {})):
            measures["per_price"], scale = per_price, _FOR_PRICE
    scale = scale if by_surplus else scale.in_unit(unit_of_worth(sample))
    table["tried"] = table["part"].isin(tried)

    main, unknown_value = scale.column, Estimate(math.nan, np.zeros(0), 0)
    # A part that was named beforehand is a single test.
    tests = {key: 1 if key == named else len(measures[main]) for key in table["part"]}
    for measure, found in measures.items():
        table[[measure, f"{measure}_low", f"{measure}_high"]] = [
            found.get(key, unknown_value).interval(count if measure == main else 1)
            for key, count in tests.items()
        ]
    table["clear"] = [misses(_interval(row, scale)) for _, row in table.iterrows()]
    # Where lowest wins, a part that scores more than its price is a weak one.
    better = sample.sign if main == "surplus" else 1
    drawn = table.assign(name=names).sort_values(main, ascending=better < 0, kind="stable")
    if main == "per_price":
        # A low price magnifies noise, so a part ranks by the end of its interval that is nearer 0.
        surely = drawn["per_price_low"].clip(lower=0) + drawn["per_price_high"].clip(upper=0)
        drawn = drawn.loc[surely.sort_values(ascending=False, kind="stable").index]
    table = table.loc[drawn.index].drop(columns="colour", errors="ignore").reset_index(drop=True)
    drawn = drawn.reset_index(drop=True)
    drawn["short"] = [shorten(name, _NAME_LENGTH) for name in drawn["name"]]

    chosen = None if named is None else drawn["part"].tolist().index(named)
    if chosen is None:
        finding = _extremes(drawn, scale, better)
        if ignored := drawn["short"][drawn["uses"] == 0].tolist():
            finding += f" No seat chose {listed(ignored, link='or')}."
    else:
        finding = _verdict(drawn, chosen, scale, better)
    panels: dict[str, Panel] = {}
    if by_surplus:
        panels["prices"] = partial(_plot_prices, drawn, scale, purchases, chosen)
    elif "number" in drawn:
        label = _WORTH.in_unit(scale.unit).label
        panels["numbers"] = partial(_plot_by_number, drawn, label, chosen)
    ranking = _ranking(drawn, scale, chosen)
    panels["ranking"] = partial(_plot_ranking, ranking)
    size = (7.0, height_for(len(ranking.names), each=0.29, minimum=4.2))
    return Analysis(table, f"{opening}, {finding}{sample.who_played.caveat}", panels, size)


def _purchases(sample: Sample, uses: DataFrame) -> _Purchases:
    priced = uses.reindex(columns=["row", "part", "peers", "price", "points"])
    priced = priced.dropna(subset=["price", "points"])
    return _Purchases(
        sample.clusters[priced["row"].to_numpy(int)],
        priced["price"].to_numpy(float),
        priced["points"].to_numpy(float),
        priced["peers"].factorize(use_na_sentinel=False)[0],
        priced.groupby("part").indices,
    )


def _are_points_earned(uses: DataFrame) -> bool:
    """Whether `points` tell what a part achieved. Printed ones say nothing of what else it does."""
    points = uses.groupby("part")["points"]
    vary = (points.nunique() > 1)[points.count() > 1]
    return bool(vary.any() if "peers" in uses else vary.mean() > 0.5)


def _means(sample: Sample, uses: DataFrame) -> dict[str, dict[str, Estimate]]:
    """Each part's mean price and points, where it has any."""
    return {
        name: {
            part: sample.clusters[own["row"]].mean(own[name])
            for part, own in uses.dropna(subset=name).groupby("part")
        }
        for name in ("price", "points")
        if name in uses
    }


def _per_price(worths: dict[str, Estimate], prices: dict[str, Estimate]) -> dict[str, Estimate]:
    """A dear part is meant to do more. A free one counts as the cheapest of the others."""
    paid = [price.value for price in prices.values() if price.value > 0]
    if not paid or not worths.keys() <= prices.keys():
        return {}
    return {part: worth / max(prices[part].value, min(paid)) for part, worth in worths.items()}


def _find(part: Any, table: DataFrame, sample: Sample) -> str:
    """The id of the part with this id or name."""
    for column in ("part", "name"):
        if part in (known := table[column].tolist()):
            return str(table["part"][known.index(part)])
    advice = f"Only parts that a seat had in {sample.games} are known."
    raise ValueError(f"{unknown('part', part, table['part'])} {advice}")


def _interval(row: Any, scale: _Scale) -> Interval:
    return row[scale.column], row[f"{scale.column}_low"], row[f"{scale.column}_high"]


def _strength(row: Any, scale: _Scale) -> str:
    return with_range(_interval(row, scale), signed, scale.unit)


def _usual(table: DataFrame, article: str = "") -> str:
    """What these parts were measured against."""
    return "the next best choice" if table["tried"].any() else f"{article}usual"


def _extremes(table: DataFrame, scale: _Scale, better: int) -> str:
    clear, among = table[table["clear"]], counted(len(table), "part")
    if clear.empty:
        which = f"any of {among}" if len(table) > 1 else "the only part"
        return f"the data cannot tell {which} from {_usual(table, 'the ')}."
    above = better * clear[scale.column] > 0
    strong, weak = clear[above], clear[~above]
    ends = [
        f"the {word} is {end.iloc[at]['short']}, at {_strength(end.iloc[at], scale)}"
        for word, end, at in (("strongest", strong, 0), ("weakest", weak, -1))
        if not end.empty
    ]
    ends[0] += f" {scale.words}"
    return (
        f"{len(strong)} of {among} {'is' if len(strong) == 1 else 'are'} clearly stronger than "
        f"{_usual(clear)} and {len(weak)} weaker. Of those, {', and '.join(ends)}."
    )


def _verdict(table: DataFrame, chosen: int, scale: _Scale, better: int) -> str:
    row, main = table.iloc[chosen], scale.column
    uses, own = counted(int(row["uses"]), "use"), table.loc[[chosen]]
    if math.isnan(row[main]):
        return f"{row['short']} cannot be rated from {uses}."
    if not row["clear"]:
        verdict = f"which the data cannot tell from {_usual(own, 'the ')}."
    else:
        verdict = f"clearly {'stronger' if better * row[main] > 0 else 'weaker'} than {_usual(own)}"
        others = (better * table[main].drop(chosen)).max()
        beyond = better * row[f"{main}_{'low' if better > 0 else 'high'}"] > others
        verdict += ", and beyond the best of the rest." if beyond else "."
    return (
        f"{row['short']}, with {uses}, ranks {chosen + 1} of {len(table)}, "
        f"at {_strength(row, scale)} {scale.words}, {verdict}"
    )


def _ranking(table: DataFrame, scale: _Scale, chosen: int | None) -> ForestPlot:
    main = scale.column
    rated = table.index[table[main].notna()]
    shown = table[
        table.index.isin([*rated[:_SHOWN_AT_EACH_END], *rated[-_SHOWN_AT_EACH_END:], chosen])
    ].dropna(subset=main)
    return ForestPlot(
        "Strongest and weakest" if len(shown) < len(rated) else "Strongest first",
        scale.label,
        [f"{rank + 1}. {name}" for rank, name in shown["name"].items()],
        shown[[main, f"{main}_low", f"{main}_high"]].to_numpy().tolist(),
        signed,
        0,
        colours=[charts.HIGHLIGHT if rank == chosen else charts.MAIN for rank in shown.index],
    )


def _plot_ranking(ranking: ForestPlot, ax: Axes) -> None:
    ranking(ax)
    ax.set_xlim(_span([value for value, _, _ in ranking.intervals], ax.get_xlim()))


def _span(values: Any, whole: tuple[float, float]) -> tuple[float, float]:
    """An axis's limits. A rare part's interval may run off it, and not flatten the rest."""
    low, high = np.nanmin([0, *values]), np.nanmax([0, *values])
    room = (high - low) or np.inf
    return max(whole[0], low - room), min(whole[1], high + room)


# The plots that show every part, with a colour and a mark for each kind.

_MAX_TICKS = 15


def _plot_prices(
    table: DataFrame, scale: _Scale, purchases: _Purchases, chosen: int | None, ax: Axes
) -> None:
    """Each part's points against its price, and the line of what a price usually buys."""
    dashed: dict[str, Any] = {"color": charts.paint(ax, charts.MUTED), "linestyle": "--"}
    if scale is _AMONG_PEERS:
        # Each group of peers has a line of its own, so all those are laid on one.
        usual, measure, label = ax.axhline(0, **dashed), "surplus", scale.label
    else:
        line = np.polyfit(purchases.price[purchases.fitted], purchases.points[purchases.fitted], 1)
        prices = np.array([table["price"].min(), table["price"].max()])
        (usual,) = ax.plot(prices, np.polyval(line, prices), **dashed)
        measure, label = "points", "Mean points, with 95% interval"
        # The intervals are those of the surpluses, so that a clear one misses the line.
        below = table["points"] - table["surplus"]
        table = table.assign(
            points_low=below + table["surplus_low"], points_high=below + table["surplus_high"]
        )
    charts.label_axes(ax, "Points against price", "Mean price paid", label)
    _scatter(ax, table, table["price"], measure, chosen, {"usual": usual})
    ax.locator_params(axis="x", nbins=4)


def _plot_by_number(table: DataFrame, label: str, chosen: int | None, ax: Axes) -> None:
    """Each part's worth against the number printed on it."""
    ax.axhline(0, color=charts.paint(ax, charts.MUTED), linestyle="--")
    charts.label_axes(ax, "Worth by number", "Number", label)
    # Kinds stand side by side, so that one does not hide another.
    kinds = _kinds(table).rank(method="dense")
    aside = (kinds - (kinds.max() + 1) / 2) * 0.6 / kinds.max()
    _scatter(ax, table, table["number"] + aside, "worth", chosen, {})
    charts.whole_ticks(ax.xaxis)
    if table["number"].nunique() <= _MAX_TICKS:
        ax.set_xticks(table["number"].dropna().unique())


def _kinds(table: DataFrame) -> Any:
    return table.reindex(columns=["kind"])["kind"].astype(object).fillna("parts")


def _scatter(
    ax: Axes, table: DataFrame, x: Any, measure: str, chosen: int | None, extra: dict[str, Any]
) -> None:
    entries: list[tuple[str, Any]] = []
    faint, muted, highlight = (
        charts.paint(ax, role) for role in (charts.FAINT, charts.MUTED, charts.HIGHLIGHT)
    )
    for index, (kind, rows) in enumerate(table.groupby(_kinds(table))):
        role = rows.iloc[0].get("colour")
        values, arms = error_bars(rows[[measure, f"{measure}_low", f"{measure}_high"]].to_numpy())
        ax.errorbar(x[rows.index], values, arms, fmt="none", ecolor=faint, linewidth=1.2)
        paint = charts.paint(ax, role if isinstance(role, str) else seat_colour(index))
        shape = charts.marker(index)
        dots = ax.scatter(
            x[rows.index], values, 60, paint, marker=shape, edgecolors=muted, zorder=3
        )
        entries.append((kind, dots))
    ax.set_ylim(_span(table[measure], ax.get_ylim()))
    entries += extra.items()
    if chosen is not None:
        ring = ax.plot(
            x[chosen], table[measure][chosen], "o", ms=19, mfc="none", mec=highlight, mew=2.5
        )
        entries.append((shorten(table["name"][chosen], 16), ring[0]))
    charts.legend(ax, [handle for _, handle in entries], [name for name, _ in entries])


# Which kinds of part score together?

_MAX_KINDS = 20


def part_pairs(sample: Sample) -> Analysis:
    points: dict[tuple[str, str], Array] = defaultdict(lambda: np.zeros(len(sample)))
    for row, use in _read_uses(sample):
        for other, scored in use.get("with", {}).items():
            points[use.get("kind", use["part"]), other][row] += scored / sample.players
    if not points:
        raise ValueError(
            f"No part of {type(sample.game).__name__} scored with another in {sample.games}, so "
            "there is no matrix. study.parts() rates the parts one by one."
        )
    kinds = sorted({kind for pair in points for kind in pair})
    if len(kinds) > _MAX_KINDS:
        raise ValueError(f"The matrix holds up to {_MAX_KINDS} kinds, not {len(kinds)}.")
    means = {(a, b): sample.clusters.mean(points[a, b]) for a in kinds for b in kinds}
    table = DataFrame(
        [(*pair, *mean.interval()) for pair, mean in means.items()],
        columns=["scorer", "counted", "points", "low", "high"],
    )
    named = {f"{quoted(a)} counting {quoted(b)}": mean for (a, b), mean in means.items()}
    sizes = {pair: abs(mean) for pair, mean in named.items()}
    order = sorted(sizes, key=lambda pair: -sizes[pair].value)
    top = with_range(named[order[0]].interval(), signed, "points a seat")
    finding = f"{sample.opening}, {order[0]} matters most, at {top}"
    if close := against_leader(order, sizes)[1]:
        finding += f", but the data cannot tell it from {close[0]}"
    finding += f".{sample.who_played.caveat}"
    matrix = table["points"].to_numpy().reshape(len(kinds), -1)
    title = f"{type(sample.game).__name__}: points by pair of kinds"
    plot = partial(_plot_pairs, title, kinds, matrix)
    side = max(len(kinds), 6)
    return Analysis(table, finding, {"pairs": plot}, (2.5 + 0.8 * side, 2.2 + 0.45 * side))


def _plot_pairs(title: str, kinds: list[str], matrix: Array, ax: Axes) -> None:
    largest = np.abs(matrix).max() or 1
    digits = 2 if largest < 10 else 1 if largest < 100 else 0

    def written(points: float) -> str:
        return f"{points:+.{digits}f}".replace("-", "−") if points else "·"

    plot_matrix(ax, kinds, matrix, largest, written)
    x = "… for this kind (mean points a seat in a game)"
    charts.label_axes(ax, title, x, "This kind scores …", grid=None)
