"""`explore`, and the algorithms under a name that works both installed and in a checkout."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "BoostingParams",
    "Lab",
    "View",
    "explore",
    "fit_boosting",
    "fit_logistic",
    "fit_one_vs_rest",
    "fit_softmax",
    "regularization_path",
    "save_pipeline",
    "to_xgboost_json",
]

if TYPE_CHECKING:
    from core import (
        BoostingParams,
        fit_boosting,
        fit_logistic,
        fit_one_vs_rest,
        fit_softmax,
        regularization_path,
        to_xgboost_json,
    )
    from logitlab.api.lab import Lab, explore, save_pipeline
    from logitlab.api.view import View
else:

    def __getattr__(name: str) -> object:
        """Imports a name on first use, so that starting a server needs no NumPy or pandas."""
        if name not in __all__:
            raise AttributeError(f"module 'logitlab' has no attribute {name!r}")
        from core import __name__ as core_name  # it differs in the wheel

        core = import_module(core_name)
        return getattr(core if name in core.__all__ else import_module("logitlab.api.lab"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
