"""Trains a network for `makeready.language.tagger`."""

import random
from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from makeready.language.spans import words
from makeready.language.tagger import spoken
from makeready.models.local import DIMENSIONS, letter_case, word_pieces
from training.encoder import Encoder
from training.examples import Marked

BATCH = 16
RATE, HEAD_RATE = 9e-4, 2e-3
"""The encoder learns more slowly than the new layers, so that it keeps what it knows of words."""
ENTRY = 256
HIDDEN_WORDS = 0.06
"""Hiding words makes it learn from their neighbours, as it must for words that it has never seen."""
FIRST, LAST, HIDDEN = 101, 102, 103

pieces_of = cache(word_pieces)


def encoded(marked: Marked, names: Sequence[str], chance: random.Random) -> tuple[torch.Tensor, ...]:
    """Each piece with its case and its word; and each word's label, and whether it starts a stretch."""
    text = "".join(said for _, said in marked)
    stretch_at = [number for number, (_, said) in enumerate(marked) for _ in said]
    spans = words(text)
    tokens, stretches = [span.of(text) for span in spans], [stretch_at[span.start] for span in spans]
    labels = [names.index(marked[number][0]) for number in stretches]
    starts = [
        position == 0 or (number != stretches[position - 1] and bool(labels[position] or labels[position - 1]))
        for position, number in enumerate(stretches)
    ]
    pieces = [
        [HIDDEN] if len(token) > 3 and chance.random() < HIDDEN_WORDS else pieces_of(spoken(token)) for token in tokens
    ]
    owners = [-1, *(place for place, own in enumerate(pieces) for _ in own), -1]
    ids = [FIRST, *chain.from_iterable(pieces), LAST]
    cases = [0, *(letter_case(tokens[place]) for place in owners[1:-1]), 0]
    return tuple(map(torch.tensor, (ids, cases, owners, labels, starts)))


class Network(nn.Module):
    def __init__(self, labels: int) -> None:
        super().__init__()
        self.encoder = Encoder()
        self.entry, self.exit = nn.Linear(DIMENSIONS, ENTRY), nn.Linear(ENTRY, labels + 1)
        self.dropout = nn.Dropout(0.15)

    def forward(self, pieces: torch.Tensor, cases: torch.Tensor, owners: torch.Tensor) -> torch.Tensor:
        shares = functional.normalize((owners[:, None] == torch.arange(owners.max() + 1)[:, None]).float(), 1, dim=2)
        return self.exit(self.dropout(self.entry(self.dropout(shares @ self.encoder(pieces, cases))).relu()))

    def arrays(self) -> dict[str, torch.Tensor]:
        head = {"entry": self.entry.weight.T, "exit": self.exit.weight.T}
        return self.encoder.arrays() | head | {"entry_bias": self.entry.bias, "exit_bias": self.exit.bias}


def _loss(network: Network, batch: list[tuple[torch.Tensor, ...]], group: torch.Tensor) -> torch.Tensor:
    columns = zip(zip(*batch, strict=True), (0, 0, -1, -1, 0), strict=True)
    *inputs, labels, starts = (pad_sequence(column, True, padding) for column, padding in columns)
    real = labels >= 0
    logits, labels = network(*inputs)[real], labels[real]
    by_label = logits[:, :-1].log_softmax(1)
    by_group = torch.where(group[labels], by_label[:, group].logsumexp(1), by_label[:, ~group].logsumexp(1))
    loss = functional.cross_entropy(logits[:, :-1], labels, label_smoothing=0.005) - by_group.mean()
    return loss + 2 * functional.binary_cross_entropy_with_logits(logits[:, -1], starts[real].float())


def fit(examples: list[Marked], labels: dict[str, bool], file: Path) -> None:
    """One pass over the examples. `labels` are in two groups, and to mistake the group costs most."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    chance, network, group = random.Random(0), Network(len(labels)), torch.tensor(list(labels.values()))
    # Examples of like length go together, so that little is padding.
    rows = sorted((encoded(example, list(labels), chance) for example in examples), key=lambda row: len(row[0]))
    batches = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
    chance.shuffle(batches)
    groups = network.encoder.parameters(), chain(network.entry.parameters(), network.exit.parameters())
    optimizer = torch.optim.AdamW([{"params": own} for own in groups], weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, [RATE, HEAD_RATE], len(batches), pct_start=0.08)
    losses = []
    for done, batch in enumerate(batches, 1):
        optimizer.zero_grad()
        (loss := _loss(network, batch, group)).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
        if done % 100 == 0:
            print(f"{done} of {len(batches)} batches; loss {np.mean(losses[-100:]):.2f}", flush=True)
    np.savez_compressed(file, **{name: own.detach().half().numpy() for name, own in network.arrays().items()})
