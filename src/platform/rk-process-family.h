#pragma once

#include "platform/rk-process.h"

/* What rk-process-family.c needs of each system. */

typedef struct
{
  int pid;
  int parent;
  gint64 started_at; /* in the microseconds of g_get_real_time() */
  char identity[32]; /* as rk_process_get_identity() gives it */
} RkProcess;

/* Of RkProcess: all that are alive and can be seen, but this one. */
GArray *rk_system_list_processes (void);
/* Empty if it is gone, or is another user's. */
GStrv rk_system_read_environment (int pid);
/* Does not wait. */
void rk_system_end_process (int pid, gboolean by_force);
