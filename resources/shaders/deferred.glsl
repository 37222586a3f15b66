// For deferred shading: what terrain.vert would have handed on, found from the G-buffer.
uniform sampler2D ground_depths;    // near / depth, or 0 where there is no ground
uniform sampler2D ground_gradients; // see depth_gradient in terrain.frag
in vec2 ndc;
vec2 cells;
vec3 position;

// Sets `cells`, `position`, `across` and `down`.
void find_ground()
{
    float inverse_depth = texelFetch(ground_depths, ivec2(gl_FragCoord.xy), 0).r;
    // A driver may choose one mip level for 2x2 pixels, so those with no ground must not blur the rest.
    float depth = inverse_depth > 0.0 ? forward.w / inverse_depth : 0.0;
    vec2 gradient = inverse_depth > 0.0 ? texelFetch(ground_gradients, ivec2(gl_FragCoord.xy), 0).rg : vec2(0);
    vec3 ray = forward.xyz + right.xyz * (ndc.x * right.w) + up.xyz * (ndc.y * up.w);
    across = (right.xyz - ray * gradient.x) * (pixel_size() * depth);
    down = (up.xyz - ray * gradient.y) * (pixel_size() * depth);
    position = ray * depth;
    position.z += dot(position.xy, position.xy) * to_world.w; // undoes the curvature
    cells = position.xy / to_world.xy + eye_cell.zw;
}
