/* rekindle-net: does what takes libsoup. It is a program of its own because loading that would slow
 * down every command and every hook.
 *
 * Its input is an address, which header lines, an empty line and a body may follow. With the path
 * of a local socket as its argument, its input is messages for that. */

#include "net/rk-net-private.h"

#include <stdio.h>

#define LONGEST_INPUT 65536

int
main (int argc, char **argv)
{
  static char input[LONGEST_INPUT];
  g_auto (GStrv) parts = NULL;

  if (fread (input, 1, sizeof input - 1, stdin) == 0)
    return EXIT_FAILURE;
  if (argc > 1)
    return rk_net_tell (argv[1], input) ? EXIT_SUCCESS : EXIT_FAILURE;
  parts = g_strsplit (input, "\n", 2);
  return rk_net_request (parts[0], parts[1] != NULL && *parts[1] != '\0' ? parts[1] : NULL)
             ? EXIT_SUCCESS
             : EXIT_FAILURE;
}
