"""Whether a home searches by meaning, and getting the model. This is Carnet's only use of the network."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from carnet.errors import Invalid
from carnet.search.meaning import model
from carnet.store import disk
from carnet.store.home import Home

Progress = Callable[[int, int], None]

NAME = "Xenova/all-MiniLM-L6-v2"
INSTALL = "Install Carnet again with its `meaning` extra, as in `pipx install --force '.[meaning]'`."
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
# Each file's path in the model's repository, its size and its SHA-256.
_PUBLISHED = {
    model.TOKENIZER: (
        "tokenizer.json",
        711_661,
        "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    ),
    model.WEIGHTS: (
        "onnx/model_quantized.onnx",
        22_972_370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
}
_WEIGHTS_IN_A_FOLDER = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
# One file holds the model's fingerprint, and its name is the switch.
_ON, _OFF = "on", "off"


def chosen(home: Home) -> str | None:
    """The fingerprint of the model in use, or None while meaning is off."""
    return _read(home.meaning / _ON)


def problem(home: Home) -> str | None:
    """Why search goes by words alone although meaning is on, and what to do. It loads the model to know."""
    if (fingerprint := chosen(home)) is None:
        return None
    if not model.installed():
        return f"Its libraries are missing. {INSTALL}"
    if not has_model(home):
        return "Its model is damaged. Run `carnet meaning on` to get it again."
    if not model.shared(home.meaning, fingerprint):
        try:
            model.Model(home.meaning)
        except Invalid as error:
            return f"{str(error).rstrip('.')}. {INSTALL}"
    return None


def has_model(home: Home) -> bool:
    """Whether an undamaged model is in the home, so that switching on downloads nothing."""
    try:
        return model.fingerprint(home.meaning) == (chosen(home) or _read(home.meaning / _OFF))
    except OSError:
        return False


def on(home: Home, folder: Path | None = None, progress: Progress | None = None) -> None:
    """Use the model in `folder`, else the one already here, else download it. A failure changes nothing."""
    if not model.installed():
        raise Invalid(f"Search by meaning needs libraries that are not installed. {INSTALL}")
    sources = _files_in(folder) if folder else None
    home.create()
    with disk.locked(disk.make_folder(home.meaning) / "lock"):
        if folder or not has_model(home):
            _install(home, sources, progress or (lambda done, total: None))
        else:
            model.Model(home.meaning)
        disk.write_durably(home.meaning / _ON, model.fingerprint(home.meaning).encode())
        disk.remove(home.meaning / _OFF)


def off(home: Home) -> None:
    """Switch meaning off. The model and the vectors stay, so that switching on again costs nothing."""
    with suppress(FileNotFoundError, NotADirectoryError):
        (home.meaning / _ON).replace(home.meaning / _OFF)


def _read(path: Path) -> str | None:
    try:
        return disk.read_regular(path, 64).decode(errors="replace")
    except OSError:
        return None


def _files_in(folder: Path) -> dict[str, Path]:
    weights = next((folder / name for name in _WEIGHTS_IN_A_FOLDER if (folder / name).is_file()), None)
    if weights is None or not (folder / model.TOKENIZER).is_file():
        raise Invalid(
            f"{folder} holds no model. It needs tokenizer.json and onnx/model_quantized.onnx, as in {NAME}."
        )
    return {model.WEIGHTS: weights, model.TOKENIZER: folder / model.TOKENIZER}


def _install(home: Home, sources: dict[str, Path] | None, progress: Progress) -> None:
    import shutil

    incoming = home.meaning / "incoming"
    disk.remove(incoming)
    try:
        disk.make_folder(incoming)
        for name, source in (sources or _download(incoming / "hub", progress)).items():
            shutil.copyfile(source, incoming / name)
        model.Model(incoming)
        for name in _PUBLISHED:
            (incoming / name).replace(home.meaning / name)
    finally:
        disk.remove(incoming)


def _download(folder: Path, progress: Progress) -> dict[str, Path]:
    files, before = {}, 0
    total = sum(size for _, size, _ in _PUBLISHED.values())
    for name, (path, size, digest) in _PUBLISHED.items():
        try:
            files[name] = _fetch(path, folder, progress, before, total)
        except Exception as error:  # The client passes on those of its HTTP library.
            cause = str(error).strip().partition("\n")[0][:200].rstrip(".")
            raise Invalid(
                f"Cannot download {NAME}: {cause}. Try again, or give a copy with --model FOLDER."
            ) from None
        if model.digest(files[name]) != digest:
            raise Invalid(f"The download of {path} is not the published file, and was not kept. Try again.")
        before += size
    return files


def _fetch(path: str, folder: Path, progress: Progress, before: int, total: int) -> Path:
    model.silence_telemetry()
    # Xet would keep a cache and logs outside Carnet's home.
    os.environ["HF_HUB_DISABLE_XET"] = "1"
    import logging

    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        received = before

        def __init__(self, *_: object, **__: object) -> None:
            super().__init__(disable=True)  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.received += int(n or 0)
            progress(min(self.received, total), total)

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)
    # Offline, this fails at once, where the download would retry in silence for half a minute.
    get_hf_file_metadata(hf_hub_url(NAME, path, revision=_REVISION), token=False)
    return Path(
        hf_hub_download(
            NAME, path, revision=_REVISION, local_dir=folder, cache_dir=folder, token=False, tqdm_class=Bar
        )
    )
