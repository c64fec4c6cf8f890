"""Whisper's decoder, over just the tokens that it may use."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from transformers import EncoderDecoderCache

from experiments.networks.recognisers.whisper.hearing import Heard


class Speller(nn.Module):
    """Its tokens go by their rows in `table`. A language needs a few thousand of the 51,865."""

    def __init__(self, model: Any, tokens: Iterable[int]) -> None:
        super().__init__()
        self.decoder = model.model.decoder
        self.tokens = sorted(set(tokens))
        self.row_of = {token: row for row, token in enumerate(self.tokens)}
        self.table = nn.Parameter(self.decoder.embed_tokens.weight.detach()[self.tokens])
        self.end = self.row_of[model.config.eos_token_id]  # text lies before it, and prompts after

        # Stock Whisper begins with neither the end nor a lone space. Fine-tuning allows the space.
        barred = model.generation_config.begin_suppress_tokens or ()
        self.never_first = [self.end, *(self.row_of[one] for one in barred if one in self.row_of)]

    def rows(self, tokens: Iterable[int]) -> Tensor:
        return torch.tensor([self.row_of[token] for token in tokens], device=self.table.device)

    def forward(
        self, rows: Tensor, heard: Heard, cache: EncoderDecoderCache | None = None
    ) -> Tensor:
        """The state after each token. With tokens in `cache` already, it takes one at a time."""
        first = cache.get_seq_length() if cache is not None else 0
        places = self.decoder.embed_positions.weight[first : first + rows.shape[1]]

        states: Tensor = nn.functional.embedding(rows, self.table) + places
        for layer in self.decoder.layers:  # with no mask, its attention to itself is causal
            states = layer(
                states, None, heard.frames, encoder_attention_mask=heard.bias, cache=cache
            )
        normed: Tensor = self.decoder.layer_norm(states)
        return normed

    def scores(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.table).float()

    def write_back(self) -> None:
        self.decoder.embed_tokens.weight.data[self.tokens] = self.table.data
