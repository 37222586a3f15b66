/* Terrain for use elsewhere: the rest of a mesh's vertex attributes, and files of meshes and maps.
 *
 * An export writes all its files whole, or leaves all that were there. It follows a symbolic link,
 * and a replaced file keeps its mode. It fails with TALUS_ERROR_FILE for a file that cannot be
 * written, is read-only, or is among talus_terrain_sources.
 *
 * Tiles of NAME.EXT are called NAME_ROW_COLUMN.EXT, counted from 0 in the north-west. They differ
 * in size by one cell at most, and neighbours share a row or a column of samples. Each is an open
 * file until all are written.
 *
 * The overview of a paged terrain stands for all of that terrain's samples, which are read a tile
 * or a band at a time. Each file must then fit in the memory limit, and a TIN takes no
 * max_triangles. */
#ifndef TALUS_EXPORT_H
#define TALUS_EXPORT_H

#include "talus/load.h"

#define TALUS_MAX_TILES 4096
#define TALUS_MIN_PRINT_WIDTH 1.0 /* in millimetres, like the next three */
#define TALUS_MAX_PRINT_WIDTH 1e5
#define TALUS_DEFAULT_PRINT_BASE 3.0
#define TALUS_DEFAULT_PRINT_ERROR 0.05

/* Fills `normals` with x, y and z for each vertex: talus_terrain_smooth_normal at its sample, so
 * that a coarse mesh keeps the shading of the full heights. Fails with TALUS_ERROR_ARGUMENT if a
 * vertex is no sample of this terrain. */
TALUS_API bool talus_arrays_normals(const talus_arrays *arrays, const talus_terrain *terrain,
                                    float *normals, talus_error *error);

/* Fills `texcoords` with u and v for each vertex. They run from 0 at the left and top edges of the
 * drape's image to 1 at the right and bottom, as in glTF. With a NULL drape those are the terrain's
 * edges. Fails with TALUS_ERROR_ARGUMENT. */
TALUS_API bool talus_arrays_texcoords(const talus_arrays *arrays, const talus_terrain *terrain,
                                      const talus_drape *drape, float *texcoords,
                                      talus_error *error);

typedef struct talus_export_desc {
    /* Its ending picks the format. .stl and .ply are binary, with z up; .obj and .glb have y up
     * and north along -z. */
    const char *path;
    const talus_terrain *terrain;
    talus_arrays arrays;
    /* Closes the mesh into a solid this thick below the terrain's lowest point, with walls along
     * its edge and the rims of any holes; 0: leave it open. */
    double base;
    const talus_drape *texture; /* for .glb; NULL: none */
} talus_export_desc;

/* talus_export_mesh for triangles of your own, in one file. `written`, which may be NULL, gets the
 * number of triangles. */
TALUS_API bool talus_export(const talus_export_desc *desc, size_t *written, talus_error *error);

typedef enum talus_export_kind {
    TALUS_EXPORT_NONE,
    TALUS_EXPORT_MESH, /* for talus_export_mesh */
    TALUS_EXPORT_MAP   /* for talus_export_map */
} talus_export_kind;

/* What the path's ending stands for. Gives TALUS_EXPORT_NONE with TALUS_ERROR_ARGUMENT, listing the
 * endings, or with TALUS_ERROR_UNSUPPORTED if this build lacks the format's library. */
TALUS_API talus_export_kind talus_export_kind_of(const char *path, talus_error *error);

