"""Fits the prompt hook's weights, and scores them on messages that they were not fitted on.

Usage: hook.py SKILL_DATA_FOLDER
"""

import json
import random
import re
import sys
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

import corpus
from teacher import Teacher

HERE = Path(__file__).parent
LISTS = HERE.parent / "src/main/resources/dev/selvedge/bench/skills"
WEIGHTS = "toolsets/skills/src/main/resources/dev/selvedge/skills/reminder/hook-weights.bin"
# These four are those of the class SearchNeedClassifier, as are the features.
SLOTS = 1 << 19
SCALE = 8
MAX_WORDS = 60
STEM = 5
DIMENSIONS = 96
PENALTY = 0.1
FALSE_ALARMS = 0.03
FOLDS = 5

Example = tuple[str, bool, float]


def slot(feature: str) -> int:
    return zlib.crc32(feature.encode()) % SLOTS


def split(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def features(text: str) -> dict[int, float]:
    words = split(text)[:MAX_WORDS]
    share = max(1, len(words)) ** -0.5
    named = {f"#{len(words).bit_length()}": 1.0}
    for before, word in zip(["^", *words], words, strict=False):
        named |= {word: share, word[:STEM] + "~": share, f"{before} {word}": share}
    return {slot(name): value for name, value in named.items()}


def matrix(texts: list[str]) -> sparse.csr_array:
    cells = [(row, *cell) for row, text in enumerate(texts) for cell in features(text).items()]
    rows, slots, values = zip(*cells, strict=True)
    return sparse.csr_array((values, (rows, slots)), shape=(len(texts), SLOTS))


def traits(skills: list[corpus.Skill]) -> sparse.csr_array:
    """What each word means and how much skills use it, so that unseen words get a weight too."""
    teacher = Teacher()
    named = Counter(word for skill in skills for word in set(split(skill.name)))
    described = Counter(word for skill in skills for word in set(split(skill.description)))
    common = {word: rank for rank, word in enumerate(teacher.english())}
    words = sorted(common.keys() | {w for w in described if w.isascii() and described[w] > 2})
    vectors = teacher.encode(words)
    vectors -= vectors.mean(axis=0)
    meanings = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -DIMENSIONS:]
    usage = np.log1p([[named[w], described[w], common.get(w, len(common)) / 100] for w in words])
    places = sparse.csr_array(
        (np.ones(len(words)), ([slot(word) for word in words], range(len(words)))),
        shape=(SLOTS, len(words)),
    )
    return places @ sparse.csr_array(np.hstack([meanings, usage / 4]))


def fit(examples: list[Example], shared: sparse.csr_array) -> NDArray[np.float64]:
    """Logistic regression, with the traits folded into the words' weights and all rounded."""
    whole = matrix([text for text, _, _ in examples])
    used = np.unique(whole.indices)
    inputs = sparse.hstack([whole[:, used], whole @ shared], format="csr")
    signs = np.array([1.0 if wanted else -1.0 for _, wanted, _ in examples])
    counts = np.array([count for _, _, count in examples])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        margins = signs * (inputs @ weights)
        slope = inputs.T @ (-counts * signs * special.expit(-margins)) + PENALTY * weights
        return float(counts @ np.logaddexp(0, -margins) + PENALTY * weights @ weights / 2), slope

    best = optimize.minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x
    weights = shared @ best[len(used) :]
    weights[used] += best[: len(used)]
    return np.asarray(np.clip(np.round(weights * SCALE), -127, 127), np.float64)


def lines(file: Path) -> list[str]:
    return [line for line in file.read_text().splitlines() if line and not line.startswith("#")]


def written() -> list[Example]:
    examples = [(line, False, 2.0) for line in lines(LISTS / "no-skill.txt")]
    for line in lines(HERE / "hook_messages.txt"):
        examples += [(text, line[0] == "+", 2.0) for text in line[1:].split(";")]
    for line in lines(HERE / "everyday.txt"):
        examples += [(text, True, 1.0) for text in line.split("\t")[1].split(";")]
    for name in ("chatty-requests.txt", "specialist-tasks.tsv"):
        examples += [(line.split("\t")[0], True, 1.0) for line in lines(LISTS / name)]
    return examples


def derived(skills: list[corpus.Skill]) -> list[Example]:
    """The phrases that descriptions quote stand for short requests, and descriptions for long."""
    english = [skill.description for skill in skills if corpus.is_english(skill)]
    quoted = sorted(
        {phrase for text in english for phrase in re.findall(r'"([^"]{16,120})"', text)}
    )
    pick = random.Random(1).sample
    return [(text, True, 0.1) for text in pick(quoted, 3000) + pick(english, 1000)]


def main(data: Path) -> None:
    own = written()
    skills = corpus.read(data / "corpus")
    trade, shared = derived(skills), traits(skills)
    queries = [json.loads(line) for file in sorted(data.glob("queries/*")) for line in lines(file)]
    own += [(each["query"], True, 1.0) for each in queries if each["set"] == "author-task"]
    random.Random(1).shuffle(own)
    scores = np.zeros(len(own))
    for fold in range(FOLDS):
        weights = fit(trade + [each for i, each in enumerate(own) if i % FOLDS != fold], shared)
        scores[fold::FOLDS] = matrix([text for text, _, _ in own[fold::FOLDS]]) @ weights
    wanted = np.array([each[1] for each in own])
    bar = round(float(np.quantile(scores[~wanted], 1 - FALSE_ALARMS)))
    print(f"cross-validated: {np.mean(scores[wanted] > bar):.1%} of {wanted.sum()} requests,")
    print(f"  {np.mean(scores[~wanted] > bar):.1%} of {(~wanted).sum()} other messages")

    weights = fit(trade + own, shared)
    stored = bar.to_bytes(2, signed=True) + weights.astype(np.int8).tobytes()
    (HERE.parents[2] / WEIGHTS).write_bytes(stored)
    unseen = {"plain-requests": [row.split("\t")[0] for row in lines(LISTS / "plain-requests.tsv")]}
    for query in queries:
        if query["set"] != "author-task":
            unseen.setdefault(query["set"], []).append(query["query"])
    for name, texts in unseen.items():
        print(f"{name}: {np.sum(matrix(texts) @ weights > bar)} of {len(texts)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
