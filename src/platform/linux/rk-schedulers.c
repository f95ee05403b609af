#include "platform/linux/rk-schedulers.h"

const RkScheduler *const rk_schedulers[] = { &rk_systemd_scheduler, &rk_cron_scheduler, NULL };

const char *const rk_desktop_variables[] = { "HOME",
                                             "PATH",
                                             "TZ",
                                             "LANG",
                                             "LANGUAGE",
                                             "LC_ALL",
                                             "LC_MESSAGES",
                                             "LC_TIME",
                                             "XDG_CONFIG_HOME",
                                             "XDG_CURRENT_DESKTOP",
                                             "XDG_DATA_DIRS",
                                             "XDG_RUNTIME_DIR",
                                             "DISPLAY",
                                             "WAYLAND_DISPLAY",
                                             "XAUTHORITY",
                                             "TERMINAL",
                                             "DBUS_SESSION_BUS_ADDRESS",
                                             "DBUS_SYSTEM_BUS_ADDRESS",
                                             NULL };
