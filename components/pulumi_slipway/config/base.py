"""What the settings' models share."""

import os
from collections.abc import Mapping

from pydantic import BaseModel, BeforeValidator, ConfigDict
from pydantic.alias_generators import to_camel

OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str | Mapping | os.PathLike) else value)


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, alias_generator=to_camel, coerce_numbers_to_str=True, defer_build=True
    )
