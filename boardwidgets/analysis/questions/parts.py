"""Which parts are strong?"""

from functools import partial
from typing import Any

import numpy as np
from pandas import DataFrame

from ...core import unknown
from ..plotting import charts
from ..plotting.part_plots import plot_by_number, plot_prices
from ..plotting.plots import ForestPlot, height_for
from ..plotting.report import Analysis, Panel
from ..stats import Array, Clusters, Estimate
from ..wording import number, signed, with_range
from .sample import Sample
from .uses import read_uses

_SHOWN_AT_EACH_END = 6
_LABELS = {
    "surplus": "Points above the usual for its price",
    "worth": "Worth: its holder’s gain in points",
}


def parts(sample: Sample, part: str | None) -> Analysis:
    uses = DataFrame([{**use, "with": None, "row": row} for row, use in read_uses(sample)])
    if uses.empty:
        raise ValueError(f"No seat had a part in these {len(sample):,} games.")
    measures = _measure(sample, uses)
    table = uses.groupby("part", sort=False).first().reset_index()
    table = table[[c for c in ("part", "name", "kind", "number", "colour") if c in table]]
    table["uses"] = table["part"].map(uses["part"].value_counts())
    names = table["name"].fillna(table["part"]) if "name" in table else table["part"]
    for measure, found in measures.items():
        intervals = [found[key].t_interval for key in table["part"]]
        table[[measure, f"{measure}_low", f"{measure}_high"]] = intervals
    main = "surplus" if "surplus" in measures else "worth"
    table["clear"] = [measures[main][key].is_clear(len(table)) for key in table["part"]]
    # Where lowest wins, a part that scores more than its price is a weak one.
    better = sample.sign if main == "surplus" else 1
    drawn = table.assign(name=names).sort_values(main, ascending=better < 0, kind="stable")
    table = table.loc[drawn.index].drop(columns="colour", errors="ignore").reset_index(drop=True)
    drawn = drawn.reset_index(drop=True)

    if part is None:
        chosen, finding = None, _extremes(sample, drawn, main, better)
    else:
        chosen = _find(part, drawn, sample)
        estimate = measures[main][drawn["part"][chosen]]
        finding = _verdict(sample, drawn, chosen, main, estimate, better)
    panels: dict[str, Panel] = {}
    if main == "surplus":
        priced = uses[["price", "points"]].dropna()
        line = np.polyfit(priced["price"], priced["points"], 1)
        panels["prices"] = partial(plot_prices, drawn, line, chosen)
    elif "number" in drawn:
        panels["numbers"] = partial(plot_by_number, drawn, _LABELS[main], chosen)
    ranking = panels["ranking"] = _ranking(drawn, main, chosen)
    size = (7.0, height_for(len(ranking.names), each=0.29, minimum=4.2))
    return Analysis(table, finding, panels, size)


def _measure(sample: Sample, uses: DataFrame) -> dict[str, dict[str, Estimate]]:
    """For each measure that the uses allow, each part's estimate."""
    games, seats = uses["row"].to_numpy(int), uses["seat"].to_numpy(int)
    clusters, groups = sample.clusters[games], uses.groupby("part").indices

    def means(values: Array) -> dict[str, Estimate]:
        known, filled = ~np.isnan(values), np.nan_to_num(values)
        return {key: clusters[at].mean(filled[at], known[at]) for key, at in groups.items()}

    columns = {name: uses[name].to_numpy(float) for name in ("price", "points") if name in uses}
    measures = {name: means(values) for name, values in columns.items()}
    if len(columns) == 2:
        priced = ~np.isnan(columns["price"] + columns["points"])
        if priced.any() and np.ptp(columns["price"][priced]) > 0:
            price, points = (np.where(priced, values, np.nan) for values in columns.values())
            slope, mean_price, mean_points = _least_squares(
                clusters[priced], price[priced], points[priced]
            )
            prices, scored = means(price), means(points)
            measures["surplus"] = {
                key: scored[key] - mean_points - slope * (prices[key] - mean_price)
                for key in groups
            }
    gains = _gains(sample)
    usual = sample.clusters.mean(gains)
    measures["worth"] = {key: gain - usual for key, gain in means(gains[games, seats]).items()}
    return measures


