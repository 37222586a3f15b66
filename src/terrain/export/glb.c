/* Binary glTF 2.0: a JSON chunk, and a buffer of vertices, indices and the texture's PNG. */
#include "platform/system.h"
#include "terrain/export/map_writers.h"
#include "terrain/export/mesh_writers.h"
#include "util/image_file.h"
#include "util/progress_part.h"

#include <errno.h>
#include <string.h>

enum { JSON_BYTES = 2048, HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

static const double MESH_FRACTION = 0.1; /* of the progress; packing the texture has the rest */

typedef struct vertex {
    float position[3], normal[3], texcoord[2];
} vertex;

/* A wall joins the ground to the floor. It meets both at a crease, so each of its triangles gets
 * three vertices of its own, which follow those of the arrays. */
static bool is_wall(const talus_arrays *arrays, size_t triangle)
{
    int on_floor = 0;
    for (size_t k = 0; k < 3; k++)
        on_floor += arrays->samples[arrays->indices[3 * triangle + k]] == TALUS_NO_NUMBER;
    return on_floor == 1 || on_floor == 2;
}

static size_t count_vertices(const talus_arrays *arrays)
{
    size_t count = arrays->vertex_count;
    for (size_t triangle = 0; triangle < arrays->triangle_count; triangle++)
        count += is_wall(arrays, triangle) ? 3 : 0;
    return count;
}

static void write_vertex(FILE *stream, talus_vec3 world, talus_vec3 world_normal,
                         const talus_drape *drape)
{
    const talus_vec3 at = talus_y_up(world), normal = talus_y_up(world_normal);
    const talus_vec2 texcoord = talus_drape_texcoord(drape, world.x, world.y);
    const vertex record = {{(float)at.x, (float)at.y, (float)at.z},
                           {(float)normal.x, (float)normal.y, (float)normal.z},
                           {(float)texcoord.x, (float)texcoord.y}};
    fwrite(&record, sizeof record, 1, stream);
}

static bool write_vertices(FILE *stream, const talus_model *model, talus_error *error)
{
    const talus_arrays *const arrays = &model->arrays;
    const talus_drape drape = talus_drape_with_edges(model->texture, model->terrain);
    for (size_t i = 0; i < arrays->vertex_count && !ferror(stream); i++) {
        if (!talus_model_report(model, i, error))
            return false;
        write_vertex(stream, talus_arrays_vertex(arrays, i), talus_model_normal(model, i), &drape);
    }
    for (size_t triangle = 0; triangle < arrays->triangle_count; triangle++) {
        if (!is_wall(arrays, triangle))
            continue;
        const uint32_t *const corners = arrays->indices + 3 * triangle;
        const talus_vec3 normal = talus_arrays_face_normal(arrays, corners);
        for (size_t k = 0; k < 3; k++)
            write_vertex(stream, talus_arrays_vertex(arrays, corners[k]), normal, &drape);
    }
    return true;
}

static void write_indices(FILE *stream, const talus_arrays *arrays)
{
    const size_t triangle_bytes = 3 * sizeof(uint32_t);
    uint32_t next = (uint32_t)arrays->vertex_count;
    size_t done = 0;
    for (size_t triangle = 0; triangle < arrays->triangle_count; triangle++) {
        if (!is_wall(arrays, triangle))
            continue;
        fwrite(arrays->indices + 3 * done, triangle_bytes, triangle - done, stream);
        fwrite((uint32_t[]){next, next + 1, next + 2}, triangle_bytes, 1, stream);
        next += 3;
        done = triangle + 1;
    }
    fwrite(arrays->indices + 3 * done, triangle_bytes, arrays->triangle_count - done, stream);
}

static void describe(char json[JSON_BYTES], const talus_model *model, size_t vertices,
                     size_t png_bytes)
{
    const talus_arrays *const arrays = &model->arrays;
    const talus_bounding_box box = model->bounds;
    const talus_vec3 low = talus_y_up((talus_vec3){box.low.x, box.high.y, box.low.z});
    const talus_vec3 high = talus_y_up((talus_vec3){box.high.x, box.low.y, box.high.z});
    const size_t vertex_bytes = vertices * sizeof(vertex);
    const size_t indices = 3 * arrays->triangle_count, index_bytes = indices * sizeof(uint32_t);
    char texture[400] = "]";
    if (png_bytes)
        talus_plain_print(texture, sizeof texture,
                          ",{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}],"
                          "\"images\":[{\"bufferView\":2,\"mimeType\":\"image/png\"}],"
                          "\"samplers\":[{\"wrapS\":33071,\"wrapT\":33071}],"
                          "\"textures\":[{\"source\":0,\"sampler\":0}]",
                          vertex_bytes + index_bytes, png_bytes);
    talus_plain_print(
        json, JSON_BYTES,
        "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Talus\"},"
        "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"name\":\"terrain\",\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"indices\":3,\"material\":0,"
        "\"attributes\":{\"POSITION\":0,\"NORMAL\":1,\"TEXCOORD_0\":2}}]}],"
        "\"materials\":[{\"pbrMetallicRoughness\":{\"metallicFactor\":0%s}}],"
        "\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%zu,"
        "\"min\":[%.17g,%.17g,%.17g],\"max\":[%.17g,%.17g,%.17g]},"
        "{\"bufferView\":0,\"byteOffset\":12,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%"
        "zu},"
        "{\"bufferView\":0,\"byteOffset\":24,\"componentType\":5126,\"type\":\"VEC2\",\"count\":%"
        "zu},"
        "{\"bufferView\":1,\"componentType\":5125,\"type\":\"SCALAR\",\"count\":%zu}],"
        "\"buffers\":[{\"byteLength\":%zu}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu,\"byteStride\":32,\"target\":34962},"
        "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"target\":34963}%s}",
        png_bytes ? ",\"baseColorTexture\":{\"index\":0}" : "", vertices, low.x, low.y, low.z,
        high.x, high.y, high.z, vertices, vertices, indices, vertex_bytes + index_bytes + png_bytes,
        vertex_bytes, vertex_bytes, index_bytes, texture);
}

static size_t padded(size_t bytes)
{
    return (bytes + 3) / 4 * 4;
}

static void write_word(FILE *stream, size_t value)
{
    fwrite(&(uint32_t){(uint32_t)value}, sizeof(uint32_t), 1, stream);
}

/* Writes the buffer, padded, and measures the texture's PNG, which comes last in it. */
static bool write_buffer(FILE *stream, const talus_model *model, size_t *png_bytes,
                         talus_error *error)
{
    talus_progress_part meshing = {model->progress, 0, model->texture ? MESH_FRACTION : 1};
    talus_progress_part packing = {model->progress, MESH_FRACTION, 1 - MESH_FRACTION};
    talus_model mesh = *model;
    mesh.progress = talus_progress_of(&meshing);
    if (!write_vertices(stream, &mesh, error))
        return false;
    write_indices(stream, &model->arrays);
    const int64_t start = talus_stream_position(stream);
    const talus_png_desc png = {.deflate_level = TALUS_DEFLATE_LEVEL,
                                .progress = talus_progress_of(&packing)};
    if (model->texture && !talus_png_put(stream, &model->texture->image, png, error))
        return false;
    *png_bytes = (size_t)(talus_stream_position(stream) - start);
    fwrite("\0\0", 1, padded(*png_bytes) - *png_bytes, stream);
    return true;
}

static bool fits(size_t file_bytes, talus_error *error)
{
    return file_bytes <= UINT32_MAX ||
           talus_fail(error, TALUS_ERROR_LIMIT, "a .glb file cannot pass 4 GB");
}

/* The JSON comes first but holds the PNG's length, so it is written last, into room that was left
 * for the longest that it can be. */
bool talus_write_glb(FILE *stream, const talus_model *model, talus_error *error)
{
    char json[JSON_BYTES];
    const size_t vertices = count_vertices(&model->arrays);
    describe(json, model, vertices, model->texture ? UINT32_MAX : 0);
    const size_t json_bytes = padded(strlen(json));
    const size_t head_bytes = HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + json_bytes;
    const size_t mesh_bytes =
        vertices * sizeof(vertex) + 3 * model->arrays.triangle_count * sizeof(uint32_t);
    if (!fits(head_bytes + mesh_bytes, error))
        return false;
    size_t png_bytes;
    fprintf(stream, "%*s", (int)head_bytes, "");
    if (!write_buffer(stream, model, &png_bytes, error))
        return false;
    if (ferror(stream) || !talus_stream_seek(stream, 0, SEEK_SET))
        return talus_fail(error, TALUS_ERROR_FILE, "%s", strerror(errno));
    const size_t buffer_bytes = mesh_bytes + padded(png_bytes);
    describe(json, model, vertices, png_bytes);
    fputs("glTF", stream);
    write_word(stream, 2);
    write_word(stream, head_bytes + buffer_bytes);
    write_word(stream, json_bytes);
    fprintf(stream, "JSON%-*s", (int)json_bytes, json);
    write_word(stream, buffer_bytes);
    fwrite("BIN", 1, 4, stream);
    return fits(head_bytes + buffer_bytes, error);
}
