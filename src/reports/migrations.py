"""Bring the config.yaml of a stored run up to today's names, for resuming it and for comparing it with others."""

from pathlib import Path
from typing import Any

from ..errors import check_format

CONFIG_FORMAT = 2

_MOVED_SINCE_1 = {
    "data.described.DescribedLoader": "data.corpora.described.load_described",
    "data.folder.load_folder": "data.corpora.folder.load_folder",
    "data.huggingface.load_huggingface": "data.corpora.huggingface.load_huggingface",
    "data.leads.LeadLoader": "data.corpora.leads.load_leads",
    "data.propositions.PropositionLoader": "data.corpora.propositions.load_propositions",
    "data.rated.RatedLoader": "data.corpora.rated.load_rated",
    "data.segmented.SegmentedLoader": "data.corpora.segmented.load_segmented",
    "data.word_lists.WordListLoader": "data.corpora.word_lists.load_word_list",
    "models.level.blend.Blend": "models.blend.Blend",
    "models.level.encoder.EncoderModel": "models.encoder_rater.model.EncoderModel",
    "models.segments.encoder_model.EncoderModel": "models.boundary_networks.encoder_model.EncoderModel",
    "models.neural.finetuned.FinetunedEncoder": "models.chunk_encoder.finetuned.FinetunedEncoder",
    "models.neural.frozen.FrozenEncoder": "models.chunk_encoder.frozen.FrozenEncoder",
    "models.level.kernel_model.KernelModel": "models.kernel_rater.model.KernelModel",
    "models.lead.model.LeadModel": "models.cast_analysis.model.LeadModel",
    "models.search.model.SearchModel": "models.hybrid_search.model.SearchModel",
    "models.extraction.model.TaggerModel": "models.tagger.model.TaggerModel",
    "models.segments.tiling_model.TextTiling": "models.tiling.model.TextTiling",
    "models.similarity.model.ViewsModel": "models.views.model.ViewsModel",
    "models.segments.word_model.WordModel": "models.boundary_networks.word_model.WordModel",
    "tasks.labels.LabelTask": "tasks.labels.task.LabelTask",
}
_RENAMED_SINCE_1 = {"talkies.models.kernel_rater.model.KernelModel": {"bell_weight": "rbf_weight"}}


def migrated(config: dict[str, Any], path: Path) -> dict[str, Any]:
    """Without its `format_version`, which format 1 does not state."""
    version = config.pop("format_version", 1)
    check_format(path, version, CONFIG_FORMAT)
    if version == 1:
        for group in ("data", "task", "model"):
            if isinstance(config.get(group), dict):
                config[group] = _from_format_1(config[group])
    return config


def _from_format_1(settings: dict[str, Any]) -> dict[str, Any]:
    old = str(settings.get("_target_")).removeprefix("talkies.")
    if old not in _MOVED_SINCE_1:
        return settings
    target = f"talkies.{_MOVED_SINCE_1[old]}"
    renamed = _RENAMED_SINCE_1.get(target, {})
    settings = {renamed.get(name, name): value for name, value in settings.items()} | {"_target_": target}
    if old == "tasks.labels.LabelTask":
        settings["test_only_labels"] = True  # its checkpoints have an output for each
    return settings
