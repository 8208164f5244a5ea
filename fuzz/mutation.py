"""Mutations of text by line, token and byte, and of JSON values by node."""

import json
import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from random import Random
from typing import Any

_TOKEN = re.compile(r'"[^"\n]*"|\d+(?:[./]\d+)?|\w+|<->|->|<-|--|.', re.DOTALL)
_CLASS_PATTERNS = {"number": r"\d", "string": '".', "name": r"[A-Z]|\w$", "word": r"\w"}
_BOUNDARY_TOKENS = {
    "number": "0 1 2 -1 0.0 1/0 1/3 00 1e999 1e-999 1e308 1e-320 nan inf 99999999999999999999 ² ٣",
    "string": r'"" "A" "0" "a\"b" "\\" "<b>&" "$%#_{" "a,b" "=1" "h(A)" "雨"',
    "name": r'A B C a θ 雨 ∅ {} {A,B} h(A) X_1 A^0 "" "a|b" assumptions',
    "word": "not and or if then iff given all none true in for expect NA",
    "sign": r"{ } [ ] ( ) < > | : ; , ' \" \ / # = @ - . * ^ -> <-> -- ⊥ /* // % &",
}
_REPETITION_PROBABILITY = 0.01
# Above Python's recursion limit.
_REPETITION_COUNT = 1_500
_BOUNDARY_VALUES = (None, True, False, 0, 1, -1, 2, 10**30, 0.5, 1e999, "", "0", "-1", "1/0", "A")


def mutate_text(data: bytes, corpus: Sequence[bytes], random: Random) -> bytes:
    """Return `data` after a few edits, which may copy from other entries of `corpus`."""
    for _ in range(random.choice([1, 1, 1, 2, 2, 3, 5])):
        donor = random.choice([data, random.choice(corpus)])
        choice = random.random()
        if choice < 0.05:
            index = random.randint(0, len(data))
            data = data[:index] + random.randbytes(random.randint(0, 2)) + data[index + 1 :]
        elif choice < 0.3:
            data = b"\n".join(_splice(data.split(b"\n"), donor.split(b"\n"), random))
        else:
            tokens = _mutate_tokens(_split_tokens(data), _split_tokens(donor), random)
            data = "".join(tokens).encode(errors="surrogateescape")
    return data


def _split_tokens(data: bytes) -> list[str]:
    return _TOKEN.findall(data.decode(errors="surrogateescape"))


def _splice[Item](items: list[Item], donor: list[Item], random: Random) -> list[Item]:
    """Replace a short slice of `items`, which may be empty, with a slice of `donor`."""
    index, donor_index = random.randint(0, len(items)), random.randint(0, len(donor))
    inserted = donor[donor_index : donor_index + random.choice([0, 1, 1, 2, 5])]
    return items[:index] + inserted + items[index + random.choice([0, 0, 1, 1, 3]) :]


def _mutate_tokens(tokens: list[str], donor: list[str], random: Random) -> list[str]:
    """Mostly replace a token by one of its class, so that the input still parses."""
    indices = [index for index, token in enumerate(tokens) if token.strip()]
    if random.random() < _REPETITION_PROBABILITY:
        start = random.randint(0, len(tokens))
        repeated = [token for token in tokens[start:][: random.randint(1, 6)] if token != "\n"]
        return tokens[:start] + repeated * _REPETITION_COUNT + tokens[start:]
    if not indices or random.random() < 0.25:
        return _splice(tokens, donor, random)
    target_index = random.choice(indices)
    target = tokens[target_index]
    token_class = _classify_token(target)
    replacements = [token for token in donor if _classify_token(token) == token_class]
    if not replacements or random.random() < 0.3:
        replacements = _BOUNDARY_TOKENS[token_class].split()
    replacement = random.choice(replacements)
    if token_class != "sign" and random.random() < 0.3:
        return [replacement if token == target else token for token in tokens]
    return [*tokens[:target_index], replacement, *tokens[target_index + 1 :]]


def _classify_token(token: str) -> str:
    patterns = _CLASS_PATTERNS.items()
    return next((name for name, pattern in patterns if re.match(pattern, token)), "sign")


def mutate_json(data: bytes, corpus: Sequence[bytes], random: Random) -> bytes:
    """Return the JSON text `data` after a few edits of its nodes."""
    root = json.loads(data)
    for _ in range(random.choice([1, 1, 2, 3])):
        slots = list(_iter_slots(root))
        if not slots:
            break
        parent, key = random.choice(slots[: random.choice([len(root), len(slots), len(slots)])])
        donor = random.choice([root, json.loads(random.choice(corpus))])
        donor_slots = list(_iter_slots(donor)) or slots
        values = [node[index] for node, index in donor_slots]
        similar_values = [
            node[index]
            for node, index in donor_slots
            if type(node[index]) is type(parent[key]) and (index == key or isinstance(key, int))
        ]
        choice = random.random()
        if choice < 0.2:
            del parent[key]
        elif choice < 0.35 and isinstance(parent, dict):
            node, index = random.choice(donor_slots)
            parent[str(index)] = deepcopy(node[index])
        elif choice < 0.35:
            parent.insert(key, deepcopy(random.choice(similar_values or values)))
        elif choice < 0.5:
            parent[key] = deepcopy(random.choice([*_BOUNDARY_VALUES, [], {}, *values[:9]]))
        else:
            parent[key] = deepcopy(random.choice(similar_values or values))
    return json.dumps(root).encode()


def _iter_slots(root: Any) -> Iterator[tuple[Any, Any]]:
    """Yield each container in `root` with each of its keys, in breadth-first order."""
    queue = [root]
    for node in queue:
        if isinstance(node, dict | list):
            for key in node if isinstance(node, dict) else range(len(node)):
                yield node, key
                queue.append(node[key])
