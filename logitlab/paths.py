"""Where the files outside this package are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# It holds streamlit_app.py, pages/ and data/. The wheel puts them inside the package.
APP_FOLDER = _PACKAGE if (_PACKAGE / "streamlit_app.py").exists() else _PACKAGE.parent
