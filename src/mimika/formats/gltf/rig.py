"""Which morph targets of a glTF file play each name of ARKit, Oculus and VRM."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mimika.arrays import Floats
from mimika.errors import MimikaError, nearest
from mimika.face.vocabularies import ARKIT, OCULUS, VRM
from mimika.formats import table
from mimika.formats.folder import MissingFileError, beside
from mimika.formats.gltf import schema
from mimika.formats.gltf.document import Document
from mimika.formats.reading import at_line, naming
from mimika.formats.text import read_text, to_number

NAMES = (*ARKIT, *OCULUS, *VRM)
_COLUMNS: Sequence[str] = ("name", "target", "weight")
"""Of a name map that has no header."""
MAX_SHARE = 10
MAX_BINDS = 5000
MAX_TARGETS = 20_000
"""In all of a file's meshes together."""
_PART_PREFIX = re.compile(r"(?![lr]_)[a-z]{1,2}_(.+)")
"""As in "t_open", which is the teeth's share of "open". A side, as in "l_open", is no part."""


class Bind(NamedTuple):
    """One morph target of one node's mesh, and its weight when a name is played in full."""

    node: int
    target: int
    weight: float


Rig = dict[str, list[Bind]]
Shares = Sequence[tuple[str, float]]


def _key(name: str) -> str:
    """A name without its case and punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


_OTHER_NAMES = {
    "aa": "a あ Fcl_MTH_A",
    "ih": "i い Fcl_MTH_I",
    "ou": "u う Fcl_MTH_U",
    "ee": "e え Fcl_MTH_E",
    "oh": "o お Fcl_MTH_O",
    "happy": "joy",
    "sad": "sorrow",
    "relaxed": "fun Fcl_ALL_Fun",
    "angry": "Fcl_ALL_Angry",
    "blinkLeft": "Fcl_EYE_Close_L",
    "blinkRight": "Fcl_EYE_Close_R",
    "viseme_I": "viseme_ih v_ih",
    "viseme_O": "viseme_oh v_oh",
    "viseme_U": "viseme_ou v_ou",
    "viseme_E": "v_ee",
    # Apple's own sample has these in halves.
    "browInnerUp": "browInnerUp_L browInnerUp_R",
    "cheekPuff": "cheekPuff_L cheekPuff_R",
}
"""As VRM 0.x, MikuMikuDance, VRoid Studio, Meta's guide and VRChat spell them."""
_SPELLINGS: dict[str, Shares] = {
    _key(spelling): [(name, 1.0)]
    for name in NAMES
    for spelling in (
        name,
        re.sub(r"(L)eft$|(R)ight$", r"\1\2", name),
        name.replace("viseme", "v"),
        *_OTHER_NAMES.get(name, "").split(),
    )
}
_SIDELESS: dict[str, Shares] = {
    _key(stem): [(f"{stem}Left", 0.5), (f"{stem}Right", 0.5)]
    for stem in (name.removesuffix("Left") for name in NAMES if name.endswith("Left"))
    if stem not in ("jaw", "mouth", "look")
}
"""One target for both sides, as "blink", is played by half from each."""
_SIDELESS["eyesclosed"] = _SIDELESS["eyeblink"]

_VROID_PARTS = {
    "Fcl_MTH_Fun": ("happy", 1.0),
    "Fcl_BRW_Joy": ("happy", 1.0),
    "Fcl_EYE_Joy": ("happy", 0.3),
    "Fcl_MTH_Angry": ("sad", 0.6),  # a closed frown
    "Fcl_BRW_Sorrow": ("sad", 1.0),
    "Fcl_EYE_Sorrow": ("sad", 1.0),
    "Fcl_BRW_Surprised": ("surprised", 1.0),
    "Fcl_EYE_Surprised": ("surprised", 1.0),
}
"""VRoid Studio's own faces for these three gape, which hides speech, so they are made of parts."""


def names_file(model: Path) -> Path:
    return model.with_suffix(".names.csv")


