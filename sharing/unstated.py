"""What a short link means by leaving a setting out.

unstated.json holds the defaults, and each sample's own starting values, as they were when short
links were released. It never changes, so the defaults can. A setting that it lacks is left out
only when it is empty, which means the same in every link.
"""

import json
from pathlib import Path

_FROZEN = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))


def unstated(key: str, data: str) -> list[str]:
    value = _FROZEN["samples"].get(data, {}).get(key, _FROZEN["settings"].get(key, ""))
    return [value] if isinstance(value, str) else list(value)
