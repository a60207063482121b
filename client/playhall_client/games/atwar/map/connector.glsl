// On a `plane`: a line along its middle, a third as wide, and smooth at any quality.
vec4 surface(vec4 colour) {
    return vec4(colour.rgb, colour.a * line(uv.x - 0.5, 1.0 / 3.0));
}
