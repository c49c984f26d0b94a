"""Makes queries to learn from: cut from the skills themselves, or everyday requests."""

import re
from dataclasses import dataclass
from pathlib import Path

from corpus import Skill

_QUOTED = re.compile(r"[\"“]([a-zA-Z][^\"”\n]{6,120})[\"”]")
_WHEN = re.compile(r"when to|use (this|when)|trigger|use cases|applies", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+")
_CODE = re.compile(r"```.*?```", re.DOTALL)
MAX_OF_A_KIND = 12


@dataclass(frozen=True)
class Request:
    text: str
    skills: list[int]


def cut(skill: Skill) -> list[list[str]]:
    """The skill's quoted phrases, "when to use" lines, description sentences and other lines."""
    when: list[str] = []
    other: list[str] = []
    heading = ""
    for line in _CODE.sub("", skill.body).split("\n"):
        if line.startswith("#"):
            heading = line
        elif 25 <= len(line) <= 300:
            (when if _WHEN.search(heading) else other).append(line)
    quoted = _QUOTED.findall(skill.description + " " + " ".join(when))
    sentences = [part for part in _SENTENCE_END.split(skill.description) if len(part) > 20]
    kinds = [quoted, when, sentences, other[:: max(1, len(other) // MAX_OF_A_KIND)]]
    return [kind[:MAX_OF_A_KIND] for kind in kinds if kind]


def everyday(skills: list[Skill]) -> list[Request]:
    names = [re.sub("[ _]", "-", skill.name.lower()) for skill in skills]
    requests: list[Request] = []
    for line in Path(__file__).with_name("everyday.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            pattern, texts = line.split("\t")
            named = re.compile(f"(^|-)({pattern})")
            fitting = [number for number, name in enumerate(names) if named.search(name)]
            requests += [Request(text.strip(), fitting) for text in texts.split(";") if fitting]
    return requests
