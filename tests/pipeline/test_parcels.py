import io
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.release import parcels

FILES = {"README.md": b"card", f"audio/{'a' * 120}.flac": bytes(range(256)) * 2, "data/none": b""}


@pytest.fixture(scope="module")
def pieces(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parcel")
    for name, content in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return list(parcels.as_tar(folder, "release"))


def whole(pieces):
    return b"".join(parcels.read(pieces, 0, sum(map(parcels.size_of, pieces))))


def test_a_folder_reads_as_a_tar_file(pieces):
    with tarfile.open(fileobj=io.BytesIO(whole(pieces))) as tar:
        found = {one.name: tar.extractfile(one).read() for one in tar}

    assert found == {f"release/{name}": content for name, content in FILES.items()}


@given(st.integers(0, 5000), st.integers(0, 5000))
def test_any_range_is_that_slice_of_the_whole(pieces, start, length):
    assert b"".join(parcels.read(pieces, start, start + length)) == whole(pieces)[start:][:length]
