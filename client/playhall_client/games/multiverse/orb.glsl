// On a billboard: a glowing ball in a bubble of aura, with edges that are smooth at any quality.
// `extra.x` is the ball's share of the width, and `extra.y` the aura's opacity.
vec4 surface(vec4 colour) {
    vec2 p = (uv - 0.5) * 2.0;
    float radius = length(p), pixel_size = fwidth(radius);
    vec2 q = p / extra.x;
    vec3 n = vec3(q.x, -q.y, sqrt(max(1.0 - dot(q, q), 0.0)));
    float sunlit = max(dot(n, vec3(-0.38, 0.56, 0.74)), 0.0), edge = 1.0 - n.z;
    vec3 ball = colour.rgb * (0.42 + 0.3 * glow + 0.5 * sunlit)
              + glow * 0.22 * n.z * n.z * n.z + 0.55 * pow(sunlit, 40.0)
              + vec3(0.4, 0.22, 0.7) * edge * edge * edge;
    float solid = clamp((extra.x - radius) / pixel_size + 0.5, 0.0, 1.0);
    float bubble = extra.y * (0.35 + pow(radius, 6.0)) * (1.0 - smoothstep(0.93, 1.0, radius));
    float opacity = mix(bubble, 1.0, solid);
    return vec4(mix(colour.rgb + 0.12, ball, solid / max(opacity, 1e-4)), opacity);
}
