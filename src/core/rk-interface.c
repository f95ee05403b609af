#include "core/rk-interface.h"

static RkInterface current;

void
rk_interface_set (RkInterface value)
{
  current = value;
}

gboolean
rk_interface_is (RkInterface value)
{
  return current == value;
}

const char *
rk_interface_pick (const char *for_command, const char *for_window)
{
  return current == RK_INTERFACE_WINDOW ? for_window : for_command;
}
