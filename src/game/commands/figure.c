/* The settings that make the picture a map or a figure. */
#include "talus/figure.h"
#include "game/commands/groups.h"

static bool apply_colour(game *g, talus_error *error)
{
    const talus_colouring colouring = (talus_colouring)game_choice(g, SETTING_COLOUR);
    if (!g->scene)
        return true;
    talus_surface_sync(g->scene->surface);
    if (g->scene->surface && !talus_surface_set_colouring(g->scene->surface, colouring, error))
        return false;
    g->scene->colouring = colouring;
    return true;
}

static bool run_color(game *g, const words *line, talus_error *error)
{
    if (line->count > 1)
        return setting_change(g, command_find(g->commands, "colour", error), line->at[1], error);
    game_print(g, MESSAGE_REPLY, "%s", g->settings[SETTING_COLOUR].chosen->word);
    return true;
}

static const choice COLOURINGS[] = {{"natural", TALUS_COLOUR_NATURAL},
                                    {"height", TALUS_COLOUR_HEIGHT},
                                    {"slope", TALUS_COLOUR_SLOPE},
                                    {"shade", TALUS_COLOUR_SHADE},
                                    {0}};
static const choice BACKGROUNDS[] = {{"sky", BACKGROUND_SKY},
                                     {"white", BACKGROUND_WHITE},
                                     {"transparent", BACKGROUND_TRANSPARENT},
                                     {0}};

const command FIGURE_COMMANDS[] = {
    {"colour", "", "Land cover, an even ramp of height or slope, or plain shading",
     .flags = AFFECTS_GROUND, CHOICE(COLOUR, "natural", COLOURINGS), .apply = apply_colour},
    {"color", "", "The same as colour", RUN(run_color, 0, 1), .choices = COLOURINGS},
    {"contours", "INTERVAL", "Lines of equal height, with every fifth heavier",
     REAL(CONTOURS, "off", TALUS_MIN_CONTOUR_INTERVAL, TALUS_MAX_HEIGHT), .choices = AUTO_OR_OFF},
    {"legend", "", "The colour scale, a scale bar and a north arrow",
     CHOICE(LEGEND, "off", ON_OR_OFF)},
    {"sides", "", "Solid sides, as in a block diagram", CHOICE(SIDES, "off", ON_OR_OFF)},
    {"background", "", "What lies behind the ground; only the sky has fog",
     CHOICE(BACKGROUND, "sky", BACKGROUNDS)},
    {0},
};
