"""The real clients, each set up to talk to the stand-in alone, and a home to run them in."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from standin import Model
from terminal import Terminal, until

KEY = "stand-in-key-that-opens-nothing"
# What the model's download needs. The clients get none of it.
DOWNLOADS = ("HF_", "SSL_", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")


class Home:
    """A person's home folder, with one Git project in it."""

    def __init__(self, path):
        self.path, self.project, self.model = path, path / "shop", Model()
        self.terminals = []
        (self.project / ".git").mkdir(parents=True)
        cache = os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")
        self.environment = {
            "HOME": str(path),
            "PATH": f"{Path(shutil.which('node')).parent}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "MEMVOUCH_MODELS": os.environ.get("MEMVOUCH_MODELS", f"{cache}/memvouch/models"),
            "HTTP_PROXY": self.model.url,
            "HTTPS_PROXY": self.model.url,
            "NO_PROXY": "127.0.0.1",
            "DO_NOT_TRACK": "1",
        }

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, indent=2) + "\n"
        path.write_text(text)

    def memvouch(self, *arguments):
        own = {name: self.environment[name] for name in ("HOME", "PATH", "MEMVOUCH_MODELS")}
        own |= {name: value for name, value in os.environ.items() if name.startswith(DOWNLOADS)}
        command = [os.environ["MEMVOUCH_BIN"], "--json", *arguments]
        ran = subprocess.run(
            command, env=own, cwd=self.project, stdin=subprocess.DEVNULL, capture_output=True
        )
        assert ran.returncode in (0, 1), ran.stderr
        return json.loads(ran.stdout)

    def texts(self, status="active"):
        listing = self.memvouch("list", "--status", status)
        return [record["text"] for record in listing["memories"] + listing["notes"]]

    def close(self):
        for terminal in self.terminals:
            terminal.close()
        self.model.shutdown()


class Client:
    def __init__(self, home):
        self.home, self.model = home, home.model
        self.environment = home.environment | self.set_up()
        self.program = f"{os.environ['CLIENTS_BIN']}/{self.command}"

    def start(self, *arguments):
        home = self.home
        socket = home.path / f"tmux{len(home.terminals)}"
        self.terminal = Terminal(socket, [self.program, *arguments], home.project, self.environment)
        home.terminals.append(self.terminal)
        self.greet()
        return self

    def greet(self):
        self.terminal.wait_for(self.ready)

    def submit(self, *calls):
        """Sends what is in the composer, and returns the turn's first request to the model."""
        asked, replies = len(self.model.requests), self.model.replies
        self.model.calls.extend(calls)
        self.terminal.press("Enter")
        self.wait(lambda: self.model.replies > replies or self.is_asking())
        return json.dumps(self.model.requests[asked])

    def say(self, text, *calls):
        self.terminal.type(text)
        return self.submit(*calls)

    def last(self, field, kind):
        """The model's latest input of this kind."""
        items = map(json.dumps, reversed(self.model.requests[-1][field]))
        return next(item for item in items if kind in item)

    def is_asking(self):
        return False

    def wait(self, condition):
        return until(condition, lambda: self.terminal.screen().strip())

    def run_headless(self, prompt):
        command = [self.program, *self.headless, prompt]
        subprocess.run(
            command,
            env=self.environment,
            cwd=self.home.project,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=300,
        )


class ClaudeCode(Client):
    name, command, headless, ready = "claude-code", "claude", ["-p"], "Claude Code v"
    settings, rules = (".claude/settings.json", ".claude.json"), "CLAUDE.md"
    events = "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop"

    def set_up(self):
        trusted = {str(self.home.project): {"hasTrustDialogAccepted": True}}
        state = {"hasCompletedOnboarding": True, "projects": trusted}
        self.home.write(
            ".claude.json", state | {"customApiKeyResponses": {"approved": [KEY[-20:]]}}
        )
        allowed = ["Read", "Write", "CronCreate", "mcp__memvouch"]
        permissions = {"defaultMode": "default", "allow": allowed}
        self.home.write(".claude/settings.json", {"permissions": permissions})
        return {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_ERROR_REPORTING": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def is_asking(self):
        return self.terminal.shows("Esc to cancel")

    def reading(self, name):
        return "Read", {"file_path": str(self.home.project / name)}

    def writing(self, name, text):
        return "Write", {"file_path": str(self.home.project / name), "content": text}

    def calling(self, tool, **arguments):
        return f"mcp__memvouch__{tool}", arguments

    def last_result(self):
        return self.last("messages", "tool_result")


class Codex(Client):
    name, command, headless, ready = (
        "codex",
        "codex",
        ["exec", "--skip-git-repo-check"],
        "Ask Codex",
    )
    settings, rules = (".codex/hooks.json", ".codex/config.toml"), "AGENTS.md"
    events = ClaudeCode.events

    def set_up(self):
        self.home.write(".codex/hooks.json", {})
        self.home.write(
            ".codex/config.toml",
            f"""model = "gpt-5.5"
model_provider = "stand-in"
check_for_update_on_startup = false
approval_policy = "never"
sandbox_mode = "danger-full-access"

[features]
apps = false
daemon_auto_start = false
daemon_updates = false
plugins = false

[notice.model_migrations]
"gpt-5.5" = "gpt-6-sol"

[analytics]
enabled = false

[feedback]
enabled = false

[model_providers.stand-in]
name = "stand-in"
base_url = "{self.model.url}/v1"
wire_api = "responses"
env_key = "STAND_IN_KEY"

[projects."{self.home.project}"]
trust_level = "trusted"
""",
        )
        return {"STAND_IN_KEY": KEY}

    def greet(self):
        if "trusted_hash" not in (self.home.path / ".codex/config.toml").read_text():
            self.terminal.wait_for("Trust all and continue")
            self.terminal.press("2", "Enter")
        super().greet()

    def reading(self, name):
        return "exec_command", {"cmd": f"cat {name}"}

    def writing(self, name, text):
        return "apply_patch", f"*** Begin Patch\n*** Add File: {name}\n+{text}\n*** End Patch\n"

    def calling(self, tool, **arguments):
        return f"mcp__memvouch.{tool}", arguments

    def last_result(self):
        return self.last("input", "function_call_output")


class GeminiCli(Client):
    name, command, headless, ready = "gemini-cli", "gemini", ["-p"], "Type your message"
    settings, rules = (".gemini/settings.json",), "GEMINI.md"
    events = "SessionStart BeforeAgent BeforeTool AfterTool AfterAgent"

    def set_up(self):
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "model": {"name": "gemini-2.5-flash"},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "telemetry": {"enabled": False},
            "tools": {"allowed": ["write_file", "mcp_memvouch_recall"], "useRipgrep": False},
        }
        self.home.write(".gemini/settings.json", settings)
        self.home.write(".gemini/trustedFolders.json", {str(self.home.project): "TRUST_FOLDER"})
        return {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": self.model.url}

    def reading(self, name):
        return "read_file", {"file_path": name}

    def writing(self, name, text):
        return "write_file", {"file_path": name, "content": text}

    def calling(self, tool, **arguments):
        return f"mcp_memvouch_{tool}", arguments

    def last_result(self):
        return self.last("contents", "functionResponse")
