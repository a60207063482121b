// A Gaussian over nine texels along `stride`, read in five samples that each fall between two.
uniform sampler2D picture;
uniform vec2 stride;
in vec2 uv;
out vec4 pixel;

vec3 pair(float texels) {
    return texture(picture, uv + stride * texels).rgb + texture(picture, uv - stride * texels).rgb;
}

void main() {
    pixel = vec4(0.18 * texture(picture, uv).rgb + 0.28 * pair(1.43) + 0.13 * pair(3.35), 1.0);
}
