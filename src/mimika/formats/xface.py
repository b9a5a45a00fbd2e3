"""A head as Xface takes it: an `.fdp`, a VRML97 file with a mesh for each part, and textures."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from PIL import Image
from scipy.ndimage import distance_transform_edt

from mimika.arrays import Floats, Integers
from mimika.face.fap_zones import Zones
from mimika.face.head import Head
from mimika.face.mpeg4 import EYES, POINTS, STEPS_IN_A_DISTANCE, measure_units
from mimika.formats.fdp_regions import FULL_WEIGHT, add_influences, lay_region
from mimika.formats.vrml import HEADER
from mimika.render import raster

TEXTURE_SIDE = 512
"""Xface loads no larger TGA."""
MESHES = {
    "skin": ("skin",),
    "lining": ("lining", "floor", "palate", "velum", "pharynx"),
    "upper_teeth": ("upper_teeth", "upper_gum"),
    "lower_teeth": ("lower_teeth", "lower_gum"),
    "tongue": ("tongue",),
    "left_eye": ("eyes",),
    "right_eye": ("eyes",),
    "lashes": ("lashes",),
    "hair": ("hair",),
    "collar": ("collar",),
}
"""The parts in each mesh."""
ITEMS = ("hair", "left_eye", "right_eye", "upper_teeth", "lower_teeth", "tongue")
"""The meshes that Xface knows by name."""
UNLIKE_SKIN = 0.25
"""A distance between colours."""
VIEWING_DISTANCE = 700
JAW_POINT = "2.1"


def xml_bytes(root: Element) -> bytes:
    indent(root)
    return tostring(root, "unicode", xml_declaration=False).encode() + b"\n"


def export(zones: Zones, path: Path) -> dict[Path, bytes]:
    """The content of the `.fdp` at `path`, and of the files that go beside it."""
    head, stem = zones.head, re.sub(r"[^\w-]", "_", path.stem, flags=re.ASCII)
    files, scene, members = {}, [f"{HEADER}\n"], {}
    for name, triangles in _meshes(head):
        members[name], own = np.unique(triangles, return_inverse=True)
        plain = name == "collar" and head.sections
        patterned = not plain and head.look.patterned[members[name]].any()
        texture = f"{stem}_{name}.tga" if patterned else None
        uv = None
        if texture:
            files[path.with_name(texture)], uv = _baked(head, members[name], own.reshape(-1, 3))
        scene.append(_shape(head, name, members[name], own.reshape(-1, 3), texture, uv))
    files[path.with_name(f"{stem}.wrl")] = "".join(scene).encode()
    return files | {path: xml_bytes(_describe(zones, members, f"{stem}.wrl"))}


def _meshes(head: Head) -> Iterator[tuple[str, Integers]]:
    middles, colours = (
        each[head.triangles].mean(axis=1) for each in (head.rest, head.look.colours)
    )
    chosen = {name: head.part(*parts) for name, parts in MESHES.items()}
    chosen["left_eye"] &= middles[:, 0] > 0
    chosen["right_eye"] &= middles[:, 0] <= 0
    if head.sections:
        # Our shirt is painted on the skin, and our lips' inner points are on the lining.
        unlike = np.linalg.norm(colours - head.look.colours[head.points["larynx"]], axis=1)
        shirt = (
            chosen["skin"]
            & (middles[:, 1] < head.rest[head.points["2.1"], 1])
            & (unlike > UNLIKE_SKIN)
        )
        chosen["collar"] |= shirt
        chosen["skin"] = chosen["skin"] & ~shirt | head.part("lining")
        chosen["lining"] &= ~head.part("lining")
    return ((name, head.triangles[mask]) for name, mask in chosen.items() if mask.any())


def _describe(zones: Zones, members: dict[str, Integers], file: str) -> Element:
    head, root = zones.head, Element("xfdp")
    header = SubElement(root, "head")
    SubElement(header, "file", version="0.2")
    units = {
        f"{unit}0": f"{step * STEPS_IN_A_DISTANCE / head.scale:.5g}"
        for unit, step in measure_units(head).items()
    }
    SubElement(header, "fapu", units)
    SubElement(header, "translation", x="0", y="0", z=f"{-VIEWING_DISTANCE / head.scale:.5g}")
    SubElement(header, "rotation", axis_x="0", axis_y="1", axis_z="0", axis_angle="0")
    entity = SubElement(SubElement(root, "source"), "entity", alias="Rest", category="Expression")
    SubElement(entity, "mesh", file=file, format="wrl")
    for name in (name for name in ITEMS if name in members):
        bind = SubElement(
            entity, "bind", item=name.title().replace("_", ""), submesh=f"{name}-FACES"
        )
        if name in (eye.centre for eye in EYES):
            pivot = head.rest[head.points[name]] / head.scale
            bind.attrib |= {
                f"pivot{axis}": f"{x:.5g}" for axis, x in zip("XYZ", pivot, strict=True)
            }

    for point in filter(head.has, POINTS):
        for name, own in members.items():
            if len(found := np.flatnonzero(own == head.points[point])):
                region = SubElement(
                    root, "fdp", name=point, index=str(found[0]), affects=f"{name}-FACES"
                )
                lay_region(region, point, own, zones)
                break
    if "lower_teeth" in members:
        region = SubElement(root, "fdp", name=JAW_POINT, index="0", affects="lower_teeth-FACES")
        SubElement(region, "indices").text = " ".join(map(str, range(len(members["lower_teeth"]))))
        add_influences(region, JAW_POINT, FULL_WEIGHT)
    return root


def _shape(
    head: Head,
    name: str,
    own: Integers,
    triangles: Integers,
    texture: str | None,
    uv: Floats | None,
) -> str:
    """Xface splits at white space, and wants a comma after every index."""
    colours, faces = head.look.colours[own], _list(triangles, "%d, %d, %d, -1")
    look = "material Material {{ diffuseColor {:.3f} {:.3f} {:.3f} }}".format(*colours.mean(axis=0))
    if uv is None:
        paint = f"color Color {{ color {_list(colours, '%.3f %.3f %.3f')} }}"
    else:
        look += f'\ntexture ImageTexture {{ url "{texture}" }}'
        places = _list(uv, "%.5f %.5f")
        paint = f"texCoord TextureCoordinate {{ point {places} }}\ntexCoordIndex {faces}"
    return (
        f"DEF {name} Transform {{ children [ Shape {{\nappearance Appearance {{\n{look}\n}}\n"
        f"geometry DEF {name}-FACES IndexedFaceSet {{\nsolid FALSE\ncreaseAngle 3.14\n"
        f"coord Coordinate {{ point {_list(head.rest[own] / head.scale, '%.6g %.6g %.6g')} }}\n"
        f"{paint}\ncoordIndex {faces}\n}} }} ] }}\n"
    )


def _list(rows: Floats | Integers, form: str) -> str:
    return "[\n" + ",\n".join([form] * len(rows)) % tuple(rows.ravel().tolist()) + " ]"


def _baked(head: Head, own: Integers, triangles: Integers) -> tuple[bytes, Floats]:
    """A TGA of a mesh's part of the texture times its colours, and its places in that."""
    uv = head.look.uv[own].clip(0, 1)
    low, size = uv.min(axis=0), np.maximum(np.ptp(uv, axis=0), 1e-6)
    whole = Image.open(io.BytesIO(head.look.texture.tobytes())).convert("RGBA")
    (left, top), (right, bottom) = np.minimum([low, low + size], 1) * whole.size
    picture = np.array(whole.resize((TEXTURE_SIDE,) * 2, box=(left, top, right, bottom)))
    uv = (uv - low) / size

    # Where surfaces share a place in the texture, the one that is most in the open wins.
    screen = np.column_stack(
        [uv * TEXTURE_SIDE, 1 + head.look.exposure[own, 0] * (1 - head.look.inside[own])]
    )
    shaded = np.zeros((len(own), raster.SHADED_COLUMNS), np.float32)
    shaded[:, raster.COLOUR : raster.COLOUR + 4] = np.column_stack(
        [head.look.colours[own], own >= 0]
    )
    sheet = raster.Sheet(
        triangles.astype(np.int32),
        np.zeros(len(triangles), np.uint8),
        np.ones(len(triangles), bool),
    )
    tints = [np.full((TEXTURE_SIDE, TEXTURE_SIDE, 3), ground, np.uint8) for ground in (0, 255)]
    for tint in tints:
        raster.draw(screen.astype(np.float32), sheet, shaded, picture, 1.0, tint)
    # A texel that is the same on both grounds is wholly covered. The others copy the nearest such.
    bare = (tints[0] != tints[1]).any(axis=2)
    nearest = distance_transform_edt(bare, return_distances=False, return_indices=True)
    picture[..., :3] = picture[..., :3] * (tints[1][tuple(nearest)] / 255)
    file = io.BytesIO()
    Image.fromarray(picture if picture[..., 3].min() < 255 else picture[..., :3]).save(file, "TGA")
    return file.getvalue(), uv * [1, -1] + [0, 1]
