/* Filtered shading under a clipmap. A pixel takes its colour from the first window that holds its
 * ground, or else from the whole terrain. Most spans lie in one of those; one that does not is
 * shaded from each, and its pixels are picked out. */

_Static_assert(TALUS_MAX_WINDOWS <= 32, "a set of sources is the bits of a word");

KERNEL masks holds(const talus_frame *window, floats east, floats north)
{
    return (east >= window->x.held_low) & (east <= window->x.held_high) &
           (north >= window->y.held_low) & (north <= window->y.held_high);
}

/* Numbers each pixel's source, with the whole terrain after the windows. Returns those in use. */
KERNEL uint32_t choose_sources(ints *chosen, const talus_frame *frame, const span_input *in)
{
    floats depths[MAX_SPAN_VECTORS];
    find_depths(depths, in, 1);
    uint32_t used = 0;
    for (int i = 0; i < in->vector_count; i++) {
        const directions view = view_directions(in, pixels_of(i, 1));
        const floats east = view.x * depths[i], north = view.y * depths[i];
        masks left = depths[i] < INFINITY;
        chosen[i] = splat_int(frame->window_count);
        for (int k = 0; k < frame->window_count && any(left); k++) {
            const masks inside = left & holds(&frame->windows[k], east, north);
            chosen[i] = select_ints(inside, splat_int(k), chosen[i]);
            used |= (uint32_t)any(inside) << k;
            left ^= inside;
        }
        used |= (uint32_t)any(left) << frame->window_count;
    }
    return used;
}

/* Takes the place of shade_filtered. */
KERNEL bool shade_from_sources(span_output *out, const talus_frame *frame, const span_input *in,
                               variant mode)
{
    ints chosen[MAX_SPAN_VECTORS];
    uint32_t used = frame->window_count > 0 ? choose_sources(chosen, frame, in) : 0;
    span_output other, *to = out;
    bool sky = false;
    do {
        const int k = used ? __builtin_ctz(used) : frame->window_count;
        sky |= shade_filtered(to, k < frame->window_count ? &frame->windows[k] : frame, in, mode);
        for (int i = 0; to == &other && i < in->vector_count; i++)
            out->colours[i] = select_words(chosen[i] == k, other.colours[i], out->colours[i]);
        to = &other;
        used &= used - 1;
    } while (used);
    return sky;
}