def _least_squares(
    clusters: Clusters, price: Array, points: Array
) -> tuple[Estimate, Estimate, Estimate]:
    """The line of points on price: its slope, and the means that it runs through."""
    x, y = price - price.mean(), points - points.mean()
    return clusters.ratio(x * y, x * x), clusters.mean(price), clusters.mean(points)


def _gains(sample: Sample) -> Array:
    """Each seat's lead over its rivals' mean, less the usual lead of that bot in that seat."""
    leads: Array = sample.sign * sample.scores
    if sample.is_contest:
        leads = leads - (leads.sum(axis=1, keepdims=True) - leads) / (sample.players - 1)
    for lead, bots in zip(leads.T, sample.bots.T, strict=True):
        for bot in set(bots):
            lead[bots == bot] -= lead[bots == bot].mean()
    return leads


def _find(part: Any, table: DataFrame, sample: Sample) -> int:
    for column in ("part", "name"):
        if part in (known := table[column].tolist()):
            return int(known.index(part))
    advice = f"Only parts that a seat had in {sample.games} are known."
    raise ValueError(f"{unknown('part', part, table['part'])} {advice}")


def _strength(row: Any, main: str) -> str:
    interval = with_range((row[main], row[f"{main}_low"], row[f"{main}_high"]), signed, "points")
    return (
        f"{interval} against the usual for its price"
        if main == "surplus"
        else f"{interval} for its holder"
    )


def _extremes(sample: Sample, table: DataFrame, main: str, better: int) -> str:
    clear = table[table["clear"]]
    if clear.empty:
        return f"In {sample.games}, the data cannot tell any of {len(table)} parts from the usual."
    strong, weak = clear[better * clear[main] > 0], clear[better * clear[main] < 0]
    ends = [
        f"{word} is {end.iloc[at]['name']}, at {_strength(end.iloc[at], main)}"
        for word, end, at in (("highest", strong, 0), ("lowest", weak, -1))
        if not end.empty
    ]
    return (
        f"In {sample.games}, {len(strong)} of {len(table)} parts are clearly stronger than usual "
        f"and {len(weak)} weaker; of those, the {', and the '.join(ends)}."
    )


def _verdict(
    sample: Sample, table: DataFrame, chosen: int, main: str, estimate: Estimate, better: int
) -> str:
    row = table.iloc[chosen]
    # The part was named beforehand, so this is a single test.
    if not estimate.is_clear():
        verdict = "which the data cannot tell from the usual"
    else:
        verdict = f"clearly {'stronger' if better * estimate.value > 0 else 'weaker'} than usual"
        others = (better * table[main].drop(chosen)).max()
        if better * row[f"{main}_{'low' if better > 0 else 'high'}"] > others:
            verdict += f", and beyond the best of the rest, at {signed(better * others)}"
    priced = main == "surplus"
    deal = f" and scores {number(row['points'])} for {number(row['price'])}" if priced else ""
    return (
        f"In {sample.games}, {row['name']} comes up {row['uses']:,} times{deal}; it ranks "
        f"{chosen + 1} of {len(table)}, at {_strength(row, main)}, {verdict}."
    )


def _ranking(table: DataFrame, main: str, chosen: int | None) -> ForestPlot:
    rated = table.index[table[main].notna()]
    shown = table[
        table.index.isin([*rated[:_SHOWN_AT_EACH_END], *rated[-_SHOWN_AT_EACH_END:], chosen])
    ]
    return ForestPlot(
        "Strongest and weakest" if len(shown) < len(table) else "Strongest first",
        _LABELS[main],
        [f"{rank + 1}. {name}" for rank, name in shown["name"].items()],
        shown[[main, f"{main}_low", f"{main}_high"]].to_numpy().tolist(),
        signed,
        0,
        colours=[charts.HIGHLIGHT if rank == chosen else charts.MAIN for rank in shown.index],
    )
