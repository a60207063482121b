// This draws a `ring` as a bright wave front with a tail that fades toward the hole.
vec4 surface(vec4 colour) {
    float tail = 1.0 - uv.y;
    return vec4(colour.rgb, colour.a * smoothstep(0.0, 0.18, uv.y) * tail * tail * 1.5);
}