typedef struct talus_mesh_export_desc {
    size_t size;      /* sizeof(talus_mesh_export_desc) */
    const char *path; /* as in talus_export_desc */
    const talus_terrain *terrain;
    /* Triangles of your own, which cannot be cut into tiles; NULL: a TIN by the next two. */
    const talus_arrays *arrays;
    /* As in talus_tin_desc. For a print the error is in millimetres, and unless there is a
     * max_triangles, 0 stands for TALUS_DEFAULT_PRINT_ERROR. */
    double error;
    size_t max_triangles;
    /* Both 0: one file. Tiles have one frame of coordinates and one floor, and the same vertices
     * and normals along a shared edge. A tile that is all hole gets no file. */
    int tile_columns, tile_rows;
    /* Makes a print: a solid in millimetres, this wide from west to east over all its tiles, with
     * the south-west corner of its floor at the origin; 0: keep the world's coordinates. */
    double print_width;
    /* As in talus_export_desc. For a print it is in millimetres; 0: TALUS_DEFAULT_PRINT_BASE. */
    double base;
    const talus_drape *texture; /* for .glb, whose tiles each get their part; NULL: none */
    talus_compute compute;
    talus_progress progress;
    talus_notes notes; /* warnings of older files that could pass for part of the export */
} talus_mesh_export_desc;

typedef struct talus_mesh_export_info {
    size_t files, triangles; /* the triangles of all the files, with walls and floors */
    double error;            /* of the TIN, as measured, in the description's unit; or 0 */
    double error_scale;      /* from height units to that unit */
    talus_vec3 extent;       /* of all the files together, to the east, north and up */
} talus_mesh_export_info;

/* `info` may be NULL. Fails with TALUS_ERROR_ARGUMENT, TALUS_ERROR_LIMIT, TALUS_ERROR_MEMORY,
 * TALUS_ERROR_FILE or TALUS_ERROR_CANCELLED. */
TALUS_API bool talus_export_mesh(const talus_mesh_export_desc *desc, talus_mesh_export_info *info,
                                 talus_error *error);

/* The error in height units that triangles of your own may have, if the export is to keep to the
 * description's. It allows for the rounding of a print's coordinates. Fails with
 * TALUS_ERROR_ARGUMENT or TALUS_ERROR_LIMIT if talus_export_mesh would refuse the description. */
TALUS_API bool talus_export_tolerance(const talus_mesh_export_desc *desc, double *tolerance,
                                      talus_error *error);

typedef enum talus_map_kind {
    TALUS_MAP_HEIGHT, /* never exaggerated */
    TALUS_MAP_COLOUR,
    /* Of the exaggerated ground. Red is east, green is north and blue is up, as in OpenGL and glTF,
     * each from 0 for -1 to 255 for 1. */
    TALUS_MAP_NORMAL
} talus_map_kind;

/* A map has its north row first, and the centres of its corner pixels on the terrain's corners. */
typedef struct talus_map_export_desc {
    size_t size; /* sizeof(talus_map_export_desc) */
    /* Its ending picks the format. .tif, .tiff, .exr and .r32 hold floats; .png, .r16 and .raw hold
     * 16 bits that span the heights of all the tiles. A GeoTIFF keeps the coordinates and, with
     * TALUS_VOIDS_AUTO or TALUS_VOIDS_HOLE, the voids. Colours and normals need .png. */
    const char *path;
    const talus_terrain *terrain;
    talus_map_kind kind;
    const talus_drape *colours;  /* for TALUS_MAP_COLOUR, such as talus_surface_colours */
    int width, height;           /* of each file, 2 or more; both 0: a pixel for each sample */
    int tile_columns, tile_rows; /* both 0: one file */
    talus_compute compute;
    talus_progress progress;
    talus_notes notes; /* as in talus_mesh_export_desc */
} talus_map_export_desc;

typedef struct talus_map_export_info {
    size_t files;
    int width, height; /* of the largest file */
    /* For talus_load_desc, to bring the terrain back. Unless the file holds 16-bit heights, z_scale
     * and z_offset are 0. */
    double cell_x, cell_y, z_scale, z_offset;
} talus_map_export_info;

/* `info` may be NULL. Fails like talus_export_mesh, or with TALUS_ERROR_UNSUPPORTED. All the tiles
 * together must be within the limits on a terrain's size. */
TALUS_API bool talus_export_map(const talus_map_export_desc *desc, talus_map_export_info *info,
                                talus_error *error);

#endif
