"""Reads a corpus of skills, and splits text into terms as the product's `TermTokenizer` does."""

import json
import lzma
import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import Stemmer

FILLER = frozenset(
    re.findall(
        r"\w+",
        """a about all also am an and any are as at be been being but by can could d did do does
        don for from get got had has have he help her here how i if in into is it its just let like
        ll m may me might must my need no not of on or our out please re s shall she should so some
        such t than that the their them then there these they this those to too up us ve very want
        was we were what when where which who whom why will with would you your his""",
    )
)
MAX_WORD = 40
MIN_ENGLISH_FILLER = 0.025

_WORD = re.compile(r"[a-z0-9]+")
_SYMBOLS = [
    (re.compile(r"\bc\+\+"), " cpp "),
    (re.compile(r"\b([cf])#"), r" \1sharp "),
    (re.compile(r"(?<![a-z0-9])\.net\b"), " dotnet "),
]
_FRONT_MATTER = re.compile(r"\A\ufeff?\s*---\s*\n(.*?)\n---[^\n]*\n", re.DOTALL)
_STEMMER = Stemmer.Stemmer("english")


@dataclass(frozen=True)
class Skill:
    source: str
    path: str
    name: str
    description: str
    body: str

    @property
    def headline(self) -> str:
        return f"{self.name.replace('-', ' ')}. {self.description}"


def words(text: str) -> list[str]:
    """The words in Latin letters and digits; the table has no others."""
    text = text.lower()
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    if "++" in text or "c#" in text or "f#" in text or ".net" in text:
        for symbol, spelled in _SYMBOLS:
            text = symbol.sub(spelled, text)
    return _WORD.findall(text)


@cache
def stem(word: str) -> str:
    """Empty for a word that is not searched."""
    return "" if word in FILLER or len(word) > MAX_WORD else str(_STEMMER.stemWord(word))


def terms(text: str) -> list[str]:
    return [term for term in map(stem, words(text)) if term]


def is_english(skill: Skill) -> bool:
    sample = (skill.description + " " + skill.body[:3000]).lower().split()
    certain = FILLER - {"a", "as", "do", "no", "me", "in", "an", "so", "was", "i"}
    return sum(word in certain for word in sample) >= MIN_ENGLISH_FILLER * len(sample)


def read(folder: Path) -> list[Skill]:
    skills = []
    for dump in sorted(folder.glob("*.jsonl.xz")):
        with lzma.open(dump, "rt", encoding="utf-8") as lines:
            for line in lines:
                row = json.loads(line)
                skills.append(_parse(row["source"], row["path"], row["text"]))
    return skills


def _parse(source: str, path: str, text: str) -> Skill:
    text = text.replace("\r\n", "\n")
    found = _FRONT_MATTER.match(text)
    head, body = (found[1], text[found.end() :]) if found else ("", text)
    name = _field(head, "name") or Path(source, path).parent.name
    return Skill(source, path, name, _field(head, "description"), body)


def _field(head: str, key: str) -> str:
    """Published front matter is often not valid YAML, so it is read by its indentation."""
    found = re.search(rf"^{key}:[ \t]*(?:[>|][-+]?)?(.*(?:\n(?:[ \t]+.*)?)*)", head, re.MULTILINE)
    value = " ".join(found[1].split()) if found else ""
    quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
    return value[1:-1].replace('\\"', '"') if quoted else value
