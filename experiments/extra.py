"""Whether the `ml` extra is installed, told without importing it."""

from importlib.util import find_spec

from corpus.pipeline.errors import Refusal

HOW_TO_ADD = "In Tiercel's folder, run `uv sync --extra ml` or `pip install '.[ml]'`."


def is_installed() -> bool:
    return all(
        find_spec(name) for name in ("torch", "transformers", "accelerate", "uroman", "onnx")
    )


def require(what: str) -> None:
    if not is_installed():
        raise Refusal(f"{what} needs the `ml` extra, which is not installed. {HOW_TO_ADD}")
