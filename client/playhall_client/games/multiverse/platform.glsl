// Dark metal, scored with rings. As `ruin` goes from 0 to 1, glowing cracks spread from the rim.
uniform float ruin;

vec2 seed(vec2 cell) {
    return fract(sin(vec2(dot(cell, vec2(127.1, 311.7)), dot(cell, vec2(269.5, 183.3)))) * 4375.85);
}

// How much nearer the nearest of some scattered points is than the next: 0 along a crack.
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
    float crack = reached * (1.0 - smoothstep(0.0, 0.02 + 0.06 * ruin, to_crack(position.xz * 0.42)));
    return vec4(mix(metal, vec3(1.9, 0.7, 2.2), crack), 1.0);
}
