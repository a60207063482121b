// Fades over the last pixel or two before a tube's outline, which smooths it at any quality.
vec4 surface(vec4 colour) {
    float facing = max(dot(normalize(normal), normalize(eye - position)), 0.0);
    float depth = facing * facing;
    return vec4(colour.rgb, colour.a * clamp(depth / max(1.2 * fwidth(depth), 1e-5), 0.0, 1.0));
}
