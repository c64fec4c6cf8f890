"""The parts of the dataset card that bind its reader: terms, removal and credit."""

from collections.abc import Sequence

from corpus.pipeline.digests import digest
from corpus.pipeline.languages import CREDIT
from corpus.pipeline.licences import read_licence
from corpus.pipeline.release.manifest import Manifest, Terms
from corpus.pipeline.release.markdown import plain, quoted, table

_MOST_IDS = 3  # every clip carries its own

# The hub turns away a card with an id that it does not list. It lists only some versions.
_HUB_VERSIONS = {
    "cc0": ("1.0",),
    "cc-by": ("2.0", "2.5", "3.0", "4.0"),
    "cc-by-sa": ("3.0", "4.0"),
    "cc-by-nc": ("2.0", "3.0", "4.0"),
    "cc-by-nc-sa": ("2.0", "3.0", "4.0"),
    "cc-by-nd": ("4.0",),
    "cc-by-nc-nd": ("3.0", "4.0"),
}

_TERMS = """\
## Terms

{whole}Each collection keeps its own terms, and each clip carries them. No licence here covers
synthesising or imitating a speaker's voice: that needs a permission for voice synthesis.

{table}
## Removal

To have material removed, {ask}.

Material may be removed after you have downloaded it. {fetch}, and
take those clips out of your copy:

```sh
tiercel apply-removals path/to/this/folder list.txt
```"""

_CREDIT = """\
## Credit and citation

This speech is its speakers' and their communities'. Those who chose to be credited are named in
the `speaker` column. Cite each collection that you use:

{collections}

To name this very version, give its fingerprint: `{fingerprint}`.

{languages}"""


def licence_header(manifest: Manifest) -> dict[str, object]:
    """As the Hugging Face hub spells it."""
    if not manifest.licence:
        return {}

    licence = read_licence(manifest.licence)
    if not (licence and licence.family == "CC"):
        return {"license": "other"}

    parts = [part for part in ("BY", "NC", "ND", "SA") if part in licence.conditions]
    name = "-".join(["cc" if parts else "cc0", *parts]).lower()
    is_listed = licence.version in _HUB_VERSIONS.get(name, ())
    return {"license": f"{name}-{licence.version}" if is_listed else "other"}


def terms_sections(manifest: Manifest) -> str:
    whole = f"As a whole it is under {plain(manifest.licence)[0]}.\n" if manifest.licence else ""
    ask, fetch = "ask its collection's steward", "Ask a steward for the removal list"
    if manifest.site:
        ask = f"use <{manifest.site}/removal/>, or {ask}"
        fetch = f"Now and then, fetch <{manifest.site}/removal/list.txt>"

    return _TERMS.format(whole=whole, table=terms_table(manifest.collections), ask=ask, fetch=fetch)


def terms_table(collections: Sequence[Terms]) -> str:
    """With the communities' notices under it."""
    headings = ["Collection", "Licence", "Access", "Steward", "Permanent id", "Writing system"]
    rows = (
        plain(
            *(one.collection, one.licence, one.access, one.steward, _ids(one)),
            *(", ".join(one.writing_systems), _permission(one)),
        )
        for one in collections
    )
    notices = {one.collection: one.notices for one in collections if one.notices}
    sections = (
        f"\n### Notices for {plain(name)[0]}\n\n{quoted(text)}\n" for name, text in notices.items()
    )
    return f"{table([*headings, 'Permission'], rows)}\n{''.join(sections)}"


def credit_section(manifest: Manifest) -> str:
    citations = {
        one.citation or ". ".join(filter(None, (one.steward, one.collection, _ids(one)))): None
        for one in manifest.collections
    }
    return _CREDIT.format(
        collections="\n".join(f"- {citation}" for citation in plain(*citations)),
        fingerprint=fingerprint(manifest),
        languages=CREDIT,
    )


def fingerprint(manifest: Manifest) -> str:
    """Of its clips, so it is the same in every format."""
    return digest(sorted(one.parquet_sha256 or one.sha256 for one in manifest.shards))[:16]


def _ids(terms: Terms) -> str:
    ids = terms.permanent_ids
    return ", ".join(ids) if len(ids) <= _MOST_IDS else f"{len(ids)} ids; see each clip"


def _permission(terms: Terms) -> str:
    return f"{', '.join(terms.permitted)} ({terms.permitted_on})" if terms.permitted else ""
