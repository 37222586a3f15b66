// A quad round one segment and its round ends. Each vertex is a polyline_vertex.
layout(location = 0) in vec4 from;
layout(location = 1) in vec4 to;
layout(location = 2) in vec4 next;
layout(location = 3) in vec4 in_colour;
uniform float radius;
uniform float margin; // in pixels: with multisampling, a quad must cover the whole of each pixel
flat out vec4 segment;  // xy: its start; zw: its unit direction
flat out vec4 measures; // x: its length; y, z: its ends' inverse depths; w: 1 if it starts a line
flat out vec2 onward;   // the next segment's direction, or 0
flat out vec3 line_colour;

void main()
{
    vec2 span = to.xy - from.xy;
    float size = max(length(span), 1e-3);
    vec2 along = size > 1e-3 ? span / size : vec2(1.0, 0.0);
    segment = vec4(from.xy, along);
    measures = vec4(size, from.z, to.z, from.w);
    onward = (next.xy - to.xy) * (1.0 - next.w);
    line_colour = in_colour.rgb;

    float reach = radius + 0.5 + margin;
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec2 pixel = from.xy + along * mix(from.w > 0.0 ? -reach : -margin, size + reach, corner.x) +
                 vec2(-along.y, along.x) * reach * (corner.y * 2.0 - 1.0);
    // There is no segment from one line's end to the next one's start.
    gl_Position = vec4(to.w > 0.0 ? vec2(2.0) : pixel / screen.xy * 2.0 - 1.0, 0.0, 1.0);
}
