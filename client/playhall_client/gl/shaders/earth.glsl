// The map, with a line every 15 degrees. Its edges fade into the background.
const vec3 GRID = vec3(0.35, 0.62, 1.0);

vec4 surface(vec4 colour) {
    float grid = max(lines(24.0 * uv.x, 0.016), lines(12.0 * uv.y, 0.014));
    vec2 inside = smoothstep(vec2(0.0), vec2(0.07, 0.13), min(uv, 1.0 - uv));
    return vec4(mix(texture(picture, uv).rgb, GRID, 0.24 * grid), inside.x * inside.y);
}
