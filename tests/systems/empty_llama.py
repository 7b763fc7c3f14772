"""Stands in for llama.cpp in the engine's child, as `sitecustomize`. Its states are noise, so scores mean nothing."""

import sys
from types import SimpleNamespace


def noise(rows):
    import numpy as np

    return np.random.default_rng(0).standard_normal((rows, Model.width), np.float32)


class Model:
    vocabulary_size, layer_count, width, gpu = 49152, 30, 576, None

    def __init__(self, *_):
        pass

    def tokenize(self, text):
        return [0, *(len(word) for word in text.split())]

    def piece(self, token):
        return b" " + b"x" * token


class Context:
    def __init__(self, *_, **__):
        pass


class ExitContext(Context):
    def run(self, sequences, exits, goes_on, threads):
        all(goes_on(number, noise(sum(map(len, sequences)))) for number in range(len(exits)))


class ChunkedContext(Context):
    def run(self, sequences, layers, logits, threads):
        states = noise(sum(map(len, sequences)))
        scores = states[:, :1].repeat(Model.vocabulary_size, axis=1) if logits else None
        yield SimpleNamespace(rows=slice(0, len(states)), layer_inputs=dict.fromkeys(layers, states), logits=scores)


def gpu_name():
    return None


def vector_instructions():
    return ["a stand-in"]


if "ghostlight.engine.worker" in sys.orig_argv:
    sys.modules["ghostlight.engine.llama"] = sys.modules[__name__]
