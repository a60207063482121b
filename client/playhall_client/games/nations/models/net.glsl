// A mesh of cords. Those that would lie in the plane of a face are left out.
vec4 surface(vec4 colour) {
    vec3 at = position * 3.2, across = step(abs(normalize(normal)), vec3(0.5));
    vec3 cords = across * vec3(lines(at.x, 0.16), lines(at.y, 0.16), lines(at.z, 0.16));
    return vec4(colour.rgb, colour.a * (0.16 + 0.6 * max(cords.x, max(cords.y, cords.z))));
}
