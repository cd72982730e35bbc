"""Which parts are strong?"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from pandas import DataFrame

from ...core import counted, unknown
from ..plotting import charts
from ..plotting.part_plots import plot_by_number, plot_prices, plot_surpluses
from ..plotting.plots import ForestPlot, height_for
from ..plotting.report import Analysis, Panel
from ..stats import Array, Estimate, misses
from ..wording import Interval, shorten, signed, with_range
from .prices import Purchases
from .sample import Sample
from .uses import read_uses

_SHOWN_AT_EACH_END = 6
_NAME_LENGTH = 40


class _Scale(NamedTuple):
    """What the parts are ranked by."""

    column: str
    #: For a plot's axis.
    label: str
    #: To follow so many points in a finding.
    words: str


_WORTH = _Scale("worth", "Worth: its holder’s gain in points", "for its holder")
_SURPLUS = _Scale(
    "surplus", "Points above the usual for its price", "against the usual for its price"
)
_AMONG_PEERS = _Scale(
    "surplus", "Points above peers at its price", "against its peers at that price"
)


def parts(sample: Sample, part: str | None) -> Analysis:
    uses = DataFrame([{**use, "with": None, "row": row} for row, use in read_uses(sample)])
    if uses.empty:
        raise ValueError(f"No seat had a part in these {len(sample):,} games.")
    purchases = _purchases(sample, uses)
    measures = _measure(sample, uses, purchases)
    table = uses.groupby("part", sort=False).first().reset_index()
    table = table[[c for c in ("part", "name", "kind", "number", "colour") if c in table]]
    table["uses"] = table["part"].map(uses["part"].value_counts())
    names = table["name"].fillna(table["part"]) if "name" in table else table["part"]
    scale = _WORTH if "surplus" not in measures else _AMONG_PEERS if "peers" in uses else _SURPLUS
    main = scale.column
    named = None if part is None else _find(part, table.assign(name=names), sample)
    # A part that was named beforehand is a single test.
    tests = {key: 1 if key == named else len(table) for key in table["part"]}
    for measure, found in measures.items():
        intervals = [found[key].interval(tests[key] if measure == main else 1) for key in tests]
        table[[measure, f"{measure}_low", f"{measure}_high"]] = intervals
    table["clear"] = [misses(_interval(row, scale)) for _, row in table.iterrows()]
    # Where lowest wins, a part that scores more than its price is a weak one.
    better = sample.sign if main == "surplus" else 1
    drawn = table.assign(name=names).sort_values(main, ascending=better < 0, kind="stable")
    table = table.loc[drawn.index].drop(columns="colour", errors="ignore").reset_index(drop=True)
    drawn = drawn.reset_index(drop=True)

    chosen = None if named is None else drawn["part"].tolist().index(named)
    if chosen is None:
        finding = _extremes(drawn, scale, better)
    else:
        finding = _verdict(drawn, chosen, scale, better)
    panels: dict[str, Panel] = {}
    if scale is _AMONG_PEERS:
        panels["prices"] = partial(plot_surpluses, drawn, scale.label, chosen)
    elif scale is _SURPLUS:
        line = np.polyfit(purchases.price[purchases.fitted], purchases.points[purchases.fitted], 1)
        panels["prices"] = partial(plot_prices, drawn, line, chosen)
    elif "number" in drawn:
        panels["numbers"] = partial(plot_by_number, drawn, scale.label, chosen)
    ranking = panels["ranking"] = _ranking(drawn, scale, chosen)
    size = (7.0, height_for(len(ranking.names), each=0.29, minimum=4.2))
    return Analysis(table, f"{sample.opening}, {finding}{sample.who_played.caveat}", panels, size)


def _purchases(sample: Sample, uses: DataFrame) -> Purchases:
    priced = uses.reindex(columns=["row", "part", "peers", "price", "points"])
    priced = priced.dropna(subset=["price", "points"])
    return Purchases(
        sample.clusters[priced["row"].to_numpy(int)],
        priced["price"].to_numpy(float),
        priced["points"].to_numpy(float),
        priced["peers"].factorize(use_na_sentinel=False)[0],
        priced.groupby("part").indices,
    )


def _measure(
    sample: Sample, uses: DataFrame, purchases: Purchases
) -> dict[str, dict[str, Estimate]]:
    """For each measure that the uses allow, each part's estimate."""
    games, seats = uses["row"].to_numpy(int), uses["seat"].to_numpy(int)
    clusters, groups = sample.clusters[games], uses.groupby("part").indices

    def means(values: Array) -> dict[str, Estimate]:
        known, filled = ~np.isnan(values), np.nan_to_num(values)
        return {key: clusters[at].mean(filled[at], known[at]) for key, at in groups.items()}

    measures = {
        name: means(uses[name].to_numpy(float)) for name in ("price", "points") if name in uses
    }
    if purchases.surpluses:
        # A part that never had a price has no surplus.
        measures["surplus"] = means(np.full(len(uses), np.nan)) | purchases.surpluses
    gains = _gains(sample)
    usual = sample.clusters.mean(gains)
    measures["worth"] = {key: gain - usual for key, gain in means(gains[games, seats]).items()}
    return measures


