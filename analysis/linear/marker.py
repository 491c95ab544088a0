"""The λ marker on a path: where it can stand, and what is in use there."""

from dataclasses import replace

import numpy as np

from analysis import settings as S
from analysis.linear.path import Path, path_of, path_options, study_path
from analysis.study import Study


def marked_path(study: Study) -> tuple[Path, int]:
    path = study_path(study)
    return path, path.nearest(study.settings[S.MARKER])


def pure_paths(study: Study) -> list[Path]:
    options = path_options(study.settings)
    return [path_of(study.data, replace(options, mix=mix)) for mix in (1.0, 0.0)]


def marker_stops(study: Study) -> tuple[list[float], float]:
    """Where the marker can stand on the open tab, and where it does."""
    path, marker = marked_path(study)
    if study.settings[S.TAB] != "both":
        return path.lams.tolist(), float(path.lams[marker])
    return stops_of_both(study)


def stops_of_both(study: Study) -> tuple[list[float], float]:
    """Lasso's λ, and beyond its ends those of ridge, which reach further."""
    (lasso, ridge), wanted = pure_paths(study), study.settings[S.MARKER]
    beyond = [lam for lam in ridge.lams.tolist() if not lasso.reaches(lam)]
    lams = sorted([*lasso.lams.tolist(), *beyond], reverse=True)
    if wanted is None or lasso.reaches(wanted):
        return lams, float(lasso.lams[lasso.nearest(wanted)])
    return lams, min(lams, key=lambda lam: abs(np.log(lam) - np.log(wanted)))


def noise_kept(study: Study, path: Path, marker: int) -> tuple[int, int]:
    """How many noise columns are in a term that is in use, and how many there are."""
    noise = {j for j, each in enumerate(study.data.feature_names) if each in study.noise_features}
    terms = [path.schema.terms[j] for j in np.flatnonzero(path.in_use(marker))]
    return len(noise & {feature for term in terms for feature in term.features}), len(noise)
