"""Tiercel's own settings, loaded without touching the home of whoever runs the tests."""

import atexit
import os
import shutil
import tempfile

os.environ["TIERCEL_HOME"] = tempfile.mkdtemp(prefix="tiercel-tests-")
atexit.register(shutil.rmtree, os.environ["TIERCEL_HOME"], ignore_errors=True)

from tiercel.settings import *  # noqa: E402, F403
