"""What SQLite and kombu do not guard against by themselves."""

import socket
import subprocess
import sys

from filelock import FileLock

CONNECT = """
from tiercel.celery import app, prepare_broker
prepare_broker()
app.connection_for_write().default_channel
"""


def test_a_home_in_sqlite_is_refused_for_as_long_as_another_computer_has_it_open(tiercel, tmp_path):
    tiercel.environment = {"TIERCEL_HOME": str(tmp_path / "own")} | {
        name: value
        for name, value in tiercel.environment.items()
        if name not in ("TIERCEL_HOME", "DATABASE_URL", "CELERY_BROKER_URL")
    }
    claims = tmp_path / "own" / "locks" / "computers"
    claims.mkdir(parents=True)

    with FileLock(claims / "999999999@elsewhere"):
        refused = tiercel.run("worker")

    assert refused.returncode == 1
    assert "running on another computer" in refused.stderr
    assert not list((tmp_path / "own").glob("*.sqlite3"))
    assert tiercel.run("removal-list").returncode == 0


def test_redis_over_tls_gets_its_password_only_if_its_certificate_is_trusted(tiercel, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -nodes -newkey ed25519 -subj /CN=localhost"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def connect(options):
        url = {"CELERY_BROKER_URL": f"rediss://:secret@localhost:{port}/0{options}"}
        command = [sys.executable, "-c", CONNECT]
        return subprocess.run(command, env=tiercel.environment | url, capture_output=True)

    serve = f"redis-server --bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no"
    secrets = ["--requirepass", "secret", "--tls-key-file", key, "--tls-cert-file", certificate]
    with subprocess.Popen(
        [*serve.split(), *secrets], stdout=subprocess.PIPE, cwd=tmp_path
    ) as redis:
        try:
            assert any(b"Ready to accept" in line for line in redis.stdout)
            stranger, trusted = connect(""), connect(f"?ssl_ca_certs={certificate}")
        finally:
            redis.kill()

    assert b"CERTIFICATE_VERIFY_FAILED" in stranger.stderr
    assert trusted.returncode == 0
