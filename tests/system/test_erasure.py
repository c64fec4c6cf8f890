"""Nothing removed is left in any byte of the home, or in any clip that can be decoded there."""

import gzip
import io
import re
import shutil
import tarfile
import zipfile
from pathlib import Path

import numpy as np
import psycopg
import pyarrow.parquet as pq
import requests
import soundfile

from corpus.pipeline.release.formats import FORMATS
from tests.builders.archive import LINES, RATE, released, snapshot
from tests.builders.sound import speech, tone, write_sound

HERTZ = 5432
# One of each kind of text. Deleting a single row passes by luck, so there are a thousand more.
PHRASES = ["zqxwvuplanted", "zqxwvumeaning", "zqxwvucorrected", "zqxwvucomment", "zqxwvumany"]
SECRET = [(500, 2100, f"ngá {PHRASES[0]} wa"), (2600, 4400, "wa áyéε ó mbóa ya tsúsu")]
WORDS = " ".join(text for *_, text in LINES).split()
MANY = [
    (
        700 * n + n % 89,
        700 * n + 400 + n % 211,
        f"{WORDS[n % 13]} {WORDS[n % 11]} {PHRASES[4]} {WORDS[n % 7]}",
    )
    for n in range(1000)
]


def plant(archive):
    sound = speech(8, 1, RATE) + tone(8, HERTZ, 0.03, RATE)
    write_sound(archive / "congo/secret.mp3", sound, RATE, subtype=None)
    tiers = {"tx@S1": SECRET, "ft@S1": [(500, 2100, f"I am the {PHRASES[1]} one")]}
    archive.transcript("congo/secret.eaf", tiers, media="secret.mp3")
    write_sound(archive / "congo/many.flac", np.zeros(701 * 8000), 8000)
    archive.transcript("congo/many.eaf", {"tx@S1": MANY}, media="many.flac")
    archive.session("congo/frog")


def contents(name, data):
    """The file, and whatever is packed in it."""
    yield name, data
    if data[:2] == b"\x1f\x8b":
        yield from contents(name, gzip.decompress(data))
    elif data[:4] == b"PK\x03\x04":
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            for member in packed.namelist():
                yield from contents(f"{name}/{member}", packed.read(member))
    elif name.endswith(".tar"):
        with tarfile.open(fileobj=io.BytesIO(data)) as packed:
            for member in filter(tarfile.TarInfo.isfile, packed):
                yield from contents(f"{name}/{member.name}", packed.extractfile(member).read())
    elif data[:4] == b"PAR1":
        for row in pq.read_table(io.BytesIO(data)).to_pylist():
            yield f"{name} row", repr(row.get("text", row)).encode()
            yield from [(f"{name} clip", row["audio"]["bytes"])] if "audio" in row else []


def has_the_sound(name, data):
    if name.endswith(".pcm"):
        samples, rate = np.frombuffer(data, "<i2") / 2**15, RATE
    elif data[:4] in (b"fLaC", b"RIFF"):
        samples, rate = soundfile.read(io.BytesIO(data))
    else:
        return False
    strength = abs(samples @ np.exp(2j * np.pi * HERTZ * np.arange(len(samples)) / rate))
    return strength > 0.002 * len(samples)


def traces(*folders):
    files = [pair for folder in folders for pair in snapshot(folder).items()]
    return {
        name
        for file in files
        for name, data in contents(*file)
        if b"zqxwvu" in data or has_the_sound(name, data)
    }


def use(link):
    """Play, search, correct and comment, and download the release in every format."""
    site, session = link.partition("/sign-in")[0], requests.Session()

    def get(path):
        response = session.get(site + path)
        assert response.status_code == 200, path
        return response

    def post(path, **form):
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)', get(path).text)[1]
        seen = re.search(r'name="seen" value="(\w+)', get(path).text)
        form |= {"csrfmiddlewaretoken": token, "seen": seen and seen[1]}
        response = session.post(site + path, form, allow_redirects=False)
        assert response.status_code == 302, response.text
        return response

    session.get(link)
    found = get(f"/search/?q={PHRASES[0]}").text
    clip = re.search(r'data-clip="([^"]+)"', found)[1].replace("&amp;", "&")
    assert has_the_sound("", get(clip).content)
    get(clip.partition("audio?")[0] + "peaks")
    assert PHRASES[0] in get("/languages/mdw/words/?q=zqx").text

    accepted = post("/releases/1/download/", accept="on", name="A researcher").headers["Location"]
    for name in FORMATS:
        assert list(contents("x.tar", get(f"{accepted}{name}.tar").content))

    item = re.search(r'href="(/review/segments/[\d-]+/)"', found)[1]
    speaker = re.search(r'<option value="([0-9a-f]{16})"', get(item).text)[1]
    post(item, do="ask", comment=f"Is it {PHRASES[3]}?")
    post(item, verdict="accept", start=0.5, end=2.1, text=f"ngá {PHRASES[2]}", speaker=speaker)


def test_nothing_removed_is_left_or_comes_back(tiercel, archive, home, out, tmp_path):
    plant(archive)
    before = archive.snapshot()

    def run(*arguments):
        done = tiercel.run(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    building = [*tiercel.building(archive, out), "--only", "labelled"]
    run(*building)
    with tiercel.serving("serve") as link:
        use(link)
        run("backup")
        run("backup", tmp_path / "older.zip")
        left = {name.partition("/")[0] for name in traces(home)}
        assert left >= {"backups", "cache", "exports", "shards"}

        assert "1,000 segments" in run("remove", "--session", "many", "--reason", "They asked")
        receipt = run("remove", "--recording", "congo/secret.mp3", "--reason", "They asked")
        assert traces(home) == set()

    assert all(
        str(path) in receipt for path in (archive / "congo/secret.eaf", out, tmp_path / "older.zip")
    )
    assert archive.snapshot() == before

    downloaded = shutil.copytree(out, tmp_path / "downloaded")
    (tmp_path / "list.txt").write_text(run("removal-list"))
    assert traces(downloaded)
    run("apply-removals", downloaded, tmp_path / "list.txt")
    assert traces(downloaded) == set()

    run("restore", tmp_path / "older.zip")
    assert traces(home) == set()

    samples, _ = soundfile.read(archive / "congo/secret.mp3")
    write_sound(archive / "congo/again.flac", samples[RATE // 4 :], RATE)
    archive.transcript("congo/again.eaf", {"tx": SECRET}, media="again.flac")
    run(*building)
    assert traces(home, out) == set()
    assert [row["text"] for row in released(out)] == [text for *_, text in LINES]
    run("check")


def test_on_postgresql_it_is_left_only_in_the_write_ahead_log(tiercel, archive, out, postgresql):
    url = tiercel.environment["DATABASE_URL"] = postgresql.new_database()
    plant(archive)
    assert tiercel.run(*tiercel.building(archive, out), "--only", "labelled").returncode == 0

    def in_its_files():
        with psycopg.connect(url, autocommit=True) as database:
            database.execute("CHECKPOINT")
            [(folder,)] = database.execute(
                "SELECT current_setting('data_directory') || '/base/' || oid FROM pg_database "
                "WHERE datname = current_database()"
            )
        tables = Path(folder).glob("[0-9]*")  # the server's caches come and go beside them
        return [path.name for path in tables if b"zqxwvu" in path.read_bytes()]

    with psycopg.connect(url, autocommit=True) as database:
        database.execute("ANALYZE")
    assert in_its_files()

    receipt = tiercel.run("remove", "--collection", "congo", "--reason", "They asked").stdout

    assert in_its_files() == []
    assert "write-ahead log" in receipt
