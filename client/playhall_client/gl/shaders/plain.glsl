vec4 surface(vec4 colour) {
#if PICTURE
    return colour * texture(picture, uv);
#else
    return colour;
#endif
}
