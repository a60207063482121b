// On a `sphere`: a black pentagon round each of an icosahedron's twelve corners.
const float TAU = 6.2831853;

vec3 corner(float n) {
    return vec3(0.8944 * sin(TAU * n / 5.0), 0.4472, 0.8944 * cos(TAU * n / 5.0));
}

vec4 surface(vec4 colour) {
    float rim = sin(uv.y * TAU / 2.0);
    vec3 p = vec3(rim * sin(uv.x * TAU), cos(uv.y * TAU / 2.0), rim * cos(uv.x * TAU));
    // Along a pentagon's edge, the nearest corner is nearer than the next by a constant amount.
    float nearest = abs(p.y), next = 0.0;
    for (float n = 0.0; n < 5.0; n++) {
        float near = abs(dot(p, corner(n)));
        next = max(next, min(near, nearest));
        nearest = max(nearest, near);
    }
    return vec4(mix(colour.rgb, vec3(0.06), smoothstep(0.23, 0.27, nearest - next)), 1.0);
}
