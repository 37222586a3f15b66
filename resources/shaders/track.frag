// A pixel's coverage comes from its distance to the segment, and its visibility from the segment's
// nearest point.
uniform highp sampler2DShadow ground_depths;
uniform float radius, tolerance;
uniform bool casing;
flat in vec4 segment, measures;
flat in vec2 onward;
flat in vec3 line_colour;
out vec4 colour;

// In pixels: how far a point is raised, and then brought nearer, to clear the ground that it lies on.
const float LIFT = 2.0, BIAS = 6.0;

float visibility(vec2 pixel, float inverse_depth)
{
    float pixel_size = 2.0 * up.w / screen.y;
    vec2 ray = (pixel - screen.xy / 2.0) * pixel_size;
    vec2 raised = pixel + (vec2(right.z, up.z) - ray * forward.z) * LIFT * tolerance;
    float nearer = 1.0 + (BIAS - LIFT * forward.z) * tolerance * pixel_size;
    float share = texture(ground_depths, vec3(raised / screen.xy, forward.w * inverse_depth * nearer));
    return min(2.0 * share, 1.0);
}

void main()
{
    float along = dot(gl_FragCoord.xy - segment.xy, segment.zw);
    float nearest = clamp(along, 0.0, measures.x);
    vec2 centre = segment.xy + segment.zw * nearest, offset = gl_FragCoord.xy - centre;
    float coverage = clamp(radius + 0.5 - length(offset), 0.0, 1.0);
    // At a join a segment fills only the wedge on the outside, so that no edge is blended twice.
    if ((along < 0.0 && measures.w == 0.0) || (along > measures.x && dot(offset, onward) > 0.01))
        coverage = 0.0;
    coverage *= visibility(centre, mix(measures.y, measures.z, nearest / measures.x));
    colour = vec4(casing ? line_colour * 0.16 : line_colour, coverage);
}
