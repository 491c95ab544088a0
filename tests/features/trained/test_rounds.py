"""A trained model's Round by round."""

from logitlab.features.trained.page import TRAINED_PAGE
from logitlab.kit.files import File
from logitlab.kit.setting_types import Settings
from tests.features.trained.helpers import as_dummies, classifier, customers, saved, table_of
from tests.features.trained.studies import rows, tab_of
from tests.helpers import words


def test_it_says_when_training_stopped_early():
    frame = customers()
    booster = classifier(as_dummies(frame), frame.churn).get_booster()
    booster.set_attr(best_iteration="2")
    file, table = File("model.json", saved(booster)), table_of(rows())

    def said(**chosen):
        settings = Settings({"data": "file", "target": "churn", **chosen})
        return words(tab_of(TRAINED_PAGE.open(file, "rows.csv", table, settings), "rounds"))

    assert f"best round, 3, of the {booster.num_boosted_rounds()} that" in said()
    assert "stopped early" not in said(all_rounds=True)
