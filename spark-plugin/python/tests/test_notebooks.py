"""bin/test runs the notebooks; this checks how they are stored."""

import json

from support import CHECKOUT


def test_notebooks_are_stored_without_outputs():
    notebooks = list(CHECKOUT.glob("notebooks/*.ipynb"))
    assert notebooks
    for notebook in notebooks:
        for cell in json.loads(notebook.read_text())["cells"]:
            assert not cell.get("outputs"), notebook.name
            assert cell.get("execution_count") is None, notebook.name
