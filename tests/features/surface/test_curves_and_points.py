import numpy as np

from logitlab.features.linear.model import linear_of
from logitlab.features.regularization.path import marked_path
from logitlab.features.surface.surface_view import model_surface
from logitlab.kit.blocks import charts_in
from tests.helpers import study, view


def test_a_misclassified_point_is_ringed_and_keeps_its_shape():
    shown = study("logistic")
    data, model = shown.data, linear_of(shown)
    *others, rings = model_surface(shown, model).data
    wrong = model.probabilities(data.values).argmax(axis=1) != data.y
    assert np.array_equal(np.column_stack([rings["x"], rings["y"]])[1:], data.values[wrong])
    points = [trace["marker"] for trace in others if "customdata" in trace]
    assert [{symbol % 100 for symbol in each["symbol"]} for each in points] == [{0}, {2}]
    assert rings["marker"]["symbol"] == "circle-open"
    assert rings["marker"]["size"] > 2 * points[0]["size"]


def hovered(trace, start):
    """The signed values of the points whose hover text has this start."""
    points = zip(trace["text"], trace["customdata"], strict=True)
    return [-size if text[-1] == "−" else size for text, size in points if text[:-1] == start]


def test_every_curve_of_a_path_names_itself_and_only_noise_is_dotted():
    shown = study("regularization", data="election", noise_columns=20, marker=0.003)
    path, _ = marked_path(shown)
    traces = charts_in(view(shown))[0].figures[0].data
    (faint,) = (trace for trace in traces if "customdata" in trace and not trace["name"])
    named = {trace["name"]: trace for trace in traces if "customdata" in trace and trace["name"]}
    for name, coefs in zip(path.schema.names, path.coefs(1).T.astype(np.float32), strict=True):
        if name in named:
            assert np.array_equal(hovered(named[name], ""), coefs)
            assert (named[name]["line"]["dash"] == "dot") == name.startswith("noise")
        else:
            assert np.array_equal(hovered(faint, f"{name}: ")[:0:-1], coefs)
    (noise,) = (trace for trace in traces if trace.get("name") == "noise columns")
    dotted = sum(name.startswith("noise") for name in named)
    assert np.isfinite(noise["y"]).sum() == (20 - dotted) * len(path.lams)
