"""Opens a relation model's tokenizer for corpus text."""

from pathlib import Path

from tokenizers import Tokenizer


def open_tokenizer(file: Path) -> Tokenizer:
    """The encoders cut and pad their rows themselves, so the tokenizer does neither."""
    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    # A page may well contain "<s>" or "[SEP]", and there it is text.
    tokenizer.encode_special_tokens = True
    return tokenizer
