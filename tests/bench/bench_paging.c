/* The index's size and time against GDAL's own reading, and the cost of opening and of pages.
 *
 *     bench_paging TERRAIN FOLDER [SIDE [THREADS]]
 *
 * TERRAIN is mirrored into one tile of 4096 samples a side, which FOLDER/mosaic_SIDE.vrt repeats.
 * Files that are there already are kept, so a second run measures opening with the index. */
#include "io/rasters.h"

#include "support/mirror.h"
#include "terrain/paging/paged.h"

#include <sys/resource.h>
#include <time.h>

enum { TILE = 4096, PATH_SIZE = 1000, MEGABYTE = 1 << 20, MEMORY = 700 * MEGABYTE };

static void write_tile(const char *terrain, const char *path)
{
    talus_terrain *const small = load(OPTIONS(terrain), &(messages){0});
    talus_terrain *const large = mirror_out(small, TILE);
    GDALDatasetH raster =
        GDALCreate(GDALGetDriverByName("MEM"), "", TILE, TILE, 1, GDT_Float32, NULL);
    require(GDALRasterIO(GDALGetRasterBand(raster, 1), GF_Write, 0, 0, TILE, TILE, large->heights,
                         TILE, TILE, GDT_Float32, 0, 0) == CE_None,
            "cannot make the tile");
    save(raster, path,
         "-ot Int16 -of COG -co COMPRESS=DEFLATE -co BLOCKSIZE=256 -co PREDICTOR=YES");
    talus_terrain_destroy(large);
    talus_terrain_destroy(small);
}

static void write_mosaic(const char *path, int side)
{
    FILE *const file = talus_stream_open(path, "w");
    require(file, "cannot write %s", path);
    fprintf(file,
            "<VRTDataset rasterXSize='%d' rasterYSize='%d'><SRS>EPSG:5070</SRS>\n"
            "<GeoTransform>-1400000, 25, 0, 2800000, 0, -30</GeoTransform>\n"
            "<VRTRasterBand dataType='Int16' band='1'>\n",
            side, side);
    for (int row = 0; row < side; row += TILE)
        for (int column = 0; column < side; column += TILE)
            fprintf(file,
                    "<SimpleSource><SourceFilename relativeToVRT='1'>tile.tif</SourceFilename>"
                    "<SourceBand>1</SourceBand><SourceProperties RasterXSize='%d' RasterYSize='%d' "
                    "DataType='Int16' BlockXSize='256' BlockYSize='256'/>"
                    "<SrcRect xOff='0' yOff='0' xSize='%d' ySize='%d'/>"
                    "<DstRect xOff='%d' yOff='%d' xSize='%d' ySize='%d'/></SimpleSource>\n",
                    TILE, TILE, TILE, TILE, column, row, TILE, TILE);
    fprintf(file, "</VRTRasterBand></VRTDataset>\n");
    fclose(file);
}

/* As floats, in strips of one row of a tile's blocks, on one thread. */
static double time_gdal(const char *path, int side)
{
    enum { ROWS = 256 };
    const double start = talus_now_ms();
    GDALDatasetH dataset = GDALOpen(path, GA_ReadOnly);
    float *const strip = talus_allocate((size_t)TILE * ROWS, sizeof(float), NULL);
    for (int row = 0; row < side; row += ROWS)
        for (int column = 0; column < side; column += TILE) {
            const int width = talus_mini(TILE, side - column),
                      height = talus_mini(ROWS, side - row);
            require(GDALRasterIO(GDALGetRasterBand(dataset, 1), GF_Read, column, row, width, height,
                                 strip, width, height, GDT_Float32, 0, 0) == CE_None,
                    "cannot read %s", path);
        }
    free(strip);
    GDALClose(dataset);
    return talus_now_ms() - start;
}

static void time_pages(const talus_paged *paged)
{
    enum { COUNT = 8 };
    for (int level = 0; level <= TALUS_FIRST_INDEXED; level++) {
        double times[2];
        for (int pass = 0; pass < 2; pass++) {
            const double start = talus_now_ms();
            for (int i = 0; i < COUNT; i++)
                free(talus_page_read(&paged->shared->levels,
                                     (talus_page_request){{level, i, 1 + 2 * level}, NAN}, NULL));
            times[pass] = (talus_now_ms() - start) / COUNT;
        }
        printf("a page of level %d: %.2f ms, and %.2f ms again\n", level, times[0], times[1]);
    }
}

static void note_preview(void *user, talus_terrain *terrain)
{
    if (terrain)
        printf("preview after %.0f ms\n", talus_now_ms() - *(double *)user);
    talus_terrain_destroy(terrain);
}

static double processor_ms_since(clock_t tick)
{
    return 1000.0 * (double)(clock() - tick) / CLOCKS_PER_SEC;
}

int main(int argc, char **argv)
{
    require(argc >= 3, "usage: bench_paging TERRAIN FOLDER [SIDE [THREADS]]");
    const int side = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 65537;
    const int threads = argc > 4 ? (int)strtol(argv[4], NULL, 10) : 0;
    require(side > 2 * TILE, "the side must be over %d", 2 * TILE);
    char tile[PATH_SIZE], mosaic[PATH_SIZE];
    snprintf(tile, sizeof tile, "%s/tile.tif", argv[2]);
    snprintf(mosaic, sizeof mosaic, "%s/mosaic_%d.vrt", argv[2], side);
    GDALAllRegister();
    talus_folder_create_all(argv[2]);
    if (!talus_path_exists(tile))
        write_tile(argv[1], tile);
    if (!talus_path_exists(mosaic))
        write_mosaic(mosaic, side);

    const clock_t first_tick = clock();
    double start = talus_now_ms();
    const talus_paging paging = {sizeof paging, TALUS_PAGING_ON, MEMORY,
                                 NULL,          note_preview,    &start};
    talus_loaded loaded;
    talus_error error;
    require(talus_load_or_page(&OPTIONS(mosaic, .compute.threads = threads), NULL, &paging, &loaded,
                               &error),
            "%s", error.message);
    const double opening = talus_now_ms() - start;
    const talus_paged_info info = talus_paged_describe(loaded.paged);
    printf("%s: %.0f ms, and %.0f of processor time; the index has %.3f bytes a sample\n",
           info.index_was_built ? "indexing" : "opening", opening, processor_ms_since(first_tick),
           (double)info.index_bytes / side / side);
    time_pages(loaded.paged);
    talus_paged_destroy(loaded.paged);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("peak resident memory: %ld MB\n", usage.ru_maxrss / 1024);
    if (info.index_was_built) {
        const clock_t tick = clock();
        const double reading = time_gdal(mosaic, side);
        printf("GDAL reads every sample in %.0f ms, and %.0f of processor time; indexing takes "
               "%.2f times as long\n",
               reading, processor_ms_since(tick), opening / reading);
    }
    return 0;
}
