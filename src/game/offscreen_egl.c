/* The only file that calls EGL. It takes a graphics card if there is one, or else Mesa's software
 * driver. */
#include "game/offscreen.h"

#include "util/error.h"
#include "util/job.h"
#include "util/memory.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

enum { MAX_DEVICES = 16 };

struct offscreen {
    EGLDisplay display;
    EGLContext context; /* NULL if no driver gave one */
    talus_job *starting;
};

static bool take_context(const offscreen *off)
{
    return eglBindAPI(EGL_OPENGL_API) &&
           eglMakeCurrent(off->display, EGL_NO_SURFACE, EGL_NO_SURFACE, off->context);
}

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
        if (off->context && take_context(off))
            return true;
    }
    off->context = NULL;
    eglTerminate(off->display);
    return false;
}

static void start_driver(void *user)
{
    offscreen *const off = user;
    const PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (list_devices)
        list_devices(MAX_DEVICES, devices, &count);
    bool started = false;
    for (EGLint i = 0; !started && i < count; i++)
        started = try_display(off, EGL_PLATFORM_DEVICE_EXT, devices[i]);
    if (!started)
        try_display(off, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
    eglReleaseThread(); /* which lets go of the context */
}

offscreen *offscreen_open(talus_error *error)
{
    offscreen *const off = talus_allocate(1, sizeof *off, error);
    if (off)
        off->starting = talus_job_start_or_run(start_driver, off);
    return off;
}

bool offscreen_make_current(offscreen *off, talus_error *error)
{
    talus_job_join(off->starting);
    off->starting = NULL;
    return (off->context && take_context(off)) ||
           talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                      "no EGL driver offers OpenGL 3.3; without a graphics card, install Mesa's "
                      "(libegl-mesa0 and libgl1-mesa-dri on Debian)");
}

void offscreen_close(offscreen *off)
{
    if (!off)
        return;
    talus_job_join(off->starting);
    if (off->context) {
        eglMakeCurrent(off->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(off->display, off->context);
        eglTerminate(off->display);
    }
    eglReleaseThread();
    free(off);
}

gl_function offscreen_loader(const char *name)
{
    return eglGetProcAddress(name);
}
