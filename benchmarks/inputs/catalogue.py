"""Fill TIERCEL_HOME with published collections: `python -m benchmarks.inputs.catalogue N`."""

import random
import sys

from tiercel.startup import open_home


def fill(sessions: int) -> None:
    """A hundred sessions to a collection, and ten recordings to seven sessions."""
    from corpus.models import Archive, Collection, Recording, Session, SourceFile
    from review.requests.models import PublicCatalogue

    chance = random.Random(0)
    archive = Archive.objects.create(path="archive", catalogued="first")
    collections = Collection.objects.bulk_create(
        Collection(archive=archive, name=f"c{n}", public_name=f"c{n}", private_names=["Ana Ruiz"])
        for n in range(sessions // 100)
    )
    PublicCatalogue.objects.bulk_create(
        PublicCatalogue(collection=one, extent="releasable") for one in collections
    )
    events = Session.objects.bulk_create(
        Session(archive=archive, key=str(n), name=f"s{n}", collection=collections[n // 100])
        for n in range(len(collections) * 100)
    )
    files = SourceFile.objects.bulk_create(
        SourceFile(archive=archive, path=f"field/récit_{n}.wav", size=0, mtime_ns=0)
        for n in range(len(events) * 10 // 7)
    )
    Recording.objects.bulk_create(
        Recording(
            archive=archive,
            key=str(n),
            session=events[n * 7 // 10],
            file=file,
            duration_ms=600_000,
            language_name=f"Léngua {n * 7 // 1000}",
            language_count=2,
            language_from_flag=False,
            access="open",
            licence="CC0",
            fields={
                "place": f"São {_name(n // 20)}, Amazonas",
                "year": str(chance.randrange(1970, 2025)),
                "speakers": "Ana Ruiz",
            },
        )
        for n, file in enumerate(files)
    )


def _name(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "bakitumepo"))


if __name__ == "__main__":
    open_home()
    fill(int(sys.argv[1]))
