#include "game/hud/players.h"

#include "game/flight.h"
#include "game/hud/widgets.h"
#include "game/parameters.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "talus/curvature.h"

#include <cglm/vec2.h>

static const talus_rgba GOLD = {255, 205, 40, 235};

talus_rgba hud_player_colour(int id)
{
    /* Steps of the golden ratio keep any few ids far apart. */
    return palette_colour(PALETTE_RAINBOW, 0.42 + 0.52 * fmod(id * 0.618034, 1));
}

static double distance_from_eye(const game *g, talus_vec3 position)
{
    return talus_vec3_length(talus_vec3_sub(position, g->camera.position));
}

/* In world units, and limited so that on screen it is neither tiny nor huge. */
static double aircraft_size(const game *g, const talus_net_player *player)
{
    const double distance = distance_from_eye(g, player->position);
    return talus_clamp(0.006 * flight_world_size(g->scene->terrain), 0.03 * distance,
                       0.25 * distance);
}

void hud_player_shapes(game *g)
{
    const talus_net_status *const net = talus_net_status_of(g->net);
    if (net->state != TALUS_NET_ONLINE)
        return;
    for (const talus_net_player *player = net->players; player < net->players + net->player_count;
         player++)
        if (player->id != net->own_id)
            shapes_aircraft(&g->shapes,
                            &(talus_camera){.position = player->position,
                                            .heading = player->heading,
                                            .pitch = player->pitch},
                            aircraft_size(g, player), hud_player_colour(player->id));
    const talus_vec3 at = net->beacon.position;
    shapes_beacon(&g->shapes, at, net->beacon.radius, net->beacon.half_height,
                  talus_terrain_height(g->scene->terrain, at.x, at.y), g->frame_started_ms / 1000);
}

static void name_tag(game *g, const talus_view *view, const talus_net_player *player)
{
    const talus_vec3 above =
        talus_vec3_along(player->position, view->up, 0.35 * aircraft_size(g, player));
    const talus_vec3 pixel =
        talus_view_project(view, talus_curved(above, view->eye, game_radius(g)));
    talus_vec3 hit;
    const bool hidden = talus_terrain_ray(g->scene->terrain, view->eye,
                                          talus_vec3_sub(player->position, view->eye), &hit) &&
                        distance_from_eye(g, hit) < distance_from_eye(g, player->position);
    if (pixel.z > 0 && !hidden)
        hud_label(&g->canvas,
                  (canvas_point){(float)pixel.x / g->canvas.scale,
                                 (float)pixel.y / g->canvas.scale - CANVAS_LINE - 6},
                  0.5F, hud_player_colour(player->id), "%d", player->id);
}

/* An arrow at the bottom of the viewport, which points up if the beacon is straight ahead. */
static void beacon_arrow(game *g, talus_vec3 beacon, bool barred)
{
    static const canvas_point OUTLINE[] = {{0, 8}, {-13, 17}, {0, -20}, {13, 17}};
    const talus_vec3 offset = talus_vec3_sub(beacon, g->camera.position);
    const double bearing = atan2(offset.x, offset.y) - talus_radians(g->camera.heading);
    const canvas_point centre = {g->canvas.width / 2, g->canvas.height - 66};
    for (int shadow = 1; shadow >= 0; shadow--) {
        canvas_point corners[4];
        for (int k = 0; k < 4; k++) {
            vec2 corner = {OUTLINE[k].x, OUTLINE[k].y};
            glm_vec2_rotate(corner, (float)bearing, corner);
            glm_vec2_scale(corner, shadow ? 1.2F : 1, corner);
            corners[k] = (canvas_point){centre.x + corner[0], centre.y + corner[1]};
        }
        canvas_quad(&g->canvas, corners, shadow ? HUD_PANEL : GOLD);
    }
    hud_label(&g->canvas, (canvas_point){centre.x, centre.y + 32}, 0.5F, GOLD,
              "beacon %.0f away, %.0f %s%s", hypot(offset.x, offset.y), fabs(offset.z),
              offset.z < 0 ? "down" : "up", barred ? "; no scoring just after a jump" : "");
}

void hud_players(game *g)
{
    const talus_net_status *const net = talus_net_status_of(g->net);
    const talus_view view = talus_view_of(&g->camera);
    for (const talus_net_player *player = net->players; player < net->players + net->player_count;
         player++)
        if (player->id == net->own_id)
            beacon_arrow(g, net->beacon.position, player->barred);
        else
            name_tag(g, &view, player);
}
