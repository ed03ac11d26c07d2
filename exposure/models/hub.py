"""Where models come from, a hub name or a folder, and what their files say. Weights load only from safetensors."""

import hashlib
import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from exposure.caches import avoid_an_unwritable_home, hub_cache
from exposure.errors import ExposureError, first_line
from exposure.identity import fingerprint

WEIGHTS, INDEX_OF_WEIGHTS = "model.safetensors", "model.safetensors.index.json"

_TUNED = re.compile(r"instruct|chat|(?<![a-z])(?:it|sft|dpo|grpo|rl|thinking|distill)(?![a-z])", re.IGNORECASE)
# Up to version 2.5, Qwen's base models are those whose name ends with their size.
_BASE = re.compile(r"[-_][Bb]ase(?![a-z])|^Qwen(?:1\.5|2|2\.5)(?:-[A-Za-z]+)?-(?:\d+B-)?A?[\d.]+B$")
_END_OF_TURN = "<|im_end|>"


def revision_of(name: str, revision: str | None = None) -> str:
    """Returns the hub's commit or, for a folder, a fingerprint of its files, so that new weights are noticed."""
    folder = Path(name)
    if folder.is_dir():
        stats = {file.name: file.stat() for file in folder.iterdir() if file.is_file()}
        return fingerprint({file: (stat.st_size, stat.st_mtime_ns) for file, stat in stats.items()})
    if name.startswith((".", "/", "~")):
        raise ExposureError(f"the model folder {name} does not exist")
    try:
        return model_file(name, revision, "config.json").parent.name
    except (OSError, ValueError) as error:
        raise ExposureError(f"model {name} is not a folder, and the hub says: {first_line(error)}") from error


def download(name: str, revision: str | None) -> str:
    """Downloads every file that loading the model reads into the hub's cache. Returns the commit."""
    commit = revision_of(name, revision)
    wanted = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja", "*.tiktoken"]
    try:
        _client().snapshot_download(
            name, revision=commit, cache_dir=hub_cache(), allow_patterns=wanted, ignore_patterns="*/*"
        )
    except (OSError, ValueError) as error:
        raise ExposureError(f"model {name} cannot be fetched: {first_line(error)}") from error
    return commit


def load_tokenizer(name: str, revision: str, trust_remote_code: bool = False) -> Any:
    return _load("AutoTokenizer", name, revision, trust_remote_code=trust_remote_code)


def model_file(name: str, revision: str | None, file: str) -> Path:
    """The path of one of the model's files, which is downloaded if need be."""
    if Path(name).is_dir():
        return Path(name, file)
    return Path(_client().hf_hub_download(name, file, revision=revision, cache_dir=hub_cache()))


def text_file(name: str, revision: str, file: str) -> str:
    """One of the model's files. It is empty if the model has no such file."""
    try:
        return model_file(name, revision, file).read_text(encoding="utf-8")
    except (_client().errors.EntryNotFoundError, FileNotFoundError):
        return ""
    except (OSError, ValueError) as error:
        raise ExposureError(f"model {name} cannot be loaded: {file}: {first_line(error)}") from error


def json_file(name: str, revision: str, file: str) -> dict[str, Any]:
    try:
        return json.loads(text_file(name, revision, file) or "{}")
    except ValueError as error:
        raise ExposureError(f"model {name} cannot be loaded: {file}: {first_line(error)}") from error


def end_tokens_of(name: str, revision: str) -> list[int | None]:
    """The end tokens in the model's generation_config.json. It may lack that file, but a damaged one is an error."""
    ends = json_file(name, revision, "generation_config.json").get("eos_token_id", [])
    return ends if isinstance(ends, list) else [ends]


def weights_of(name: str, revision: str) -> str | None:
    """A fingerprint of the weights that are loaded, the same for a commit and for a copy of it in a folder.

    It is None if they cannot be found.
    """
    # transformers takes the single file where a model has both forms.
    if whole := _sha256(name, revision, WEIGHTS):
        return fingerprint([whole])
    files = sorted(set(json_file(name, revision, INDEX_OF_WEIGHTS).get("weight_map", {}).values()))
    with ThreadPoolExecutor() as pool:
        hashes = list(pool.map(partial(_sha256, name, revision), files))
    return fingerprint(hashes) if hashes and all(hashes) else None


