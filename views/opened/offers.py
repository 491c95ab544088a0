"""What is noticed of an opened model and its rows. The usual offers are about learning."""

from collections.abc import Iterator
from contextlib import suppress

from analysis import settings as S
from analysis.opened.labels import best_class_order, likely_target
from analysis.study import Study
from analysis.workload import UNASKED_SECONDS, asking_beyond
from data.errors import DataError
from text.lists import listed, quoted
from text.message import say
from views.offers.offer import Offer
from views.opened.fitted import opened_of


def opened_offers(study: Study) -> list[Offer]:
    """None, if the predictions that they need would take long or are refused."""
    with asking_beyond(UNASKED_SECONDS), suppress(DataError):
        return list(_order(study) if study.data.has_target else _target(study))
    return []


def _order(study: Study) -> Iterator[Offer]:
    data = study.data
    if (order := best_class_order(data, opened_of(study).model)) != data.classes:
        finding = say(
            "The model's file does not name its classes. They are taken as {taken}, but its"
            " predictions fit {better} better.",
            taken=listed(data.classes, 12),
            better=listed(order, 12),
        )
        yield Offer(
            key=f"class order {order}",
            finding=finding,
            label=say("Use that order"),
            changes={S.CLASS_ORDER: order},
        )


def _target(study: Study) -> Iterator[Offer]:
    if name := likely_target(study.table, study.data, opened_of(study).model):
        yield Offer(
            key=f"target of the model {name}",
            finding=say(
                "The model does not use {column}, and its predictions follow it.",
                column=quoted(name),
            ),
            label=say("Make it the target"),
            changes={S.TARGET: name},
        )
