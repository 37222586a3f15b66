/* Files that name other files. Every driver is registered here, as it may be in a program that uses
 * GDAL itself, and every URL leads to this test's own listener. */
#include "io/rasters.h"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define VRT(band, source)                                                                          \
    "<VRTDataset rasterXSize='11' rasterYSize='6'><Metadata><MDI key='INTERNAL_MASK_FLAGS_1'>2"    \
    "</MDI></Metadata><VRTRasterBand dataType='Float32' band='1'" band ">" source                  \
    "</VRTRasterBand></VRTDataset>"
#define SOURCE "<SimpleSource><SourceFilename relativeToVRT='1'>%s</SourceFilename></SimpleSource>"
#define ERS(type)                                                                                  \
    "DatasetHeader Begin\nDataFile = \"%s\"\nDataSetType = " type "\nByteOrder = LSBFirst\n"       \
    "RasterInfo Begin\nCellType = IEEE4ByteReal\nNrOfLines = 6\nNrOfCellsPerLine = 11\n"           \
    "NrOfBands = 1\nRasterInfo End\nDatasetHeader End\n"
#define PDS                                                                                        \
    "PDS_VERSION_ID = PDS3\nRECORD_TYPE = FIXED_LENGTH\nRECORD_BYTES = 44\n^IMAGE = (\"%s\", 1)\n" \
    "OBJECT = IMAGE\nLINES = 6\nLINE_SAMPLES = 11\nSAMPLE_TYPE = PC_REAL\nSAMPLE_BITS = 32\n"      \
    "END_OBJECT = IMAGE\nEND\n"
#define ISIS                                                                                       \
    "Object = IsisCube\nObject = Core\nStartByte = 1\n^Core = \"%s\"\nFormat = BandSequential\n"   \
    "Group = Dimensions\nSamples = 11\nLines = 6\nBands = 1\nEnd_Group\nGroup = Pixels\n"          \
    "Type = Real\nByteOrder = Lsb\nBase = 0\nMultiplier = "                                        \
    "1\nEnd_Group\nEnd_Object\nEnd_Object\nEnd\n"

static void assert_loads(const char *path)
{
    assert_asymmetric(load(OPTIONS(path), NULL), WIDTH, HEIGHT, 1, 0);
}

static void a_header_names_files_in_its_own_folder_only(void **state)
{
    (void)state;
    mkdir("inner", 0777);
    made("outer.bin", "-of ENVI");
    made("inner/inner.bin", "-of ENVI");
    remove("inner/inner.hdr");
    for (int outside = 0; outside < 2; outside++) {
        const char *const data = outside ? "../outer.bin" : "inner.bin";
        write_formatted("inner/a.ers", ERS("ERStorage"), data);
        write_formatted("inner/b.lbl", PDS, data);
        write_formatted("inner/c.lbl", ISIS, data);
        const char *const headers[] = {"inner/a.ers", "inner/b.lbl", "inner/c.lbl"};
        for (size_t i = 0; i < TALUS_COUNT(headers); i++)
            if (outside)
                assert_refused(OPTIONS(headers[i]), TALUS_ERROR_FORMAT, "its own folder");
            else
                assert_loads(headers[i]);
    }
    assert_loads(made("inner/d.xml", "-of PDS4 -co IMAGE_FORMAT=GEOTIFF " UTM));
    assert_loads(made("inner/e.ers", UTM));
}

