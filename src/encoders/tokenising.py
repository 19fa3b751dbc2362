"""The tokeniser and the chunk layout that go with an encoder."""

from typing import Any

from tokenizers import Tokenizer

from ..errors import TalkiesError
from .chunks import Chunking


def tokenizer_and_chunking(
    pretrained: Any,
    positions: int | None,
    length: int,
    text_prefix: str,
    max_tokens: int | None = None,
    max_chunks: int | None = None,
) -> tuple[Tokenizer, Chunking]:
    """From a transformers tokeniser, which the export then does without."""
    longest = min(positions or pretrained.model_max_length, pretrained.model_max_length)
    if not 8 <= length <= longest:
        raise TalkiesError(f"model.chunk_length is {length}; this encoder takes 8 to {longest} tokens.")
    if any(limit is not None and limit < 1 for limit in (max_tokens, max_chunks)):
        raise TalkiesError("model.max_tokens and model.max_chunks must be above 0, or null.")
    if len(pretrained) <= len(pretrained.all_special_ids):
        raise TalkiesError(
            f"The encoder {pretrained.name_or_path} has no vocabulary: its tokeniser's files are missing."
        )
    tokenizer = Tokenizer.from_str(pretrained.backend_tokenizer.to_str())
    tokenizer.no_truncation()
    tokenizer.no_padding()
    probe = tokenizer.encode("film")
    words = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
    prefix, suffix = probe.ids[: words[0]], probe.ids[words[-1] + 1 :]
    prefix += tokenizer.encode(text_prefix.rstrip(), add_special_tokens=False).ids
    if len(prefix) + len(suffix) >= length:
        raise TalkiesError(f"The prefix {text_prefix!r} leaves no room in model.chunk_length={length}.")
    return tokenizer, Chunking(length, prefix, suffix, pretrained.pad_token_id or 0, max_tokens, max_chunks)
