"""Learns one vector for each term, so that a query's sum lies near its skill's."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack

import queries
from corpus import Skill, terms
from lexicon import Counted, Term
from teacher import DIMENSIONS, Matrix, Teacher, unit

Numbers = NDArray[np.int64]
TEACHER_SCALE = 25
MAX_TAUGHT = 80_000
MAX_TAUGHT_TERMS = 9


@dataclass(frozen=True)
class Recipe:
    dimensions: int = 256
    steps: int = 900
    batch: int = 768
    neighbours: int = 2
    everyday: int = 64  # Of each batch's queries.
    removed: float = 0.5  # The share of a query's terms that its skill loses.
    taught: float = 0.5  # The share of a short query's target that is the teacher's opinion.
    scale: float = 20
    rate: float = 0.007


class Trainer:
    def __init__(
        self, skills: list[Skill], counts: list[Counted], lexicon: list[Term], teacher: Teacher
    ) -> None:
        self.lexicon = lexicon
        self.numbers = {term.stem: number for number, term in enumerate(lexicon)}
        self.headlines = self.bags(counted.headline for counted in counts)
        self.bodies = self.bags(counted.body for counted in counts)
        self.names = np.unique([skill.name.lower() for skill in skills], return_inverse=True)[1]
        self.requests = queries.everyday(skills)
        self.asked = self.bags(Counter(terms(request.text)) for request in self.requests)

        texts: list[str] = []
        owners: list[int] = []
        chances: list[float] = []
        sizes = Counter(skill.source for skill in skills)
        for number, skill in enumerate(skills):
            for kind in queries.cut(skill):
                texts += kind
                owners += [number] * len(kind)
                # A publisher of two thousand skills would otherwise set the table's dialect.
                chances += [(len(kind) * max(sizes[skill.source], 200)) ** -0.5] * len(kind)
        self.cuts = self.bags(Counter(terms(text)) for text in texts)
        self.owners = np.array(owners)
        lengths = self.cuts.getnnz(axis=1)
        weights = np.array(chances) * (lengths >= 2)
        self.cumulative = np.cumsum(weights)

        # The teacher reads the short queries that are drawn most often; the others keep zeros.
        read = np.argsort(-weights * (lengths <= MAX_TAUGHT_TERMS), kind="stable")[:MAX_TAUGHT]
        self.read_cuts = np.zeros((len(texts), DIMENSIONS), np.float16)
        self.read_cuts[read] = teacher.encode([texts[number] for number in read])
        self.read_skills = teacher.encode([skill.headline for skill in skills])

    def bags(self, texts: Iterable[Mapping[str, int]]) -> csr_matrix:
        """A row for each text, with log(1 + count) in the columns of its terms."""
        columns: list[int] = []
        counts: list[int] = []
        ends = [0]
        for text in texts:
            known = [term for term in text if term in self.numbers]
            columns += [self.numbers[term] for term in known]
            counts += [text[term] for term in known]
            ends.append(len(columns))
        values = np.log1p(np.array(counts, np.float32))
        return csr_matrix((values, columns, ends), shape=(len(ends) - 1, len(self.lexicon)))

    def start(self, taught: Matrix, dimensions: int) -> Matrix:
        """The teacher's vectors, centred, cut to their main directions and scaled by rarity."""
        centred = taught - taught.mean(axis=0)
        directions = np.linalg.eigh(centred.T @ centred)[1][:, -dimensions:]
        # Turned at random, so that every dimension's sign says as much: the index scans signs.
        turn = np.linalg.qr(np.random.default_rng(1).normal(size=(dimensions, dimensions)))[0]
        holding = np.array([term.skills for term in self.lexicon])
        rarity = np.log(1 + len(self.names) / (holding + 20))
        return np.asarray(unit(centred @ directions @ turn) * rarity[:, None], np.float32)

    def embed(self, table: Matrix) -> Matrix:
        return unit(unit(self.headlines @ table) + unit(self.bodies @ table))

    def train(self, start: Matrix, recipe: Recipe) -> Matrix:
        random = np.random.default_rng(1)
        table = start.copy()
        near = self._nearest(table)
        momentum = np.zeros_like(table)
        energy = np.zeros((len(table), 1), np.float32)
        for step in range(1, recipe.steps + 1):
            gradient = self._gradient(table, near, recipe, random)
            momentum *= 0.9
            momentum += gradient
            energy = 0.995 * energy + np.einsum("ij,ij->i", gradient, gradient)[:, None]
            # Adam, with one second moment for each term, and a rate that falls towards the end.
            typical = np.sqrt(energy * 0.005 / (1 - 0.995**step) / recipe.dimensions) + 1e-9
            rate = recipe.rate * min(1, 2.5 * (1 - (step - 1) / recipe.steps))
            table -= momentum * (0.1 * rate / (1 - 0.9**step) / typical).astype(np.float32)
        return table

    def _nearest(self, table: Matrix, count: int = 24) -> Numbers:
        skills = self.embed(table)
        return np.concatenate(
            [
                np.argpartition(-(skills[at : at + 1024] @ skills.T), count, axis=1)[
                    :, :count
                ].copy()
                for at in range(0, len(skills), 1024)
            ]
        )

    def _gradient(
        self, table: Matrix, near: Numbers, recipe: Recipe, random: np.random.Generator
    ) -> Matrix:
        """That of a softmax over one batch's skills and their near neighbours."""
        drawn = random.random(recipe.batch - recipe.everyday) * self.cumulative[-1]
        cuts = np.searchsorted(self.cumulative, drawn)
        asked = random.choice(len(self.requests), recipe.everyday, replace=False)
        answers = [random.choice(self.requests[number].skills) for number in asked]
        right = np.concatenate([self.owners[cuts], np.array(answers, np.int64)])
        picks = random.integers(near.shape[1], size=(recipe.neighbours, len(right)))
        skills = np.concatenate([right, *(near[right, pick] for pick in picks)])

        bags = csr_matrix(vstack([self.cuts[cuts], self.asked[asked]]))
        hidden = self.cuts[cuts]
        hidden.data = (random.random(hidden.nnz) < recipe.removed).astype(np.float32)
        hidden.resize(len(skills), hidden.shape[1])
        headlines, bodies = self.headlines[skills], self.bodies[skills]
        headlines, bodies = headlines - headlines.multiply(hidden), bodies - bodies.multiply(hidden)

        sums, headline_sums, body_sums = bags @ table, headlines @ table, bodies @ table
        both = unit(headline_sums) + unit(body_sums)
        query, skill = unit(sums), unit(both)
        scores = recipe.scale * (query @ skill.T)
        also_right = self.names[right][:, None] == self.names[skills][None, :]
        for row, number in enumerate(asked, len(cuts)):
            also_right[row] |= np.isin(skills, self.requests[number].skills)
        diagonal = np.arange(len(right))
        also_right[diagonal, diagonal] = False
        errors = np.exp(scores - scores.max(axis=1, keepdims=True)) * ~also_right
        errors /= errors.sum(axis=1, keepdims=True)
        targets = np.zeros_like(errors)
        targets[diagonal, diagonal] = 1
        read = self.read_cuts[cuts].astype(np.float32)
        opinion = np.exp(TEACHER_SCALE * (read @ self.read_skills[skills].T))
        opinion *= ~also_right[: len(cuts)]
        opinion /= opinion.sum(axis=1, keepdims=True)
        share = recipe.taught * read.any(axis=1, keepdims=True)
        targets[: len(cuts)] += share * (opinion - targets[: len(cuts)])
        errors -= targets

        to_both = _through_unit(errors.T @ query, both)
        slopes = [
            _through_unit(errors @ skill, sums),
            _through_unit(to_both, headline_sums),
            _through_unit(to_both, body_sums),
        ]
        return np.asarray(vstack([bags, headlines, bodies]).T @ np.concatenate(slopes), np.float32)


def _through_unit(slope: Matrix, rows: Matrix) -> Matrix:
    """Carries a gradient back through `unit(rows)`."""
    length = np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)
    direction = rows / length
    along = np.einsum("ij,ij->i", slope, direction)[:, None]
    return np.asarray((slope - direction * along) / length, np.float32)
