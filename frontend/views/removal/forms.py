"""What a requester fills in. Every field may be empty, though not all at once."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from corpus.pipeline.text import nfc
from corpus.pipeline.times import parse_time
from review.requests import references
from review.requests.asking import MAX_TEXT_LENGTH, Asked

NAMES = ("language", "collection", "session", "recording", "speaker")

_MAX_NAME_LENGTH = 2000


def _line(label: Any, help_text: Any = "") -> forms.CharField:
    widget = forms.TextInput({"dir": "auto", "autocomplete": "off"})
    return forms.CharField(
        label=label, help_text=help_text, required=False, max_length=_MAX_NAME_LENGTH, widget=widget
    )


def _paragraphs(label: Any, help_text: Any = "", required: bool = False) -> forms.CharField:
    widget = forms.Textarea({"dir": "auto", "rows": 5})
    return forms.CharField(
        label=label,
        help_text=help_text,
        required=required,
        max_length=MAX_TEXT_LENGTH,
        widget=widget,
    )


class RequestForm(forms.Form):
    description = _paragraphs(
        _("What should be removed?"),
        _("Say what you know: who speaks, where, when, about what. Write in any language."),
    )
    language = _line(_("Language spoken"))
    collection = _line(_("Collection or project"))
    session = _line(_("Session or event"))
    recording = _line(_("Recording, or clip ID"))
    speaker = _line(_("Person who speaks"))
    start = _line(_("From"), _("For example, 2:30"))
    end = _line(_("To"), _("For example, 4 min"))
    contact = _line(
        _("How can we reach you? (optional)"),
        _("A phone number, an e-mail address or someone who knows you. You can leave this empty."),
    )
    about = forms.CharField(required=False)  # a signed scope from the catalogue

    def names(self) -> list[forms.BoundField]:
        return [self[name] for name in NAMES]

    def has_names(self) -> bool:
        return any(self[name].value() for name in (*NAMES, "start", "end"))

    def clean(self) -> None:
        said = self.cleaned_data
        entry = said["about"] = references.unsigned(said.get("about", ""))
        if not self.errors and not any(said[name] for name in ("description", "about", *NAMES)):
            self.add_error("description", _("Please say what should be removed."))

        times = {edge: parse_time(said[edge]) for edge in ("start", "end") if said.get(edge)}
        for edge in (edge for edge, ms in times.items() if ms is None):
            self.add_error(edge, _("Write a time as 2:30, 5 min or 90 s, or leave it empty."))

        if (end := times.get("end")) is not None and end <= (times.get("start") or 0):
            self.add_error("end", _("The end must come after the start."))
        if times and entry and not entry.recording:
            self.add_error("start", _("Choose one recording above, or leave the times empty."))

    def asked(self, language: str) -> Asked:
        said = self.cleaned_data
        named = {name: nfc(said[name]) for name in (*NAMES, "start", "end")}
        return Asked(language, nfc(said["description"]), named, said["contact"], said["about"])


class ReplyForm(forms.Form):
    text = _paragraphs(_("Write to us"), required=True)
