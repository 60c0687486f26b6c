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


def error_rate(sums: np.ndarray) -> np.ndarray:
    """The error rate, from 0 to 1, given the column sums of `count_matches`."""
    predicted, sure, sure_found, possible_found = sums
    return 1 - (sure_found + possible_found) / (predicted + sure)
