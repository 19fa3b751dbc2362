"""The parts of a model card that serve other libraries: the Hub's front matter, and a recipe for each route."""

import re
from typing import Any

import yaml

_CHUNKS = """
## Without talkies

`text` is the dialogue, cleaned as above: the units of `talkies text FILE --json`, joined by spaces. It is cut into \
evenly spaced chunks of full length.

```python
import json

import numpy as np
from tokenizers import Tokenizer

folder = "THIS_FOLDER"
labels = json.load(open(f"{folder}/export.json"))["labels"]
chunking = json.load(open(f"{folder}/model/chunking.json"))
tokenizer = Tokenizer.from_file(f"{folder}/model/tokenizer.json")

ids = tokenizer.encode(text, add_special_tokens=False).ids[: chunking["max_tokens"]]
size = chunking["length"] - len(chunking["prefix"]) - len(chunking["suffix"])
needed = -(-len(ids) // size)
count = min(needed, chunking["max_chunks"] or needed)
places = np.linspace(0, 1, count) if count == needed else (np.arange(count) + 0.5) / count
starts = np.rint(places * max(len(ids) - size, 0)).astype(int)
chunks = np.array([chunking["prefix"] + ids[start : start + size] + chunking["suffix"] for start in starts])
```

sentence-transformers gives each chunk's calibrated logits, one for each label. So does `model.encode(passages)`.

```python
import torch
from sentence_transformers import SentenceTransformer

model = SentenceTransformer(folder, device="cpu").eval()
features = {"input_ids": torch.tensor(chunks), "attention_mask": torch.ones(chunks.shape, dtype=torch.long)}
with torch.no_grad():
POOLING
print(dict(zip(labels, probabilities.tolist())))
```
"""
_POOLINGS = {
    "mean": """    probabilities = model(features)["sentence_embedding"].mean(0).sigmoid()""",
    "max": """    probabilities = model(features)["sentence_embedding"].amax(0).sigmoid()""",
    "attention": """    vectors = model[1](model[0](features))["sentence_embedding"]
    logits = model[2](features)["sentence_embedding"]
    weights = (vectors @ load_file(f"{folder}/model/head.safetensors")["attention"].T).softmax(0)
    probabilities = (weights * logits).sum(0).sigmoid()""",
}
_ONNX = """
One ONNX graph takes the chunks to the probabilities.

```python
import onnxruntime

session = onnxruntime.InferenceSession(f"{folder}/model/encoder.onnx")
[probabilities] = session.run(["probabilities"], {"input_ids": chunks, "attention_mask": np.ones_like(chunks)})
print(dict(zip(labels, probabilities.tolist())))
```
"""


def front_matter(model_settings: dict[str, Any], languages: list[str], portable: bool = False) -> str:
    """The Hub refuses an upload whose `base_model` is not one of its names, or whose `language` is not a code."""
    fields: dict[str, Any] = {"library_name": "sentence-transformers" if portable else "talkies", "tags": ["talkies"]}
    if portable:
        fields["pipeline_tag"] = "text-classification"
    if known := [language for language in languages if language != "und"]:
        fields["language"] = known
    encoder = str(model_settings.get("encoder"))
    if re.fullmatch(r"[\w.-]+/[\w.-]+", encoder) and not model_settings.get("init_from"):
        fields["base_model"] = encoder
    return f"---\n{yaml.safe_dump(fields, sort_keys=False)}---\n\n"


def recipes(metrics: dict[str, Any]) -> str:
    if "portable" not in metrics:
        return ""
    pooling = metrics["portable"]["pooling"]
    text = _CHUNKS.replace("POOLING", _POOLINGS[pooling])
    if pooling == "attention":
        text = text.replace("import torch\n", "import torch\nfrom safetensors.torch import load_file\n")
    return text + _ONNX if "onnx" in metrics.get("onnx_difference", {}) else text
