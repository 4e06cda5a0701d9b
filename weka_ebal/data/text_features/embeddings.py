"""A sentence encoder, run by ONNX Runtime, through the extra `embeddings`."""

import hashlib
import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from weka_ebal.data.read_options import ReadOption
from weka_ebal.data.text_features.vector_cache import VectorCache
from weka_ebal.errors import DownloadError, InputError
from weka_ebal.progress import Report, unreported
from weka_ebal.storage import sha256_of

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISIONS = {DEFAULT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9"}
# The first that a model has is used. Quantised weights are a quarter of the download.
_NETWORKS = [
    f"{folder}{name}.onnx" for name in ("model_quantized", "model") for folder in ("onnx/", "")
]
_TOKENIZER, _POOLING = "tokenizer.json", "1_Pooling/config.json"
MOST_TOKENS = 128
_TEXTS_AT_ONCE = 256


class SentenceEncoder:
    """`name` is a folder, or a model on the hub with or without @REVISION."""

    def __init__(self, name: str, *, may_download: bool = True) -> None:
        self.name, self._may_download = name, may_download
        self._runtime, self._tokenizers, self._hub = _libraries()
        # A folder in the working directory must not stand in for the pinned model.
        self._is_folder = name not in _REVISIONS and Path(name).expanduser().is_dir()
        self._tokenizer_file = self._required([_TOKENIZER])
        self._network_file = self._required(_NETWORKS)
        self._pooling_file = None if name in _REVISIONS else self._file(_POOLING)

    @cached_property
    def checksum(self) -> str:
        files = filter(None, (self._tokenizer_file, self._network_file, self._pooling_file))
        return hashlib.sha256("".join(map(sha256_of, files)).encode()).hexdigest()

    def __call__(self, texts: Sequence[str], progress: Report = unreported) -> Any:
        """A row of float32 for each text."""
        distinct, vectors = list(dict.fromkeys(texts)), dict[str, Any]()
        with VectorCache(self.checksum) as cache, ThreadPoolExecutor(os.cpu_count()) as threads:
            for start in range(0, len(distinct), _TEXTS_AT_ONCE):
                part = distinct[start : start + _TEXTS_AT_ONCE]
                vectors |= cache.known(part)
                if new := [text for text in part if text not in vectors]:
                    _ = self._loaded
                    vectors |= (
                        found := dict(zip(new, threads.map(self._vector, new), strict=True))
                    )
                    cache.add(found)
                    done, total = len(vectors), len(distinct)
                    progress(done, total, f"Embedding the texts: {done:,} of {total:,}")
        return np.array([vectors[text] for text in texts])

    def _vector(self, text: str) -> Any:
        """One text at a time: in a batch, a quantised network's answers depend on each other."""
        tokenizer, network, uses_first_token = self._loaded
        whole = text[: 20 * MOST_TOKENS].encode(errors="replace").decode()
        ids = np.array([tokenizer.encode(whole).ids or [0]], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": 1 + 0 * ids, "token_type_ids": 0 * ids}
        try:
            found = network.run(None, {one.name: known[one.name] for one in network.get_inputs()})
        except Exception as error:  # ONNX Runtime's errors share no other base.
            raise self._unusable(f"cannot encode a text ({error})") from None
        tokens = np.atleast_2d(found[0][0]).astype(np.float32)
        return tokens[0] if uses_first_token else tokens.mean(axis=0)

    @cached_property
    def _loaded(self) -> tuple[Any, Any, bool]:
        options = self._runtime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            tokenizer = self._tokenizers.Tokenizer.from_file(str(self._tokenizer_file))
            tokenizer.padding, tokenizer.truncation = None, self._tokenizers.Truncation(MOST_TOKENS)
            network = self._runtime.InferenceSession(
                str(self._network_file), options, providers=["CPUExecutionProvider"]
            )
            pooling = json.loads(self._pooling_file.read_bytes()) if self._pooling_file else {}
            return tokenizer.compile(), network, bool(pooling.get("pooling_mode_cls_token"))
        except Exception as error:
            raise self._unusable(f"does not load ({error})") from None

    def _required(self, names: list[str]) -> Path:
        found = next(filter(None, map(self._file, names)), None)
        if found is None:
            raise self._unusable(f"has no {' or '.join(names[-2:])}")
        return found

    def _file(self, name: str) -> Path | None:
        if self._is_folder:
            path = Path(self.name).expanduser() / name
            return path if path.is_file() else None
        model, _, revision = self.name.partition("@")
        where, errors = {"revision": revision or _REVISIONS.get(model)}, self._hub.errors
        try:
            # A pinned file that is in the cache costs no request.
            return Path(
                self._hub.hf_hub_download(
                    model, name, **where, local_files_only=not self._may_download
                )
            )
        except errors.RemoteEntryNotFoundError:
            return None
        except (errors.HFValidationError, errors.RepositoryNotFoundError):
            raise self._unusable("is neither a folder nor a public model on the hub") from None
        except Exception as error:  # The HTTP client's errors share no base with the system's.
            if not self._may_download:
                return None
            raise DownloadError(
                f"Cannot download {name} of {self.name} ({type(error).__name__}).",
                "Check the network, or copy the model to a folder and give that as {}.",
                ReadOption("embeddings"),
            ) from error

    def _unusable(self, problem: str) -> InputError:
        return InputError(
            f"The sentence encoder '{self.name}' {problem[:300]}.",
            "Give {} a folder or a hub model with tokenizer.json and onnx/model.onnx.",
            ReadOption("embeddings"),
        )


def model_name(asked: str | bool) -> str:
    return asked if isinstance(asked, str) else DEFAULT_MODEL


def encoder_for_model(name: str, checksum: str, asked: str | None) -> SentenceEncoder:
    """A model file's word starts no download, and runs no network but the pinned default."""
    if asked is None:
        with suppress(InputError):
            found = SentenceEncoder(DEFAULT_MODEL, may_download=False)
            if found.checksum == checksum:
                return found
        _libraries()
        raise InputError(
            "This model was trained with a sentence encoder, which is used only if you name it.",
            "Give {} if you trust it, or the folder that holds it.",
            ReadOption("embeddings", name[:200]),
        )
    found = SentenceEncoder(asked)
    if found.checksum != checksum:
        raise InputError(
            f"'{asked}' is not the sentence encoder that this model was trained with.",
            "Give {}, in the revision that training used.",
            ReadOption("embeddings", name[:200]),
        )
    return found


def _libraries() -> tuple[Any, Any, Any]:
    try:
        import huggingface_hub.errors
        import onnxruntime
        import tokenizers
    except ImportError as error:
        raise InputError(
            f'Embeddings need {error.name}. Run pip install ".[embeddings]" in this project\'s '
            "folder."
        ) from None
    onnxruntime.disable_telemetry_events()
    return onnxruntime, tokenizers, huggingface_hub
