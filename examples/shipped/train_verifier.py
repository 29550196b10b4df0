"""Rebuilds the verifier's adapter: python examples/shipped/train_verifier.py DATA OUT

DATA holds rel2text, dart, viggo and e2e, as `prince download` writes them. It needs the `test` extra.
Run again, it goes on after the last whole round.
"""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm
from verifier_data import training_pairs

from prince_fairseq.check.verifier.conversion import ADAPTER_NAME, SETTINGS_NAME, TOKENIZER_NAME
from prince_fairseq.store.files import files_hash, read_json
from prince_fairseq.store.hub import local_folder
from prince_fairseq.store.low_rank import DOWN, UP

BASE, RANK = "cross-encoder/nli-MiniLM2-L6-H768", 32
RATES = (1e-3, 1e-3, 7e-4)  # One for each round.
BATCH_TOKENS, MAX_TOKENS, SMOOTHING = 1536, 150, 0.03
FROZEN = ("embeddings", "layer.0.")  # No gradient has to reach them.


class Adapted:
    """RoBERTa's classifier with low-rank changes. Its last layer computes only the first token: all it uses."""

    def __init__(self, base: Path) -> None:
        self.config, weights = read_json(base / "config.json"), load_file(base / "model.safetensors")
        self.dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
        self.weights = {name.removeprefix("roberta."): weight.to(self.dtype) for name, weight in weights.items()}
        self.adapter: dict[str, Tensor] = {}
        for name, weight in weights.items():
            if weight.dim() == 2 and not any(part in name for part in FROZEN):
                layer, bound = name.removesuffix(".weight"), weight.shape[1] ** -0.5
                self.adapter[layer + DOWN] = torch.empty(RANK, weight.shape[1]).uniform_(-bound, bound).requires_grad_()
                self.adapter[layer + UP] = torch.zeros(len(weight), RANK, requires_grad=True)

    def _linear(self, name: str, rows: Tensor) -> Tensor:
        plain = functional.linear(rows, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])
        layer = name if name.startswith("classifier") else f"roberta.{name}"
        if layer + DOWN not in self.adapter:
            return plain
        down, up = (self.adapter[layer + part].to(self.dtype) for part in (DOWN, UP))
        return plain + functional.linear(functional.linear(rows, down), up)

    def _norm(self, name: str, rows: Tensor) -> Tensor:
        weight, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(rows, weight.shape, weight, bias, self.config["layer_norm_eps"])

    def __call__(self, ids: Tensor) -> Tensor:
        """The log-odds of entailment."""
        words, places, kinds = (
            self.weights[f"embeddings.{one}_embeddings.weight"] for one in ("word", "position", "token_type")
        )
        rows = self._norm("embeddings", words[ids] + places[2 : 2 + ids.shape[1]] + kinds[0])
        seen, layers = (ids != self.config["pad_token_id"])[:, None, None], self.config["num_hidden_layers"]
        for number in range(layers):
            at, asking = f"encoder.layer.{number}", rows[:, :1] if number == layers - 1 else rows
            heads = (
                self._linear(f"{at}.attention.self.{part}", source).unflatten(
                    2, (self.config["num_attention_heads"], -1)
                )
                for part, source in (("query", asking), ("key", rows), ("value", rows))
            )
            mixed = functional.scaled_dot_product_attention(*(one.transpose(1, 2).float() for one in heads), seen)
            mixed = self._linear(f"{at}.attention.output.dense", mixed.to(self.dtype).transpose(1, 2).flatten(2))
            rows = self._norm(f"{at}.attention.output", asking + mixed)
            wide = functional.gelu(self._linear(f"{at}.intermediate.dense", rows))
            rows = self._norm(f"{at}.output", rows + self._linear(f"{at}.output.dense", wide))
        logits = self._linear("classifier.out_proj", self._linear("classifier.dense", rows[:, 0]).tanh()).float()
        is_entailment = torch.arange(logits.shape[1]) == self.config["label2id"]["entailment"]
        return logits[:, is_entailment][:, 0] - logits[:, ~is_entailment].logsumexp(dim=1)


def batches_of(rows: Sequence[tuple[list[int], bool]], pad: int) -> Iterator[tuple[Tensor, Tensor]]:
    """Rows of about one length, in few shapes: each new shape costs oneDNN a kernel."""
    by_length: dict[int, list[tuple[list[int], bool]]] = {}
    for row in rows:
        by_length.setdefault(-(-len(row[0]) // 4) * 4, []).append(row)
    for length, group in by_length.items():
        for start in range(0, len(group), size := BATCH_TOKENS // length):
            ids, labels = zip(*group[start : start + size], strict=True)
            yield torch.tensor([one + [pad] * (length - len(one)) for one in ids]), torch.tensor(labels).float()


def train(model: Adapted, batches: list[tuple[Tensor, Tensor]], rate: float) -> None:
    optimizer = torch.optim.AdamW(model.adapter.values(), rate, (0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 40, 1 - step / len(batches)))
    typical, recent = sum(len(labels) for _, labels in batches) / len(batches), 0.7
    for ids, labels in (progress := tqdm(batches, unit=" updates", mininterval=20)):
        targets = labels * (1 - 2 * SMOOTHING) + SMOOTHING
        loss = functional.binary_cross_entropy_with_logits(model(ids), targets)
        (loss * (len(labels) / typical) ** 0.5).backward()
        torch.nn.utils.clip_grad_norm_(model.adapter.values(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        recent += (loss.item() - recent) / 50
        progress.set_postfix(loss=f"{recent:.3f}", refresh=False)


def train_round(number: int, base: Path, data: Path, out: Path) -> dict[str, int]:
    """Goes on from the adapter in `out`, and replaces it. It returns the number of pairs by source."""
    torch.manual_seed(1)
    model, tokenizer = Adapted(base), Tokenizer.from_file(str(base / TOKENIZER_NAME))
    tokenizer.no_padding()
    if number > 1:
        model.adapter = {name: one.float().requires_grad_() for name, one in load_file(out / ADAPTER_NAME).items()}
    pairs, sources = training_pairs(data, number)
    rows = [(tokenizer.encode(pair.premise, pair.claim).ids, pair.entails) for pair in pairs]
    rows = [row for row in rows if len(row[0]) <= MAX_TOKENS]
    print(f"Round {number}: {dict(sources)}; left out as too long: {len(pairs) - len(rows)}", flush=True)
    # Pairs that differ only in a fault lie side by side, and a batch should hold both.
    twos = [rows[start : start + 2] for start in range(0, len(rows), 2)]
    random.Random(1).shuffle(twos)
    batches = list(batches_of([row for two in twos for row in two], model.config["pad_token_id"]))
    random.Random(1).shuffle(batches)
    train(model, batches, RATES[number - 1])
    (out / ADAPTER_NAME).write_bytes(save({name: one.detach().half() for name, one in model.adapter.items()}))
    return sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    base, path = local_folder(BASE, ["model.safetensors", "config.json", TOKENIZER_NAME]), args.out / SETTINGS_NAME
    args.out.mkdir(parents=True, exist_ok=True)
    settings = {"base_model": BASE, "base_hash": files_hash(base / "model.safetensors"), "rank": RANK}
    rounds = read_json(path)["pairs"] if path.exists() else []
    while len(rounds) < len(RATES):
        rounds.append(train_round(len(rounds) + 1, base, args.data, args.out))
        path.write_text(json.dumps({**settings, "pairs": rounds}, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
