"""A board of this process in a bare page. It plays as in a notebook, with no server to start."""

import json

from boardwidgets.board.export import script, style

_PAGE = """<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
<title>Board</title><style>{style}</style><body style="margin:0;--bw-height:100dvh"><main></main>"""

_MOUNT = """async ([source, values]) => {
    const events = new EventTarget();
    let unsaved = {}, sent = 0;
    window.receive = changes => {
        Object.assign(values, changes);
        for (const name in changes) events.dispatchEvent(new Event(`change:${name}`));
    };
    const model = {
        get: name => values[name],
        set(name, value) {
            unsaved[name] = value;
            receive({[name]: value});
        },
        async save_changes() {
            const [changes, number] = [unsaved, ++sent];
            unsaved = {};
            window.lastAnswer = tellKernel(changes);
            const reply = JSON.parse(await lastAnswer);
            // As in ipywidgets, an old answer does not take back a newer step.
            if (number < sent) delete reply.step, delete reply._line;
            receive(reply);
        },
        on: (name, listener) => events.addEventListener(name, listener),
        off: (name, listener) => events.removeEventListener(name, listener),
    };
    const url = URL.createObjectURL(new Blob([source], {type: "text/javascript"}));
    (await import(url)).default.render({model, el: document.querySelector("main")});
}"""

# A board tells the kernel of a step on a timer, which this one comes after.
_SETTLE = "new Promise(done => setTimeout(done, 2)).then(() => window.lastAnswer)"


class Live:
    """`element` is the board in the page. After changing `board` from Python, call `push`."""

    def __init__(self, page, board, frame=None):
        frame = frame or page.main_frame
        self.page, self.board, self._changes = page, board, {}
        board._send = lambda message, buffers=None: self._changes.update(message.get("state", {}))
        frame.set_content(_PAGE.format(style=style()))
        page.expose_function("tellKernel", self._answer)
        frame.evaluate(_MOUNT, [script(), json.loads(json.dumps(board.get_state()))])
        self.element = frame.locator(".bw-board")
        self.element.wait_for()

    @property
    def choices(self):
        return self.board.get_state()["_status"]["choices"]

    def settled(self):
        """The board, once it has heard all that the page had to tell it."""
        self.page.evaluate(_SETTLE)
        return self.board

    def push(self):
        self.page.evaluate("text => receive(JSON.parse(text))", self._taken())

    def _answer(self, changes):
        self.board.set_state(changes)
        return self._taken()

    def _taken(self):
        changes, self._changes = self._changes, {}
        return json.dumps(changes)
