"""The base of everything that is stored or shown."""

from pydantic import BaseModel, ConfigDict


class Model(BaseModel):
    # Unknown fields are refused, since dropping them would lose part of a newer file in silence.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
