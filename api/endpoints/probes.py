"""Probes of speech encoders. Each is a run, and is followed and steered as one."""

from typing import Annotated

from msgspec import Meta, Struct
from rest_framework.request import Request

from api.bodies import Body, Text
from api.paging import Page, PageForm, by_position
from api.routing import Routes
from experiments.probing import starting, tables
from experiments.probing.tables import ProbeTable
from experiments.runs.reports import RunSummary, summary_of
from experiments.runs.selectors import release_to_run_on, runs_for
from review import permissions

routes = Routes("Probes")


class ProbeOrder(Body):
    encoders: Annotated[list[Text], Meta(description="Names on the Hugging Face hub, or `run:3`.")]
    size: Annotated[Text, Meta(description="Of each language: `10min` or `1h`.")] = "10min"
    tasks: Annotated[
        list[Text], Meta(description="Of monolingual, multilingual, language-id and joint.")
    ] = []
    languages: Annotated[list[Text], Meta(description="Codes or names. By default, all.")] = []
    settings: dict[Text, float | bool | None] = {}


class Probes(Struct):
    """The filterbank's is last."""

    runs: list[RunSummary]


@routes("POST /releases/<id:pk>/probes/", status=202)
def start_probes(request: Request, pk: int, body: ProbeOrder) -> Probes:
    """Probe encoders and the filterbank, or reuse such probes. For a steward of the release."""
    user, release = permissions.author(request.user), release_to_run_on(request.user, pk)
    asked = starting.Asked(body.encoders, body.size, body.tasks, body.languages, body.settings)
    return Probes(list(map(summary_of, starting.start(user, release, asked))))


@routes("GET /probes/", PageForm)
def list_probe_tables(request: Request) -> Page[ProbeTable]:
    """Finished probes, in a table for each set of clips and settings, with overall scores."""
    return by_position(request, tables.comparable_groups(runs_for(request.user)), tables.table_of)
