#include "platform/rk-terminal.h"

#include "platform/rk-file.h"
#include "platform/rk-process.h"
#include "platform/rk-terminal-system.h"
#include "platform/windows/rk-win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>

/* Windows Terminal splits its command line at these, or puts things in for them. */
#define MISREAD ";%\""

static UINT earlier_code_page;

static gboolean
get_mode (DWORD stream, DWORD *mode)
{
  return GetConsoleMode (GetStdHandle (stream), mode);
}

/* The console belongs to the shell, and outlives us. */
static void
restore_code_page (void)
{
  fflush (stdout);
  SetConsoleOutputCP (earlier_code_page);
}

static gboolean
open_in_windows_terminal (const char *const *command)
{
  g_autofree char *terminal = rk_file_find_program ("wt", g_getenv ("PATH"));
  g_autofree char *all = g_strjoinv (" ", (char **) command);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) argv = NULL;

  if (terminal == NULL || strpbrk (all, MISREAD) != NULL)
    return FALSE;
  g_strv_builder_add_many (builder, terminal, "new-tab", "--", NULL);
  g_strv_builder_addv (builder, (const char **) command);
  argv = g_strv_builder_end (builder);
  return rk_process_launch ((const char *const *) argv, NULL, NULL);
}

void
rk_win32_prepare_streams (void)
{
  DWORD mode;

  /* Otherwise line ends would be changed, and input would end at a Ctrl+Z. */
  if (!rk_terminal_has_input ())
    _setmode (_fileno (stdin), _O_BINARY);
  if (get_mode (STD_OUTPUT_HANDLE, &mode))
    SetConsoleMode (GetStdHandle (STD_OUTPUT_HANDLE), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  _setmode (_fileno (stdout), _O_BINARY);
  _setmode (_fileno (stderr), _O_BINARY);

  if (!get_mode (STD_OUTPUT_HANDLE, &mode) && !get_mode (STD_ERROR_HANDLE, &mode))
    return;
  earlier_code_page = GetConsoleOutputCP ();
  SetConsoleOutputCP (CP_UTF8);
  atexit (restore_code_page);
}

gboolean
rk_terminal_has_input (void)
{
  return get_mode (STD_INPUT_HANDLE, &(DWORD){ 0 });
}

int
rk_terminal_get_columns (void)
{
  CONSOLE_SCREEN_BUFFER_INFO screen;

  if (!GetConsoleScreenBufferInfo (GetStdHandle (STD_OUTPUT_HANDLE), &screen))
    return 0;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

gboolean
rk_system_open_terminal (const char *const *command, GError **error)
{
  g_auto (RkHandle) process = NULL;

  if (open_in_windows_terminal (command))
    return TRUE;
  process = rk_win32_start (&(RkStart){ command, .flags = CREATE_NEW_CONSOLE }, error);
  return process != NULL;
}

gboolean
rk_system_run_in_terminal (const char *const *command, GError **error)
{
  DWORD status;

  return rk_win32_run_here (command, NULL, NULL, &status, error) && status == EXIT_SUCCESS;
}
