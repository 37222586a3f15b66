// A vertex is a talus_morph_vertex: its column, row and two heights, and then its slide's start.
#ifdef FETCHED
uniform usampler2D vertices, triangles; // lists, with two texels for a vertex
#else
layout(location = 0) in uvec4 vertex;
layout(location = 1) in uint start_ms;
#endif
uniform uint clock_ms;
uniform float slide_ms;
#ifdef TINTED
uniform sampler2D tints; // a list
flat out float tint;
#endif
uniform vec2 sea; // x: its level; y: how far land and water overlap, so that no crack shows
out vec2 cells;
out vec3 position;
#ifdef GL_ES
// OpenGL ES has no polygon mode and no clip distances.
uniform int edges;    // 1 if each corner comes twice, as the line from it to the next; else 0
uniform bool clipped; // as GL_CLIP_DISTANCE0
out float clip_distance;
#else
const int edges = 0;
#endif

void main()
{
#ifdef FETCHED
    int triangle = (gl_VertexID >> edges) / 3;
    int corner = (gl_VertexID >> edges) - 3 * triangle + (gl_VertexID & edges);
    int index = int(texelFetch(triangles, list_texel(triangle), 0)[corner == 3 ? 0 : corner]);
    uvec4 vertex = texelFetch(vertices, list_texel(2 * index), 0);
    uint start_ms = texelFetch(vertices, list_texel(2 * index + 1), 0).x;
#endif
#ifdef TINTED
    tint = texelFetch(tints, list_texel(triangle), 0).r;
#endif
    // As talus_morph_height_at.
    vec2 slide = uintBitsToFloat(vertex.zw);
    float t = float(clock_ms - start_ms) / slide_ms;
    float height = t < 1.0 ? slide.x + (slide.y - slide.x) * t * t * (3.0 - 2.0 * t) : slide.y;
    cells = vec2(ivec2(vertex.xy)) - eye_cell.xy;
#ifdef WATER
    // Instance 0 is the mesh above the sea. Instance 1 is the rest, flattened onto it.
    float above = height - sea.x;
    float inside = gl_InstanceID == 0 ? sea.y + above : sea.y - above;
#ifdef GL_ES
    clip_distance = clipped ? inside : 1.0;
#else
    gl_ClipDistance[0] = inside;
#endif
    position = from_eye(cells, gl_InstanceID == 0 ? height : sea.x);
#else
    position = from_eye(cells, height);
#endif
    gl_Position = project(position);
#ifdef GL_ES
    gl_PointSize = 2.0 * screen.w;
#endif
}