def target_names(document: Document) -> dict[int, list[str]]:
    """For each node that has morph targets, their names. One with no name has its number."""
    names, total = {}, 0
    for index, node in enumerate(document.root.nodes):
        if node.mesh == schema.NONE:
            continue
        mesh = document.pick(document.root.meshes, node.mesh, "mesh")
        if count := len(mesh.primitives[0].targets):
            if (total := total + count) > MAX_TARGETS:
                raise document.error(f"a model has at most {MAX_TARGETS:,} morph targets")
            extras = [e for e in (mesh.extras, mesh.primitives[0].extras) if isinstance(e, dict)]
            lists = [e["targetNames"] for e in extras if isinstance(e.get("targetNames"), list)]
            given = [str(name)[:200] for name in lists[0][:count]] if lists else []
            names[index] = given + [str(number) for number in range(len(given), count)]
    return names


def short_names(document: Document) -> list[str]:
    """Each target's name for a name map, without a prefix that its whole mesh shares."""
    short: list[str] = []
    for names in target_names(document).values():
        prefixes = {name.removesuffix(_bare(name)) for name in names}
        short += map(_bare, names) if len(prefixes) == 1 else names
    return list(dict.fromkeys(short))


def read_rig(document: Document) -> Rig:
    """The name map comes first, then a VRM's expressions, then the targets' own names."""
    targets: Rig = {}
    for node, names in target_names(document).items():
        for index, name in enumerate(names):
            targets.setdefault(name, []).append(Bind(node, index, 1.0))
    # Exporters put the name of a mesh or a deformer in front.
    bare = [(_bare(name), binds) for name, binds in targets.items()]
    parts = [(*_VROID_PARTS[name], binds) for name, binds in bare if name in _VROID_PARTS]
    vroid = [(name, _scaled(binds, share)) for name, share, binds in parts]
    expressions = list(_expressions(document))
    mapped = list(_read_names(document, targets))
    mapped += _followers(document, mapped)

    rig: Rig = {}
    for spellings, named in (
        (_SPELLINGS | _SIDELESS, mapped),
        (_SPELLINGS, vroid),
        (_SPELLINGS, expressions),
        (_SPELLINGS, bare),
        (_SIDELESS, expressions),
        (_SIDELESS, bare),
    ):
        found: Rig = {}
        for spelling, binds in named:
            for name, share in spellings.get(_key(spelling), ()):
                found.setdefault(name, []).extend(_scaled(binds, share))
        rig = {name: binds for name, binds in found.items() if binds} | rig
    if sum(map(len, rig.values())) > MAX_BINDS:
        raise document.error(f"a model's names bind at most {MAX_BINDS:,} morph targets")
    return rig


def shares_of(rig: Rig, names: Sequence[str], node: int, count: int) -> Floats:
    """The (names, count) weight that each name gives to each target of one node."""
    shares = np.zeros((len(names), count), np.float32)
    for row, name in zip(shares, names, strict=True):
        for bind in rig[name]:
            if bind.node == node:
                row[bind.target] += bind.weight
    return shares


def _bare(name: str) -> str:
    """ "blendShape1.jawOpen" is "jawOpen", but "eyeBlink.L" keeps its side."""
    return re.sub(r"^.*(?=Fcl_)|^.*[.:|](?![LRlr]$)", "", name)


def _scaled(binds: Sequence[Bind], share: float) -> list[Bind]:
    return [bind._replace(weight=bind.weight * share) for bind in binds]


def _expressions(document: Document) -> Iterator[tuple[str, list[Bind]]]:
    """A VRM's expressions. A bind to a target that is not there is left out, as players do."""
    root, names = document.root, target_names(document)

    def real(binds: Iterator[Bind]) -> list[Bind]:
        return [b for b in binds if b.weight and 0 <= b.target < len(names.get(b.node, ()))]

    if vrm := root.extensions.vrm:
        for name, expression in (vrm.expressions.custom | vrm.expressions.preset).items():
            yield name, real(Bind(b.node, b.index, b.weight) for b in expression.morph_target_binds)
    elif old := root.extensions.old_vrm:
        nodes = {root.nodes[node].mesh: node for node in reversed(names)}
        for group in old.blend_shape_master.blend_shape_groups:
            name = group.name if group.preset_name in ("", "unknown") else group.preset_name
            yield (
                name,
                real(Bind(nodes.get(b.mesh, -1), b.index, b.weight / 100) for b in group.binds),
            )


