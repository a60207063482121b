// On a triangle whose far edge, where u + v = 1, is part of a territory's outline. It tints the
// map's land, which is greener than its sea, and draws that edge as a dark border.
uniform vec2 map_size;

vec4 surface(vec4 colour) {
    vec2 place = position.xz / map_size + 0.5;
    vec3 earth = texture(picture, place).rgb;
    float land = smoothstep(0.62, 0.74, earth.g / earth.b);
    // The map fades out toward its edges, and the tint must too.
    vec2 inside = smoothstep(vec2(0.0), vec2(0.07, 0.13), min(place, 1.0 - place));
    float to_edge = 1.0 - uv.x - uv.y;
    float border = 1.0 - smoothstep(0.0, 1.5 * fwidth(to_edge), to_edge);
    return vec4(colour.rgb * (1.0 - 0.85 * border), colour.a * land * inside.x * inside.y);
}
