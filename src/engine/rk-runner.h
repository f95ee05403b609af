#pragma once

#include "engine/rk-engine.h"

/* Carries out the run @run that was claimed for the job, and settles it. Takes as long as the
 * agent does, and is meant to have a process to itself. */
gboolean rk_runner_run (RkEngine *engine, const char *job_id, const char *run, GError **error);
