"""A stand-in for your own embedding service: it counts words."""

import re
import zlib

_DIMENSIONS = 512


class Embedder:
    is_down = False

    def __call__(self, text: str) -> list[float]:
        if self.is_down:
            raise ConnectionError("the embedding service is down")
        vector = [0.0] * _DIMENSIONS
        for word in re.findall(r"\w+", text.lower()) or [text]:
            vector[zlib.crc32(word.encode()) % _DIMENSIONS] += 1
        return vector
