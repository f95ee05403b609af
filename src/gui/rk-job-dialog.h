#pragma once

#include "gui/rk-dialog.h"

/* All about one job, kept up to date. */
#define RK_TYPE_JOB_DIALOG (rk_job_dialog_get_type ())
G_DECLARE_FINAL_TYPE (RkJobDialog, rk_job_dialog, RK, JOB_DIALOG, RkDialog)

void rk_job_dialog_present (RkMainWindow *window, const RkJob *job);
