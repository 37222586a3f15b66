/* The other players and the beacon. */
#ifndef TALUS_GAME_HUD_PLAYERS_H
#define TALUS_GAME_HUD_PLAYERS_H

#include "game/state.h"

/* Name tags, and an arrow towards the beacon. */
void hud_players(game *g);

/* Adds the aircraft and the beacon to the game's shapes. */
void hud_player_shapes(game *g);

talus_rgba hud_player_colour(int id);

#endif
