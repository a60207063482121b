// Mown grass, its markings and its pale border. The sizes are those of the rules' pitch.
const vec2 HALF = vec2(24.0, 14.0);
const float CHALK = 0.14, BORDER = 1.3;

float box_outline(vec2 p, vec2 half_size) {
    vec2 beyond = abs(p) - half_size;
    return line(max(beyond.x, beyond.y), CHALK);
}

vec4 surface(vec4 colour) {
    vec2 p = abs(position.xz);  // The pitch is symmetric about both axes.
    float inside = step(p.x, HALF.x) * step(p.y, HALF.y);
    float to_spot = distance(p, vec2(HALF.x - 5.2, 0.0));
    float chalk = max(box_outline(p, HALF), step(p.y, HALF.y) * line(position.x, CHALK));
    chalk = max(chalk, max(line(length(p) - 4.2, CHALK), line(length(p), 0.5)));
    chalk = max(chalk, inside * box_outline(p - vec2(HALF.x, 0.0), vec2(7.4, 8.4)));
    chalk = max(chalk, inside * box_outline(p - vec2(HALF.x, 0.0), vec2(2.6, 4.9)));
    chalk = max(chalk, step(p.x, HALF.x - 7.4) * line(to_spot - 4.2, CHALK));
    chalk = max(chalk, max(line(to_spot, 0.4), inside * line(distance(p, HALF) - 0.9, CHALK)));

    float stripe = lines(position.x / 8.0 - 0.25, 0.5);
    vec3 grass = mix(vec3(0.19, 0.60, 0.26), vec3(0.25, 0.69, 0.31), stripe);
    float outside = max(p.x - HALF.x - 1.0, p.y - HALF.y) - BORDER;
    vec3 ground = mix(grass, vec3(0.72, 0.80, 0.74), clamp(outside / fwidth(outside) + 0.5, 0.0, 1.0));
    return vec4(mix(ground, vec3(0.97), chalk), 1.0);
}
