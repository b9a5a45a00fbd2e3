"""The channels of Waters' 25 muscles, and the names that Waters and Baptista give them.

A value is a contraction in Waters' own units: 0 is rest, and each muscle has its own scale.
In a channel's name, left is the face's own. In theirs, it is the viewer's.
"""

STRONGEST = {
    "zygomatic_major": 1.5,  # draws the corner of the mouth up and back
    "zygomatic_minor": 1.5,  # lifts the upper lip beside the corner
    "risorius": 1.5,  # draws the corner sideways
    "major_angular_depressor": 1.0,  # pulls the corner down
    "minor_angular_depressor": 1.0,  # pulls the lower lip down
    "labi_nasi": 2.5,  # lifts the upper lip and the cheek beside the nose
    "inner_labi_nasi": 2.0,  # lifts the wing of the nose
    "frontalis_inner": 4.0,  # lifts the inner end of the brow
    "frontalis_major": 0.8,  # lifts the middle of the brow
    "frontalis_outer": 2.5,  # lifts the outer end of the brow
    "secondary_frontalis": 1.0,  # lifts the skin over the nose
    "lateral_corrugator": 3.0,  # draws the brow down and in
}
"""Each paired muscle, with the contraction past which it pulls no further."""

MINOR_SHARE = 0.4
"""Waters' one depressor is our major one, and this much of our minor one."""

ORBICULARIS_ORIS = "orbicularis_oris"
MUSCLES = {f"{name}_{side}": most for name, most in STRONGEST.items() for side in ("left", "right")}
MUSCLES[ORBICULARIS_ORIS] = 4.0

THESIS_NAMES = {
    f"{theirs}_{name.title()}".replace("Corrugator", "Corigator"): f"{name}_{ours}"
    for name in STRONGEST
    for theirs, ours in (("Left", "right"), ("Right", "left"))
} | {"Obicularis_Oris": ORBICULARIS_ORIS}
"""The channel of each name in the thesis, spelt as it is there."""