static void a_vrt_joins_local_rasters_and_runs_nothing(void **state)
{
    (void)state;
    mkdir("inner", 0777);
    made("local.tif", "-a_srs EPSG:32612 -a_ullr 400000 4000180 400330 4000000");
    write_formatted("inner/a.vrt", VRT("", SOURCE), "../local.tif");
    write_formatted("nested.vrt", VRT("", SOURCE), "inner/a.vrt");
    assert_loads("nested.vrt");
    assert_loads(save(GDALOpen("local.tif", GA_ReadOnly), "translated.vrt", "-a_nodata -1"));
    GDALDatasetH local = GDALOpen("local.tif", GA_ReadOnly);
    assert_loads(save(GDALAutoCreateWarpedVRT(local, NULL, NULL, GRA_Bilinear, 0.1, NULL),
                      "warped.vrt", ""));
    GDALClose(local);

    write_formatted("inner/a.vrt",
                    VRT(" subClass='VRTDerivedRasterBand'",
                        "<PixelFunctionType>sqrt</PixelFunctionType>" SOURCE),
                    "../local.tif");
    assert_refused(OPTIONS("nested.vrt"), TALUS_ERROR_FORMAT, "no pixel functions");
    write_text("inner/a.vrt",
               VRT(" subclass='VRTRawRasterBand'", "<SourceFilename>local.tif</SourceFilename>"));
    assert_refused(OPTIONS("nested.vrt"), TALUS_ERROR_FORMAT, "VRTRawRasterBand");
    write_formatted("inner/a.vrt", VRT("", SOURCE), "../nested.vrt");
    assert_refused(OPTIONS("nested.vrt"), TALUS_ERROR_FORMAT, "itself");
    write_formatted("inner/a.vrt", VRT("", SOURCE), "lost.tif");
    assert_refused(OPTIONS("inner/a.vrt"), TALUS_ERROR_FORMAT, "lost.tif");
    write_text("inner/lost.tif", "");
    assert_refused(OPTIONS("inner/a.vrt"), TALUS_ERROR_FORMAT, "lost.tif");
    remove("inner/lost.tif");
}

/* Puts the file where each kind of pointer would lead GDAL to it. */
static void assert_never_followed(const char *path)
{
    assert_refused(OPTIONS(path), TALUS_ERROR_FORMAT, "");
    write_formatted("outer.vrt", VRT("", SOURCE), path);
    assert_refused(OPTIONS("outer.vrt"), TALUS_ERROR_FORMAT, "");
    write_formatted("outer.ers", ERS("Translated"), path);
    assert_refused(OPTIONS("outer.ers"), TALUS_ERROR_FORMAT, "");
    made("local.tif", UTM);
    const char *const sidecars[] = {"local.tif.msk", "local.tif.Msk", "local.tif.ovr"};
    for (size_t i = 0; i < TALUS_COUNT(sidecars); path = sidecars[i++]) {
        assert_int_equal(rename(path, sidecars[i]), 0);
        assert_refused(OPTIONS("local.tif"), TALUS_ERROR_FORMAT, "");
    }
    remove(path);
}

static void nothing_reaches_the_network(void **state)
{
    (void)state;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    assert_int_equal(bind(listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(listener, 16), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&address, &size), 0);
    CPLSetConfigOption("GDAL_HTTP_TIMEOUT", "1");
    char url[64], name[128];
    snprintf(url, sizeof url, "http://127.0.0.1:%d/a.tif", ntohs(address.sin_port));
    const char *const ways[][2] = {
        {"", ""}, {"/vsicurl/", ""}, {"/vsizip/vsicurl/", ".zip/a.tif"}, {"NETCDF:\"", "\":z"}};
    for (size_t i = 0; i < TALUS_COUNT(ways); i++) {
        snprintf(name, sizeof name, "%s%s%s", ways[i][0], url, ways[i][1]);
        assert_refused(OPTIONS(name), TALUS_ERROR_FILE, "No such file");
        write_formatted("pointer.tif", VRT("", SOURCE), name);
        assert_refused(OPTIONS("pointer.tif"), TALUS_ERROR_FORMAT, "URL");
        assert_never_followed("pointer.tif");
        write_formatted("local.tif.aux.xml",
                        "<PAMDataset><Metadata domain='OVERVIEWS'><MDI key='OVERVIEW_FILE'>%s"
                        "</MDI></Metadata></PAMDataset>",
                        name);
        assert_refused(OPTIONS("local.tif"), TALUS_ERROR_FORMAT, "URL");
        remove("local.tif.aux.xml");
    }
    write_formatted("service.xml",
                    "<GDAL_WMS><Service name='TiledWMS'><TiledGroupName>a</TiledGroupName>"
                    "<ServerUrl>%s?</ServerUrl></Service></GDAL_WMS>",
                    url);
    assert_never_followed("service.xml");
    assert_int_equal(poll(&(struct pollfd){listener, POLLIN, 0}, 1, 0), 0);
    close(listener);
    assert_null(CPLGetThreadLocalConfigOption("GDAL_HTTP_PROXY", NULL));
}

int main(void)
{
    GDALAllRegister();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_header_names_files_in_its_own_folder_only),
        cmocka_unit_test(a_vrt_joins_local_rasters_and_runs_nothing),
        cmocka_unit_test(nothing_reaches_the_network),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
