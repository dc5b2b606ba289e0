"""Fits the classifier to the sentences in this folder, and writes ../weights.

    pip install scikit-learn
    python crates/text/training/train.py

A model wrote and labelled the sentences. A line such as `[need]` labels those below it.
Features and vectors come from the Rust code, through the example `features`.
"""

import json
import random
import struct
import subprocess
import zlib
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

HERE = Path(__file__).parent
LABELS = ["need", "name", "home", "employer", "fact", "preference", "order", "passing", "nothing"]
OTHER_LANGUAGES = "other-languages.txt"
ASKS = "?\uff1f\u061f"
# Said before sentences of every label, so that they come to mean nothing.
ASIDES = [
    "by the way, ",
    "btw ",
    "also, ",
    "oh and ",
    "actually, ",
    "well, ",
    "honestly ",
    "you know, ",
    "ok so ",
    "anyway, ",
    "yes, ",
    "no, ",
    "hmm, ",
    "fyi ",
    "that reminds me, ",
    "speaking of which, ",
    "speaking of plans, ",
    "talking of new things, ",
    "on a different note, ",
]


class Example(NamedTuple):
    text: str
    label: int
    english: bool


def examples() -> list[Example]:
    """Each sentence as written, as a tidy writer would put it, and sometimes after an aside."""
    found = []
    for path in sorted(HERE.glob("*.txt")):
        english, label = path.name != OTHER_LANGUAGES, -1
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("[") and line[1:-1] in LABELS:
                label = LABELS.index(line[1:-1])
            elif line and not line.startswith("#"):
                found += [Example(text, label, english) for text in styles(line, english)]
    return found + joined([example for example in found if example.english])


def joined(english: list[Example]) -> list[Example]:
    """Long sentences made of two. A clause that is nothing leaves the other's label as it is."""
    chance = random.Random(0)
    clauses = [each for each in english if each.text[0].islower() or each.text.startswith("I ")]
    clauses = [each for each in clauses if each.text.count(" ") >= 3 and each.text[-1].isalnum()]
    idle = [each.text for each in clauses if LABELS[each.label] == "nothing"]
    found = []
    for each in chance.sample(clauses, len(clauses) // 2):
        first, second = chance.sample([each.text, chance.choice(idle)], 2)
        found.append(each._replace(text=first + chance.choice([", ", "; ", ", and "]) + second))
    return found


def styles(line: str, english: bool) -> list[str]:
    chance = random.Random(zlib.crc32(line.encode()))
    stop = "。" if "\u3040" <= line[-1] <= "\u9fff" else chance.choice("...!")
    tidy = line[0].upper() + line[1:] + ("" if line[-1] in ASKS + ".!" else stop)
    texts = [line.rstrip(ASKS) if chance.random() < 0.5 else line, tidy]
    if english and chance.random() < 0.4:
        texts.append(chance.choice(ASIDES) + line + chance.choice(["", tidy[len(line) :]]))
    return texts


def read(texts: list[str], model: str | None) -> list[dict[str, Any]]:
    command = ["cargo", "run", "--quiet", "--example", "features", "--", *filter(None, [model])]
    lines = "\n".join(texts).encode()
    output = subprocess.run(command, input=lines, stdout=subprocess.PIPE, check=True, cwd=HERE)
    return [json.loads(line) for line in output.stdout.splitlines()]


def fit(inputs: Any, labels: list[int], freedom: float) -> tuple[Any, Any]:
    """A row of weights for each input, and the biases."""
    # Other languages are a small part of the sentences, and no small part of the world.
    balance = "balanced" if len(set(labels)) == 2 else None
    model = LogisticRegression(C=freedom, max_iter=1000, class_weight=balance).fit(inputs, labels)
    weights, biases = model.coef_.T, model.intercept_
    if len(biases) == 1:
        return np.hstack([-weights, weights]) / 2, np.hstack([-biases, biases]) / 2
    return weights, biases


def write(name: str, width: int, numbers: Any, rows: bytes = b"") -> None:
    """Writes the format that src/classify/linear.rs describes."""
    head = struct.pack("<I", width) + np.hstack(numbers).astype("<f4").tobytes()
    (HERE.parent / "weights" / f"{name}.bin").write_bytes(head + rows)


def fit_vectors(name: str, model: str, chosen: list[Example]) -> None:
    vectors = np.array([row["vector"] for row in read([each.text for each in chosen], model)])
    weights, biases = fit(vectors, [each.label for each in chosen], 5)
    write(name, len(weights), [0, biases, weights.ravel()])


def fit_features(name: str, features: list[list[int]], labels: list[int], freedom: float) -> None:
    counts = Counter(key for row in features for key in row)
    keys = sorted(key for key, count in counts.items() if count >= 3)
    column = {key: place for place, key in enumerate(keys)}
    inputs = sparse.lil_matrix((len(features), len(keys)))
    for place, row in enumerate(features):
        inputs[place, [column[key] for key in row if key in column]] = max(len(row), 1) ** -0.5
    weights, biases = fit(inputs.tocsr(), labels, freedom)
    scale = np.abs(weights).max() / 127
    rows = zip(keys, np.round(weights / scale).astype("i1"), strict=True)
    write(name, 0, [scale, biases], b"".join(struct.pack("<I", k) + w.tobytes() for k, w in rows))


def main() -> None:
    every = examples()
    rows = read([each.text for each in every], None)
    fit_features("words", [row["wording"] for row in rows], [each.label for each in every], 20)
    foreign = [int(not each.english) for each in every]
    fit_features("language", [row["spelling"] for row in rows], foreign, 100)
    fit_vectors("minilm", "all-MiniLM-L6-v2", [each for each in every if each.english])
    fit_vectors("multilingual", "multilingual", every)


if __name__ == "__main__":
    main()
