"""The public pages' words, against each language's catalogue."""

import ast
import re
from pathlib import Path

import polib
import pytest
from django.conf import settings
from django.utils import translation

FRONTEND = Path(__file__).parents[2] / "frontend"
OTHERS = [code for code, _ in settings.LANGUAGES if code != "en"]


def in_the_pages():
    """What `makemessages` would find."""
    texts = set()
    for template in (FRONTEND / "templates").rglob("*.html"):
        calls = translation.templatize(template.read_text(encoding="utf-8"))
        literals = re.findall(r"""gettext\(u?('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")\)""", calls)
        texts.update(map(ast.literal_eval, literals))

    for module in FRONTEND.rglob("*.py"):
        for node in ast.walk(ast.parse(module.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "_":
                texts.add(node.args[0].value)
    return texts


def catalogue(code):
    entries = polib.pofile(str(FRONTEND / "locale" / code / "LC_MESSAGES" / "django.po"))
    return {entry.msgid: entry.msgstr for entry in entries.translated_entries()}


@pytest.mark.parametrize("code", OTHERS)
def test_every_text_is_translated_and_no_translation_is_left_over(code):
    assert catalogue(code).keys() == in_the_pages()


@pytest.mark.parametrize("code", OTHERS)
def test_a_translation_keeps_its_placeholders_and_adds_no_markup(code):
    def marks(text):
        return sorted(re.findall(r'%\(\w+\)\w|[%<>&"]', text))

    assert [text for text, own in catalogue(code).items() if marks(text) != marks(own)] == []


@pytest.mark.parametrize("code", OTHERS)
def test_the_compiled_translations_are_current(code):
    """If not, run `python bundling/translations.py`."""
    with translation.override(code):
        assert {text: translation.gettext(text) for text in catalogue(code)} == catalogue(code)
