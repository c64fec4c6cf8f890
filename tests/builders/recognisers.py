"""Tiny random checkpoints, and a language of beeps that they can learn in a few steps."""

import json
from functools import partial

import numpy as np

from experiments.networks.training.examples import Example

RATE = 16_000
BEEP_SECONDS = 0.12
FRONT = {
    "conv_dim": (16, 16, 16),
    "conv_kernel": (32, 4, 5),
    "conv_stride": (16, 4, 5),
    "num_conv_pos_embeddings": 4,
    "num_conv_pos_embedding_groups": 2,
}
STACK = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 64,
}
WHISPER_SPECIALS = [
    "<|endoftext|>",
    "<|startoftranscript|>",
    "<|en|>",
    "<|fr|>",
    "<|haw|>",
    "<|translate|>",
    "<|transcribe|>",
    "<|startoflm|>",
    "<|startofprev|>",
    "<|nocaptions|>",
    "<|notimestamps|>",
]


def beeps(text, rate=RATE):
    """Each letter has a pitch of its own."""
    times = np.arange(round(BEEP_SECONDS * rate)) / rate
    pitches = [200 + ord(letter) * 617 % 3000 for letter in text]
    sounds = [np.sin(2 * np.pi * pitch * times) * np.hanning(len(times)) for pitch in pitches]
    return np.concatenate([[], *sounds]).astype(np.float32) * 0.3, rate


def example(text, language="mdw", name=None):
    seconds = len(text) * BEEP_SECONDS
    return Example(name or f"{language} {text}", language, text, seconds, partial(beeps, text))


def tiny_whisper(folder, window_seconds=30, is_multilingual=True):
    """Its tokens are bytes. Like the real one, it may not write `:`."""
    import torch
    import transformers as hf
    from tokenizers.pre_tokenizers import ByteLevel

    letters = {letter: row for row, letter in enumerate(sorted(ByteLevel.alphabet()))}
    tokenizer = hf.WhisperTokenizer(vocab=letters, merges=[])
    tokenizer.add_special_tokens({"extra_special_tokens": WHISPER_SPECIALS[1:]})
    tokenizer.add_tokens([f"<|{number * 0.02:.2f}|>" for number in range(4)])
    ids = tokenizer.get_added_vocab()

    tokens = dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id"], ids["<|endoftext|>"])
    tokens["decoder_start_token_id"] = ids["<|startoftranscript|>"]
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 64}
    config = hf.WhisperConfig(
        vocab_size=len(tokenizer),
        d_model=32,
        max_source_positions=window_seconds * 50,
        max_target_positions=48,
        suppress_tokens=None,
        begin_suppress_tokens=None,
        **{
            f"{side}_{name}": size
            for side in ("encoder", "decoder")
            for name, size in sizes.items()
        },
        **tokens,
    )
    torch.manual_seed(0)
    model = hf.WhisperForConditionalGeneration(config)

    languages = {
        "lang_to_id": {token: ids[token] for token in ("<|en|>", "<|fr|>", "<|haw|>")},
        "task_to_id": {task: ids[f"<|{task}|>"] for task in ("transcribe", "translate")},
    }
    model.generation_config = hf.GenerationConfig(
        max_length=48,
        is_multilingual=is_multilingual,
        no_timestamps_token_id=ids["<|notimestamps|>"],
        suppress_tokens=[letters[":"]],
        **(languages if is_multilingual else {}),
        **tokens,
    )
    extractor = hf.WhisperFeatureExtractor(chunk_length=window_seconds)
    return _saved(folder, model, hf.WhisperProcessor(extractor, tokenizer))


def tiny_ctc(folder, family="Wav2Vec2", has_head=True, **changes):
    """It spells in capitals, as wav2vec2-base-960h does."""
    import torch
    import transformers as hf

    tokens = ["<pad>", "<s>", "</s>", "<unk>", "|", *"ETAONIHSRDLUMWCFGYPBVK'XJQZ"]
    config = getattr(hf, f"{family}Config")(vocab_size=len(tokens), **FRONT | STACK | changes)
    torch.manual_seed(0)
    model = getattr(hf, f"{family}ForCTC" if has_head else f"{family}Model")(config)
    _saved(folder, model, hf.Wav2Vec2FeatureExtractor())

    if has_head:
        (folder / "vocab.json").write_text(json.dumps({one: row for row, one in enumerate(tokens)}))
        _saved(folder, hf.Wav2Vec2CTCTokenizer(str(folder / "vocab.json")))
    return str(folder)


def tiny_omnilingual(folder, **changes):
    """Its blank is `<s>`, not its padding."""
    import tokenizers
    import torch
    import transformers as hf

    specials = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    tokens = [*specials.values(), *" abcdefghijklmnopqrstuvwxyz"]
    letters = tokenizers.Tokenizer(tokenizers.models.Unigram([(one, 0.0) for one in tokens], 3))
    letters.decoder = tokenizers.decoders.Fuse()
    tokenizer = hf.ParakeetTokenizer(tokenizer_object=letters, **specials)

    audio = hf.OmniASRAudioConfig(**FRONT | STACK | changes)
    torch.manual_seed(0)
    model = hf.OmniASRForCTC(hf.OmniASRCTCConfig(vocab_size=len(tokens), audio_config=audio))
    return _saved(folder, model, hf.OmniASRCTCProcessor(hf.OmniASRFeatureExtractor(), tokenizer))


def _saved(folder, *parts):
    for part in parts:
        part.save_pretrained(folder)
    return str(folder)
