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


class Buffer(Part):
    byte_length: Size
    uri: str | None = None


class BufferView(Part):
    buffer: Index
    byte_length: Size
    byte_offset: Size = 0
    byte_stride: Size = 0


class SparseIndices(Part):
    buffer_view: Index
    component_type: Literal[5121, 5123, 5125]
    byte_offset: Size = 0


class SparseValues(Part):
    buffer_view: Index
    byte_offset: Size = 0


class Sparse(Part):
    count: Size
    indices: SparseIndices
    values: SparseValues


class Accessor(Part):
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    count: Size
    type: str
    buffer_view: Index = NONE
    byte_offset: Size = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Primitive(Part):
    attributes: dict[str, Index]
    indices: Index = NONE
    material: Index = NONE
    mode: int = 4
    targets: tuple[dict[str, Any], ...] = ()
    extras: Any = None


class Mesh(Part):
    primitives: Annotated[tuple[Primitive, ...], Meta(min_length=1)]
    name: str = ""
    weights: tuple[Number, ...] = ()
    extras: Any = None


class Node(Part):
    name: str = ""
    children: tuple[Index, ...] = ()
    mesh: Index = NONE
    skin: Index = NONE
    matrix: Annotated[tuple[Number, ...], Meta(min_length=16, max_length=16)] | None = None
    translation: Triple = (0, 0, 0)
    rotation: Quad = (0, 0, 0, 1)
    scale: Triple = (1, 1, 1)
    weights: tuple[Number, ...] = ()


class Scene(Part):
    nodes: tuple[Index, ...] = ()


class Skin(Part):
    joints: Annotated[tuple[Index, ...], Meta(min_length=1)]
    inverse_bind_matrices: Index = NONE


class Image(Part):
    uri: str | None = None
    buffer_view: Index = NONE


class Source(Part):
    source: Index = NONE


class TextureExtensions(Part):
    webp: Source = field(name="EXT_texture_webp", default=Source())


class Texture(Source):
    extensions: TextureExtensions = TextureExtensions()


class Placing(Part):
    offset: Pair = (0, 0)
    rotation: Number = 0
    scale: Pair = (1, 1)


class UseExtensions(Part):
    placing: Placing = field(name="KHR_texture_transform", default=Placing())


class TextureUse(Part):
    index: Index = NONE
    tex_coord: Index = 0
    extensions: UseExtensions = UseExtensions()


class Surface(Part):
    base_color_factor: Quad = (1, 1, 1, 1)
    base_color_texture: TextureUse = TextureUse()


class Material(Part):
    name: str = ""
    pbr_metallic_roughness: Surface = Surface()
    alpha_mode: str = "OPAQUE"


class Target(Part):
    path: str
    node: Index = NONE


class Channel(Part):
    sampler: Index
    target: Target


class Sampler(Part):
    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Animation(Part):
    channels: tuple[Channel, ...] = ()
    samplers: tuple[Sampler, ...] = ()
    name: str = ""


class OldBind(Part):
    mesh: Index = NONE
    index: Index = NONE
    weight: Number = 0
    """From 0 to 100."""


class OldExpression(Part):
    name: str = ""
    preset_name: str = ""
    binds: tuple[OldBind, ...] = ()


class OldExpressions(Part):
    blend_shape_groups: tuple[OldExpression, ...] = ()


class Bone(Part):
    node: Index = NONE
    bone: str = ""


class OldHumanoid(Part):
    human_bones: tuple[Bone, ...] = ()


class OldVrm(Part):
    """VRM 0.x."""

    blend_shape_master: OldExpressions = OldExpressions()
    humanoid: OldHumanoid = OldHumanoid()


class Bind(Part):
    node: Index
    index: Index
    weight: Number


class Expression(Part):
    morph_target_binds: tuple[Bind, ...] = ()


class Expressions(Part):
    preset: dict[str, Expression] = field(default_factory=dict)
    custom: dict[str, Expression] = field(default_factory=dict)


class Humanoid(Part):
    human_bones: dict[str, Bone] = field(default_factory=dict)


class Vrm(Part):
    """VRM 1.0."""

    expressions: Expressions = Expressions()
    humanoid: Humanoid = Humanoid()


class Extensions(Part):
    old_vrm: OldVrm | None = field(name="VRM", default=None)
    vrm: Vrm | None = field(name="VRMC_vrm", default=None)


class Asset(Part):
    version: Annotated[str, Meta(pattern=r"^2\.")]


class Root(Part):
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
