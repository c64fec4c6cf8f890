"""The commands of docker-compose.yml, on real PostgreSQL and Redis. No image is built."""

import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import requests
import yaml

from benchmarks.servers import free_port
from benchmarks.trials.site import new_site, wait_for
from tests.builders.archive import column
from tests.system.conftest import Command

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
HOST = "corpus.example.org"
PASSWORD = "seven herons at dusk"


class ThroughProxy:
    """Sends what an HTTPS proxy would pass on from a browser."""

    def __init__(self, port):
        self.address, self.cookies = f"http://127.0.0.1:{port}", {}
        self.session = requests.Session()
        self.session.trust_env = False

    def ask(self, path, form=None, **headers):
        usual = {"Host": HOST, "X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.7"}
        usual |= {"Origin": f"https://{HOST}"}
        usual |= {"Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items())}
        reply = self.session.request(
            "GET" if form is None else "POST",
            self.address + path,
            data=form,
            headers=usual | headers,
            allow_redirects=False,
        )
        self.cookies |= reply.cookies.get_dict()
        return reply

    def submit(self, page, path, **form):
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)"', self.ask(page).text)[1]
        return self.ask(path, form | {"csrfmiddlewaretoken": token})

    def health(self):
        with suppress(requests.ConnectionError):
            return self.ask("/health/", Cookie="").json()
        return None


@pytest.fixture
def site(servers, archive):
    """The file's environment, with this test's own servers and folders in it."""
    with new_site(servers) as site:
        given = {
            "POSTGRES_PASSWORD": servers.database.password,
            "REDIS_PASSWORD": servers.broker.password,
            "TIERCEL_PUBLIC_URL": f"https://{HOST}",
        }
        places = {
            "@postgres:5432/tiercel": "@" + site.environment["DATABASE_URL"].partition("@")[2],
            "@redis:6379": f"@127.0.0.1:{servers.broker.port}",
            "/archive": str(archive.path),
        }
        for name, value in SERVICES["web"]["environment"].items():
            value = re.sub(r"\$\{(\w+).*?\}", lambda found: given.get(found[1], ""), value)
            for inside, here in places.items():
                value = value.replace(inside, here)
            site.environment[name] = value
        yield site


def test_the_file_publishes_one_port_and_has_no_default_secret():
    ours = [SERVICES[name] for name in ("web", "worker", "gpu-worker")]
    secrets = re.findall(r"\$\{\w*PASSWORD(..)", (ROOT / "docker-compose.yml").read_text())

    assert {name: one["ports"] for name, one in SERVICES.items() if "ports" in one} == {
        "web": ["127.0.0.1:8470:8470"]
    }
    assert set(secrets) == {":?"}
    assert all("healthcheck" in one for one in SERVICES.values())
    assert all(one["volumes"][-1]["read_only"] for one in ours)
    assert "\nUSER tiercel\n" in (ROOT / "Dockerfile").read_text()


def test_the_services_build_a_release_for_a_signed_in_admin(site, servers, archive):
    port, tiercel = free_port(), Command(site.home, site.folder)
    tiercel.environment, web = site.environment, ThroughProxy(port)

    def here(words):
        return [word.replace("8470", str(port)) for word in words]

    def is_healthy(service):
        _, program, *words = here(SERVICES[service]["healthcheck"]["test"])
        command = [{"python": sys.executable, "tiercel": tiercel.program}[program], *words]
        environment = site.environment | {"no_proxy": "*"}
        return not subprocess.run(command, env=environment, capture_output=True).returncode

    site.start(*here(SERVICES["web"]["command"])[1:])
    assert wait_for(web.health) == {"database": True, "broker": True, "workers": False}
    assert (is_healthy("web"), is_healthy("worker")) == (True, False)

    assert "token=" not in site.log.read_text()
    assert web.ask("/sign-in/?token=").status_code == 200
    assert web.ask("/jobs/").status_code == 302
    assert web.ask("/sign-in/", Host="rebound.example.net").status_code == 400
    plain = web.ask("/sign-in/", **{"X-Forwarded-Proto": "http"})
    assert plain.headers["Location"] == f"https://{HOST}/sign-in/"

    assert tiercel.run("admin", "ana", input=f"{PASSWORD}\n").returncode == 0
    signed_in = web.submit("/sign-in/", "/sign-in/", username="ana", password=PASSWORD)
    assert all(cookie.secure for cookie in signed_in.cookies)

    archive.session("frog")
    site.call("start_build", archive.path, site.out, "labelled")
    assert "No worker is listening, so builds wait" in web.ask("/jobs/").text

    site.start(*SERVICES["worker"]["command"][1:])
    assert wait_for(site.outcome) == "released"
    assert (len(column(site.out, "text")), is_healthy("worker")) == (3, True)

    for name, status in (("broker", 200), ("database", 503)):
        server = getattr(servers, name)
        server.kill()
        seen = (web.health()[name], is_healthy("web"), web.ask("/jobs/").status_code)
        server.start()
        assert seen == (False, False, status)
    assert web.health() == {"database": True, "broker": True, "workers": True}


def test_the_gpu_service_says_why_it_cannot_start_without_one(tiercel):
    tiercel.environment["CUDA_VISIBLE_DEVICES"] = ""

    refused = tiercel.run(*SERVICES["gpu-worker"]["command"][1:])

    assert (refused.returncode, "GPU" in refused.stderr) == (1, True)


def test_djangos_deployment_checks_are_clean(tiercel):
    environment = tiercel.environment | {"TIERCEL_PUBLIC_URL": f"https://{HOST}"}
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy"]

    checked = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")

    assert checked.stdout + checked.stderr == "System check identified no issues (0 silenced).\n"


def test_listening_beyond_loopback_needs_a_public_address(tiercel):
    refused = tiercel.run("serve", "--host", "0.0.0.0", "--port", 0)

    assert (refused.returncode, "set TIERCEL_PUBLIC_URL" in refused.stderr) == (1, True)
