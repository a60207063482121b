// A material's `surface` file follows this one. It may read `position`, `normal`, `uv`, `extra`,
// `eye` and `picture`, and declare uniforms of its own. Colours go in and come out as sRGB.
in vec3 position, normal;
in vec2 uv;
flat in vec4 tint;
flat in float glow;
flat in vec3 extra;

uniform mat4 light;
uniform sampler2D picture;
uniform sampler2DShadow shadows;
uniform vec3 eye, sun, sun_direction, sky, ground, rim;
uniform float gloss;

out vec4 pixel;

vec4 surface(vec4 colour);

// Return how much of this pixel a line covers, given the distance from its middle. The line is
// antialiased, and fades instead of flickering when it is thinner than a pixel.
float covered(float away, float width, float pixel_size) {
    float drawn = max(width, pixel_size);
    return clamp((drawn / 2.0 - abs(away)) / max(pixel_size, 1e-6) + 0.5, 0.0, 1.0) * width / drawn;
}

float line(float away, float width) {
    return covered(away, width, fwidth(away));
}

// Return the same coverage for a line at every whole value of `along`.
float lines(float along, float width) {
    return covered(fract(along + 0.5) - 0.5, width, fwidth(along));
}

float sunshine() {
    vec3 at = (light * vec4(position, 1.0)).xyz * 0.5 + 0.5;
    if (any(greaterThan(abs(at - 0.5), vec3(0.5)))) return 1.0;
#if SOFT_SHADOWS
    vec3 a = vec3(vec2(1.2, 0.5) / vec2(textureSize(shadows, 0)), 0.0), b = vec3(-a.y, a.x, 0.0);
    return 0.25 * (texture(shadows, at + a) + texture(shadows, at - a)
                 + texture(shadows, at + b) + texture(shadows, at - b));
#else
    return texture(shadows, at);
#endif
}

// Light is summed in linear space. Squaring is a cheap approximation of the sRGB curve.
vec3 lit(vec3 colour) {
    vec3 n = normalize(normal), toward_eye = normalize(eye - position);
    vec3 direct = sun * sun * sunshine() * max(dot(n, sun_direction), 0.0);
    vec3 soft = mix(ground * ground, sky * sky, 0.5 + 0.5 * n.y);
    vec3 sum = colour * colour * (direct + soft + glow);
#if GLOSSY
    float edge = 1.0 - max(dot(n, toward_eye), 0.0);
    sum += gloss * direct * pow(max(dot(n, normalize(sun_direction + toward_eye)), 0.0), 48.0);
    sum += rim * rim * edge * edge * edge;
#endif
    return sqrt(sum);
}

void main() {
    vec4 colour = surface(tint);
#if LIT
    colour.rgb = lit(colour.rgb);
#endif
    float depth = max(distance(eye, position) - haze.x, 0.0) * haze.y;
    float clarity = exp(-depth * depth);
#if SOLID
    // A solid's opacity lets it fade into the background, as the edge of a map does.
    pixel = vec4(mix(distance_colour(), colour.rgb, clarity * colour.a) * vignette(), 1.0);
#else
    pixel = vec4(colour.rgb * vignette(), colour.a * clarity);
#endif
}
