// On a `plane`: a disc that fills nine tenths of it, smooth at any size. `extra.x` is how domed it
// looks, lit from the top left, and `extra.y` is the share of its radius that is a hole.
vec4 surface(vec4 colour) {
    vec2 p = (uv - 0.5) / 0.45;
    float r = length(p), edge = fwidth(r), slope = extra.x * dot(p, vec2(0.5, 0.85)) * r;
    vec3 face = mix(colour.rgb * (1.0 - 0.3 * max(slope, 0.0)), vec3(1.0), 0.3 * max(-slope, 0.0));
    float hole = extra.y > 0.0 ? clamp((r - extra.y) / edge + 0.5, 0.0, 1.0) : 1.0;
    return vec4(face, colour.a * hole * clamp((1.0 - r) / max(edge, 1e-6) + 0.5, 0.0, 1.0));
}
