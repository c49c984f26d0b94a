"""Trains the table of terms and lists the community's subjects. `./dev train` runs it."""

import math
import struct
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

import corpus
import lexicon
from table import Recipe, Trainer
from teacher import Matrix, Teacher

ROOT = Path(__file__).resolve().parents[3]
TABLE = ROOT / "lib/search/src/main/resources/dev/selvedge/search/table/terms.bin"
SKILLS = ROOT / "toolsets/skills/src/main/resources/dev/selvedge/skills"
TERMS = 34_000
SOURCES_FOR_A_SUBJECT = 3
MIN_SUBJECT = 0.03


def pack(terms: list[lexicon.Term], table: Matrix, skills: int) -> bytes:
    """The layout that the product's `TermTable` describes."""
    scales = np.abs(table).max(axis=1) / 127
    usage = [
        (
            round(20 * math.log((skills + 1) / (term.skills + 1))),
            round(255 * term.subject),
            round(255 * term.headed),
            round(255 * term.proper),
            min(255, term.publishers),
        )
        for term in terms
    ]
    return b"".join(
        [
            struct.pack(">ii", *table.shape),
            np.round(table / scales[:, None]).astype(np.int8).tobytes(),
            scales.astype(">f4").tobytes(),
            np.array(usage, np.uint8).tobytes(),
            "".join(term.stem + "\n" for term in terms).encode("ascii"),
        ]
    )


def directory(skills: list[corpus.Skill], terms: list[lexicon.Term]) -> str:
    """For each subject, the listed sources that have the most skills named after it."""
    listed = {
        line
        for name in ("starter", "community")
        for line in (SKILLS / f"source/{name}.txt").read_text("utf-8").splitlines()
    }
    subjects = {t.stem for t in terms if t.subject >= MIN_SUBJECT and not t.stem.isdigit()}
    named: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for skill in skills:
        if skill.source in listed:
            for term in subjects.intersection(corpus.terms(skill.name)):
                named[term][skill.source] += 1
    sizes = Counter(skill.source for skill in skills)
    sources = sorted({source for counts in named.values() for source in counts})
    lines = ["# Written by `./dev train`; see docs/ranking.md.", "\t".join(sources)]
    for term, counts in sorted(named.items()):
        # Of two with as many, the smaller source is likelier the original.
        best = sorted(counts, key=lambda source: (-counts[source] / sizes[source] ** 0.3, source))
        cells = [f"{sources.index(s)}:{counts[s]}" for s in best[:SOURCES_FOR_A_SUBJECT]]
        lines.append("\t".join([term, *cells]))
    return "\n".join(lines) + "\n"


def main(folder: Path) -> None:
    skills = [skill for skill in corpus.read(folder) if corpus.is_english(skill)]
    if not skills:
        sys.exit(f"train: {folder} holds no dumps of skills (*.jsonl.xz).")
    counts = [lexicon.count(skill) for skill in skills]
    teacher = Teacher()
    terms = lexicon.choose(skills, counts, teacher.english(), TERMS)
    trainer = Trainer(skills, counts, terms, teacher)
    recipe = Recipe()
    start = trainer.start(teacher.encode([term.word for term in terms]), recipe.dimensions)
    TABLE.write_bytes(pack(terms, trainer.train(start, recipe), len(skills)))
    (SKILLS / "discover/subjects.tsv").write_text(directory(skills, terms), "utf-8")
    print("Wrote the table and the subjects. Now run `./dev bench fit`.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
