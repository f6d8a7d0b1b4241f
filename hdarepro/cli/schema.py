"""`hdarepro schema`."""


def schema() -> None:
    """Print the JSON Schema of a config, for editors.

    Example: hdarepro schema > hdarepro.schema.json
    """
    from hdarepro.config.experiment import json_schema

    print(json_schema(), end="")
