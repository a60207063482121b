out vec4 pixel;

void main() {
    // Half a level of noise hides the bands in a dark gradient.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    pixel = vec4(distance_colour() * vignette() + dither / 255.0, 1.0);
}
