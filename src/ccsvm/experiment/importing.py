"""Finding what an import path names."""

import pkgutil
from typing import Any


def import_object(path: str) -> Any:
    """Without the colon, a module that fails to import would be reported as a missing attribute."""
    return pkgutil.resolve_name(":".join(path.rsplit(".", 1)))