def _read_names(document: Document, targets: Rig) -> Iterator[tuple[str, list[Bind]]]:
    """The rows of the name map: a name that Mimika plays, and the binds of one morph target."""
    try:
        path = beside(document.path, f"./{names_file(document.path).name}")
    except MissingFileError:
        return
    document.files[path] = memoryview(b"")
    alike: Rig = {}
    for name, binds in targets.items():
        for short in dict.fromkeys((_folded(_bare(name)), _bare(name))):
            alike.setdefault(short, []).extend(binds)
    alike |= {_folded(name): binds for name, binds in targets.items()} | targets
    text, header, total = read_text(path), _COLUMNS, 0
    with naming(path):
        for line, row in table.rows(text, _is_header):
            if _is_header(row):
                header = row
                continue
            with at_line(line):
                given = table.named(header, row)
                name, target, weight = (given.get(column, "") for column in _COLUMNS)
                if not target:
                    raise MimikaError("give a name, a target and perhaps a weight, as in aa,Open,1")
                binds = _row_binds(name, target, weight, alike)
                if (total := total + len(binds)) > MAX_BINDS:
                    raise MimikaError(f"a name map binds at most {MAX_BINDS:,} targets")
            yield name, binds


def _followers(
    document: Document, mapped: Sequence[tuple[str, list[Bind]]]
) -> list[tuple[str, list[Bind]]]:
    """More rows, by which "t_open" plays with "open" of another mesh.

    The map has the last word: on a target that it names, and on a mesh that it gives to a name.
    """
    names = target_names(document)
    taken = {(bind.node, bind.target) for _, binds in mapped for bind in binds}
    served = {(_key(name), bind.node) for name, binds in mapped for bind in binds}
    parts: dict[str, dict[int, int]] = {}
    for node, each in names.items():
        for index, target in enumerate(each):
            if (node, index) not in taken and (
                match := _PART_PREFIX.fullmatch(_folded(_bare(target)))
            ):
                parts.setdefault(match[1], {})[node] = index
    rows, total = [], 0
    for name, [lead, *_] in mapped:
        found = parts.get(_folded(_bare(names[lead.node][lead.target])), {})
        binds = [Bind(n, i, lead.weight) for n, i in found.items() if (_key(name), n) not in served]
        if (total := total + len(binds)) > MAX_BINDS:
            raise document.error(f"a name map binds at most {MAX_BINDS:,} targets")
        rows.append((name, binds))
    return rows


def _is_header(row: Sequence[str]) -> bool:
    return {"name", "target"} <= set(table.columns(row))


def _folded(target: str) -> str:
    """A name, however its case and its accents were typed."""
    return unicodedata.normalize("NFKC", target).strip().casefold()


def _row_binds(name: str, target: str, weight: str, targets: Rig) -> list[Bind]:
    if _key(name) not in _SPELLINGS | _SIDELESS:
        hint = f"did you mean {nearest(name, NAMES)}?"
        raise MimikaError(f"{name[:50]!r} is no name of ARKit, Oculus or VRM; {hint}")
    if not (binds := targets.get(target) or targets.get(_folded(target))):
        hint = f"; did you mean {nearest(target, reversed(targets))!r}?" if targets else ""
        raise MimikaError(f"the model has no morph target {target[:50]!r}{hint}")
    if abs(share := to_number(weight or "1")) <= MAX_SHARE:
        return _scaled(binds, share)
    limits = f"from -{MAX_SHARE} to {MAX_SHARE}"
    raise MimikaError(f"the weight must be a number {limits}, not {weight[:20]!r}")
