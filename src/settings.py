"""Annotations for settings. The harness checks each value against its own, without this importing pydantic."""

from typing import Annotated, Any

IS_LOCATION = "location"


class _NotNegative:
    @staticmethod
    def __get_pydantic_core_schema__(source: Any, handler: Any) -> dict[str, Any]:
        return {**handler(source), "ge": 0}


Count = Annotated[int, _NotNegative]
Amount = Annotated[float, _NotNegative]
# A file or folder, or perhaps a name on the Hub. One that exists is saved absolute, so a run resumes from anywhere.
Location = Annotated[str, IS_LOCATION]
