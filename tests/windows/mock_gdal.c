/* A library with GDAL's name and none of its functions: Talus must find it, and say what it lacks.
 */
__declspec(dllexport) int is_not_gdal(void);

int is_not_gdal(void)
{
    return 1;
}
