"""The fields that requests share. None can name a file: a head is one of Mimika's own."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from mimika.face.head import HEADS
from mimika.motion.clarity import CLARITIES

if TYPE_CHECKING:
    HeadName = str
    Clarity = str
else:
    HeadName = Literal[HEADS]
    Clarity = Literal[tuple(CLARITIES)]

Lang = Annotated[str, Field(max_length=80, examples=["en", "pt-BR", "hu", "uk", "zh"])]
Emotion = Annotated[str, Field(max_length=200, examples=["joy", "joy:0.6,interest:0.3"])]


class Model(BaseModel):
    """Its fields' docstrings go into the OpenAPI description, and an unknown field is refused."""

    model_config = ConfigDict(use_attribute_docstrings=True, extra="forbid", allow_inf_nan=False)
