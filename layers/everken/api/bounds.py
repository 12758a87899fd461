"""Counts that are checked before a request is validated.

Pydantic describes every fault that it finds, and a body has room for millions.
"""

from functools import partial
from typing import Annotated, TypeVar

from pydantic import BaseModel, BeforeValidator, model_validator

from everken.domain import limits

T = TypeVar("T")


def check_length(most: int, value: object) -> object:
    if isinstance(value, list) and len(value) > most:
        raise ValueError(f"more than the limit of {most:,} values")
    return value


def check_chosen(value: object) -> object:
    """For a filter's values. Were none read as no filter, a list that came out empty would select all."""
    if value == []:
        raise ValueError("is an empty list; name a value, or leave the filter out")
    return value


def at_most(most: int) -> BeforeValidator:
    return BeforeValidator(partial(check_length, most))


Few = Annotated[list[T], at_most(limits.LABELS)]


class Bounded(BaseModel):
    """For a model that refuses unknown fields, since each of them is a fault."""

    @model_validator(mode="before")
    @classmethod
    def _has_few_fields(cls, sent: object) -> object:
        if isinstance(sent, dict) and len(sent) > limits.FIELDS:
            raise ValueError(f"more than the limit of {limits.FIELDS} fields")
        return sent
