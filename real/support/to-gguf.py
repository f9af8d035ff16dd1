"""Converts a SmolLM2 checkpoint to GGUF: python to-gguf.py CHECKPOINT_FOLDER OUT_FILE

llama.cpp's own converter handles every architecture, but needs PyTorch and is not in conda-forge's package.
"""
import json
import sys
from pathlib import Path

import gguf
from gguf.utility import SafetensorsLocal

checkpoint, out = map(Path, sys.argv[1:])
config = json.loads((checkpoint / "config.json").read_bytes())
tokenizer = json.loads((checkpoint / "tokenizer.json").read_bytes())
writer = gguf.GGUFWriter(out, "llama")


def add_shape():
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_vocabulary():
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(checkpoint, load_merges=True).add_to_gguf(writer)


def interleave(weights, heads):
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbouring rows."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def add_weights():
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    q8 = gguf.GGMLQuantizationType.Q8_0
    for source, tensor in SafetensorsLocal(checkpoint / "model.safetensors").tensors.items():
        weights = gguf.dequantize(tensor.mmap_bytes(), gguf.GGMLQuantizationType[tensor.dtype]).reshape(tensor.shape)
        if source.endswith("q_proj.weight"):
            weights = interleave(weights, config["num_attention_heads"])
        if source.endswith("k_proj.weight"):
            weights = interleave(weights, config["num_key_value_heads"])
        name = names.get_name(source, try_suffixes=[".weight"])
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            writer.add_tensor(name, gguf.quantize(weights, q8), raw_dtype=q8)


add_shape()
add_vocabulary()
add_weights()
writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
