"""Tiercel's own settings, loaded without touching the home or servers of whoever runs the tests."""

import atexit
import os
import shutil
import tempfile

for _name in ("DATABASE_URL", "CELERY_BROKER_URL", "EMAIL_URL", "TIERCEL_PUBLIC_URL"):
    os.environ.pop(_name, None)

os.environ["TIERCEL_HOME"] = tempfile.mkdtemp(prefix="tiercel-tests-")
atexit.register(shutil.rmtree, os.environ["TIERCEL_HOME"], ignore_errors=True)

from tiercel.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # for speed
