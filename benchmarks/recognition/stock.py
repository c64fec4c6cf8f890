"""The recipes of transformers' own examples. Preparing the features is not timed."""

import tempfile
from collections.abc import Sequence
from typing import Any

import transformers as hf

from benchmarks.recognition.clock import Times, now
from corpus.pipeline.training.settings import TrainingSettings
from experiments.networks.training.examples import Example

RATE = 16_000
_PARTS = 2  # of a sorted batch, so that a few clips need as little padding as a corpus would


class _Stopwatch(hf.TrainerCallback):  # type: ignore[misc]
    def on_epoch_begin(self, *_: Any, **__: Any) -> None:
        self.began = now()

    def on_epoch_end(self, *_: Any, **__: Any) -> None:
        self.taken = now() - self.began


def train_whisper(folder: str, examples: Sequence[Example], settings: TrainingSettings) -> Times:
    processor: Any = hf.WhisperProcessor.from_pretrained(folder, language="en", task="transcribe")
    model = hf.WhisperForConditionalGeneration.from_pretrained(folder)

    def collate(rows: list[dict[str, Any]]) -> Any:
        batch = _padded(processor, rows, "input_features")
        batch["labels"] = batch["labels"][:, 1:]  # the model puts the first token back
        return batch

    rows = _rows(processor, examples, "input_features")
    options = {"per_device_train_batch_size": settings.batch_size}
    return _epoch(hf.Seq2SeqTrainer, hf.Seq2SeqTrainingArguments, model, rows, collate, options)


def train_ctc(
    folder: str, examples: Sequence[Example], settings: TrainingSettings, is_sorted: bool
) -> Times:
    """Letters that the model lacks become its unknown token, which takes the same time."""
    processor: Any = hf.AutoProcessor.from_pretrained(folder)
    model = hf.AutoModelForCTC.from_pretrained(folder, ctc_loss_reduction="mean")
    model.freeze_feature_encoder()
    model.base_model.masked_spec_embed.data.zero_()

    layers = model.base_model.encoder.layers
    del layers[settings.kept_layers or len(layers) :]
    if settings.frozen_layers:
        model.base_model.requires_grad_(False)
        layers[settings.frozen_layers :].requires_grad_(True)

    def collate(rows: list[dict[str, Any]]) -> Any:
        return _padded(processor, rows, "input_values")

    rows = _rows(processor, examples, "input_values")
    options: dict[str, Any] = {"per_device_train_batch_size": settings.batch_size}
    if is_sorted:  # as by `group_by_length`, which would not sort so few
        rows.sort(key=lambda row: len(row["input_values"]))
        options = {
            "per_device_train_batch_size": (settings.batch_size or 0) // _PARTS,
            "gradient_accumulation_steps": _PARTS,
            "train_sampling_strategy": "sequential",
        }
    return _epoch(hf.Trainer, hf.TrainingArguments, model, rows, collate, options)


def transcribe(
    folder: str, examples: Sequence[Example], batch_size: int
) -> tuple[list[str], Times]:
    """Whisper decodes greedily, as Tiercel does, and not with the pipeline's five beams."""
    pipeline = hf.pipeline("automatic-speech-recognition", folder, device="cpu")
    is_whisper = pipeline.model.config.model_type == "whisper"
    options: dict[str, Any] = {"generate_kwargs": {"num_beams": 1}} if is_whisper else {}

    began = now()
    sounds = [example.samples(RATE) for example in examples]
    results: Any = pipeline(sounds, batch_size=batch_size, **options)
    return [result["text"].strip() for result in results], now() - began


def _rows(processor: Any, examples: Sequence[Example], key: str) -> list[dict[str, Any]]:
    return [
        {
            key: processor.feature_extractor(one.samples(RATE), sampling_rate=RATE)[key][0],
            "labels": processor.tokenizer(one.text).input_ids,
        }
        for one in examples
    ]


def _padded(processor: Any, rows: list[dict[str, Any]], key: str) -> Any:
    batch = processor.feature_extractor.pad([{key: row[key]} for row in rows], return_tensors="pt")
    texts = [{"input_ids": row["labels"]} for row in rows]
    labels = processor.tokenizer.pad(texts, return_tensors="pt", return_attention_mask=True)
    batch["labels"] = labels.input_ids.masked_fill(labels.attention_mask == 0, -100)
    return batch


def _epoch(
    trainer: Any, arguments: Any, model: Any, rows: list[Any], collate: Any, options: dict[str, Any]
) -> Times:
    stopwatch = _Stopwatch()
    with tempfile.TemporaryDirectory() as folder:
        given = arguments(
            folder,
            num_train_epochs=1,
            learning_rate=1e-5,
            use_cpu=True,
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
            **options,
        )
        run = trainer(model, given, collate, rows, callbacks=[stopwatch])
        run.remove_callback(hf.PrinterCallback)
        run.train()
    return stopwatch.taken
