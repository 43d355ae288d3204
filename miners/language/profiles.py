"""Profiles of each language's most frequent character n-grams, and two ways to compare a text with them."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ingest.text.words import Keys, Numbers

FILE = Path(__file__).with_name("data") / "profiles.npz"
SCALE = 10_000_000
"""A profile's counts are those of a text of this many n-grams."""
UNSEEN = 5.0
"""The count that the likelihood assumes for an n-gram that a profile lacks."""
THIN = frozenset(
    ["af", "az", "be", "cy", "eo", "et", "eu", "ga", "gl", "hy", "ka", "kk", "ne", "nn", "sq", "sr", "sw", "th"]
)
"""The languages whose profiles come from a few thousand words."""
RARE = frozenset(
    re.findall(
        r"\w+",
        """aa ab ace ak am ay bi bo br ceb chr co crh crs dv dz fj fo fuv fy gd gn gu gv ha haw hmn ht ia ig iu jv kab
        kha kl km kn ks ku ky la lb lg lij ln lo mfe mg mi ml mn mr mt my nr nso ny oc om pa ps qu rm rn rw sa sco sd se
        sg si sm sn so ss st su te tg ti tk tn to ts tt ug uz ve vec wa war wo xh yi yo za zu""",
    )
)
"""Those with still less, for most only the Universal Declaration of Human Rights. Lin's measure leaves them out."""


@dataclass(frozen=True)
class Profiles:
    """An entry for each n-gram of each language's profile, in the order of the n-grams' hashes."""

    languages: tuple[str, ...]
    keys: Keys
    owners: NDArray[np.uint8]
    log_counts: NDArray[np.float16]
    log_sums: Numbers

    def similarity(self, keys: Keys, counts: Numbers) -> dict[str, float]:
        """Lin's measure of a text against each profile: 2·Σ log(c₁+c₂) / (Σ log c₁ + Σ log c₂)."""
        owners, ours, logs = self._shared(keys, counts)
        common = np.bincount(owners, np.log(ours + np.exp(logs)), len(self.languages))
        scores = zip(self.languages, (2 * common / (np.log(counts).sum() + self.log_sums)).tolist(), strict=True)
        return {language: score for language, score in scores if language not in RARE}

    def likelihood(self, keys: Keys, counts: Numbers) -> dict[str, float]:
        """The logarithm of a text's probability under each profile, but for a term that is the same for all."""
        owners, ours, logs = self._shared(keys, counts)
        scores = np.bincount(owners, ours * (logs - np.log(UNSEEN)), len(self.languages))
        return dict(zip(self.languages, scores.tolist(), strict=True))

    def _shared(self, keys: Keys, counts: Numbers) -> tuple[NDArray[np.uint8], Numbers, Numbers]:
        """For each entry whose n-gram the text has: its language, the text's count, and its own count's logarithm."""
        starts = np.searchsorted(self.keys, keys)
        sizes = np.searchsorted(self.keys, keys, "right") - starts
        entries = np.arange(sizes.sum()) + np.repeat(starts - (sizes.cumsum() - sizes), sizes)
        return self.owners[entries], np.repeat(counts, sizes), self.log_counts[entries].astype(np.float64)


@cache
def load() -> Profiles:
    with np.load(FILE) as arrays:
        languages = tuple(arrays["languages"].tolist())
        return Profiles(languages, arrays["keys"], arrays["owners"], arrays["log_counts"], arrays["log_sums"])
