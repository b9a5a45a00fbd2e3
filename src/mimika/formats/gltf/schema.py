"""The parts of a glTF file's JSON that Mimika reads, with their types.

An index that is absent is -1, which is also how some VRM exporters write it.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

NONE = -1

Index = Annotated[int, Meta(ge=NONE, lt=2**32)]
Size = Annotated[int, Meta(ge=0, lt=2**32)]
Number = Annotated[float, Meta(ge=-1e30, le=1e30)]
Pair = tuple[Number, Number]
Triple = tuple[Number, Number, Number]
Quad = tuple[Number, Number, Number, Number]


class Part(Struct, rename="camel", frozen=True):
    pass


class Buffer(Part, frozen=True):
    byte_length: Size
    uri: str | None = None


class BufferView(Part, frozen=True):
    buffer: Index
    byte_length: Size
    byte_offset: Size = 0
    byte_stride: Size = 0


class SparseIndices(Part, frozen=True):
    buffer_view: Index
    component_type: Literal[5121, 5123, 5125]
    byte_offset: Size = 0


class SparseValues(Part, frozen=True):
    buffer_view: Index
    byte_offset: Size = 0


class Sparse(Part, frozen=True):
    count: Size
    indices: SparseIndices
    values: SparseValues


class Accessor(Part, frozen=True):
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    count: Size
    type: str
    buffer_view: Index = NONE
    byte_offset: Size = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Primitive(Part, frozen=True):
    attributes: dict[str, Index]
    indices: Index = NONE
    material: Index = NONE
    mode: int = 4
    targets: tuple[dict[str, Any], ...] = ()
    extras: Any = None


class Mesh(Part, frozen=True):
    primitives: Annotated[tuple[Primitive, ...], Meta(min_length=1)]
    name: str = ""
    weights: tuple[Number, ...] = ()
    extras: Any = None


class Node(Part, frozen=True):
    name: str = ""
    children: tuple[Index, ...] = ()
    mesh: Index = NONE
    skin: Index = NONE
    matrix: Annotated[tuple[Number, ...], Meta(min_length=16, max_length=16)] | None = None
    translation: Triple = (0, 0, 0)
    rotation: Quad = (0, 0, 0, 1)
    scale: Triple = (1, 1, 1)
    weights: tuple[Number, ...] = ()


class Scene(Part, frozen=True):
    nodes: tuple[Index, ...] = ()


class Skin(Part, frozen=True):
    joints: Annotated[tuple[Index, ...], Meta(min_length=1)]
    inverse_bind_matrices: Index = NONE


class Image(Part, frozen=True):
    uri: str | None = None
    buffer_view: Index = NONE


class Source(Part, frozen=True):
    source: Index = NONE


class TextureExtensions(Part, frozen=True):
    webp: Source = field(name="EXT_texture_webp", default=Source())


class Texture(Source, frozen=True):
    extensions: TextureExtensions = TextureExtensions()


class Placing(Part, frozen=True):
    offset: Pair = (0, 0)
    rotation: Number = 0
    scale: Pair = (1, 1)


class UseExtensions(Part, frozen=True):
    placing: Placing = field(name="KHR_texture_transform", default=Placing())


class TextureUse(Part, frozen=True):
    index: Index = NONE
    tex_coord: Index = 0
    extensions: UseExtensions = UseExtensions()


class Surface(Part, frozen=True):
    base_color_factor: Quad = (1, 1, 1, 1)
    base_color_texture: TextureUse = TextureUse()


class Material(Part, frozen=True):
    name: str = ""
    pbr_metallic_roughness: Surface = Surface()
    alpha_mode: str = "OPAQUE"


class Target(Part, frozen=True):
    path: str
    node: Index = NONE


class Channel(Part, frozen=True):
    sampler: Index
    target: Target


class Sampler(Part, frozen=True):
    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Animation(Part, frozen=True):
    channels: tuple[Channel, ...] = ()
    samplers: tuple[Sampler, ...] = ()
    name: str = ""


class OldBind(Part, frozen=True):
    mesh: Index = NONE
    index: Index = NONE
    weight: Number = 0
    """From 0 to 100."""


class OldExpression(Part, frozen=True):
    name: str = ""
    preset_name: str = ""
    binds: tuple[OldBind, ...] = ()


class OldExpressions(Part, frozen=True):
    blend_shape_groups: tuple[OldExpression, ...] = ()


class Bone(Part, frozen=True):
    node: Index = NONE
    bone: str = ""


class OldHumanoid(Part, frozen=True):
    human_bones: tuple[Bone, ...] = ()


class OldVrm(Part, frozen=True):
    """VRM 0.x."""

    blend_shape_master: OldExpressions = OldExpressions()
    humanoid: OldHumanoid = OldHumanoid()


class Bind(Part, frozen=True):
    node: Index
    index: Index
    weight: Number


class Expression(Part, frozen=True):
    morph_target_binds: tuple[Bind, ...] = ()


class Expressions(Part, frozen=True):
    preset: dict[str, Expression] = field(default_factory=dict)
    custom: dict[str, Expression] = field(default_factory=dict)


class Humanoid(Part, frozen=True):
    human_bones: dict[str, Bone] = field(default_factory=dict)


class Vrm(Part, frozen=True):
    """VRM 1.0."""

    expressions: Expressions = Expressions()
    humanoid: Humanoid = Humanoid()


class Extensions(Part, frozen=True):
    old_vrm: OldVrm | None = field(name="VRM", default=None)
    vrm: Vrm | None = field(name="VRMC_vrm", default=None)


class Asset(Part, frozen=True):
    version: Annotated[str, Meta(pattern=r"^2\.")]


class Root(Part, frozen=True):
    asset: Asset
    scene: Index = NONE
    scenes: tuple[Scene, ...] = ()
    nodes: tuple[Node, ...] = ()
    meshes: tuple[Mesh, ...] = ()
    skins: tuple[Skin, ...] = ()
    materials: tuple[Material, ...] = ()
    textures: tuple[Texture, ...] = ()
    images: tuple[Image, ...] = ()
    animations: tuple[Animation, ...] = ()
    accessors: tuple[Accessor, ...] = ()
    buffer_views: tuple[BufferView, ...] = ()
    buffers: tuple[Buffer, ...] = ()
    extensions_required: tuple[str, ...] = ()
    extensions: Extensions = Extensions()
