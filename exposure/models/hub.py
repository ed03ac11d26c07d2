"""Where models come from: a hub name or a folder. Weights load from safetensors only, never from pickles."""

from pathlib import Path
from typing import Any

from exposure.caches import cache_folder as cache_folder
from exposure.errors import ExposureError, first_line
from exposure.identity import fingerprint


def revision_of(name: str, revision: str | None = None) -> str:
    """Returns the hub's commit or, for a folder, a fingerprint of its files, so that new weights are noticed."""
    folder = Path(name)
    if folder.is_dir():
        stats = {file.name: file.stat() for file in folder.iterdir() if file.is_file()}
        return fingerprint({file: (stat.st_size, stat.st_mtime_ns) for file, stat in stats.items()})
    if name.startswith((".", "/", "~")):
        raise ExposureError(f"the model folder {name} does not exist")

    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, "config.json", revision=revision)).parent.name
    except (OSError, ValueError) as error:
        raise ExposureError(f"model {name} is not a folder, and the hub says: {first_line(error)}") from error


def download(name: str, revision: str | None) -> str:
    """Downloads every file that loading the model reads into the hub's cache. Returns the commit."""
    from huggingface_hub import snapshot_download

    commit = revision_of(name, revision)
    wanted = ["*.json", "*.safetensors", "*.txt", "*.model", "*.jinja", "*.tiktoken"]
    try:
        snapshot_download(name, revision=commit, allow_patterns=wanted, ignore_patterns="*/*")
    except (OSError, ValueError) as error:
        raise ExposureError(f"model {name} cannot be fetched: {first_line(error)}") from error
    return commit


def load_tokenizer(name: str, revision: str, trust_remote_code: bool = False) -> Any:
    return _load("AutoTokenizer", name, revision, trust_remote_code=trust_remote_code)


def load_generation_config(name: str, revision: str) -> Any:
    return _load("GenerationConfig", name, revision)


def end_tokens_of(name: str, revision: str) -> list[int | None]:
    """The end tokens in the model's generation_config.json. It may lack that file, but a damaged one is an error."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    file = "generation_config.json"
    if not Path(name).is_dir():
        try:
            hf_hub_download(name, file, revision=revision)
        except EntryNotFoundError:
            return []
        except OSError as error:
            raise ExposureError(f"model {name} cannot be loaded: {first_line(error)}") from error
    elif not (Path(name) / file).exists():
        return []
    ends = load_generation_config(name, revision).eos_token_id
    return ends if isinstance(ends, list) else [ends]


def load_model(auto_class: str, name: str, revision: str, trust_remote_code: bool = False, **options: Any) -> Any:
    options |= {"trust_remote_code": trust_remote_code, "use_safetensors": True, "output_loading_info": True}
    model, loading = _load(auto_class, name, revision, **options)
    # transformers fills these with random numbers, and the model's answers would look like a finding.
    if missing := sorted(loading["missing_keys"]):
        raise ExposureError(
            f"model {name} lacks {len(missing):,} of the weights of a {type(model).__name__}, such as {missing[0]}"
        )
    return model.eval()


def _load(auto_class: str, name: str, revision: str, **options: Any) -> Any:
    import transformers

    transformers.logging.disable_progress_bar()
    if not Path(name).is_dir():
        options["revision"] = revision
    try:
        return getattr(transformers, auto_class).from_pretrained(name, **options)
    except (OSError, ValueError) as error:
        raise ExposureError(f"model {name} cannot be loaded: {first_line(error)}") from error
