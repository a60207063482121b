// On a `plane`: a ring with smooth edges. Where `extra.x` is 1, it is a triangle instead.
vec4 surface(vec4 colour) {
    vec2 p = 2.0 * uv - 1.0;
    float triangle = 1.85 * max(0.866 * abs(p.x) - 0.5 * p.y, p.y);
    float width = 0.16 + 0.03 * extra.x;
    return vec4(colour.rgb, colour.a * line(mix(length(p), triangle, extra.x) - 0.8, width));
}
