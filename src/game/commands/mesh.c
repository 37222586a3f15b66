/* The settings of the ROAM mesh. */
#include "game/commands/groups.h"

static bool apply_freeze(game *g, talus_error *error)
{
    (void)error;
    /* A second `freeze on` keeps the first one's camera. */
    if (!g->frozen)
        g->frozen_camera = g->camera;
    g->frozen = game_is_on(g, SETTING_FREEZE);
    return true;
}

static const choice QUEUES[] = {
    {"fifo", TALUS_QUEUE_FIFO}, {"priority", TALUS_QUEUE_PRIORITY}, {0}};
static const choice TINTS[] = {{"off", TALUS_TINT_OFF},
                               {"level", TALUS_TINT_LEVEL},
                               {"error", TALUS_TINT_ERROR},
                               {"change", TALUS_TINT_CHANGE},
                               {0}};

const command MESH_COMMANDS[] = {
    {"variance", "E", "Split where the ground is more than E above or below a triangle",
     .flags = AFFECTS_MESH, REAL(VARIANCE, "auto", 0, 1e12), .choices = AUTO_OR_OFF},
    {"distance", "D", "Give full detail to the ground within D of the camera",
     .flags = AFFECTS_MESH, REAL(DISTANCE, "auto", 0, 1e12), .choices = AUTO_OR_OFF},
    {"maxtrisize", "L", "Split where a hypotenuse is longer than L", .flags = AFFECTS_MESH,
     REAL(MAXTRISIZE, "off", 0, 1e12), .choices = ONLY_OFF},
    {"pixelerror", "P", "Split where the error would cover more than P pixels",
     .flags = AFFECTS_MESH, REAL(PIXELERROR, "auto", 0, 1e6), .choices = AUTO_OR_OFF},
    {"mintrisize", "L", "Make no hypotenuse shorter than L", .flags = AFFECTS_MESH,
     REAL(MINTRISIZE, "off", 0, 1e12), .choices = ONLY_OFF},
    {"maxcount", "N", "Keep the whole mesh within N triangles", .flags = AFFECTS_MESH,
     WHOLE(MAXCOUNT, "200000", 2, 4e9), .choices = ONLY_OFF},
    {"cull", "", "Leave the ground outside the frustum coarse and undrawn", .flags = AFFECTS_MESH,
     CHOICE(CULL, "on", ON_OR_OFF)},
    {"queue", "", "Build breadth first, or keep the mesh and go by error on screen",
     .flags = AFFECTS_MESH, CHOICE(QUEUE, "fifo", QUEUES)},
    {"freeze", "", "Keep the mesh and its frustum while the camera flies on", .flags = HOLDS_CAMERA,
     CHOICE(FREEZE, "off", ON_OR_OFF), .apply = apply_freeze},
    {"morph", "", "In the window, slide vertices in and out", CHOICE(MORPH, "on", ON_OR_OFF)},
    {"tint", "", "Colour triangles by depth, error on screen or change",
     CHOICE(TINT, "off", TINTS)},
    {0},
};
