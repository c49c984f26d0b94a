"""Carries decimals that a float would round through a plugin, with their digits."""

import functools
import json.encoder
from collections.abc import Callable
from decimal import Decimal
from typing import Any


class LongDecimal(float):
    """A float in arithmetic, and its own digits in `str`, `repr` and JSON."""

    def __init__(self, digits: str) -> None:
        self.digits = digits

    def __repr__(self) -> str:
        return self.digits


def parse_float(digits: str) -> float:
    nearest = float(digits)
    if Decimal(repr(nearest)) == Decimal(digits):
        return nearest
    _write_digits_in_json()
    return LongDecimal(digits)


@functools.cache
def _write_digits_in_json() -> None:
    """Plugins call json.dumps themselves, and it has no public hook for floats."""
    encoder: Any = json.encoder
    make = encoder._make_iterencode

    def make_exact(
        markers: Any, default: Any, text: Any, indent: Any, number: Callable[..., str], *rest: Any
    ) -> Any:
        def exact(value: float) -> str:
            return value.digits if isinstance(value, LongDecimal) else number(value)

        return make(markers, default, text, indent, exact, *rest)

    encoder._make_iterencode = make_exact
    encoder.c_make_encoder = None
