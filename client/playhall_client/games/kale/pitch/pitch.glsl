// The whole canvas, in its own pixels from the centre spot. The instance's colour is the surround,
// and `extra` is the grass.
const vec2 HALF = vec2(455.0, 255.0);
const vec3 CHALK = vec3(0.91, 0.97, 0.92);

float beyond(vec2 p, vec2 half_size) {
    return max(abs(p.x) - half_size.x, abs(p.y) - half_size.y);
}

float within(float away) {
    return clamp(0.5 - away / fwidth(away), 0.0, 1.0);
}

vec4 surface(vec4 colour) {
    vec2 p = abs(position.xz), from_goal = p - vec2(HALF.x, 0.0);
    float field = within(beyond(p, HALF)), mouth = beyond(from_goal - vec2(16.0, 0.0), vec2(16.0, 80.0));
    vec3 ground = mix(colour.rgb, extra * (1.0 + 0.07 * lines(position.x / 182.0 - 0.25, 0.5)), field);
    float net = max(lines(position.x / 8.0, 0.14), lines(position.z / 8.0, 0.14));
    ground = mix(ground, CHALK, within(mouth) * (0.3 + 0.25 * net));

    float chalk = max(line(beyond(p, HALF), 4.0), line(mouth, 3.0));
    float inner = max(line(position.x, 3.0), max(line(length(p) - 70.0, 3.0), line(length(p), 10.0)));
    inner = max(inner, line(beyond(from_goal, vec2(135.0, 145.0)), 3.0));
    inner = max(inner, line(beyond(from_goal, vec2(48.0, 98.0)), 3.0));
    ground = mix(ground, CHALK, 0.85 * max(chalk, field * inner));

    vec2 corner = p - vec2(500.0, 300.0) + 24.0;
    return vec4(ground, within(length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - 23.0));
}
