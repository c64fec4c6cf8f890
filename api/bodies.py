"""JSON in and out. Bodies are msgspec structs, which check, write and describe themselves."""

from collections.abc import Mapping
from typing import IO, Annotated, Any, TypeVar

import msgspec
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.db.models import QuerySet
from msgspec import Meta, Struct
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer

NO_NUL = r"^[^\x00]*$"  # PostgreSQL can neither store nor compare it

Id = Annotated[int, Meta(ge=1, le=2**53)]
Milliseconds = Annotated[int, Meta(ge=0, lt=2**31)]
Text = Annotated[str, Meta(pattern=NO_NUL)]

Shape = TypeVar("Shape", bound=Struct)


class Body(Struct, forbid_unknown_fields=True):
    """A misspelt field is refused, since leaving it out could mean something else."""


def _number(text: str) -> float:
    """JSON has one kind of number, and some languages write every one as 3.0."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


_DECODER = msgspec.json.Decoder(float_hook=_number)


class Parser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if len(content := stream.read(most + 1)) > most:
            raise RequestDataTooBig

        try:
            return _DECODER.decode(content)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise ParseError(f"The body is not JSON in UTF-8: {error}.") from error
        except RecursionError as error:
            raise ParseError("The body is nested too deeply.") from error


class Renderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else msgspec.json.encode(data)


def received(data: object, shape: Any) -> Any:
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        raise ParseError(f"{error}.") from error


def shaped(source: object, shape: type[Shape], **more: object) -> Shape:
    """Take the fields of `shape` from an object or a mapping, unless `more` has them."""
    if more:
        read = source.__getitem__ if isinstance(source, Mapping) else source.__getattribute__
        source = {name: read(name) for name in shape.__struct_fields__ if name not in more} | more
    return msgspec.convert(source, shape, from_attributes=True)


def fetched(rows: QuerySet[Any], shape: type[Shape], **paths: str) -> list[Shape]:
    """In one query. Each field is the column of its name, or the one that `paths` gives."""
    columns = [paths.get(name, name) for name in shape.__struct_fields__]
    return [shape(*row) for row in rows.values_list(*columns)]
