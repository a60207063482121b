// This draws a `plane` as a rectangle's outline with a soft glow, antialiased at any quality.
// `extra` is the plane's width and depth, and the width of the line.
const float MARGIN = 0.3;  // The space for the glow, between the line and the plane's edge.

vec4 surface(vec4 colour) {
    vec2 beyond = abs(uv - 0.5) * extra.xy - (extra.xy / 2.0 - MARGIN);
    float away = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
    float near = max(1.0 - abs(away) / MARGIN, 0.0);
    return vec4(colour.rgb, colour.a * max(line(away, extra.z), glow * near * near));
}
