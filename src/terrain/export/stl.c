/* Binary STL: a title, a count, and 50 bytes for each triangle. */
#include "terrain/export/mesh_writers.h"

#include <string.h>

enum { TITLE_BYTES = 80, RECORD_BYTES = 50, RECORDS_PER_WRITE = 2048 };

static void fill_record(uint8_t *record, const talus_arrays *arrays, const uint32_t *corners)
{
    const talus_vec3 normal = talus_arrays_face_normal(arrays, corners);
    const size_t vector_bytes = 3 * sizeof(float);
    memcpy(record, (float[]){(float)normal.x, (float)normal.y, (float)normal.z}, vector_bytes);
    for (size_t k = 0; k < 3; k++)
        memcpy(record + (k + 1) * vector_bytes, arrays->positions + 3 * (size_t)corners[k],
               vector_bytes);
}

bool talus_write_stl(FILE *stream, const talus_model *model, talus_error *error)
{
    /* A title that began with "solid" would pass for the text form. */
    static const char TITLE[TITLE_BYTES] = "Talus terrain";
    const uint32_t count = (uint32_t)model->arrays.triangle_count;
    fwrite(TITLE, 1, sizeof TITLE, stream);
    fwrite(&count, sizeof count, 1, stream);
    uint8_t records[RECORDS_PER_WRITE][RECORD_BYTES] = {0};
    for (size_t done = 0; done < count && !ferror(stream);) {
        if (!talus_progress_report(model->progress, (double)done / count, error))
            return false;
        size_t filled = 0;
        for (; filled < RECORDS_PER_WRITE && done < count; filled++, done++)
            fill_record(records[filled], &model->arrays, model->arrays.indices + 3 * done);
        fwrite(records, RECORD_BYTES, filled, stream);
    }
    return true;
}
