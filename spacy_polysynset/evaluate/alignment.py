"""Alignment error rate (Och and Ney 2003)."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

Link = tuple[int, int]


class GoldLinks(NamedTuple):
    """People's links for one sentence pair. Every sure link is possible too."""

    sure: set[Link]
    possible: set[Link]


def parse_links(line: str, first: int = 0) -> GoldLinks:
    """Read sure (`1-2`) and possible (`1p2`) links whose positions count from `first`."""
    links = GoldLinks(set(), set())
    for source, kind, target in re.findall(r"(\d+)([-p])(\d+)", line):
        link = int(source) - first, int(target) - first
        links.possible.add(link)
        if kind == "-":
            links.sure.add(link)
    return links


def count_matches(predicted: Iterable[Iterable[Link]], gold: Iterable[GoldLinks]) -> np.ndarray:
    """Per sentence pair: links predicted, sure, predicted and sure, predicted and possible."""
    return np.array(
        [
            (len(links), len(sure), len(links & sure), len(links & possible))
            for links, (sure, possible) in zip(map(set, predicted), gold, strict=True)
        ]
    ).reshape(-1, 4)


def alignment_scores(matches: np.ndarray) -> dict[str, float]:
    """Error rate, precision and recall in percent, over rows from `count_matches`."""
    predicted, sure, sure_found, possible_found = matches.sum(axis=0).tolist()
    return {
        "aer": 100 - 100 * (sure_found + possible_found) / max(predicted + sure, 1),
        "precision": 100 * possible_found / max(predicted, 1),
        "recall": 100 * sure_found / max(sure, 1),
    }
