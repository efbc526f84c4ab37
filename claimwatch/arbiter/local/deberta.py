"""DeBERTa's forward pass, with the same weights and results as in transformers but faster on short texts.

The stock pass projects all 512 relative positions in every layer of every batch, copies them for each text, and
scores every token against all of them. Here they are projected once, and only those within reach are scored.
"""

from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention


def last_hidden_state(model: Any, batch: Any) -> Tensor:
    encoder, mask = model.deberta.encoder, batch["attention_mask"]
    hidden: Tensor = model.deberta.embeddings(input_ids=batch["input_ids"], mask=mask)
    span = encoder.position_buckets
    distances = (encoder.get_rel_pos(hidden)[0] + span).clamp(0, 2 * span - 1)
    reach = slice(int(distances.min()), int(distances.max()) + 1)
    padding = torch.where(mask.bool(), 0.0, -torch.inf).to(hidden.dtype)[:, None, None, :]
    for layer, positions in zip(encoder.layer, _positions(encoder), strict=True):
        attended = _attend(layer.attention.self, hidden, positions[..., reach], distances - reach.start, padding)
        hidden = layer.attention.output(attended, hidden)
        hidden = layer.output(layer.intermediate(hidden), hidden)
    return hidden


@cache
def _positions(encoder: Any) -> list[Tensor]:
    """For each layer, the relative positions as scaled keys and queries: [2, head, width, position]."""
    table = encoder.get_rel_embedding()
    projected = []
    for attention in (layer.attention.self for layer in encoder.layer):
        both = torch.stack([attention.key_proj(table), attention.query_proj(table)])
        by_head = both.view(2, len(table), attention.num_attention_heads, -1).permute(0, 2, 3, 1)
        projected.append((by_head * _scale(attention)).contiguous())
    return projected


def _attend(attention: Any, hidden: Tensor, positions: Tensor, distances: Tensor, padding: Tensor) -> Tensor:
    query, key, value = (
        project(hidden).unflatten(-1, (attention.num_attention_heads, -1)).transpose(1, 2)
        for project in (attention.query_proj, attention.key_proj, attention.value_proj)
    )
    shape = (*query.shape[:3], -1)
    to_position = torch.einsum("bhtw,hwp->bhtp", query, positions[0]).gather(-1, distances.expand(shape))
    from_position = torch.einsum("bhtw,hwp->bhtp", key, positions[1]).gather(-1, distances.T.expand(shape))
    bias = to_position + from_position.transpose(-1, -2) + padding
    mixed = scaled_dot_product_attention(query, key, value, attn_mask=bias, scale=_scale(attention))
    return mixed.transpose(1, 2).flatten(2)


def _scale(attention: Any) -> float:
    return float((3 * attention.attention_head_size) ** -0.5)
