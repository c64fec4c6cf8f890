import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.times import parse_time

SPELLINGS = [
    "{h}:{m:02}:{s:02}",
    " {h:02} : {m:02} : {s:02} ",
    "{h}.{m:02}.{s:02}",
    "{minutes}:{s:02}",
    "{h}h{m:02}m{s:02}s",
    "{minutes} Min. {s} seg.",
    "{minutes}’{s:02}”",
    "{minutes}m{s:02}",
    "{h} horas, {m} minutos y {s} segundos",
    "{h} jam {m} menit {s} detik",
    "{seconds} s",
]


@given(st.integers(0, 40_000), st.sampled_from(SPELLINGS))
def test_a_time_is_the_same_however_it_is_typed(seconds, spelling):
    minutes, s = divmod(seconds, 60)
    text = spelling.format(h=minutes // 60, m=minutes % 60, s=s, minutes=minutes, seconds=seconds)

    assert parse_time(text) == seconds * 1000


@pytest.mark.parametrize(
    ("text", "ms"),
    [
        ("0", 0),
        ("2:30,25", 150_250),
        ("1,5 min", 90_000),
        ("1h30", 5_400_000),
        ("minuto 5", 300_000),
    ],
)
def test_fractions_and_units_left_unsaid(text, ms):
    assert parse_time(text) == ms


@pytest.mark.parametrize(
    "text", ["", "5", "2.30", "2:75", "-3 s", "5 s 2 min", "soon", "2 s 5", "9" * 99]
)
def test_what_is_unclear_is_not_guessed(text):
    assert parse_time(text) is None


@given(st.text("0123456789:.,'\" hms-٣²", max_size=12))
def test_any_text_gives_a_time_or_none(text):
    assert (parse_time(text) or 0) >= 0
