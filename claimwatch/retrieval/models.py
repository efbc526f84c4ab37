"""Pretrained encoders, loaded once a process and run in batches of similar length."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from claimwatch.core.errors import Unconfigured

Floats = NDArray[np.float32]

_BATCH_TOKENS = 1536
# One pass already uses every core, and a tokenizer must not be shared between running threads.
_ONE_AT_A_TIME = threading.RLock()
_loaded: dict[str, "Encoder"] = {}


def installed() -> bool:
    """Whether the [local] extra is there. Imports nothing."""
    return all(find_spec(package) for package in ("torch", "transformers"))


def require_installed() -> None:
    if not installed():
        raise Unconfigured("the local models are not installed; run `pip install '.[local]'` in the claimwatch folder")


@dataclass(frozen=True)
class Encoder:
    tokenizer: Any
    model: Any

    def run(self, inputs: Sequence[Any], max_tokens: int, forward: Callable[[Any, Any], Any]) -> Floats:
        """One row of `forward(model, batch)` for each text or pair of texts, of which there must be at least one."""
        import torch

        rows: dict[int, Floats] = {}
        with _ONE_AT_A_TIME, torch.inference_mode():
            # Collected text that spells out "[SEP]" is only text.
            encoded = self.tokenizer(list(inputs), truncation=True, max_length=max_tokens, split_special_tokens=True)
            for places in _batches([len(ids) for ids in encoded["input_ids"]]):
                batch = {name: [values[place] for place in places] for name, values in encoded.items()}
                output = forward(self.model, self.tokenizer.pad(batch, return_tensors="pt").to(self.model.device))
                rows.update(zip(places, output.float().cpu().numpy(), strict=True))
        return np.stack([rows[place] for place in range(len(inputs))])


def encoder(name: str, *, classifier: bool) -> Encoder:
    """The model of that name on the Hugging Face hub, downloaded on first use."""
    with _ONE_AT_A_TIME:
        if name not in _loaded:
            _loaded[name] = _load(name, classifier)
        return _loaded[name]


def _load(name: str, classifier: bool) -> Encoder:
    require_installed()
    import transformers

    logging: Any = transformers.logging
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    kind = transformers.AutoModelForSequenceClassification if classifier else transformers.AutoModel
    device, dtype = _hardware()

    def fetch(*, offline: bool) -> Encoder:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, local_files_only=offline)
        return Encoder(tokenizer, kind.from_pretrained(name, dtype=dtype, local_files_only=offline).to(device).eval())

    try:
        return fetch(offline=True)
    except Exception:  # A missing or half-written download fails in many ways.
        try:
            return fetch(offline=False)
        except Exception as error:
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise Unconfigured(f"the model {name} could not be downloaded or loaded: {cause}") from error


def _hardware() -> tuple[str, Any]:
    import torch

    if torch.cuda.is_available():
        return "cuda", torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    native = any(torch.cpu.get_capabilities().get(feature) for feature in ("avx512_bf16", "amx_bf16"))
    return "cpu", torch.bfloat16 if native else torch.float32


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Places in `lengths`, grouped so that little is spent on padding."""
    batch: list[int] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        too_large = (len(batch) + 1) * lengths[place] > _BATCH_TOKENS
        if batch and (too_large or lengths[place] > 1.15 * lengths[batch[0]] + 8):
            yield batch
            batch = []
        batch.append(place)
    yield batch
