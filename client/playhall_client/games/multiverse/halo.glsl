// On a billboard: a soft ball of light. It fades toward the platform, which would cut off its foot.
vec4 surface(vec4 colour) {
    float inside = max(1.0 - 2.0 * distance(uv, vec2(0.5)), 0.0);
    return vec4(colour.rgb, colour.a * inside * inside * smoothstep(0.0, 1.6, position.y));
}
