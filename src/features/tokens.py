"""Token ids of whole documents."""

from functools import partial

import numpy as np
import xxhash
from tokenizers import Tokenizer

from ..data.texts import Row, Step


def token_step(tokenizer: Tokenizer) -> Step:
    settings = xxhash.xxh3_64_hexdigest(tokenizer.to_str().encode())
    return Step("tokenising", partial(_tokenise, tokenizer), {"ids": "int32[]"}, settings, parallel=False)


def _tokenise(tokenizer: Tokenizer, texts: list[str]) -> list[Row]:
    # Byte-level tokenisers would spend a token on every line break.
    running = [text.replace("\n", " ") for text in texts]
    encodings = tokenizer.encode_batch_fast(running, add_special_tokens=False)
    return [{"ids": np.array(encoding.ids, np.int32)} for encoding in encodings]
