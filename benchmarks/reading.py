"""Reading and preparing a file, against a plain pandas.read_csv."""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import psutil

from benchmarks.measuring import in_turns, table_csv, watching_memory
from logitlab.preparing.choices import Choices
from logitlab.preparing.prepare import prepare
from logitlab.reading.file import read_table


def read(content):
    return prepare(read_table(content), Choices(target="y"))


def added_megabytes(content):
    """In a fresh process, since freed memory is not always given back."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "table.csv")).write_bytes(content)
        return float(subprocess.check_output([sys.executable, "-m", __spec__.name, path]))


def main():
    for decimals in (3, 17):
        content = table_csv(100_000, decimals)
        seconds, _ = in_turns(
            {
                "ours": lambda c=content: read(c),
                "pandas": lambda c=content: pd.read_csv(io.BytesIO(c)),
            }
        )
        print(
            f"100,000 × 20, {decimals} decimals: {seconds['ours']:.2f} s,"
            f" {seconds['ours'] / seconds['pandas']:.1f}× pandas"
        )
    small, large = table_csv(100_000, 1), table_csv(1_000_000, 1)
    seconds, _ = in_turns({"small": lambda: read(small), "large": lambda: read(large)}, 3)
    memory = [added_megabytes(content) for content in (small, large)]
    print(
        f"Ten times the rows: {seconds['large']:.1f} s, {seconds['large'] / seconds['small']:.1f}×"
        f" the time; {memory[1]:.0f} MB, {memory[1] / memory[0]:.1f}× the memory"
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        with watching_memory(psutil.Process()) as samples:
            read(Path(sys.argv[1]).read_bytes())
        print(max(samples) - samples[0])
    else:
        main()
