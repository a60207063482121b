// On a `plane`: a disc that fills nine tenths of it, smooth at any size.
vec4 surface(vec4 colour) {
    return vec4(colour.rgb, colour.a * line(distance(uv, vec2(0.5)), 0.9));
}
