"""`logitlab predict`: it fits to one file, and scores another."""

import sys
from pathlib import Path
from typing import Any

from analysis import settings as S
from analysis.scoring.reading import table_to_score
from logitlab.flags import AS_FLAGS, TABLE_HELP, Parser, flag, run, study_from, texts_of
from logitlab.studying import OPTIONS, file_at, only_model, settings_of
from sharing.scored import scored_csv, scoring_notes
from views.pages import offers_of, warnings_of

NEW = "new_"


def predict(arguments: list[str]) -> int:
    parser = Parser("predict", "NEW --train FILE [--target NAME] [options]")
    parser.add_argument("new", metavar="NEW", type=Path, help=f"The rows to score. {TABLE_HELP}")
    parser.add_argument(
        "--train", metavar="FILE", type=Path, required=True, help="The rows to learn from."
    )
    parser.add_argument(
        "--contributions",
        action="store_true",
        default=False,
        help="Adds each column's share of the log-odds, as shap(column), and shap(base).",
    )
    parser.add_settings(OPTIONS)
    for each in S.READING:
        parser.add_like(NEW + each.key, each, f"As {flag(each.key)}, for NEW.")
    return run(parser, arguments, _scored)


def _scored(given: dict[str, Any]) -> bytes:
    study = study_from(given["train"], given)
    model = only_model(study, AS_FLAGS)
    how = {key.removeprefix(NEW): value for key, value in given.items() if key.startswith(NEW)}
    table = table_to_score(study, file_at(given["new"]), settings_of(texts_of(how), AS_FLAGS))
    content = scored_csv(study, model, table, contributions=given["contributions"])
    for note in (*offers_of(study), *warnings_of(study), *scoring_notes(study, model, table)):
        print(note, file=sys.stderr)
    return content
