"""Builds the wheel, in which `core`, the pages and the samples lie beneath `logitlab`.

So nothing claims "core" in site-packages, and each module still has one import name,
without which Numba's disk cache breaks.
"""

import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = ("core", "data", "pages", ".streamlit/config.toml", "streamlit_app.py", "logitlab")
CORE_IMPORT = re.compile(r"^(\s*from )(?=core[. ])", re.MULTILINE)


class Nesting(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.staged = Path(tempfile.mkdtemp())
        if version == "editable":
            return
        root = Path(self.root)
        for name in SHIPPED:
            for source in (root / name, *(root / name).rglob("*")):
                if source.is_file() and "__pycache__" not in source.parts:
                    path = source.relative_to(root / name if name == "logitlab" else root)
                    _copy(source, self.staged / path)
        build_data["force_include"][str(self.staged)] = "logitlab"

    def finalize(self, *_: Any) -> None:
        shutil.rmtree(self.staged)


def _copy(source: Path, copy: Path) -> None:
    copy.parent.mkdir(parents=True, exist_ok=True)
    content = source.read_bytes()
    if source.suffix == ".py":
        content = CORE_IMPORT.sub(r"\1logitlab.", content.decode()).encode()
    copy.write_bytes(content)
