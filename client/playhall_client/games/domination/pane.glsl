// On a `plane`: tinted glass that is clear in the middle, so that the pile on it stands out.
// `extra` is the plane's width and depth.
vec4 surface(vec4 colour) {
    vec2 to_edge = (0.5 - abs(uv - 0.5)) * extra.xy;
    vec2 near = exp(-1.7 * to_edge);
    float edge = 1.0 - (1.0 - near.x) * (1.0 - near.y);
    // Squaring deepens the hue, which the blue sea under it would otherwise make dull.
    vec3 deep = mix(colour.rgb * colour.rgb * 0.72, colour.rgb, edge * edge);
    return vec4(deep, colour.a * (0.74 + 0.7 * edge));
}
