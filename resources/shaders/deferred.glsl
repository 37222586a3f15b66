// For deferred shading: what terrain.vert would have handed on, found from the depth buffer. That holds
// near / depth, which on a triangle is linear across the picture.
uniform sampler2D ground_depths;
in vec2 ndc;
vec2 cells;
vec3 position;

// 0 where there is no ground.
float inverse_depth_at(ivec2 pixel)
{
    return all(lessThan(uvec2(pixel), uvec2(screen.xy))) ? texelFetch(ground_depths, pixel, 0).r : 0.0;
}

// Sets `cells`, `position`, `across` and `down`.
void find_ground()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float here = texelFetch(ground_depths, pixel, 0).r;
    vec2 before = here - vec2(inverse_depth_at(pixel - ivec2(1, 0)), inverse_depth_at(pixel - ivec2(0, 1)));
    vec2 after = vec2(inverse_depth_at(pixel + ivec2(1, 0)), inverse_depth_at(pixel + ivec2(0, 1))) - here;
    // The smaller difference is the one that crosses no silhouette, unless the ground is one pixel wide.
    vec2 gradient = mix(before, after, lessThan(abs(after), abs(before)));
    gradient *= step(abs(gradient), vec2(0.5 * here));
    // A driver may choose one mip level for 2x2 pixels, so those with no ground must not blur the rest.
    float scale = here > 0.0 ? 1.0 / here : 0.0, depth = forward.w * scale;
    position = (forward.xyz + right.xyz * (ndc.x * right.w) + up.xyz * (ndc.y * up.w)) * depth;
    across = right.xyz * (2.0 * right.w / screen.x * depth) - position * (gradient.x * scale);
    down = up.xyz * (2.0 * up.w / screen.y * depth) - position * (gradient.y * scale);
    position.z += dot(position.xy, position.xy) * to_world.w; // undoes the curvature
    cells = position.xy / to_world.xy + eye_cell.zw;
}
