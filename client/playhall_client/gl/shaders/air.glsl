// The background that distant things fade into, and the darkening toward the window's corners.
uniform vec2 window;
uniform vec3 fog, zenith;
uniform vec3 haze;  // where fog starts, its density, the strength of the vignette

vec3 distance_colour() {
    return mix(fog, zenith, gl_FragCoord.y / window.y);
}

float vignette() {
    vec2 from_centre = gl_FragCoord.xy / window - 0.5;
    return 1.0 - 2.0 * haze.z * dot(from_centre, from_centre);
}
