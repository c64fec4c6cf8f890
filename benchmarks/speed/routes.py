"""Print every route as JSON. It runs in a process of its own, since Django keeps to one home."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from tiercel.startup import set_up_django


def routes(patterns: Iterable[Any], above: str) -> Iterator[str]:
    for one in patterns:
        route = above + re.sub(r"<\w+:", "<", str(one.pattern))
        if hasattr(one, "url_patterns"):
            yield from routes(one.url_patterns, route)
        elif "^" not in route:  # those are for uploads, and for addresses that do not exist
            yield route


if __name__ == "__main__":
    set_up_django()

    from django.urls import get_resolver

    print(json.dumps(list(routes(get_resolver().url_patterns, "/"))))
