#include "platform/rk-child.h"

#include <fcntl.h>
#include <stdio.h>

/* Each line takes a read of its own. */
#define N_LINES 3
#define LINE_LENGTH 60000
/* Longer than a program that has ended is given to close its pipes. */
#define STALL (700 * G_TIME_SPAN_MILLISECOND)

/* All of it fits in the pipe, so the program has ended before most of it is read. */
static int
write_and_end (void)
{
  if (fcntl (fileno (stdout), F_SETPIPE_SZ, N_LINES * (LINE_LENGTH + 1)) < 0)
    return EXIT_FAILURE;
  for (int i = 0; i < N_LINES; i++)
    printf ("%*d\n", LINE_LENGTH, i);
  return EXIT_SUCCESS;
}

/* As a runner whose store is busy. */
static gboolean
count_slowly (const char *line, gsize length, gpointer count)
{
  ++*(int *) count;
  g_usleep (STALL);
  return TRUE;
}

static void
test_a_slow_reader_gets_the_last_line (gconstpointer program)
{
  g_auto (RkChildResult) result = { 0 };
  int count = 0;
  RkChild child = { .argv = (const char *[]){ program, "write", NULL },
                    .on_line = count_slowly,
                    .data = &count };

  g_assert_true (rk_child_run (&child, &result, NULL));
  g_assert_true (result.succeeded);
  g_assert_cmpint (count, ==, N_LINES);
}

static void
test_what_is_left_running_is_not_waited_for (void)
{
  g_autofree char *output = rk_child_call (
      (const char *[]){ "sh", "-c", "while echo more >&2; do :; done & echo last", NULL }, NULL,
      NULL);

  g_assert_cmpstr (output, ==, "last\n");
}

int
main (int argc, char **argv)
{
  if (g_strcmp0 (argv[1], "write") == 0)
    return write_and_end ();
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/child/a-slow-reader-gets-the-last-line", argv[0],
                        test_a_slow_reader_gets_the_last_line);
  g_test_add_func ("/child/what-is-left-running-is-not-waited-for",
                   test_what_is_left_running_is_not_waited_for);
  return g_test_run ();
}
