"""A pretrained BERT model as plain layers, which can be trained and exported a few at a time."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_polysynset.tagging.readers.runner import stack_rows


class Dense(nn.Module):
    """A linear map stored inputs first, as ONNX wants it and as a CPU multiplies it fastest."""

    def __init__(self, *parts: nn.Linear) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.cat([part.weight.data for part in parts]).T.contiguous())
        self.bias = nn.Parameter(torch.cat([part.bias.data for part in parts]))

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.addmm(self.bias, inputs.flatten(0, -2), self.weight).unflatten(
            0, inputs.shape[:-1]
        )


class Layer(nn.Module):
    def __init__(self, pretrained: nn.Module, heads: int) -> None:
        super().__init__()
        part = pretrained.get_submodule
        self.heads = heads
        self.attend = Dense(*(part(f"attention.self.{name}") for name in ("query", "key", "value")))
        self.gather = Dense(part("attention.output.dense"))
        self.first_norm = part("attention.output.LayerNorm")
        self.widen = Dense(part("intermediate.dense"))
        self.narrow = Dense(part("output.dense"))
        self.second_norm = part("output.LayerNorm")

    def forward(self, states: Tensor, mask: Tensor, wanted: Tensor | None = None) -> Tensor:
        """With `wanted`, return only the pieces that it marks, which spares a last layer work."""
        query, key, value = (
            self.attend(states).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        )
        heard = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        heard = heard.transpose(1, 2).flatten(2)
        if wanted is not None:
            states, heard = states[wanted], heard[wanted]
        states = self.first_norm(states + self.gather(heard))
        return self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))


class Transformer(nn.Module):
    def __init__(self, model: str, layers: int | None = None) -> None:
        """Load the first `layers` of `model`, a name on the hub or a folder."""
        from transformers import AutoModel, AutoTokenizer

        super().__init__()
        pretrained = AutoModel.from_pretrained(model)
        self.tokenizer_json: str = AutoTokenizer.from_pretrained(model).backend_tokenizer.to_str()
        embeddings = pretrained.embeddings
        self.pieces = embeddings.word_embeddings.weight.data
        self.places = (
            embeddings.position_embeddings.weight.data
            + embeddings.token_type_embeddings.weight.data[0]
        )
        self.norm = embeddings.LayerNorm
        heads = pretrained.config.num_attention_heads
        self.layers = nn.ModuleList(
            Layer(part, heads) for part in pretrained.encoder.layer[:layers]
        )

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        states = self.norm(self.pieces[ids] + self.places[: ids.shape[1]])
        for layer in self.layers:
            states = layer(states, mask)
        return states


def padded(rows: Sequence[np.ndarray]) -> tuple[Tensor, Tensor]:
    stacked, mask = stack_rows(rows)
    return torch.from_numpy(stacked), torch.from_numpy(mask)
