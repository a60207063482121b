// Dark metal, scored with rings. As `ruin` goes from 0 to 1, glowing cracks spread from the rim.
uniform float ruin;
uniform float size, ring;  // The radii of the platform, and of the ring that lights it.

vec2 seed(vec2 cell) {
    return fract(sin(vec2(dot(cell, vec2(127.1, 311.7)), dot(cell, vec2(269.5, 183.3)))) * 4375.85);
}

// The distance to the second nearest of some scattered points, less that to the nearest.
// It is 0 along a crack.
float to_crack(vec2 p) {
    float nearest = 9.0, next = 9.0;
    for (int n = 0; n < 9; n++) {
        vec2 cell = floor(p) + vec2(n % 3 - 1, n / 3 - 1);
        float away = distance(p, cell + seed(cell));
        next = min(next, max(away, nearest));
        nearest = min(nearest, away);
    }
    return next - nearest;
}

vec4 surface(vec4 colour) {
    float radius = length(position.xz);
    vec3 metal = colour.rgb * (1.0 + 0.45 * lines(radius / 1.5, 0.03));
    float reached = smoothstep(0.0, 1.5, radius - 9.0 * (1.0 - ruin) + 1.5 * ruin);
    // A crack is never thinner than a pixel, only fainter, so that it does not break into dots.
    float gap = to_crack(position.xz * 0.42), width = 0.015 + 0.04 * ruin;
    float drawn = max(width, 0.6 * length(fwidth(position.xz)));
    float crack = reached * (1.0 - smoothstep(0.0, drawn, gap)) * width / drawn;
    float top = step(0.5, normal.y), pixel_size = fwidth(radius);
    metal += vec3(0.2, 0.5, 1.3) * exp(-2.2 * abs(radius - ring));
    metal += vec3(0.3, 0.08, 0.45) * reached * exp(-7.0 * gap);
    metal += vec3(0.22, 0.22, 0.4) * top * smoothstep(size - 0.4, size - 0.1, radius);
    // The outline fades out, which smooths it at any quality.
    float within = top > 0.0 ? clamp((size - radius) / max(pixel_size, 1e-5), 0.0, 1.0)
                             : smoothstep(-1.0, -0.3, position.y);
    return vec4(mix(metal, vec3(1.7, 0.7, 2.1), crack), within);
}
