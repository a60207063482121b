layout(location = 0) in vec3 vertex;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in mat3x4 rows;  // The instance's transform, transposed.
layout(location = 6) in vec4 instance_colour;
layout(location = 7) in vec4 instance_extra;

uniform mat4 camera, view;

out vec3 position, normal;
out vec2 uv;
flat out vec4 tint;
flat out float glow;
flat out vec3 extra;

void main() {
    position = vec4(vertex, 1.0) * rows;
    // The cofactors keep a normal perpendicular to its face when the mesh is stretched.
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    normal = vertex_normal * mat3(cross(y, z), cross(z, x), cross(x, y));
#if BILLBOARD
    vec3 centre = vec3(rows[0].w, rows[1].w, rows[2].w), offset = position - centre;
    position = centre + vec3(offset.x, -offset.z, 0.0) * mat3(view);
    normal = vec3(0.0, 0.0, 1.0) * mat3(view);
#endif
    uv = vertex_uv;
    tint = instance_colour;
    glow = instance_extra.x;
    extra = instance_extra.yzw;
    gl_Position = camera * vec4(position, 1.0);
}
