"""Whether the `ml` and `synthesis` extras are installed, told without importing them."""

from importlib.util import find_spec

from corpus.pipeline.errors import Refusal

HOW_TO_ADD = "In Tiercel's folder, run `uv sync --extra ml` or `pip install '.[ml]'`."
HOW_TO_ADD_OMNIVOICE = (
    "In Tiercel's folder, run `uv sync --extra synthesis` or `pip install '.[synthesis]'`."
)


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
