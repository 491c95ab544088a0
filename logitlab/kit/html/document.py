"""HTML that draws views with no server and no network."""

from jinja2 import Environment, PackageLoader
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from logitlab.kit.html.markup import view_script, web_file
from logitlab.text.message import spoken

_templates = Environment(loader=PackageLoader("logitlab", ""), autoescape=True)


def document(template: str, **values: object) -> str:
    """Renders a template, given by its path in the package without `.html.jinja`."""
    return _templates.get_template(f"{template}.html.jinja").render(
        language=spoken(),
        css=Markup(web_file("blocks.css")),
        scripts=[Markup(get_plotlyjs()), Markup(view_script())],
        **values,
    )
