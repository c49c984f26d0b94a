"""Chooses the table's terms, and measures how each is used in the corpus."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from corpus import Skill, stem, terms, words

_CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][A-Za-z0-9]*")
MAX_PROSE = 12_000


@dataclass(frozen=True)
class Counted:
    """A skill as counts of terms."""

    name: Counter[str]
    headline: Counter[str]
    body: Counter[str]


@dataclass(frozen=True)
class Term:
    stem: str
    word: str  # Its commonest spelling, which the teacher reads.
    skills: int
    subject: float  # How often the skills that dwell on it are named after it.
    headed: float  # How often the skills that have it have it in their name or description.
    proper: float  # How often it is written as a name.
    publishers: int


def count(skill: Skill) -> Counted:
    name = Counter(terms(skill.name))
    return Counted(
        name, name + name + Counter(terms(skill.description)), Counter(terms(skill.body))
    )


def choose(skills: list[Skill], counts: list[Counted], english: list[str], size: int) -> list[Term]:
    """The `size` most useful terms. `english` holds everyday words, the commonest first."""
    holding: Counter[str] = Counter()
    dwelling: Counter[str] = Counter()
    naming: Counter[str] = Counter()
    heading: Counter[str] = Counter()
    sources: defaultdict[str, set[str]] = defaultdict(set)
    for skill, counted in zip(skills, counts, strict=True):
        held = counted.headline.keys() | counted.body.keys()
        holding.update(held)
        dwelling.update(counted.headline.keys() | {t for t, n in counted.body.items() if n >= 3})
        naming.update(counted.name.keys())
        heading.update(counted.headline.keys())
        for term in held:
            sources[term].add(skill.source)

    spelling: dict[str, str] = {}
    written = Counter(w for s in skills for w in words(f"{s.name} {s.description} {s.body[:3000]}"))
    for word in [*(word for word, _ in written.most_common()), *english]:
        spelling.setdefault(stem(word), word)
    everyday = {stem(word): rank for rank, word in reversed(list(enumerate(english)))}

    def use(term: str) -> float:
        known = 6 - 4 * everyday[term] / len(english) if term in everyday else 0
        return len(sources[term]) + 0.2 * dwelling[term] + 4 * naming[term] + known

    candidates = [
        term
        for term in holding.keys() | everyday.keys()
        if term and len(term) <= 24 and not re.search(r"\d{3}", term)
    ]
    chosen = sorted(sorted(candidates), key=use, reverse=True)[:size]
    capital, plain = _letter_case(skills)
    return [
        Term(
            term,
            spelling.get(term, term),
            holding[term],
            naming[term] / (dwelling[term] + 4),
            heading[term] / (holding[term] + 4),
            (capital[term] + (0 if term in everyday else 0.7)) / (capital[term] + plain[term] + 1),
            len(sources[term]),
        )
        for term in sorted(chosen)
    ]


def _letter_case(skills: list[Skill]) -> tuple[Counter[str], Counter[str]]:
    """In how many skills a term stands within a sentence with a capital, and without."""
    capital: Counter[str] = Counter()
    plain: Counter[str] = Counter()
    for skill in skills:
        prose = skill.description + "\n" + _CODE.sub("", skill.body[:MAX_PROSE])
        lines = "\n".join(line for line in prose.split("\n") if not line.startswith("#"))
        for word in set(_MID_SENTENCE.findall(lines)):
            (plain if word.islower() else capital)[stem(word.lower())] += 1
    return capital, plain
