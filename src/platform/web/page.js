// platform/web/page.h, as an Emscripten library. `Module.page` comes from resources/web/page.js.
mergeInto(LibraryManager.library, {
  $EVENT_KINDS: ['keydown', 'keyrepeat', 'keyup', 'character', 'buttondown', 'buttonup', 'motion',
    'capturedmotion', 'leave', 'wheel', 'touch', 'lift', 'blur', 'file'],

  talus_page_next_event__deps: ['$EVENT_KINDS'],
  talus_page_next_event: function(to, textSize) {
    var event = Module.page.events.shift();
    if (!event) return false;
    HEAPF64.set([event.x || 0, event.y || 0, event.notches || 0], to >> 3);
    HEAP32.set([EVENT_KINDS.indexOf(event.kind), event.number, event.modifiers], (to + 24) >> 2);
    stringToUTF8(event.text || '', to + 36, textSize);
    return true;
  },

  talus_page_describe: function(to) {
    var state = Module.page.describe();
    HEAP32.set([state.width, state.height, 0, state.pointerCaptured], to >> 2);
    HEAPF32[(to + 8) >> 2] = state.scale;
  },

  talus_page_take_context__deps: ['$GL'],
  talus_page_take_context: function() {
    GL.makeContextCurrent(GL.registerContext(Module.page.gl, {majorVersion: 2, enableExtensionsByDefault: true}));
  },

  // Emscripten 3.1.6 does not know this extension.
  talus_page_clip_control__sig: 'vii',
  talus_page_clip_control: function(origin, depth) {
    Module.page.gl.getExtension('EXT_clip_control').clipControlEXT(origin, depth);
  },

  // Chromium gives the driver's name only through an extension.
  talus_page_get_string__sig: 'ii',
  talus_page_get_string__deps: ['glGetString'],
  talus_page_get_string: function(name) {
    var gl = Module.page.gl;
    var unmasked = name === gl.RENDERER && gl.getExtension('WEBGL_debug_renderer_info');
    return _glGetString(unmasked ? unmasked.UNMASKED_RENDERER_WEBGL : name);
  },

  talus_page_set_title: function(title) {
    document.title = UTF8ToString(title);
  },

  talus_page_capture_pointer: function(captured) {
    Module.page.capturePointer(!!captured);
  },

  talus_page_set_typing: function(typing) {
    Module.page.setTyping(!!typing);
  },

  talus_page_clipboard: function() {
    return allocateUTF8(Module.page.clipboard);
  },
});
