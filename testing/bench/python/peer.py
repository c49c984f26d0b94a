"""What a Python user would assemble: bm25s and model2vec. `./dev bench peer` runs it."""

import json
import resource
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
from model2vec import StaticModel
from numpy.typing import NDArray

import corpus
from teacher import Teacher

PUBLISHED = "minishlab/potion-base-8M"
MAX_SENTENCE = 200

Scores = NDArray[np.float32]


def static_model() -> tuple[str, StaticModel]:
    """The published model or, where the hub withholds it, one distilled by model2vec's recipe."""
    try:
        return PUBLISHED, StaticModel.from_pretrained(PUBLISHED)
    except OSError:
        teacher = Teacher()
        numbers = range(teacher.tokenizer.get_vocab_size())
        first, last = teacher.tokenizer.encode("").ids
        vectors = teacher.encode_tokens([[first, number, last] for number in numbers])
        vectors -= vectors.mean(axis=0)
        vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -256:]
        zipf = 1 / np.arange(2, len(vectors) + 2)
        vectors *= (1e-4 / (1e-4 + zipf / zipf.sum()))[:, None]
        teacher.tokenizer.no_truncation()
        return "distilled from MiniLM", StaticModel(vectors, teacher.tokenizer, normalize=True)


def scaled(scores: Scores) -> Scores:
    return np.asarray((scores - scores.min()) / (np.ptp(scores) + 1e-9), np.float32)


def report(
    name: str, score: Callable[[str], Scores], keys: list[str], indexing: float, data: Path
) -> None:
    cells = [name]
    times = []
    for queries in ("dev", "plain"):
        ranks = []
        for line in (data / f"queries/{queries}.jsonl").read_text("utf-8").splitlines():
            query = json.loads(line)
            if query["relevant"]:
                start = time.perf_counter()
                scores = score(query["query"])
                best = sorted(np.argpartition(-scores, 5)[:5], key=lambda i: -scores[i])
                if queries == "dev" and len(query["query"]) <= MAX_SENTENCE:
                    times.append(time.perf_counter() - start)
                ranks.append([keys[i] in query["relevant"] for i in best])
        hits = np.array(ranks)
        cells.append(f"{hits[:, 0].mean():.3f} / {hits.any(axis=1).mean():.3f}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    cells += [f"{indexing:.1f} s", f"{1000 * statistics.median(times):.1f} ms", f"{peak} MiB"]
    print("\t".join(cells))


def main(data: Path) -> None:
    skills = corpus.read(data / "corpus")
    keys = [f"{skill.source}:{skill.path}" for skill in skills]
    headlines = [skill.headline for skill in skills]
    stemmer = Stemmer.Stemmer("english")

    start = time.perf_counter()
    indexes = [bm25s.BM25(), bm25s.BM25()]
    whole = [f"{headline}\n{skill.body}" for headline, skill in zip(headlines, skills, strict=True)]
    for index, texts in zip(indexes, (headlines, whole), strict=True):
        index.index(
            bm25s.tokenize(texts, stemmer=stemmer, show_progress=False), show_progress=False
        )
    by_words = time.perf_counter() - start

    def words(query: str) -> Scores:
        (tokens,) = bm25s.tokenize(query, stemmer=stemmer, return_ids=False, show_progress=False)
        return np.asarray(sum(index.get_scores(tokens or [""]) for index in indexes), np.float32)

    report("bm25s", words, keys, by_words, data)

    name, model = static_model()
    start = time.perf_counter()
    vectors = model.encode(headlines)
    by_vectors = time.perf_counter() - start

    def hybrid(query: str) -> Scores:
        return scaled(words(query)) + scaled(vectors @ model.encode([query])[0])

    report(f"bm25s + model2vec, {name}", hybrid, keys, by_words + by_vectors, data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