def file_size(name: str, revision: str, file: str) -> int:
    """The size of one of the model's files, found without downloading it."""
    path = _at_hand(name, revision, file)
    return path.stat().st_size if path else _hub_metadata(name, revision, file).size or 0


def _sha256(name: str, revision: str, file: str) -> str | None:
    """The hub knows the hash of a large file, and its cache names the file by it. Only a folder's files are read."""
    try:
        if (path := _at_hand(name, revision, file)) is None:
            return _hub_metadata(name, revision, file).etag
        if not Path(name).is_dir() and re.fullmatch("[0-9a-f]{64}", blob := path.resolve().name):
            return blob
        with path.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    # The hub's client passes on the errors of its own HTTP library, and unknown weights must not stop a run.
    except Exception:
        return None


def _at_hand(name: str, revision: str, file: str) -> Path | None:
    """The file's path in the model's folder or in the hub's cache, or None if it has not been downloaded."""
    if Path(name).is_dir():
        return Path(name, file)
    path = _client().try_to_load_from_cache(name, file, hub_cache(), revision)
    return Path(path) if isinstance(path, str) else None


def _hub_metadata(name: str, revision: str, file: str) -> Any:
    return _client().get_hf_file_metadata(_client().hf_hub_url(name, file, revision=revision))


def _client() -> Any:
    """Imports the hub's client, which is slow and settles where it keeps its own files."""
    avoid_an_unwritable_home()
    import huggingface_hub.errors

    return huggingface_hub


def load_model(auto_class: str, name: str, revision: str, trust_remote_code: bool = False, **options: Any) -> Any:
    """`auto_class` names a class of transformers, such as "AutoModel", and `options` go to its `from_pretrained`."""
    options |= {"trust_remote_code": trust_remote_code, "use_safetensors": True, "output_loading_info": True}
    model, loading = _load(auto_class, name, revision, **options)
    # transformers fills these with random numbers, and the model's answers would look like a finding.
    if missing := sorted(loading["missing_keys"]):
        raise ExposureError(
            f"model {name} lacks {len(missing):,} of the weights of a {type(model).__name__}, such as {missing[0]}"
        )
    return model.eval()


def _load(auto_class: str, name: str, revision: str, **options: Any) -> Any:
    options["cache_dir"] = hub_cache()
    import transformers

    transformers.logging.disable_progress_bar()
    if not Path(name).is_dir():
        options["revision"] = revision
    try:
        return getattr(transformers, auto_class).from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        raise ExposureError(f"model {name} cannot be loaded: {first_line(error)}") from error


def has_chat_template(name: str, revision: str) -> bool:
    return bool(_template(name, revision))


def sign_of_a_base_model(name: str, revision: str | None) -> str | None:
    """Says what shows that a model is not tuned for chat, if anything does. With no revision, only its name is read.

    A chat template does not show that a model is tuned, since Qwen's base models come with one too.
    """
    own_name = PurePath(name).name
    if _TUNED.search(own_name):
        return None
    if _BASE.search(own_name):
        return f"{own_name} is the name of a base model"
    # Only ChatML is judged so. Some chat models with other templates, such as Gemma 2, list no end of a turn either.
    if revision is not None and _END_OF_TURN in _template(name, revision):
        configs = (json_file(name, revision, file) for file in ("generation_config.json", "config.json"))
        ends = next((each["eos_token_id"] for each in configs if each.get("eos_token_id") is not None), None)
        closing = _id_of(_END_OF_TURN, name, revision)
        if None not in (ends, closing) and closing not in (ends if isinstance(ends, list) else [ends]):
            return f"it does not stop at {_END_OF_TURN}, which ends a turn in its chat template"
    return None


def _template(name: str, revision: str) -> str:
    own_file = text_file(name, revision, "chat_template.jinja")
    return own_file or str(json_file(name, revision, "tokenizer_config.json").get("chat_template") or "")


def _id_of(token: str, name: str, revision: str) -> int | None:
    listed = json_file(name, revision, "tokenizer_config.json").get("added_tokens_decoder", {})
    added = [each | {"id": int(number)} for number, each in listed.items()]
    added = added or json_file(name, revision, "tokenizer.json").get("added_tokens", [])
    return next((each["id"] for each in added if each["content"] == token), None)