def _gains(sample: Sample) -> Array:
    """Each seat's lead over its rivals' mean, less the usual lead of that bot in that seat."""
    leads: Array = sample.sign * sample.scores
    if sample.is_contest:
        is_rival = np.not_equal.outer(sample.teams.of_seat, sample.teams.of_seat)
        leads = leads - leads @ is_rival / is_rival.sum(axis=0)
    for lead, bots in zip(leads.T, sample.bots.T, strict=True):
        for bot in set(bots):
            lead[bots == bot] -= lead[bots == bot].mean()
    return leads


def _find(part: Any, table: DataFrame, sample: Sample) -> str:
    """The id of the part with this id or name."""
    for column in ("part", "name"):
        if part in (known := table[column].tolist()):
            return str(table["part"][known.index(part)])
    advice = f"Only parts that a seat had in {sample.games} are known."
    raise ValueError(f"{unknown('part', part, table['part'])} {advice}")


def _name(row: Any) -> str:
    return shorten(row["name"], _NAME_LENGTH)


def _interval(row: Any, scale: _Scale) -> Interval:
    return row[scale.column], row[f"{scale.column}_low"], row[f"{scale.column}_high"]


def _strength(row: Any, scale: _Scale) -> str:
    return with_range(_interval(row, scale), signed, "points")


def _extremes(table: DataFrame, scale: _Scale, better: int) -> str:
    clear, among = table[table["clear"]], counted(len(table), "part")
    if clear.empty:
        which = f"any of {among}" if len(table) > 1 else "the only part"
        return f"the data cannot tell {which} from the usual."
    above = better * clear[scale.column] > 0
    strong, weak = clear[above], clear[~above]
    ends = [
        f"the {word} is {_name(end.iloc[at])}, at {_strength(end.iloc[at], scale)}"
        for word, end, at in (("strongest", strong, 0), ("weakest", weak, -1))
        if not end.empty
    ]
    ends[0] += f" {scale.words}"
    return (
        f"{len(strong)} of {among} {'is' if len(strong) == 1 else 'are'} clearly stronger than "
        f"usual and {len(weak)} weaker. Of those, {', and '.join(ends)}."
    )


def _verdict(table: DataFrame, chosen: int, scale: _Scale, better: int) -> str:
    row, main = table.iloc[chosen], scale.column
    if not row["clear"]:
        verdict = "which the data cannot tell from the usual."
    else:
        verdict = f"clearly {'stronger' if better * row[main] > 0 else 'weaker'} than usual"
        others = (better * table[main].drop(chosen)).max()
        beyond = better * row[f"{main}_{'low' if better > 0 else 'high'}"] > others
        verdict += ", and beyond the best of the rest." if beyond else "."
    uses = counted(int(row["uses"]), "use")
    return (
        f"{_name(row)}, with {uses}, ranks {chosen + 1} of {len(table)}, "
        f"at {_strength(row, scale)} {scale.words}, {verdict}"
    )


def _ranking(table: DataFrame, scale: _Scale, chosen: int | None) -> ForestPlot:
    main = scale.column
    rated = table.index[table[main].notna()]
    shown = table[
        table.index.isin([*rated[:_SHOWN_AT_EACH_END], *rated[-_SHOWN_AT_EACH_END:], chosen])
    ]
    return ForestPlot(
        "Strongest and weakest" if len(shown) < len(table) else "Strongest first",
        scale.label,
        [f"{rank + 1}. {name}" for rank, name in shown["name"].items()],
        shown[[main, f"{main}_low", f"{main}_high"]].to_numpy().tolist(),
        signed,
        0,
        colours=[charts.HIGHLIGHT if rank == chosen else charts.MAIN for rank in shown.index],
    )
