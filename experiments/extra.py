"""Whether the `ml` and `synthesis` extras are installed, told without importing them."""

from importlib.util import find_spec

from corpus.pipeline.errors import Refusal

_HOW_TO_ADD = (
    "In a clone of Tiercel, run `uv sync --extra {0}` or `pip install '.[{0}]'`. "
    "For a wheel, put its file in place of the dot."
)
HOW_TO_ADD = _HOW_TO_ADD.format("ml")
HOW_TO_ADD_OMNIVOICE = _HOW_TO_ADD.format("synthesis")


def is_installed() -> bool:
    return all(
        find_spec(name) for name in ("torch", "transformers", "accelerate", "uroman", "onnx")
    )


def require(what: str) -> None:
    if not is_installed():
        raise Refusal(f"{what} needs the `ml` extra, which is not installed. {HOW_TO_ADD}")


def has_omnivoice() -> bool:
    return is_installed() and find_spec("omnivoice") is not None


def require_omnivoice(what: str) -> None:
    if not has_omnivoice():
        raise Refusal(
            f"{what} needs the `synthesis` extra, which is not installed. {HOW_TO_ADD_OMNIVOICE}"
        )
