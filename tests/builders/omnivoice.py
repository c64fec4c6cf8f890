"""A tiny random OmniVoice, with the real one's codebooks and frame rate."""

from tests.builders.recognisers import STACK

TAGS = ["denoise", "lang_start", "lang_end", "instruct_start", "instruct_end"]
TAGS += ["text_start", "text_end"]


def tiny_omnivoice(folder):
    """Its text tokens are bytes, and `en`."""
    import torch
    import transformers as hf
    from omnivoice import OmniVoice, OmniVoiceConfig
    from tokenizers.pre_tokenizers import ByteLevel

    unused = [f"x{number}" for number in range(800)]  # it looks audio tokens up as text too
    letters = {one: row for row, one in enumerate([*sorted(ByteLevel.alphabet()), "en", *unused])}
    tokenizer = hf.Qwen2Tokenizer(vocab=letters, merges=[("e", "n")])
    tokenizer.add_tokens([f"<|{tag}|>" for tag in TAGS], special_tokens=True)
    tokenizer.save_pretrained(folder)

    torch.manual_seed(0)
    llm = hf.Qwen3Config(vocab_size=len(tokenizer), num_key_value_heads=2, head_dim=16, **STACK)
    OmniVoice(OmniVoiceConfig(llm_config=llm)).save_pretrained(folder)
    _tiny_codec(folder / "audio_tokenizer")
    return str(folder)


def _tiny_codec(folder):
    import torch
    import transformers as hf

    ratios = [8, 5, 4, 2, 3]  # 25 frames a second
    acoustic = hf.DacConfig(
        encoder_hidden_size=2, decoder_hidden_size=32, hidden_size=8, downsampling_ratios=ratios
    )
    semantic = hf.HubertConfig(
        conv_dim=[8] * 7, num_conv_pos_embeddings=4, num_conv_pos_embedding_groups=2, **STACK
    )
    config = hf.HiggsAudioV2TokenizerConfig(
        target_bandwidths=[2],  # 8 codebooks
        codebook_dim=8,
        acoustic_model_config=acoustic,
        semantic_model_config=semantic,
    )

    codec = hf.HiggsAudioV2TokenizerModel(config)
    for name, weights in codec.state_dict().items():
        if name.endswith("codebook.embed"):
            torch.nn.init.normal_(weights, std=0.02)
        elif name.startswith("acoustic_decoder") and name.endswith("weight"):
            torch.nn.init.normal_(weights, std=0.15)
    codec.save_pretrained(folder)
    hf.DacFeatureExtractor(sampling_rate=24_000, hop_length=960).save_pretrained(folder)
