/* Kernel: filling a bundle's sheet, which holds what each ray sees on each line. */
#ifndef TALUS_GRAPHICS_VOXEL_SHEET_H
#define TALUS_GRAPHICS_VOXEL_SHEET_H

#include "graphics/voxel/march.h"

KERNEL int words_used(variant kind)
{
    return kind.filter || kind.depth ? 2 : 1;
}

/* Carries each mark up to the next, into the sheet, and clears the marks. */
KERNEL void sweep(const talus_cast *cast, int slot, ints horizon, bool underside, variant kind)
{
    const talus_scratch scratch = cast->scratch;
    const int end_line = highest(horizon);
    const int mirror = cast->bundle.first_line + cast->bundle.end_line - 1;
    const words none = (words)same_ints(0);
    words seen[TALUS_WORDS] = {none, none};
    for (ptrdiff_t line = cast->bundle.first_line; line < end_line; line++) {
        const masks unmarked = load(scratch.marks[0] + line * LANES) == 0;
        if (kind.filter)
            seen[TALUS_NEARNESS] =
                bits_of(from_bits(seen[TALUS_NEARNESS]) + from_bits(seen[TALUS_SLOPE]));
        for (int word = 0; word < TALUS_WORDS && word < words_used(kind); word++) {
            uint32_t *const to =
                scratch.sheet[word] + (underside ? mirror - line : line) * TALUS_SHEET_PITCH + slot;
            seen[word] = choose(unmarked, seen[word], load(scratch.marks[word] + line * LANES));
            const words ground = choose(horizon > (int32_t)line, seen[word], none);
            store(to, underside ? load(to) | ground : ground);
        }
        store(scratch.marks[0] + line * LANES, none);
    }
    store(scratch.marks[0] + (ptrdiff_t)end_line * LANES, none);
    store(scratch.marks[0] + (ptrdiff_t)cast->bundle.end_line * LANES, none); /* of idle rays */
}

KERNEL_APART void add_underside(const talus_cast *cast, int slot, int first_leg, int end_leg,
                                variant kind)
{
    sweep(cast, slot, march(cast, slot, first_leg, end_leg, true, kind), true, kind);
}

/* The last leg that starts within `distance`. */
KERNEL int leg_at(const talus_frame *frame, float distance)
{
    int leg = 0;
    for (int jump = TALUS_MAX_LEGS / 2; jump > 0; jump /= 2)
        if (leg + jump < frame->leg_count && frame->legs[leg + jump].start <= distance)
            leg += jump;
    return leg;
}

/* Puts interleaved rays in order. Where a short ray saw nothing, its neighbour stands in. */
KERNEL_APART void weave(const talus_cast *cast, int end_line, int word_count)
{
    enum { HALF = TALUS_BUNDLE_RAYS / 2 };
    for (ptrdiff_t line = cast->bundle.first_line; line < end_line; line++)
        for (int word = 0; word < word_count; word++) {
            uint32_t *const woven = cast->scratch.sheet[word] + line * TALUS_SHEET_PITCH;
            uint32_t apart[TALUS_BUNDLE_RAYS];
            memcpy(apart, woven, sizeof apart);
            for (ptrdiff_t ray = 0; ray < HALF; ray++) {
                woven[2 * ray] = apart[ray];
                woven[2 * ray + 1] = apart[HALF + ray] ? apart[HALF + ray] : apart[ray];
            }
        }
}

/* Returns the line from which the whole bundle sees no ground. */
KERNEL int fill_sheet(const talus_cast *cast, variant kind)
{
    const talus_bundle *const bundle = &cast->bundle;
    int ends[TALUS_BUNDLE_RAYS / LANES], end_line = bundle->first_line;
    for (int packet = 0; packet < TALUS_BUNDLE_RAYS; packet += TALUS_PACKET_RAYS) {
        float enter = INFINITY, leave = 0;
        for (int slot = packet; slot < packet + TALUS_PACKET_RAYS; slot++) {
            enter = bundle->leave[slot] > 0 ? talus_minf(enter, bundle->enter[slot]) : enter;
            leave = talus_maxf(leave, bundle->leave[slot]);
        }
        const int first_leg = leg_at(cast->frame, enter);
        const int end_leg = leave > 0 ? leg_at(cast->frame, leave) + 1 : 0;
        for (int slot = packet; slot < packet + TALUS_PACKET_RAYS; slot += LANES) {
            const ints horizon = march(cast, slot, first_leg, end_leg, false, kind);
            sweep(cast, slot, horizon, false, kind);
            if (cast->frame->to_world > 0)
                add_underside(cast, slot, first_leg, end_leg, kind);
            ends[slot / LANES] = highest(horizon);
            end_line = talus_maxi(end_line, ends[slot / LANES]);
        }
    }
    for (int word = 0; word < words_used(kind); word++)
        for (int slot = 0; slot < TALUS_BUNDLE_RAYS; slot += LANES)
            for (ptrdiff_t line = ends[slot / LANES]; line < end_line; line++)
                store(cast->scratch.sheet[word] + line * TALUS_SHEET_PITCH + slot,
                      (words)same_ints(0));
    if (cast->frame->settings.columns == TALUS_COLUMNS_INTERLEAVED)
        weave(cast, end_line, words_used(kind));
    return end_line;
}

#endif
