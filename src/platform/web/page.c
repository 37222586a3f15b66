/* The part of platform/web/page.h that is not in page.js. */
#include "platform/web/page.h"

#include <emscripten/html5_webgl.h>
#include <string.h>

void talus_page_clip_control(unsigned origin, unsigned depth);
const char *talus_page_get_string(unsigned name);

talus_function talus_page_gl_function(const char *name)
{
    if (strcmp(name, "glClipControlEXT") == 0)
        return (talus_function)talus_page_clip_control;
    if (strcmp(name, "glGetString") == 0)
        return (talus_function)talus_page_get_string;
    /* ISO C has no cast from a pointer to data to a pointer to a function. */
    void *const address = emscripten_webgl_get_proc_address(name);
    talus_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}
