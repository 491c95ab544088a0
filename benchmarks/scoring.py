"""Scoring a million new rows, against reading them. Each model gets a fresh process."""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from benchmarks.measuring import table_csv, timed, watching_memory
from logitlab.catalog import PAGES
from logitlab.export.predictions import scored_csv, scoring_notes
from logitlab.features.scoring.new_file import table_to_score
from logitlab.kit.files import File, table_of
from logitlab.kit.page import models_of
from logitlab.kit.study import resolve_settings
from logitlab.limits.jobs import job

ROWS, TRAINING_ROWS, ROUNDS = 1_000_000, 20_000, 3


def once(name, first, new):
    page = PAGES[name]
    settings = page.effective({"data": "file", "target": "y"})
    table = table_of(File("first", first.read_bytes()), settings)
    study = page.study("first", table, resolve_settings(table, settings)[0])
    model = models_of(study)[0].model
    scored_csv(study, model, table)  # so that compiling is not timed
    with watching_memory(psutil.Process()) as memory, job(held=[]):
        table, reading = timed(lambda: table_to_score(study, File("new", new.read_bytes())))
        _, scoring = timed(lambda: scoring_notes(study, model, table))  # the notes need the scores
        content, writing = timed(lambda: scored_csv(study, model, table))
    assert content.count(b"\n") == ROWS + 1
    return {"reading": reading, "scoring": scoring, "writing": writing, "peak": max(memory)}


def report(name, runs):
    for place, clock in enumerate(("clock", "CPU")):
        reading, scoring, writing = (
            statistics.median(run[step][place] for run in runs)
            for step in ("reading", "scoring", "writing")
        )
        print(
            f"{name}, {clock}: reading {reading:.2f} s, scoring {scoring:.2f} s, writing the CSV"
            f" {writing:.2f} s; scoring and writing take {(scoring + writing) / reading:.2f}× the"
            " reading"
        )
    print(f"{name}: peak {max(run['peak'] for run in runs):.0f} MB", flush=True)


def main():
    header, *lines = table_csv(TRAINING_ROWS + ROWS, 1).splitlines()
    # In the new file, an identifier takes the target's place.
    identifiers = (b"id", *(b"C%07d" % row for row in range(ROWS)))
    features = (line.rpartition(b",")[0] for line in (header, *lines[TRAINING_ROWS:]))
    with tempfile.TemporaryDirectory() as folder:
        first, new = Path(folder, "first.csv"), Path(folder, "new.csv")
        first.write_bytes(b"\n".join([header, *lines[:TRAINING_ROWS]]))
        new.write_bytes(b"\n".join(map(b",".join, zip(identifiers, features, strict=True))))
        for name in ("logistic", "boosting"):
            command = [sys.executable, "-m", __spec__.name, name, first, new]
            report(name, [json.loads(subprocess.check_output(command)) for _ in range(ROUNDS)])


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(once(sys.argv[1], *map(Path, sys.argv[2:]))))
    else:
        main()
