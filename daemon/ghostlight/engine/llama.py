"""llama.cpp's low-level calls. They can abort the process, so the product makes them only in the engine's child."""

import ctypes
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import llama_cpp as llama
import numpy as np
from llama_cpp._ctypes_extensions import load_shared_library

from ghostlight.engine.reading import Floats
from ghostlight.errors import EngineError

# Others abort when asked for a layer's input.
ARCHITECTURES = ("llama", "qwen3")
JUDGE_ARCHITECTURE = "llama-embed"
GPU_DEVICE_TYPES = (1, 2)  # GGML_BACKEND_DEVICE_TYPE_GPU and _IGPU


_discard_log = llama.llama_log_callback(lambda *_: None)


@functools.cache
def _ggml(library: str, name: str, result: Any, *arguments: Any) -> Any:  # noqa: ANN401
    function = getattr(load_shared_library(library, Path(llama.__file__).parent / "lib"), name)
    function.restype, function.argtypes = result, arguments
    return function


def gpu_name() -> str | None:
    """The first GPU that this build of llama.cpp can use."""
    for kind in GPU_DEVICE_TYPES:
        if device := _ggml("ggml", "ggml_backend_dev_by_type", ctypes.c_void_p, ctypes.c_int)(kind):
            describe = _ggml("ggml-base", "ggml_backend_dev_description", ctypes.c_char_p, ctypes.c_void_p)
            return str(describe(device).decode())
    return None


def vector_instructions() -> list[str]:
    """The widest SIMD sets that this build uses. A build without any is many times slower."""
    enabled = llama.llama_print_system_info().decode()
    return [name for name in ("AVX512", "AVX2", "NEON") if f" {name} = 1" in enabled]


class _GgufOptions(ctypes.Structure):
    _fields_ = (("no_alloc", ctypes.c_bool), ("ctx", ctypes.c_void_p))


def _architecture(path: Path) -> str | None:
    """From the header alone, so that a large model is refused before it is loaded."""
    pointer, text, number = ctypes.c_void_p, ctypes.c_char_p, ctypes.c_int64
    header = _ggml("ggml-base", "gguf_init_from_file", pointer, text, _GgufOptions)(bytes(path), _GgufOptions(True))
    if not header:
        return None
    key = _ggml("ggml-base", "gguf_find_key", number, pointer, text)(header, b"general.architecture")
    name = _ggml("ggml-base", "gguf_get_val_str", text, pointer, number)(header, key).decode() if key >= 0 else None
    _ggml("ggml-base", "gguf_free", None, pointer)(header)
    return name


class Model:
    def __init__(self, path: Path, use_gpu: bool = True) -> None:
        if (architecture := _architecture(path)) not in (*ARCHITECTURES, JUDGE_ARCHITECTURE, None):
            raise EngineError(
                f"{path} has the architecture {architecture}, "
                f"and Ghostlight can read the hidden states of only {' and '.join(ARCHITECTURES)}"
            )
        llama.llama_log_set(_discard_log, ctypes.c_void_p())
        llama.llama_backend_init()
        self.gpu = gpu_name() if use_gpu else None
        parameters = llama.llama_model_default_params()
        parameters.n_gpu_layers = -1 if self.gpu else 0
        if self.gpu:
            # The callback ends only one card's share of the graph, and the next card would run on uncomputed input.
            parameters.split_mode = llama.LLAMA_SPLIT_MODE_NONE
        else:
            self._no_devices = (ctypes.c_void_p * 1)()
            parameters.devices = ctypes.addressof(self._no_devices)
        # The CPU repacks the weights, and a mapped file would stay in memory beside that copy.
        parameters.load_mode = llama.LLAMA_LOAD_MODE_NONE
        handle = llama.llama_model_load_from_file(str(path).encode(), parameters)
        if not handle:
            raise EngineError(f"llama.cpp cannot load {path}: it is not a GGUF model, or memory ran out")
        self.handle = handle
        self._vocabulary: Any = llama.llama_model_get_vocab(handle)
        self.vocabulary_size = llama.llama_vocab_n_tokens(self._vocabulary)
        self.layer_count = llama.llama_model_n_layer(handle)
        self.width = llama.llama_model_n_embd(handle)

    def tokenize(self, text: str) -> list[int]:
        """The start token, then the text's. Control tokens that the text spells out stay text."""
        encoded = text.encode()
        tokens = (llama.llama_token * (len(encoded) + 1))()
        count = llama.llama_tokenize(self._vocabulary, encoded, len(encoded), tokens, len(tokens), False, False)
        return [llama.llama_vocab_bos(self._vocabulary), *tokens[:count]]

    def piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(256)
        length = llama.llama_token_to_piece(self._vocabulary, token, buffer, len(buffer), 0, False)
        return buffer.raw[:length]


@dataclass(frozen=True)
class Chunk:
    """Outputs for consecutive tokens. They point into llama.cpp's buffers, and last until the next chunk."""

    rows: slice
    layer_inputs: dict[int, Floats]  # [tokens, width] by layer; the layer count stands for the final state
    logits: Floats | None  # [tokens, vocabulary]


