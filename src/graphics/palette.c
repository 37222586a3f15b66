#include "graphics/palette.h"

#include "math/scalar.h"

enum { STOPS = 7 };

static const uint8_t SCALES[][STOPS][3] = {
    [PALETTE_RAINBOW] = {{50, 30, 90},
                         {90, 70, 190},
                         {60, 120, 240},
                         {30, 200, 200},
                         {120, 225, 70},
                         {255, 200, 40},
                         {235, 60, 40}},
    [PALETTE_HEAT] = {{40, 90, 170},
                      {50, 160, 180},
                      {110, 200, 120},
                      {240, 230, 90},
                      {250, 160, 50},
                      {225, 60, 45},
                      {170, 20, 120}},
    [PALETTE_DIVERGING] = {{20, 70, 220},
                           {70, 130, 230},
                           {140, 175, 225},
                           {205, 205, 205},
                           {235, 165, 135},
                           {235, 105, 70},
                           {215, 30, 30}},
};

talus_rgba palette_colour(palette scale, double fraction)
{
    const double position = talus_clamp(fraction, 0, 1) * (STOPS - 1);
    const int stop = talus_mini((int)position, STOPS - 2);
    uint8_t mixed[3];
    for (int k = 0; k < 3; k++)
        mixed[k] = (uint8_t)talus_mixf(SCALES[scale][stop][k], SCALES[scale][stop + 1][k],
                                       (float)(position - stop));
    return (talus_rgba){mixed[0], mixed[1], mixed[2], 255};
}
