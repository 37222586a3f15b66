/* The game's settings, translated into the parameters of libtalus and of the graphics subsystem. */
#ifndef TALUS_GAME_PARAMETERS_H
#define TALUS_GAME_PARAMETERS_H

#include "game/flight.h"
#include "game/state.h"
#include "talus/voids.h"

talus_compute game_compute(const game *g);
uint64_t game_memory(const game *g); /* in bytes; 0 for `auto` */
talus_void_mode game_void_mode(const game *g);
talus_sea game_sea(const game *g);
double game_radius(const game *g); /* of the curvature that is drawn; 0 for none */
talus_limits game_limits(const game *g);
talus_cast_settings game_cast_settings(const game *g);
flight_settings game_flight_settings(const game *g);
render_settings game_render_settings(const game *g);

/* Pixels per point: the display's, or more in a picture that is larger than 1920x1080. */
float game_scale(const game *g);

/* The same for text and panels, which are smaller in a small picture, rather than cut off. */
float game_hud_scale(const game *g);

/* What is drawn at a pixel, by the renderer on that side of the wipe. */
talus_grab game_grab(const game *g, talus_vec2 pixel);

/* The same, allowing for curvature. Its own `pixel` is where the flat world has that point. */
talus_grab game_ground_at(const game *g, talus_vec2 pixel);

#endif
