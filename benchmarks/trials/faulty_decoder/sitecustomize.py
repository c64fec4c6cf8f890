"""On Python's path, this makes a worker crash as a faulty decoder would: with SIGSEGV.

It does so on opening the file that CRASH_ON names, from the stage that CRASH_IN names.
"""

import os
import resource
import signal
import sys
import traceback
from typing import Any


def _crash(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and str(arguments[0]) == os.environ["CRASH_ON"]:
        stage = f"stages/{os.environ['CRASH_IN']}.py"
        if any(frame.f_code.co_filename.endswith(stage) for frame, _ in traceback.walk_stack(None)):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            signal.raise_signal(signal.SIGSEGV)


sys.addaudithook(_crash)
