"""Each recording's metadata, with its collection and session."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence

from corpus.catalogue.rulings import Rulings
from corpus.catalogue.survey import Holding
from corpus.pipeline.digests import digest
from corpus.pipeline.metadata.describe import Describer, Description
from corpus.pipeline.pairing.places import place_of

_RESTRICTED = ("closed", "unmapped")


def describe_holdings(holdings: Sequence[Holding], describer: Describer, rulings: Rulings) -> None:
    bundles = defaultdict(list)
    for holding in holdings:
        bundles[holding.take.folder_collection, holding.take.folder_session].append(holding)

    for (collection, session), bundle in bundles.items():
        for holding in bundle:
            _describe(holding, [], describer, rulings)
        sources = [one for one in bundle if one.take.role == "source"]
        described = [one for one in sources if one.description.origins]

        for holding in bundle:
            # A respeaking, or a second track that the metadata leaves out, has its source's terms.
            if described and (holding.take.role != "source" or not holding.description.origins):
                _describe(holding, described, describer, rulings)

            holding.is_oral_translation = holding.take.role == "translation" and bool(sources)
            holding.collection = holding.description.collection or collection
            holding.session = holding.description.session or session

            # Two recorders' folders pass for two collections, but a sheet knows them for one event.
            is_stated = holding.description.session and not holding.description.collection
            holding.event = describer.session_of(holding.paths[0]) if is_stated else ""


def describe_alone(path: str, describer: Describer, archive_name: str) -> tuple[str, Description]:
    """The collection and metadata of a file that is no part of a recording."""
    description = describer.describe([path], {})
    from_folder = place_of(posixpath.dirname(path)).collection or archive_name
    return description.collection or from_folder, description


def _describe(
    holding: Holding, fellows: Sequence[Holding], describer: Describer, rulings: Rulings
) -> None:
    paths = [path for one in (holding, *fellows) for path in one.paths]
    stated = holding.description = describer.describe(paths, {})
    holding.restriction = digest(stated.access_text) if stated.access in _RESTRICTED else ""
    if corrections := rulings.corrections(holding.key, holding.restriction):
        holding.description = describer.describe(paths, corrections)
