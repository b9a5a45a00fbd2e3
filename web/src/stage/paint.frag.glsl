// Texture, wrinkles and highlights, as in render/raster.py.

precision highp float;

uniform sampler2D pattern;
uniform sampler2D wrinkles;
uniform float level; // of the textures' mipmaps

centroid in vec4 shade; // opacity multiplied in
centroid in vec3 glint; // how far the surface faces away from the highlight, and its strength
centroid in vec4 place; // u and v, 0 where the texture is white, and how far a wrinkle shows

out vec4 pixel;

void main() {
  vec4 lit = shade;
  if (place.z > 0.0) {
    lit.rgb *= textureLod(pattern, place.xy, level).rgb;
    if (place.w > 0.0) {
      lit.rgb *= 1.0 - WRINKLE * place.w * (1.0 - textureLod(wrinkles, place.xy, level).r);
    }
  }
  float spread = 1.0 + dot(glint.xy, glint.xy);
  pixel = mix(lit, vec4(shade.a), min(glint.z / (spread * spread), 1.0));
}
