#include "platform/rk-terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

gboolean
rk_terminal_has_input (void)
{
  return isatty (STDIN_FILENO);
}

int
rk_terminal_get_columns (void)
{
  struct winsize size;

  if (ioctl (STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
    return 0;
  return size.ws_col > 0 ? size.ws_col : 80;
}
