/* The only file that calls EGL. It takes a graphics card if there is one, or else Mesa's software
 * driver. */
#include "game/offscreen.h"

#include "util/error.h"
#include "util/memory.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

enum { MAX_DEVICES = 16 };

struct offscreen {
    EGLDisplay display;
    EGLContext context;
};

static bool try_display(offscreen *off, EGLenum platform, void *native)
{
    static const EGLint CONFIG[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_BIT, EGL_NONE};
    static const EGLint CONTEXT[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     3,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     3,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
    off->display = eglGetPlatformDisplay(platform, native, NULL);
    if (!eglInitialize(off->display, NULL, NULL))
        return false;
    EGLConfig config;
    EGLint configs = 0;
    if (eglBindAPI(EGL_OPENGL_API) && eglChooseConfig(off->display, CONFIG, &config, 1, &configs) &&
        configs > 0) {
        off->context = eglCreateContext(off->display, config, EGL_NO_CONTEXT, CONTEXT);
        if (off->context &&
            eglMakeCurrent(off->display, EGL_NO_SURFACE, EGL_NO_SURFACE, off->context))
            return true;
    }
    eglTerminate(off->display);
    return false;
}

static bool start_driver(offscreen *off)
{
    const PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (list_devices)
        list_devices(MAX_DEVICES, devices, &count);
    for (EGLint i = 0; i < count; i++)
        if (try_display(off, EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return true;
    return try_display(off, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
}

offscreen *offscreen_open(talus_error *error)
{
    offscreen *const off = talus_allocate(1, sizeof *off, error);
    if (!off || start_driver(off))
        return off;
    eglReleaseThread();
    free(off);
    talus_error_set(error, TALUS_ERROR_UNSUPPORTED,
                    "no EGL driver offers OpenGL 3.3; without a graphics card, install Mesa's "
                    "(libegl-mesa0 and libgl1-mesa-dri on Debian)");
    return NULL;
}

void offscreen_close(offscreen *off)
{
    if (!off)
        return;
    eglMakeCurrent(off->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(off->display, off->context);
    eglTerminate(off->display);
    eglReleaseThread();
    free(off);
}

gl_function offscreen_loader(const char *name)
{
    return eglGetProcAddress(name);
}
