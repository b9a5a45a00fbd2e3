"""All that the page needs to draw a head and its cues as a video does.

`web/src/stage/pack.ts` is its other half.
"""

import io
import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial

import numpy as np
from PIL import Image

from mimika.face import contact
from mimika.face.head import HEADS, SHAPE_STEP, Head, load_head
from mimika.face.shapes import ROOM_FOR_THE_TONGUE
from mimika.motion.channels import CUES, TONGUE_BODY, TONGUE_TIP
from mimika.render import cues, lighting, raster, section, shot
from mimika.render.signs import LEGENDS, SIGNS, draw_sign
from mimika.render.views import VIEWS, Layer
from mimika.server.parcel import Packed, pack

SHADE_STEP = 1 / 1024
"""A quarter of what a screen can show."""
FINE_STEP = 1 / 32768
"""For places in the texture, and shares of the head's turn."""
SIGN_SIDE = 160
"""Pixels: about the most that a sign takes on a phone."""

Table = dict[str, object]


def stage_files() -> dict[str, Callable[[], bytes]]:
    return {
        **{f"heads/{name}.bin": partial(pack_head, name) for name in HEADS},
        **{f"cues/{cue}.png": partial(draw_phases, cue) for cue in CUES},
        "cues/names.json": name_cues,
    }


def pack_head(name: str) -> bytes:
    head = load_head(name)
    return pack(
        {"rig": _rig(head), "look": _look(head), "scene": _scene(head), "signs": _signs(head)}
    )


def draw_phases(cue: str) -> bytes:
    """A PNG of a sign's phases in a row, each in the middle of a square."""
    strip = Image.new("RGBA", (cues.PHASES * SIGN_SIDE, SIGN_SIDE))
    for phase in range(cues.PHASES):
        sign = draw_sign(cue, SIGN_SIDE, phase=phase / cues.PHASES)
        strip.paste(sign, (phase * SIGN_SIDE, (SIGN_SIDE - sign.height) // 2))
    file = io.BytesIO()
    strip.save(file, "PNG")
    return file.getvalue()


def name_cues() -> bytes:
    names = {lang: dict(zip(SIGNS, words, strict=True)) for lang, words in LEGENDS.items()}
    return json.dumps(names).encode()


def _rig(head: Head) -> Table:
    shapes = head.shapes
    # Each shape's moves along x come first, then y, then z, since those are alike.
    owners = np.repeat(np.arange(shapes.shape[1]), np.diff(shapes.indptr))
    order = np.argsort(3 * owners + shapes.indices % 3, kind="stable")
    ramps = list(dict.fromkeys(ramp for driver in head.drivers for ramp in driver))
    on_teeth, beside_teeth = contact.bite_shares(head.bite_line)
    return {
        "rest": Packed(head.rest, SHAPE_STEP),
        "starts": Packed(shapes.indptr),
        "rows": Packed(shapes.indices[order]),
        "moves": Packed(shapes.data[order], SHAPE_STEP),
        "ramps": [ramp._asdict() for ramp in ramps],
        "drivers": [[ramps.index(ramp) for ramp in driver] for driver in head.drivers],
        "rivals": [TONGUE_BODY, TONGUE_TIP],
        "roomForTheTongue": dict(zip(("knots", "weights"), ROOM_FOR_THE_TONGUE, strict=True)),
        "upperSlit": head.upper_slit,
        "lowerSlit": head.lower_slit,
        "biteLine": head.bite_line,
        "onTeeth": on_teeth.ravel(),
        "besideTeeth": beside_teeth.ravel(),
        "bitePowers": contact.BITE_POWERS,
        "lipShares": contact.LIP_SHARES,
        "turning": Packed(head.turning, FINE_STEP),
        "pivot": head.rest[head.points["7.1"]],
    }


def _look(head: Head) -> Table:
    look = head.look
    shades = {
        "colour": look.colours,
        "finish": look.finish,
        "exposure": look.exposure,
        "inside": look.inside,
        "solidity": look.solidity,
        "patterned": look.patterned.astype(float),
    }
    lights = ("KEY", "FILL", "RIM", "AMBIENT", "FROM_ABOVE", "SOAK", "BLEED", "SQUEEZE")
    supple = np.isin(head.triangles, head.shapes.indices // 3).any(axis=1)
    return {
        "triangles": Packed(head.triangles),
        "supple": Packed(np.flatnonzero(supple)),
        "fixed": Packed(np.flatnonzero(~supple)),
        "attributes": {
            **{name: Packed(values, SHADE_STEP) for name, values in shades.items()},
            "uv": Packed(look.uv, FINE_STEP),
        },
        "texture": look.texture.tobytes(),
        "wrinkles": look.wrinkles.tobytes(),
        "detail": look.detail,
        "opening": shot.lip_outline(head),
        "constants": {
            **_constants(lighting, *lights, "HALF_LIT", "MOUTH_LIGHT", "BOUNCED"),
            **_constants(shot, "X_RAY_EXPOSURE", "EDGE_OPACITY"),
            **_constants(raster, "WRINKLE"),
        },
    }


def _scene(head: Head) -> Table:
    layers = list(dict.fromkeys(layer for view in VIEWS.values() for layer in view.layers))
    return {
        "faceHeight": shot.chin_to_eyes(head),
        "cameraDistance": shot.CAMERA_DISTANCE,
        "layers": [_layer(head, layer) for layer in layers],
        "views": {
            name: asdict(view)
            | {
                "layers": [layers.index(layer) for layer in view.layers],
                "lamps": shot.X_RAY_LAMPS if view.x_ray else lighting.DIRECTIONS,
            }
            for name, view in VIEWS.items()
        },
        "sections": [_section(tissue, outline) for tissue, outline in head.sections],
        "edgeWidth": section.EDGE_WIDTH,
    }


def _layer(head: Head, layer: Layer) -> Table:
    chosen, two_sided = shot.choose(head, layer)
    return {
        "oneSided": Packed(np.flatnonzero(chosen & ~two_sided)),
        "twoSided": Packed(np.flatnonzero(chosen & two_sided)),
        "half": layer.half,
        "opacity": layer.opacity,
        "tint": layer.tint,
    }


def _section(tissue: str, outline: list[int]) -> Table:
    fill, edge = section.TISSUES[tissue]
    return {"outline": outline, "fill": f"rgb{fill}", "edge": f"rgb{edge}"}


def _signs(head: Head) -> Table:
    reaches = ("MOUTH_HALF_WIDTH", "MOUTH_ABOVE", "MOUTH_BELOW", "MOUTH_AHEAD")
    return {
        "landmarks": {name: [head.points[p] for p in two] for name, two in shot.LANDMARKS.items()},
        "mouthScale": cues.mouth_scale(head),
        "heights": {cue: sign.height for cue, sign in SIGNS.items()},
        **_constants(cues, *reaches, "NOSE_HALF_WIDTH", "NOSE_AHEAD"),
        **_constants(cues, "SIGN_WIDTH", "SIGN_SHARE", "SQUEEZE"),
        **_constants(cues, "FAINT", "FULL", "CYCLES_A_SECOND", "PHASES"),
    }


def _constants(module: object, *names: str) -> Table:
    return {name: getattr(module, name) for name in names}
