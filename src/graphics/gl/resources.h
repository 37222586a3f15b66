/* Files that are built into the program, each followed by a zero. */
#ifndef TALUS_GRAPHICS_GL_RESOURCES_H
#define TALUS_GRAPHICS_GL_RESOURCES_H

extern const char RESOURCE_frame_glsl[], RESOURCE_screen_vert[];
extern const char RESOURCE_terrain_vert[], RESOURCE_terrain_frag[];
extern const char RESOURCE_scatter_vert[], RESOURCE_scatter_frag[];
extern const char RESOURCE_sprite_vert[], RESOURCE_sprite_frag[];
extern const char RESOURCE_track_vert[], RESOURCE_track_frag[];
extern const char RESOURCE_shape_vert[], RESOURCE_shape_frag[];
extern const char RESOURCE_canvas_vert[], RESOURCE_canvas_frag[];
extern const char RESOURCE_sky_frag[], RESOURCE_voxel_frag[];
extern const char RESOURCE_side_vert[], RESOURCE_side_frag[];
extern const char RESOURCE_depths_frag[], RESOURCE_chequers_frag[];
extern const char RESOURCE_DejaVuSansMono_ttf[];

#endif
