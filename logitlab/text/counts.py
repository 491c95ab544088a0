"""Counted nouns, for a sentence that counts several things."""

from logitlab.text.message import Message, say_count


def rows(count: int) -> Message:
    return say_count("{count:,} row", "{count:,} rows", count)


def columns(count: int) -> Message:
    return say_count("{count:,} column", "{count:,} columns", count)


def features(count: int) -> Message:
    return say_count("{count:,} predictor", "{count:,} predictors", count)


def terms(count: int) -> Message:
    return say_count("{count:,} term", "{count:,} terms", count)


def levels(count: int) -> Message:
    return say_count("{count:,} category", "{count:,} categories", count)


def rounds(count: int) -> Message:
    return say_count("{count:,} round", "{count:,} rounds", count)


def trees(count: int) -> Message:
    return say_count("{count:,} tree", "{count:,} trees", count)


def splits(count: int) -> Message:
    return say_count("{count:,} split", "{count:,} splits", count)


def candidates(count: int) -> Message:
    return say_count("{count:,} candidate", "{count:,} candidates", count)
