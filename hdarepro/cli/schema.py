"""`hdarepro schema`."""

import json


def schema() -> None:
    """Print the JSON Schema of a config, for editors.

    Example: hdarepro schema > hdarepro.schema.json
    """
    from hdarepro.config.experiment import json_schema

    print(json.dumps(json_schema(), indent=1, ensure_ascii=False))
