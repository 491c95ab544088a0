"""Settings as Python keywords."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from logitlab.api.options import OPTIONS, Spelling, Texts, _suggestion
from logitlab.kit.controls import Offer
from logitlab.kit.setting_types import Changes
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say, sentences


def keyword_texts(
    keywords: Mapping[str, object], others: Iterable[str] = (), among: Collection[str] = OPTIONS
) -> Texts:
    """`others` are the function's own parameters, which a misspelt keyword may have meant."""
    for key in keywords:
        if key not in among:
            fault = say("There is no setting {name}.", name=quoted(key))
            raise TypeError(str(sentences(fault, _suggestion(key, [*others, *among]))))
    return {key: list(_texts(value)) or [""] for key, value in keywords.items()}


def _texts(value: object) -> Iterator[str]:
    """A dictionary gives COLUMN=VALUE, and a pair in a list gives A*B."""
    if isinstance(value, Mapping):
        for column, each in value.items():
            yield from (f"{column}={text}" for text in _texts(each))
    elif isinstance(value, Iterable) and not isinstance(value, str):
        yield from ("*".join(_texts(each)) for each in value)
    elif value is not None:
        yield as_text(value)


def as_text(value: object) -> str:
    """As a table has it, where 1.0 is written 1."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _with_keywords(offer: Offer) -> Message:
    if not offer.changes:
        return offer.finding
    advice = say("{action}: pass {keywords}.", action=offer.label, keywords=_call(offer.changes))
    return sentences(offer.finding, advice)


def _call(changes: Changes) -> str:
    return ", ".join(
        f"{setting.key}={list(value) if isinstance(value, tuple) else value!r}"
        for setting, value in changes.items()
        if value not in (None, ())
    )


AS_KEYWORDS = Spelling(name=str, model="model={!r}".format, offer=_with_keywords)
