"""The base class of stored values, which are immutable and validated when read back."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field

Id = Annotated[int, Field(ge=0, lt=2**63)]
"""A Discord id, which must fit an SQLite integer."""


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def but(self, **changes: Any) -> Self:
        """Returns a copy with these fields changed. mypy checks their names and types."""
        if not changes.keys() <= vars(self).keys():
            raise TypeError(f"{type(self).__name__} lacks one of {', '.join(changes)}")
        return self.model_copy(update=changes)
