"""A private desktop: an X server, a window manager, a session bus and a notification daemon."""

import os
import subprocess
from pathlib import Path

import dbus
from PIL import Image, ImageGrab

from support.world import World, wait_for

NOTIFICATIONS = "org.freedesktop.Notifications"

# Unlike the stock configuration it has no services, so nothing starts unasked.
BUS_CONFIG = """<busconfig>
  <type>session</type>
  <listen>unix:path={path}</listen>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
  <limit name="max_replies_per_connection">50000</limit>
</busconfig>"""

GTK_SETTINGS = """[Settings]
gtk-font-name=Cantarell 11
gtk-enable-animations=false
gtk-cursor-blink=false
gtk-decoration-layout=:close
gtk-xft-antialias=1
gtk-xft-hinting=1
gtk-xft-hintstyle=hintslight
gtk-xft-rgba=none
"""

DUNST_CONFIG = """[global]
origin = top-left
offset = 0x0
mouse_left_click = do_action, close_current
[urgency_normal]
timeout = 0
"""


class Screen:
    def __init__(self, world: World, size: tuple[int, int] = (1400, 1100)) -> None:
        self.world = world
        self._start_x(size)
        self._start_bus()
        self._write(".config/gtk-4.0/settings.ini", GTK_SETTINGS)
        world.env |= {
            "GSK_RENDERER": "cairo",
            "GSETTINGS_BACKEND": "memory",
            "GIO_USE_VFS": "local",
        }

        ready = world.runtime / "openbox-ready"
        self.start("openbox", "--sm-disable", "--startup", f"touch {ready}")
        self.start("/usr/libexec/at-spi2-registryd")
        wait_for(lambda: ready.exists() and self.bus.name_has_owner("org.a11y.atspi.Registry"))

    def _start_x(self, size: tuple[int, int]) -> None:
        reader, writer = os.pipe()
        options = f"-displayfd {writer} -screen 0 {size[0]}x{size[1]}x24 -dpi 96 -noreset"
        # With only its abstract socket, a server that is killed leaves nothing in /tmp.
        bare = "-nolisten tcp -nolisten unix -extension GLX"
        self.start("Xvfb", *options.split(), *bare.split(), pass_fds=[writer])
        os.close(writer)
        with open(reader) as pipe:
            number = pipe.readline().strip()
        assert number, "Xvfb did not start"
        self.world.env["DISPLAY"] = f":{number}"

    def _start_bus(self) -> None:
        config = self._write("bus.conf", BUS_CONFIG.format(path=self.world.runtime / "bus"))
        command = ["dbus-daemon", "--nofork", "--print-address", f"--config-file={config}"]
        with self.start(*command, stdout=subprocess.PIPE, text=True).stdout as output:
            address = output.readline().strip()
        self.world.env |= {"DBUS_SESSION_BUS_ADDRESS": address, "AT_SPI_BUS_ADDRESS": address}
        self.bus = dbus.bus.BusConnection(address)
        self.bus.set_exit_on_disconnect(False)

    def _write(self, name: str, text: str) -> Path:
        path = self.world.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def start(self, *command: str | Path, **options: object) -> subprocess.Popen:
        """A part of the desktop, whose own warnings do not matter."""
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return self.world.start(*command, env=self.world.env | {"G_DEBUG": ""}, **quiet | options)

    def xdotool(self, *arguments: object) -> str:
        command = ["xdotool", *map(str, arguments)]
        result = subprocess.run(command, env=self.world.env, capture_output=True, timeout=60)
        return result.stdout.decode()

    def pid_of(self, name: str) -> int:
        method = (dbus.BUS_DAEMON_NAME, "/", dbus.BUS_DAEMON_IFACE, "GetConnectionUnixProcessID")
        return int(self.bus.call_blocking(*method, "s", [name]))

    def grab(self, box: tuple[int, int, int, int] | None = None) -> Image.Image:
        return ImageGrab.grab(box, xdisplay=self.world.env["DISPLAY"])

    def close(self) -> None:
        self.bus.close()


class Dunst:
    """A real notification daemon, which draws in the top left corner."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        config = screen.world.runtime / "dunstrc"
        config.write_text(DUNST_CONFIG)
        self.process = screen.start("dunst", "-config", config)
        wait_for(lambda: screen.bus.name_has_owner(NOTIFICATIONS))
        self.daemon = screen.bus.get_object(NOTIFICATIONS, "/org/freedesktop/Notifications")

    def count(self) -> int:
        name = ("org.dunstproject.cmd0", "displayedLength")
        return int(self.daemon.Get(*name, dbus_interface=dbus.PROPERTIES_IFACE))

    def click(self) -> None:
        """Click the topmost notification."""
        search = ("search", "--onlyvisible", "--class", "dunst")
        wait_for(lambda: self.count() > 0 and self.screen.xdotool(*search))
        self.screen.xdotool("mousemove", 100, 20, "click", 1)

    def dismiss_all(self) -> None:
        self.daemon.NotificationCloseAll(dbus_interface="org.dunstproject.cmd0")
