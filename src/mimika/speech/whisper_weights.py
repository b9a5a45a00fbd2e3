"""OpenAI's Whisper weights, as they are on the hub, rewritten for CTranslate2.

CTranslate2's own converter would need torch and transformers, which take gigabytes.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from mimika.speech.extras import need

COPIED = ("tokenizer.json", "preprocessor_config.json")
FILES = ("config.json", "generation_config.json", *COPIED, "model.safetensors")

_TIME_STEP = 0.02  # seconds between the tokens for times, which older tokenizers leave out


def convert(source: Path, target: Path) -> None:
    """Write to the folder `target` the model whose `FILES` are in `source`, in 8 bits."""
    config, generation = (json.loads((source / name).read_bytes()) for name in FILES[:2])
    spec = need("ctranslate2.specs", "transcribe").WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    _place_weights(spec, need("safetensors.numpy", "transcribe").load_file(source / FILES[-1]))

    tokenizer = need("tokenizers", "transcribe").Tokenizer.from_file(str(source / COPIED[0]))
    tokens = [tokenizer.id_to_token(index) for index in range(tokenizer.get_vocab_size())]
    tokens += [f"<|{step * _TIME_STEP:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())

    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    for name in COPIED:
        shutil.copyfile(source / name, target / name)


def _place_weights(spec: Any, weights: dict[str, Any]) -> None:
    def linear(layer: Any, *names: str) -> None:
        """Several layers that read the same input become one. A key's has no bias."""
        matrices = [weights[f"model.{name}.weight"] for name in names]
        zeros = np.zeros(len(matrices[0]), matrices[0].dtype)
        layer.weight = np.concatenate(matrices)
        layer.bias = np.concatenate([weights.get(f"model.{name}.bias", zeros) for name in names])

    def norm(layer: Any, name: str) -> None:
        layer.gamma, layer.beta = weights[f"model.{name}.weight"], weights[f"model.{name}.bias"]

    def attention(block: Any, name: str, *groups: str) -> None:
        for layer, group in zip(block.linear, [*groups, "out"], strict=True):
            linear(layer, *(f"{name}.{part}_proj" for part in group.split()))
        norm(block.layer_norm, f"{name}_layer_norm")

    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    embeddings = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings
    for half, stack in {"encoder": spec.encoder, "decoder": spec.decoder}.items():
        stack.position_encodings.encodings = weights[f"model.{half}.embed_positions.weight"]
        norm(stack.layer_norm, f"{half}.layer_norm")
        for index, layer in enumerate(stack.layer):
            name = f"{half}.layers.{index}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v")
            if half == "decoder":
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
