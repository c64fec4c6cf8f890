"""A CTC model in two parts: one that is frozen and hears each clip alone, and one that learns.

Padding never reaches the first part, whose norms would take it for sound.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from corpus.pipeline.audio.samples import Samples
from corpus.pipeline.errors import Refusal


class Layers(nn.Module):
    """For a family whose insides are not known here. Only its input features can be kept."""

    head_name = "lm_head"

    def __init__(self, model: Any, extractor: Any) -> None:
        super().__init__()
        self.model, self.extractor = model, extractor

    @property
    def head(self) -> Any:
        return getattr(self.model, self.head_name)

    @property
    def depth(self) -> int:
        return int(self.model.config.num_hidden_layers)

    def prepare(self, frozen: int, kept: int | None) -> None:
        """Thaw what is to learn."""
        if frozen or kept:
            family = self.model.config.model_type
            raise Refusal(f"The layers of a {family} model cannot be frozen or dropped.")

        self.model.requires_grad_(True)
        if hasattr(self.model, "freeze_feature_encoder"):
            self.model.freeze_feature_encoder()

    def frame_count(self, samples: int) -> int:
        hop = 320 if "input_features" in self.extractor.model_input_names else 1  # 20 ms
        return int(self.model._get_feat_extract_output_lengths(torch.tensor(samples // hop)))

    def features(self, samples: Samples) -> Tensor:
        """What the frozen part makes of a clip, with a row for each moment."""
        given = self.extractor(
            samples, sampling_rate=self.extractor.sampling_rate, return_tensors="pt"
        )
        values: Tensor = given[self.extractor.model_input_names[0]][0]
        return values

    def forward(self, clips: Sequence[Tensor]) -> tuple[Tensor, list[int]]:
        """Scores by clip, frame and row; and each clip's number of frames."""
        scores = [self._alone(clip[None].to(self.model.device)) for clip in clips]
        return pad_sequence(scores, batch_first=True), [len(one) for one in scores]

    def _alone(self, clip: Tensor) -> Tensor:
        config = self.model.config
        masks = getattr(config, "apply_spec_augment", False)
        frames = clip.shape[1] if clip.ndim == 3 else self.frame_count(clip.shape[1])
        config.apply_spec_augment = masks and frames > config.mask_time_length  # or it raises
        try:
            scores: Tensor = self.model(clip).logits[0]
        finally:
            config.apply_spec_augment = masks
        return scores


class Stacked(Layers):
    """Convolutions over the waveform, then a stack of transformer layers."""

    frozen = 0
    front: Any
    stack: Any
    config: Any

    @property
    def depth(self) -> int:
        return len(self.stack)

    def prepare(self, frozen: int, kept: int | None) -> None:
        del self.stack[kept or self.depth :]
        self.config.num_hidden_layers, self.frozen = self.depth, frozen

        self.model.requires_grad_(not frozen)
        for module in [*self.stack[frozen:], *self._top(), self.head]:
            module.requires_grad_(True)
        self.front.requires_grad_(False)

    def frame_count(self, samples: int) -> int:
        for kernel, stride in zip(self.config.conv_kernel, self.config.conv_stride, strict=True):
            samples = (samples - kernel) // stride + 1
        return samples

    def features(self, samples: Samples) -> Tensor:
        was_training = self.training
        self.eval()

        frames = super().features(samples).reshape(1, 1, -1).to(self.model.device)
        for layer in self.front:
            frames = layer(frames)
        frames = frames.transpose(1, 2)

        if self.frozen:
            frames = self._entered(frames, None)
            for layer in self.stack[: self.frozen]:
                frames = layer(frames)
        self.train(was_training)
        return frames[0]

    def forward(self, clips: Sequence[Tensor]) -> tuple[Tensor, list[int]]:
        lengths = [len(clip) for clip in clips]
        frames = pad_sequence(list(clips), batch_first=True).to(self.model.device)
        is_sound = (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).to(frames.device)

        if not self.frozen:
            frames = self._entered(frames, is_sound)
        mask = torch.where(is_sound, 0.0, -torch.inf)[:, None, None]
        # Above frozen layers there may be only two or three, too few to do without one.
        skipped = self.config.layerdrop if self.training and not self.frozen else 0
        for layer in self.stack[self.frozen :]:
            if torch.rand(()) >= skipped:
                frames = layer(frames, attention_mask=mask)

        for module in self._top():
            frames = module(frames)
        return self.head(frames), lengths

    def _entered(self, frames: Tensor, is_sound: Tensor | None) -> Tensor:
        """From the front's frames to the first layer's."""
        raise NotImplementedError

    def _top(self) -> list[nn.Module]:
        """Between the last layer and the head."""
        raise NotImplementedError


class Wav2Vec(Stacked):
    """wav2vec 2.0 with XLS-R and MMS, and HuBERT."""

    def __init__(self, model: Any, extractor: Any) -> None:
        super().__init__(model, extractor)
        self.config = model.config
        self.front = model.base_model.feature_extractor.conv_layers
        self.stack = model.base_model.encoder.layers

    def _entered(self, frames: Tensor, is_sound: Tensor | None) -> Tensor:
        base, encoder = self.model.base_model, self.model.base_model.encoder
        projected = base.feature_projection(frames)
        frames = projected[0] if isinstance(projected, tuple) else projected

        if is_sound is not None:
            if frames.shape[1] > self.config.mask_time_length:
                frames = base._mask_hidden_states(frames, attention_mask=is_sound)
            frames = frames * is_sound[..., None]

        frames = frames + encoder.pos_conv_embed(frames)
        if not self.config.do_stable_layer_norm:
            frames = encoder.layer_norm(frames)
        entered: Tensor = encoder.dropout(frames)
        return entered

    def _top(self) -> list[nn.Module]:
        norm = (
            [self.model.base_model.encoder.layer_norm] if self.config.do_stable_layer_norm else []
        )
        return [*norm, self.model.dropout]


class Omnilingual(Stacked):
    head_name = "ctc_head"

    def __init__(self, model: Any, extractor: Any) -> None:
        super().__init__(model, extractor)
        self.tower = model.model.audio_tower
        self.config = model.config.audio_config
        self.front = self.tower.subsampling.conv_layers
        self.stack = self.tower.layers
        self.dropout = nn.Dropout(self.config.hidden_dropout).train(model.training)

    def _entered(self, frames: Tensor, is_sound: Tensor | None) -> Tensor:
        frames = self.tower.subsampling.projection(self.tower.subsampling.layer_norm(frames))
        if is_sound is not None:
            frames = frames * is_sound[..., None]
        entered: Tensor = self.tower.encode_positions(frames)
        return entered

    def _top(self) -> list[nn.Module]:
        return [self.tower.layer_norm, self.dropout]


def layers_of(model: Any, extractor: Any) -> Layers:
    family = model.config.model_type
    if family == "omniasr_ctc":
        return Omnilingual(model, extractor).eval()
    if family in ("wav2vec2", "hubert") and not getattr(model.config, "add_adapter", False):
        return Wav2Vec(model, extractor).eval()
    if hasattr(model, Layers.head_name):
        return Layers(model, extractor).eval()
    raise Refusal(f"A {family} model is not supported. Choose Whisper or a wav2vec 2.0 model.")
