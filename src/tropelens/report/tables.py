"""The tables of a report. Each is a list of column names, which its CSV file has too, and rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from tropelens.report.entries import Entry, Mark
from tropelens.report.groups import Period
from tropelens.stats.frequency import Density, log_likelihood, log_ratio, p_value

Key = TypeVar("Key")

SIGNIFICANCE = 0.05
MOST_COMPARED = 100
"""Keyness is given for this many groups, the largest. The others are still part of the rest."""
_DENSITY_COLUMNS = ["per_1000", "low", "high", "metaphors", "words"]


class Table(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]


def pooled(entries: Iterable[Entry], keys: Iterable[Key | None]) -> dict[Key, Density]:
    densities: defaultdict[Key, Density] = defaultdict(Density)
    for entry, key in zip(entries, keys, strict=True):
        if key is not None and entry.density.words:
            densities[key].add(entry.density)
    return densities


def densities(column: str, named: Iterable[tuple[str, Density]]) -> Table:
    return Table([column, *_DENSITY_COLUMNS], [[name, *_figures(density)] for name, density in named])


def over_time(unit: str, by_period: Mapping[Period, Density]) -> Table:
    rows = [[p.label, *_figures(by_period[p]), p.start.isoformat()] for p in sorted(by_period)]
    return Table([unit, *_DENSITY_COLUMNS, "first_day"], rows)


def lemmas(entries: Sequence[Entry], uses: Counter[str]) -> Table:
    marks = Counter(mark.lemma for mark in _marks(entries))
    spread = Counter(lemma for entry in entries for lemma in {mark.lemma for mark in entry.marks})
    partners = _commonest((mark.lemma, mark.partner) for mark in _marks(entries))
    rows = [
        [lemma, count, round(100 * count / uses[lemma], 1), spread[lemma], partners.get(lemma, "")]
        for lemma, count in marks.most_common()
    ]
    return Table(["lemma", "metaphors", "percent_of_uses", "documents", "applied_to"], rows)


def domains(entries: Sequence[Entry], *roles: str) -> Table:
    """By `source_domain`, by `target_domain`, or by the two together."""
    keyed = [(tuple(getattr(mark, role) for role in roles), mark.lemma) for mark in _marks(entries)]
    keyed = [(key, lemma) for key, lemma in keyed if all(key)]
    examples, words = _commonest(keyed), sum(entry.density.words for entry in entries)
    rows = [
        [*key, count, round(1000 * count / words, 2), examples[key]]
        for key, count in Counter(key for key, _ in keyed).most_common()
    ]
    return Table([*roles, "metaphors", "per_1000", "examples"], rows)


def compared(by_group: Mapping[str, Density]) -> list[str]:
    """The groups that keyness is given for, in their own order."""
    largest = set(sorted(by_group, key=lambda group: -by_group[group].words)[:MOST_COMPARED])
    return [group for group in by_group if group in largest] if len(by_group) > 1 else []


def keyness(entries: Sequence[Entry], groups: Sequence[str], feature: str) -> Table:
    """Each group against all the others: the lemmas or domains whose frequency as metaphors differs."""
    by_group = pooled(entries, groups)
    words = {group: density.words for group, density in by_group.items()}
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    overall: Counter[str] = Counter()
    for entry, group in zip(entries, groups, strict=True):
        found = list(filter(None, map(attrgetter(feature), entry.marks)))
        counts[group].update(found)
        overall.update(found)
    rows, total = [], sum(words.values())
    for group in compared(by_group):
        here, rest = words[group], total - words[group]
        key: list[list[Any]] = []
        for item, everywhere in overall.items():
            count = counts[group][item]
            cells = count, here, everywhere - count, rest
            if (p := p_value(strength := log_likelihood(*cells))) < SIGNIFICANCE:
                key.append(
                    [group, item, round(strength, 2), round(log_ratio(*cells), 2), float(f"{p:.2g}"), *cells]
                )
        rows += sorted(key, key=lambda row: -row[2])
    columns = ["log_likelihood", "log_ratio", "p", "metaphors", "words", "metaphors_in_rest", "words_in_rest"]
    return Table(["group", feature, *columns], rows)


def _figures(density: Density) -> list[float]:
    rates = (round(rate, 1) for rate in (density.per_thousand, *density.interval))
    return [*rates, density.metaphors, density.words]


def _marks(entries: Iterable[Entry]) -> Iterator[Mark]:
    return (mark for entry in entries for mark in entry.marks)


def _commonest(pairs: Iterable[tuple[Key, str | None]], most: int = 4) -> dict[Key, str]:
    """For each key, the words that go with it most often."""
    words: defaultdict[Key, Counter[str]] = defaultdict(Counter)
    for key, word in pairs:
        if word:
            words[key][word.lower()] += 1
    return {key: ", ".join(word for word, _ in found.most_common(most)) for key, found in words.items()}
