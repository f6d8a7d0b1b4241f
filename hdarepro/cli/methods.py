"""`hdarepro methods`."""

import json
import textwrap
from typing import Annotated

import typer

Id = Annotated[
    str | None, typer.Argument(metavar="[ID]", help="Explain this method and its parameters.")
]


def methods(method_id: Id = None) -> None:
    """List each method's setting, parameters, defaults and citation, or explain one method.

    Example: hdarepro methods dca
    """
    from hdarepro.api.methods import explain_method, list_methods

    if method_id:
        print(explain_method(method_id))
        return
    for method in list_methods().to_dict("records"):
        print(f"{method['id']} (hdarepro.methods.{method['class']})")
        _show("setting", f"{method['setting']}; needs {method['needs']}")
        for label in ("params", "grid"):
            values = (f"{key}={json.dumps(value)}" for key, value in method[label].items())
            _show(label, ", ".join(values) or "none")
        _show("cite", method["citation"])
        print()


def _show(label: str, text: str) -> None:
    print(textwrap.fill(text, 100, initial_indent=f"  {label:9}", subsequent_indent=" " * 11))
