"""The model that turns a text into vectors. Only loading one imports the libraries of the `meaning` extra."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from carnet.errors import Invalid
from carnet.store import disk

if TYPE_CHECKING:
    from numpy.typing import NDArray

WEIGHTS = "model.onnx"
TOKENIZER = "tokenizer.json"
# In tokens. The model was trained on texts of this length, and a longer one costs more per token.
_WINDOW = 126
_OVERLAP = 16
_SURROGATES = re.compile("[\ud800-\udfff]")

# One model for the whole process, not one for each notebook: it is large and slow to load, and several
# threads search and embed with it. It is kept until the wanted fingerprint or one of its files changes.
_LOADING = threading.Lock()
_LOADED: dict[tuple[str, ...], Model | None] = {}


def installed() -> bool:
    return all(map(find_spec, ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")))


def silence_telemetry() -> None:
    """Switch off the libraries' telemetry. Call it before importing them."""
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")


class Model:
    """A loaded embedding model. Threads may share one: it computes in the caller's, and starts none."""

    def __init__(self, folder: Path) -> None:
        silence_telemetry()
        try:
            import onnxruntime
            import tokenizers

            onnxruntime.disable_telemetry_events()
            tokenizers.set_max_threads(1)
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = options.inter_op_num_threads = 1
            options.log_severity_level = 4
            specification = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER))
            specification.padding = specification.truncation = None
            self._tokenizer = specification.compile()
            self._first, self._last = self._tokenizer.encode("").ids
            self._session = onnxruntime.InferenceSession(
                str(folder / WEIGHTS), options, providers=["CPUExecutionProvider"]
            )
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.blank = self.embed([])
            (self.width,) = self.blank.shape
        except Exception as error:  # The libraries have no common base for their errors.
            cause = " ".join(str(error).replace(f"{folder}/", "").split())[:200]
            raise Invalid(f"The model cannot be loaded: {cause}") from None

    def windows(self, text: str) -> list[list[int]]:
        """The text's tokens, in overlapping runs of equal length that the model can take."""
        ids = self._tokenizer.encode(_SURROGATES.sub(" ", text), add_special_tokens=False).ids
        if len(ids) <= _WINDOW:
            return [ids] if ids else []
        count = -(-(len(ids) - _OVERLAP) // (_WINDOW - _OVERLAP))
        step = -(-(len(ids) - _OVERLAP) // count)
        return [ids[at * step : (at + 1) * step + _OVERLAP] for at in range(count)]

    def embed(self, window: Sequence[int]) -> NDArray[Any]:
        """The unit vector of one window. Never batched: an int8 model's result depends on the whole batch."""
        import numpy

        ids = numpy.array([[self._first, *window, self._last]], dtype=numpy.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = self._session.run(None, {name: given[name] for name in self._inputs})[0][0].mean(axis=0)
        vector: NDArray[Any] = mean / numpy.sqrt((mean * mean).sum())
        return vector


def fingerprint(folder: Path) -> str:
    """A hash of the model's two files. It is computed again only when one has changed."""
    return _fingerprint(folder, _signatures(folder))


@lru_cache(maxsize=2)
def _fingerprint(folder: Path, _: tuple[str, ...]) -> str:
    return "".join(digest(folder / name)[:32] for name in (WEIGHTS, TOKENIZER))


def _signatures(folder: Path) -> tuple[str, ...]:
    return tuple(disk.signature_of(folder / name) for name in (WEIGHTS, TOKENIZER))


def digest(path: Path) -> str:
    from hashlib import file_digest

    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def shared(folder: Path, wanted: str) -> Model | None:
    """The process's one model; None without the libraries, or if the files are not the wanted ones."""
    key = (wanted, *_signatures(folder))
    with _LOADING:
        if key not in _LOADED:
            _LOADED.clear()
            model = None
            with suppress(OSError, Invalid):
                # Most damage to weights loads without an error, and gives wrong vectors.
                model = Model(folder) if installed() and fingerprint(folder) == wanted else None
            _LOADED[key] = model
        return _LOADED[key]
