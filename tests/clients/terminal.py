"""A program in a terminal of its own, which a test types into and reads as a person would."""

import contextlib
import os
import signal
import subprocess
import time

COLUMNS = 80
PATIENCE_SECONDS = int(os.environ.get("CLIENT_PATIENCE_SECONDS", "120"))


def until(condition, describe):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, describe()
        time.sleep(0.3)
    return found


class Terminal:
    def __init__(self, socket, command, folder, environment):
        self.tmux = ["tmux", "-u", "-f", os.devnull, "-S", str(socket)]
        size = ["-x", str(COLUMNS), "-y", "200"]
        start = [*self.tmux, "new-session", "-d", *size, "-c", folder, *command]
        subprocess.run(start, env=environment, check=True)
        self.pid = int(self.run("display", "-p", "#{pane_pid}"))

    def run(self, *arguments, text=None):
        ran = subprocess.run([*self.tmux, *arguments], input=text, capture_output=True, text=True)
        return ran.stdout

    def screen(self):
        return self.run("capture-pane", "-p")

    def shows(self, text):
        """Whether the text is there, however it was wrapped or boxed."""

        def letters(text):
            return "".join(filter(str.isalnum, text.lower()))

        return letters(text) in letters(self.screen())

    def wait_for(self, *texts):
        """Returns the first of these to show."""
        return until(
            lambda: next(filter(self.shows, texts), None),
            lambda: f"no {texts} in:\n{self.screen().strip()}",
        )

    def press(self, *keys):
        for key in keys:
            # Clients take a key that follows others at once for part of a paste.
            time.sleep(1)
            self.run("send-keys", key)

    def type(self, text):
        self.run("send-keys", "-l", text)
        self.wait_for(text)

    def paste(self, text):
        self.run("load-buffer", "-", text=text)
        self.run("paste-buffer", "-p")

    def close(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self.run("kill-server")