class _Context:
    """A llama.cpp context whose passes can stop after any block."""

    def __init__(self, model: Model, *, tokens: int, sequences: int, chunk: int, embeddings: bool = False) -> None:
        self._model = model
        self._claimed: Mapping[bytes, int] = {}
        self._goes_on: Callable[[int, int], bool] = lambda *_: False
        node_name = _ggml("ggml-base", "ggml_get_name", ctypes.c_char_p, ctypes.c_void_p)

        # llama.cpp asks about each node, computes up to one that we claim, shows it, and stops if we then answer no.
        def on_node(node: int, asking: bool, _: int) -> bool:
            if asking:
                return node_name(node) in self._claimed
            return self._goes_on(self._claimed[node_name(node)], node)

        self._callback = llama.ggml_backend_sched_eval_callback(on_node)
        parameters = llama.llama_context_default_params()
        parameters.n_ctx = tokens
        parameters.n_seq_max = sequences
        parameters.n_batch = parameters.n_ubatch = chunk
        parameters.kv_unified = True
        parameters.embeddings = embeddings
        parameters.pooling_type = llama.LLAMA_POOLING_TYPE_NONE
        parameters.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_AUTO
        parameters.cb_eval = self._callback
        handle = llama.llama_init_from_model(model.handle, parameters)
        if not handle:
            raise EngineError("llama.cpp ran out of memory for its context")
        self._handle = handle
        self._batch: Any = llama.llama_batch_init(chunk, 0, 1)

    def _begin(self, sequences: Sequence[list[int]], depths: Sequence[int], threads: int) -> list[tuple[int, int, int]]:
        """Claims the outputs of so many blocks, and returns the rows to decode."""
        self._claimed = {f"l_out-{depth - 1}".encode(): number for number, depth in enumerate(depths)}
        llama.llama_set_n_threads(self._handle, threads, threads)
        llama.llama_memory_clear(llama.llama_get_memory(self._handle), False)
        return [(number, place, token) for number, tokens in enumerate(sequences) for place, token in enumerate(tokens)]

    def _decode(self, rows: list[tuple[int, int, int]], outputs: bool) -> None:
        batch, count = self._batch, len(rows)
        batch.n_tokens = count
        tokens, places, wanted, owner_counts, owners = (
            batch.token,
            batch.pos,
            batch.logits,
            batch.n_seq_id,
            batch.seq_id,
        )
        for row, (sequence, place, token) in enumerate(rows):
            tokens[row], places[row], wanted[row], owner_counts[row] = token, place, outputs, 1
            owners[row][0] = sequence
        if status := llama.llama_decode(self._handle, batch):
            raise EngineError(f"llama.cpp could not decode a batch (status {status})")


class ExitContext(_Context):
    """Runs whole sequences through a judge at once, so that each exit can be decided inside the pass."""

    def __init__(self, model: Model, *, tokens: int, sequences: int) -> None:
        super().__init__(model, tokens=tokens, sequences=sequences, chunk=tokens, embeddings=True)
        pointer, size = ctypes.c_void_p, ctypes.c_size_t
        self._copy_out = _ggml("ggml-base", "ggml_backend_tensor_get", None, pointer, pointer, size, size)

    def run(
        self, sequences: Sequence[list[int]], exits: Sequence[int], goes_on: Callable[[int, Floats], bool], threads: int
    ) -> None:
        """`goes_on` gets each exit's number and its states, [tokens, width]."""
        rows = self._begin(sequences, exits, threads)
        states = np.empty((len(rows), self._model.width), np.float32)

        def on_exit(number: int, node: int) -> bool:
            self._copy_out(node, states.ctypes.data, 0, states.nbytes)
            return goes_on(number, states)

        self._goes_on = on_exit
        self._decode(rows, outputs=True)


class ChunkedContext(_Context):
    """Runs sequences through a model a chunk at a time, so memory does not depend on their length."""

    def __init__(self, model: Model, *, tokens: int, sequences: int, chunk: int) -> None:
        super().__init__(model, tokens=tokens, sequences=sequences, chunk=chunk)
        self._chunk = chunk
        self._exposed: frozenset[int] = frozenset()

    def run(
        self, sequences: Sequence[list[int]], layers: frozenset[int], logits: bool, threads: int
    ) -> Iterator[Chunk]:
        """Without `logits`, no layer past the last one in `layers` is computed."""
        model = self._model
        self._expose(layers)
        rows = self._begin(sequences, [] if logits else [max(layers)], threads)
        for start in range(0, len(rows), self._chunk):
            count = min(self._chunk, len(rows) - start)
            self._decode(rows[start : start + count], logits)
            inputs = {layer: np.ctypeslib.as_array(self._states(layer), (count, model.width)) for layer in layers}
            scores = None
            if logits:
                scores = np.ctypeslib.as_array(llama.llama_get_logits(self._handle), (count, model.vocabulary_size))
            yield Chunk(slice(start, start + count), inputs, scores)

    def _expose(self, layers: frozenset[int]) -> None:
        final = self._model.layer_count
        llama.llama_set_embeddings(self._handle, final in layers)
        # Each change rebuilds the graph's buffers, so a layer stays exposed once it has been asked for.
        for layer in layers - self._exposed - {final}:
            llama.llama_set_embeddings_layer_inp(self._handle, layer, True)
        self._exposed |= layers

    def _states(self, layer: int) -> Any:  # noqa: ANN401
        if layer == self._model.layer_count:
            return llama.llama_get_embeddings(self._handle)
        return llama.llama_get_embeddings_layer_inp(self._handle, layer)
