// A round patch that fades to nothing at its edge.
vec4 surface(vec4 colour) {
    float inside = max(1.0 - 2.0 * distance(uv, vec2(0.5)), 0.0);
    return vec4(colour.rgb, colour.a * inside * inside);
}
