"""Boosting's parameters, under XGBClassifier's names and defaults."""

from dataclasses import dataclass

from core.arrays import check_count, check_number

LARGEST_AUTO_EXACT = 20_000  # values (rows × columns); beyond it "auto" means histograms


@dataclass(frozen=True)
class BoostingParams:
    n_estimators: int = 100
    learning_rate: float = 0.3
    max_depth: int = 6
    reg_lambda: float = 1.0
    reg_alpha: float = 0.0
    gamma: float = 0.0
    min_child_weight: float = 1.0
    base_score: float | None = None
    subsample: float = 1.0
    colsample_bytree: float = 1.0
    scale_pos_weight: float = 1.0
    tree_method: str = "auto"
    random_state: int = 0
    early_stopping_rounds: int | None = None
    residual_threshold: float = 0.0
    balance_classes: bool = False  # as XGBoost would with balanced sample weights

    def __post_init__(self) -> None:
        check_count("n_estimators", self.n_estimators, 0)
        check_count("max_depth", self.max_depth, 1)
        check_count("random_state", self.random_state, 0)
        for name in ("learning_rate", "reg_lambda", "reg_alpha", "gamma", "min_child_weight"):
            check_number(name, getattr(self, name), 0)
        check_number("subsample", self.subsample, 0, 1, above=True)
        check_number("colsample_bytree", self.colsample_bytree, 0, 1, above=True)
        check_number("scale_pos_weight", self.scale_pos_weight, 0, above=True)
        check_number("residual_threshold", self.residual_threshold, 0, 1)
        if self.base_score is not None and not 0 < self.base_score < 1:
            raise ValueError(f"base_score must lie between 0 and 1, not {self.base_score!r}.")
        if self.early_stopping_rounds is not None:
            check_count("early_stopping_rounds", self.early_stopping_rounds, 1)
        if self.tree_method not in ("auto", "exact", "hist"):
            raise ValueError(f"tree_method must be auto, exact or hist, not {self.tree_method!r}.")

    @property
    def least_cover(self) -> float:
        """`min_child_weight`, kept above 0 and lowered by a margin for rounding.

        Four rows at p = 0.5 must reach a minimum of 1.
        """
        return max(self.min_child_weight * (1 - 1e-9), 1e-300)

    def method_for(self, rows: int, columns: int) -> str:
        if self.tree_method != "auto":
            return self.tree_method
        return "exact" if rows * columns <= LARGEST_AUTO_EXACT or rows <= 1000 else "hist"
