"""The optional extras: their libraries, and their models on the Hugging Face hub."""

import logging
import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from mimika.errors import MimikaError


def need(module: str, extra: str) -> Any:
    """Import a library of an extra, with the telemetry of all of them switched off."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        return import_module(module)
    except ImportError as error:
        advice = f'pip install ".[{extra}]" in the Mimika folder'
        raise MimikaError(f"this needs the extra '{extra}' ({error}): {advice}") from None


def download(repository: str, files: Sequence[str], extra: str) -> Path:
    """The folder in the hub's cache that holds these files of a repository.

    Only a file that the cache lacks is asked for, so a second run makes no request at all.
    """
    hub = need("huggingface_hub", extra)
    # The caller may have imported the library before the variable was set.
    need("huggingface_hub.constants", extra).HF_HUB_DISABLE_TELEMETRY = True
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)  # it logs each retry
    for file in files:
        try:
            path = hub.try_to_load_from_cache(repository, file)
            if not isinstance(path, str):
                path = hub.hf_hub_download(repository, file, token=False)
        except Exception as error:  # the hub's own, its HTTP client's or the disk's
            reason = str(error).strip().partition("\n")[0]
            raise MimikaError(f"cannot download {file} from {repository}: {reason}") from None
    return Path(path).parents[file.count("/")]
