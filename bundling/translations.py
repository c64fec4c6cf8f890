"""Compile the public pages' translations, so that nobody needs gettext's programs."""

from pathlib import Path

import polib

LOCALE = Path(__file__).parents[1] / "frontend" / "locale"


def main() -> None:
    for source in LOCALE.glob("*/LC_MESSAGES/django.po"):
        polib.pofile(str(source)).save_as_mofile(str(source.with_suffix(".mo")))


if __name__ == "__main__":
    main()
