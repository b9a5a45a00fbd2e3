"""An XML parser that opens no other file and expands no entity."""

from xml.parsers import expat

from mimika.errors import MimikaError


def strict_parser() -> expat.XMLParserType:
    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = _refuse_definitions
    parser.SkippedEntityHandler = _refuse_entity
    return parser


def _refuse_definitions(name: str, system: str | None, public: str | None, inner: bool) -> None:
    """A DOCTYPE may name a DTD, which is never opened. It may not define anything itself."""
    if inner:
        raise MimikaError("a DOCTYPE with definitions is refused: entities are never expanded")


def _refuse_entity(name: str, is_parameter: bool) -> None:
    raise MimikaError(f"the entity &{name[:40]}; is refused: entities are never expanded")
