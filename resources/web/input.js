// The keyboard, the mouse and fingers, as a queue of the events of src/platform/web/page.h.
const PIXELS_A_NOTCH = 100, LINES_A_NOTCH = 3;
const PINCH_GAIN = 4.5; // a touchpad's pinch comes as a wheel with Ctrl, in small steps
const CTRL = 2;
// With Ctrl, these edit the console's line. The browser keeps every other combination.
const EDITING_KEYS = ['KeyA', 'KeyE', 'KeyK', 'KeyU', 'KeyW', 'ArrowLeft', 'ArrowRight', 'Backspace'];

const modifiersOf = event => event.shiftKey | event.ctrlKey << 1 | event.altKey << 2 | event.metaKey << 3;

// Windows reports AltGr as Ctrl and Alt.
const isShortcut = event => (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');

export class Input {
  events = [];
  clipboard = '';
  #typing = false;
  #canvas;
  // It has the focus while the console is open, for dead keys, input methods and a phone's keyboard.
  #field = document.getElementById('typing');

  constructor(canvas) {
    this.#canvas = canvas;
    this.#listenToKeys();
    this.#listenToText();
    this.#listenToPointers();
    document.getElementById('console').onclick = ({ target }) => {
      target.blur();
      this.#press('Escape', 1);
      if (!this.#typing) this.#field.focus(); // a phone shows its keyboard only in answer to a tap
    };
    document.getElementById('help').onclick = ({ target }) => {
      target.blur();
      if (this.#typing) this.#press('Escape', 1);
      this.#press('KeyH');
    };
  }

  get pointerCaptured() {
    return document.pointerLockElement === this.#canvas;
  }

  capturePointer(captured) {
    if (captured)
      this.#canvas.requestPointerLock()?.catch(() => {}); // refused just after the user has left it
    else if (this.pointerCaptured)
      document.exitPointerLock();
  }

  setTyping(typing) {
    if (typing !== this.#typing)
      typing ? this.#field.focus() : this.#field.blur();
    this.#typing = typing;
  }

  #push(event) {
    this.events.push(event);
    if (event.kind !== 'motion' && event.kind !== 'leave' && event.kind !== 'blur')
      document.body.classList.add('used');
  }

  #press(code, modifiers = 0) {
    this.#push({ kind: 'keydown', text: code, modifiers });
    this.#push({ kind: 'keyup', text: code, modifiers });
  }

  #listenToKeys() {
    addEventListener('keydown', event => {
      const forBrowser = isShortcut(event) ? !(this.#typing && EDITING_KEYS.includes(event.code))
        : /^F(?!12)\d/.test(event.code) || event.code === 'Insert';
      if (forBrowser || event.isComposing || !event.code || event.target.tagName === 'BUTTON')
        return;
      const character = [...event.key].length === 1 && !isShortcut(event) ? event.key.codePointAt(0) : 0;
      // A dead key goes on to the field, unless it is the console's own.
      if (event.key !== 'Dead' || event.code === 'Backquote')
        event.preventDefault();
      this.#push({ kind: event.repeat ? 'keyrepeat' : 'keydown', text: event.code, number: character,
        modifiers: isShortcut(event) ? modifiersOf(event) : +event.shiftKey });
      if (character)
        this.#push({ kind: 'character', number: character });
    });
    addEventListener('keyup', event => this.#push({ kind: 'keyup', text: event.code }));
    addEventListener('blur', () => this.#push({ kind: 'blur' }));
  }

  #listenToText() {
    const take = () => {
      for (const character of this.#field.value)
        character === '\n' ? this.#press('Enter')
          : this.#push({ kind: 'character', number: character.codePointAt(0) });
      this.#field.value = '';
    };
    this.#field.addEventListener('input', event => event.isComposing || take());
    this.#field.addEventListener('compositionend', take);
    this.#field.addEventListener('beforeinput', event => {
      if (event.inputType === 'deleteContentBackward' && !this.#field.value) this.#press('Backspace');
    });
    addEventListener('paste', event => {
      event.preventDefault();
      this.clipboard = event.clipboardData.getData('text');
      if (this.#typing) this.#press('KeyV', CTRL);
    });
  }

  #listenToPointers() {
    const canvas = this.#canvas;
    const send = (kind, event, more) => this.#push({ kind, modifiers: modifiersOf(event),
      x: event.clientX * devicePixelRatio, y: event.clientY * devicePixelRatio, ...more });

    // A drag goes on outside the canvas.
    canvas.addEventListener('mousedown', event => {
      event.preventDefault(); // the field keeps the focus
      focus();
      send('buttondown', event, { number: event.button });
    });
    addEventListener('mouseup', event => send('buttonup', event, { number: event.button }));
    addEventListener('mousemove', event => this.pointerCaptured
      ? this.#push({ kind: 'capturedmotion', x: event.movementX, y: event.movementY })
      : send('motion', event));
    canvas.addEventListener('mouseleave', () => this.#push({ kind: 'leave' }));
    canvas.addEventListener('contextmenu', event => event.preventDefault());
    canvas.addEventListener('wheel', event => {
      event.preventDefault();
      const inPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
      const gain = event.ctrlKey && Math.abs(event.deltaY) < PIXELS_A_NOTCH / 2 ? PINCH_GAIN : 1;
      send('wheel', event, { notches: -gain * event.deltaY / (inPixels ? PIXELS_A_NOTCH : LINES_A_NOTCH) });
    }, { passive: false });
    document.addEventListener('pointerlockchange',
      () => document.body.classList.toggle('captured', this.pointerCaptured));

    const kinds = { touchstart: 'touch', touchmove: 'touch', touchend: 'lift', touchcancel: 'lift' };
    for (const [type, kind] of Object.entries(kinds))
      canvas.addEventListener(type, event => {
        if (event.cancelable) event.preventDefault(); // or the browser would add a mouse's events
        for (const finger of event.changedTouches)
          send(kind, finger, { number: finger.identifier });
      }, { passive: false });
  }
}
